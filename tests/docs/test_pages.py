"""The manual's links lead somewhere, and its lists match the code."""

import inspect
import re
from pkgutil import resolve_name

import pytest
from docs.manual import PAGES, ROOT, prose, read

import glyphfx
from glyphfx import limits, video
from glyphfx.cli import COMMANDS, cli
from glyphfx.gl import GLCanvas
from glyphfx.style.presets import PRESET_NAMES

MANUAL = [page for page in PAGES if page.name not in ("CHANGELOG.md", "architecture.md", "performance.md")]


def links(page):
    """The path and the anchor of each link or picture within the repository."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def quoted(page):
    """The word that each code span starts with."""
    return {re.match(r"[\w.-]*", span)[0] for span in re.findall(r"`([^`]+)`", prose(page))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_resolve(page):
    broken = [
        (path.name, at) for path, at in links(page) if not path.exists() or (at and at not in anchors(path))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(ROOT.glob("docs/*.md")) <= {path for path, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/pictures/*")) <= {path for page in PAGES for path, _ in links(page)}


def test_the_table_of_limits_is_the_codes():
    rows = re.findall(r"\| ([\d,]+) ([^|]+) \| `(\w+)` \|", read("docs/limits.md"))
    stated = {name: (int(most.replace(",", "")), unit) for most, unit, name in rows}
    kept = {name: value for name, value in vars(limits).items() if isinstance(value, limits.Limit)}
    assert stated == {name: (limit.most, limit.unit) for name, limit in kept.items()}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("api.md", [*glyphfx.__all__, *(f"glyphfx.video.{name}" for name in video.__all__)]),
        ("cli.md", COMMANDS),
        ("styles.md", [*PRESET_NAMES, *glyphfx.Style.__struct_fields__]),
        ("typing.md", glyphfx.Typing.__struct_fields__),
        ("games.md", glyphfx.Emitter.__struct_fields__),
        ("video.md", glyphfx.Captions.__struct_fields__),
        ("video.md", glyphfx.WordLook.__struct_fields__ + glyphfx.Keyword.__struct_fields__),
    ],
)
def test_a_page_names_all_of_its_subject(page, names):
    assert not set(names) - quoted(f"docs/{page}")


def named_in_code():
    """Every word in the manual's code spans and examples."""
    code = [span for page in MANUAL for span in re.findall(r"```.*?```|`[^`]+`", read(page), re.DOTALL)]
    return set(re.findall(r"--[\w-]+|\w+", " ".join(code)))


def test_every_public_argument_is_in_the_manual():
    public = [
        getattr(glyphfx, name) for name in glyphfx.__all__ if name not in ("Chars", "Event")
    ]  # never made by users
    methods = [
        glyphfx.Canvas.draw,
        glyphfx.Canvas.draw_many,
        glyphfx.Text.save,
        glyphfx.Scene.load,
        glyphfx.Transcript.load,
    ]
    named = named_in_code()
    assert not [
        (each.__name__, name)
        for each in [*public, *methods, GLCanvas, video.captions, video.overlay]
        if not (isinstance(each, type) and issubclass(each, Exception))
        for name in inspect.signature(each).parameters
        if name != "self" and name not in named
    ]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    options = {name for option in cli.get_command(None, command).params for name in option.opts}
    assert not {name for name in options if name.startswith("--")} - named_in_code()


def test_what_the_api_page_names_exists():
    dotted = [name for name in quoted("docs/api.md") if name.startswith("glyphfx.")]
    assert dotted and all(map(resolve_name, dotted))
    members = read("docs/api.md").partition("| Member |")[2].partition("\n\n")[0]
    names = [name for row in members.splitlines()[2:] for name in re.findall(r"`(\w+)", row.split("|")[1])]
    assert names and all(hasattr(glyphfx.Text, name) for name in names)
