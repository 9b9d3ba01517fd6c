"""Exports, style files and commands. Burning captions and batches have benchmarks of their own."""

from functools import partial

from click.testing import CliRunner

from benchmarks.timing import Rig
from benchmarks.wide.common import FOLDER
from glyphfx import Cue, Style, Text, video
from glyphfx.cli.bake import bake
from glyphfx.cli.check import check

EXPORTS = {
    "PNG": ("png", {"t": 0.1}),
    "JPEG at quality 80": ("jpg", {"t": 0.1, "background": "navy", "quality": 80}),
    "GIF": ("gif", {"duration": 0.2}),
    "GIF on a background": ("gif", {"duration": 0.2, "background": "navy"}),
    "WebP": ("webp", {"duration": 0.2}),
    "WebP at quality 80": ("webp", {"duration": 0.2, "quality": 80}),
    "APNG": ("apng", {"duration": 0.2}),
    "a sprite sheet": ("png", {"duration": 0.2, "sheet": True}),
    "MP4": ("mp4", {"duration": 0.2, "background": "navy"}),
    "WebM": ("webm", {"duration": 0.2}),
    "ProRes": ("mov", {"duration": 0.2}),
    "GIF with motion blur": ("gif", {"duration": 0.2, "background": "navy", "motion_blur": 0.5}),
}


def title(n):
    return Text("<wave>" + "Level up! " * n, "neon", size=32, width=900 if n > 1 else None)


def exported(n, extension, options):
    text = title(n)
    return Rig(lambda _: text.save(FOLDER / f"out.{extension}", **options))


def overlaid(n):
    title(1).save(footage := FOLDER / "in.mp4", duration=0.2 * n, frame=(640, 360), background="navy")
    cues = [Cue(title(1))]
    return Rig(lambda _: video.overlay(footage, cues, FOLDER / "over.mp4"))


def style_file(n, saves):
    path, style = FOLDER / "style.toml", Text("", "gold").style
    (style := style.replace(styles={f"look{k}": style for k in range(n)})).save(path)
    return Rig(lambda _: style.save(path) if saves else Style.load(path))


def baked(n):
    letters = "".join(map(chr, range(0xC0, 0xC0 + 10 * n)))
    arguments = ["--chars", letters, "--style", "gold", "-o", str(FOLDER / "font.fnt")]
    return Rig(lambda _: CliRunner().invoke(bake, arguments, catch_exceptions=False))


def checked(n, *options):
    path = FOLDER / "script.txt"
    path.write_text(
        "".join(f"{{fade}}<b>Mae</b>: I have <wave>{k}</wave> ships.\n" for k in range(100 * n)), "utf-8"
    )
    return Rig(lambda _: check.main([str(path), *options], standalone_mode=False))


def cases():
    for name, (extension, options) in EXPORTS.items():
        yield f"a title: {name}", partial(exported, extension=extension, options=options)
    yield "a title: frames()", lambda n: Rig(lambda _: list(title(n).frames(duration=0.2)))
    yield "6 frames of video: overlay()", overlaid
    yield "a style file: load()", partial(style_file, saves=False)
    yield "a style file: save()", partial(style_file, saves=True)
    yield "10 letters: glyphfx bake", baked
    yield "100 lines: glyphfx check", checked
    yield "100 lines: glyphfx check, in a box", lambda n: checked(n, "--width=300", "--height=200")
