"""Every public value can be copied, pickled and sent to another process, or refuses clearly."""

import copy
import inspect
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safety.values import CASES, REFUSING, looks, typewriter

import glyphfx
import glyphfx.gl
import glyphfx.video
from glyphfx import Canvas, StyleError, Text

PUBLIC = {
    name: getattr(module, name) for module in (glyphfx, glyphfx.gl, glyphfx.video) for name in module.__all__
}
COPIERS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda value: pickle.loads(pickle.dumps(value)),
}
each_copier = pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)


def test_every_public_name_has_a_case():
    functions = {name for name, value in PUBLIC.items() if inspect.isfunction(value)}
    assert PUBLIC.keys() - functions == CASES.keys() | REFUSING
    assert all(pickle.loads(pickle.dumps(PUBLIC[name])) is PUBLIC[name] for name in PUBLIC)
    assert all(type(make()) is PUBLIC[name] for name, make in CASES.items())


@each_copier
@pytest.mark.parametrize("name", CASES)
def test_a_copy_outlives_its_original_and_looks_the_same(name, copier):
    original = CASES[name]()
    unused, expected = copier(original), looks(original)
    used = copier(original)
    del original
    assert looks(unused) == looks(used) == expected


def test_another_process_sees_the_same():
    values = {name: make() for name, make in CASES.items()}
    expected = {name: looks(value) for name, value in values.items()}
    script = """if True:
        import pickle, sys
        from safety.values import looks
        values = pickle.load(sys.stdin.buffer)
        pickle.dump({name: looks(value) for name, value in values.items()}, sys.stdout.buffer)
    """
    answer = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps(values), cwd=Path(__file__).parents[1]
    )
    assert pickle.loads(answer) == expected


@each_copier
def test_a_typewriters_copy_goes_on_alone_as_the_original_would(copier):
    def play(typist):
        for step in range(24):
            yield typist.update(0.11), looks(typist)
            if step % 3 == 2:
                typist.advance()

    original = typewriter()
    twin = copier(original)
    assert list(play(twin)) == list(play(original)) == list(play(typewriter()))
    assert twin.hidden


@each_copier
def test_a_canvas_refuses_and_keeps_its_draws(copier):
    with Canvas(frame := np.zeros((40, 40, 4), np.uint8)) as canvas:
        canvas.draw(Text("<wave>a"), t=1)
        with pytest.raises(TypeError, match="a canvas cannot be copied"):
            copier(canvas)
    assert frame.any()
    assert all(PUBLIC[name].__reduce__ is Canvas.__reduce__ for name in REFUSING)


def test_a_text_refuses_where_its_effect_is_not_declared():
    glyphfx.effect("levitate")(lambda chars: chars.move(y=-3))
    command = [sys.executable, "-c", "import pickle, sys; pickle.load(sys.stdin.buffer)"]
    result = subprocess.run(command, input=pickle.dumps(Text("<levitate>up")), capture_output=True)
    assert f"{StyleError.__name__}: a copy of Text('<levitate>up')" in result.stderr.decode()
