"""A job with the fonts and images that it needs, for a machine that has none of its files."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from glyphfx.batch.job import Job, Outcome, Task
from glyphfx.batch.templates import Images, Template
from glyphfx.errors import FontError, GlyphfxError
from glyphfx.fonts.face import Face
from glyphfx.fonts.find import ResolvedFont, find, font_files, split_member
from glyphfx.fonts.installed import BUNDLED, FOLDERS_VARIABLE, installed
from glyphfx.lazy import lazy
from glyphfx.scene.reading import Reference
from glyphfx.style.style import Style
from glyphfx.threads import process_lock

_process_lock = process_lock()  # the installed fonts and the warning filters belong to the whole process


class JobBundle:
    def __init__(self, job: Job, tasks: Sequence[Task]) -> None:
        named, needed = _fonts_needed(job.template, tasks)
        catalog = dict.fromkeys(entry.path for entry in installed().entries() if entry.path in needed)
        # A family's files stay in one folder, and only those installed here are installed there.
        folders = list(dict.fromkeys(path.parent for path in [*catalog, *needed]))
        places = {
            path: f"{'installed' if path in catalog else 'given'}/{folders.index(path.parent):04}/{path.name}"
            for path in needed
        }
        # A BMFont's pages keep their places beside it.
        for entry in (found.entry for found in named.values()):
            for page in entry.file.paths[1:] if entry.file else ():
                beside = page.relative_to(entry.path.resolve().parent)
                places[page] = (Path(places[entry.path]).parent / beside).as_posix()
        self._job = replace(job, template=job.template.packed(str))
        images = [job.template.survey(task.cells) for task in tasks]
        self._images = _read(
            {each: path for each, path in images[0].items() if all(each in row for row in images)}
        )
        self._files = {place: path.read_bytes() for path, place in places.items()}
        self._moved = {
            font: places[found.entry.path] + f"#{split_member(font)[1]}".removesuffix("#")
            for font, found in named.items()
            if found.family is None and found.entry.path in places
        }

    def images_for(self, template: Template, tasks: Sequence[Task]) -> dict[Reference, bytes]:
        """The images that these rows need, besides those that all rows share."""
        images = {each: path for task in tasks for each, path in template.survey(task.cells).items()}
        return _read({each: path for each, path in images.items() if each not in self._images})

    def draw(
        self, rows: Sequence[tuple[int, dict[str, str], str]], images: dict[Reference, bytes], scratch: str
    ) -> list[tuple[Outcome, bytes]]:
        """For each row's number, cells and extension, its outcome and its file's content."""
        with _process_lock, TemporaryDirectory(dir=scratch) as folder:
            self._scratch = scratch
            fonts, job = self._unpacked
            job.template.use_images(self._images | images)
            tasks = [Task(row, cells, Path(folder, f"{row}{suffix}")) for row, cells, suffix in rows]
            with _installed_fonts(Path(fonts.name, "installed")):
                outcomes = job.write(tasks)
            return [
                (outcome, b"" if outcome.fault else task.path.read_bytes())
                for task, outcome in zip(tasks, outcomes, strict=True)
            ]

    @lazy
    def _unpacked(self) -> tuple[TemporaryDirectory[str], Job]:
        """A folder with the fonts, which lasts as long as this bundle, and the job that uses them."""
        folder = TemporaryDirectory(prefix="glyphfx-fonts-", dir=self._scratch)
        for place, data in self._files.items():
            Path(folder.name, place).parent.mkdir(parents=True, exist_ok=True)
            Path(folder.name, place).write_bytes(data)

        def move(font: str) -> str:
            return f"{folder.name}/{self._moved[font]}" if font in self._moved else font

        return folder, replace(self._job, template=self._job.template.packed(move))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("_job", "_files", "_images", "_moved")}


def _read(images: Images) -> dict[Reference, bytes]:
    """A file that cannot be read is sent empty, and so fails only its own rows."""
    contents = dict.fromkeys(images, b"")
    for each, path in images.items():
        with suppress(OSError):
            contents[each] = path.read_bytes()
    return contents


def _fonts_needed(template: Template, tasks: Sequence[Task]) -> tuple[dict[str, ResolvedFont], set[Path]]:
    """The styles' fonts; and their files, with those that `<font>` and fallback choose for these rows."""
    styles, families, paths = set[Style](), set[str](), set[Path]()
    seen: dict[str, set[str]] = {}

    def parts(column: str, cell: str) -> set[str]:
        return {cell} if template.shapes_layout(column) or not cell.isascii() else set(cell)

    with warnings.catch_warnings(action="ignore"):
        for task in tasks:
            if styles and all(
                seen.get(name, set()) >= parts(name, cell) for name, cell in task.cells.items()
            ):
                continue  # laying it out would find nothing new
            with suppress(GlyphfxError):  # the worker will report it
                for text in template.texts(task.cells):
                    styles.add(text.style)
                    families.update(name for name, _ in text.animation.document.families)
                    paths.update(each.path for each in text.animation.layout.sources if type(each) is Face)
                for name, cell in task.cells.items():
                    seen.setdefault(name, set()).update(parts(name, cell))
    named = {font: found for style in styles for font, found in _findable(style).items()}
    return named, {path for path in paths if path.parent != BUNDLED} | set(font_files({*named, *families}))


def _findable(style: Style) -> dict[str, ResolvedFont]:
    """The fonts that can be found. A named style's may be missing, so long as no text uses that style."""
    found: dict[str, ResolvedFont] = {}
    for font in style.fonts:
        with suppress(FontError):
            found |= {font: find(font)} if isinstance(font, str) else {}
    for inner in style.styles.values():
        found |= _findable(inner)
    return found


@contextmanager
def _installed_fonts(folder: Path) -> Iterator[None]:
    before = os.environ.get(FOLDERS_VARIABLE)
    os.environ[FOLDERS_VARIABLE] = str(folder)
    try:
        yield
    finally:
        del os.environ[FOLDERS_VARIABLE]
        if before is not None:
            os.environ[FOLDERS_VARIABLE] = before
