"""Imports run one way, and the heavy libraries wait until they are needed."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "src" / "glyphfx"
ORDER = """
    errors geometry digest lazy limits threads extras files settings native times freezing
    style markup fonts layout animation atlas batching backends
    motion columns drawable multi_draw canvas
    export renderable animated graphic shape picture particles emitter
    gl text warming text_log typewriter numerals counter
    clips cue captions scene contact_sheet
    transcript video batch bmfont __init__ studio cli __main__
""".split()  # noqa: SIM905


def imports(node):
    """The parts of glyphfx that some code imports, inside functions and for type checking too."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "imports are absolute"
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        names = [(prefix + alias.name).split(".") for alias in node.names]
        yield from ([*name, "__init__"][1] for name in names if name[0] == "glyphfx")
    for child in ast.iter_child_nodes(node):
        yield from imports(child)


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: str(path.relative_to(PACKAGE))
)
def test_a_module_imports_only_what_comes_before_it(path):
    allowed = ORDER[: ORDER.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py")) + 1]
    assert set(imports(ast.parse(path.read_text(encoding="utf-8")))) <= set(allowed)


def test_kernels_import_nothing_of_glyphfx_but_its_native_folder():
    paths = list((PACKAGE.parents[1] / "kernels").rglob("*.py"))
    assert {name for path in paths for name in imports(ast.parse(path.read_text("utf-8")))} == {"native"}


def test_the_native_folder_needs_only_numpy():
    """A wheel's build imports it, and has none of the other dependencies."""
    sources = "".join(path.read_text("utf-8") for path in (PACKAGE / "native").rglob("*.py"))
    names = set(re.findall(r"^ *(?:from (?=[\w.]+ import)|import )(\w+)", sources, re.MULTILINE))
    assert names - sys.stdlib_module_names == {"glyphfx", "numpy"}


def test_importing_and_drawing_load_nothing_heavy():
    script = "import sys, glyphfx; glyphfx.Text('Hi', 'gold').render(); print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=PACKAGE.parent, capture_output=True, text=True
    )
    loaded = set(result.stdout.split())
    assert "glyphfx.text" in loaded
    assert not loaded & {
        "kernels",
        "numba",
        "llvmlite",
        "fontTools",
        "PIL",
        "av",
        "rich",
        "click",
        "pygame",
        "OpenGL",
    }


@pytest.mark.parametrize(("arguments", "opens"), [("", False), ("''", True)])
def test_warm_up_opens_the_fonts_for_emoji_and_chinese(arguments, opens):
    script = f"""if True:
        import glyphfx
        from glyphfx.fonts.file import _open

        glyphfx.warm_up({arguments})
        before = set(_open)
        text = glyphfx.Text("Hi \\u4f60 \\U0001f600", "dialogue")
        assert len(text.animation.layout.sources) == 3 and (set(_open) != before) is {opens}
    """
    subprocess.run([sys.executable, "-W", "error", "-c", script], cwd=PACKAGE.parent, check=True)


def test_a_first_frame_after_warm_up_loads_nothing():
    script = """if True:
        import sys, glyphfx
        from glyphfx.fonts.installed import _installed

        glyphfx.warm_up()
        assert _installed.cache_info().currsize
        before = set(sys.modules)
        glyphfx.Text("{size}Hi \\u05e9\\u05dc \\u0e19\\u0e49\\u0e33 \\U0001f600", "gold", width=90).render(1)
        assert set(sys.modules) == before, set(sys.modules) - before
    """
    subprocess.run([sys.executable, "-W", "error", "-c", script], cwd=PACKAGE.parent, check=True)
