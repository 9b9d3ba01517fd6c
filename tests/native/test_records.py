"""Records are laid out alike for everyone, and no address outlives its memory."""

import copy
import ctypes
import gc
import pickle
import pkgutil
import subprocess
import sys
import weakref
from importlib import import_module

import numpy as np
import pytest

from glyphfx import Canvas, Emitter, Gradient, Mask, Outline, Particles, Picture, SoftRect, Text
from glyphfx.native import records
from glyphfx.native.record import F32, Record, constructor, packer, record, unpacker
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.frame import Draw

MODULES = [
    import_module(each.name) for each in pkgutil.iter_modules(records.__path__, f"{records.__name__}.")
]
KINDS = {
    each for m in MODULES for each in vars(m).values() if isinstance(each, type) and issubclass(each, Record)
}


@record
class Narrow(Record):
    x: F32


@record
class AfterFlags(Record):
    """C aligns a record to its widest field, which here is not a word."""

    first: bool
    narrow: Narrow
    second: bool
    wide: int


KINDS |= {AfterFlags}
IMAGE = np.random.default_rng(0).integers(0, 256, (40, 60, 4), np.uint8)


@pytest.mark.parametrize("kind", sorted(KINDS - {Record}, key=str), ids=lambda kind: kind.__name__)
def test_the_constructor_ctypes_and_numpy_agree(kind):
    assert kind.dtype.itemsize == ctypes.sizeof(kind)
    given = {}
    for number, name in enumerate(kind.kinds, 1):
        field = kind.dtype[name]
        if isinstance(getattr(kind, name), property):
            given[name] = np.zeros(3)
        elif field.names:
            given[name] = kind.kinds[name].from_buffer(bytearray([number] * field.itemsize))
        else:
            given[name] = True if field.kind == "b" else number
    row = kind(**given)
    columns = np.frombuffer(bytes(row), kind.dtype)[0]
    for name, value in given.items():
        if isinstance(value, np.ndarray):
            assert getattr(row, name) is value and columns[name] == value.ctypes.data
        elif isinstance(value, Record):
            assert bytes(getattr(row, name)) == bytes(value)
        else:
            assert getattr(row, name) == columns[name] == value


def test_records_are_filled_by_name_only():
    with pytest.raises(TypeError):
        packer(Draw)(*range(len(Draw.kinds)))
    with pytest.raises(TypeError, match="opacity"):
        Draw(**{name: 0 for name in Draw.kinds if name != "opacity"})


def test_a_record_keeps_what_it_points_to_and_cannot_be_parted_from_it():
    planes = np.zeros(8, np.uint8)
    scratch, alive = Scratch(planes=planes, room=8, plane_size=8), weakref.ref(planes)
    del planes
    assert alive() is not None
    with pytest.raises(AttributeError):
        scratch.planes = np.zeros(8, np.uint8)
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(ValueError, match="pointers"):
            duplicate(scratch)


def picture_of(thing):
    with Canvas(frame := np.zeros((80, 120, 4), np.uint8)) as canvas:
        if isinstance(thing, Mask | SoftRect):
            with canvas.clip(thing):
                canvas.draw(Text("WWW", size=60))
        else:
            canvas.draw(thing, (20, 20), t=0.4)
    return frame


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
)
@pytest.mark.parametrize(
    "make",
    [
        lambda: Mask(IMAGE.copy(), (5, 5)),
        lambda: Mask(Text("o", size=70)),
        lambda: Text("<wave><u>Hi", fill=Gradient(["red", "blue"])),
        lambda: Picture(IMAGE.copy(), layers=[Outline(2)]),
        lambda: Particles(IMAGE.copy(), [(10, 10), (50, 30)]),
        lambda: Emitter(image=IMAGE.copy()),
    ],
)
def test_a_copy_draws_the_same_once_the_original_is_gone(make, duplicate):
    original = make()
    expected, copied = picture_of(original), duplicate(original)
    del original
    gc.collect()
    litter = [bytearray(b"\xff" * size) for size in range(16, 4096, 16)]  # over whatever was freed
    assert expected.any() and (picture_of(copied) == expected).all() and litter


def test_many_glyphs_that_wait_for_one_new_paint_fit_their_table():
    """In a new process, since the tables only grow."""

    code = """if True:
        from glyphfx import Gradient, Text
        Text("ab", layers=[]).render()
        assert Text("ab" * 5000, layers=[], width=2000, fill=Gradient(["red", "blue"])).render().any()
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_some_fields_can_be_written_and_read_alone():
    planes = np.zeros(8, np.uint8)
    made = constructor(Scratch, "planes", "needed")(planes=planes, needed=7)
    assert bytes(made) == bytes(Scratch(planes=planes, room=0, needed=7))
    assert made.planes is planes
    assert unpacker(Scratch, "room", "plane_size")(
        Scratch(planes=planes, room=3, needed=4, plane_size=5)
    ) == (3, 5)
