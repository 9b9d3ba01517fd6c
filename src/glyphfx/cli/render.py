"""`glyphfx render`."""

import sys
from pathlib import Path
from typing import Any

import click

from glyphfx.cli import options as shared
from glyphfx.cli.progress import progress_bar
from glyphfx.cue import Cue
from glyphfx.errors import MediaError
from glyphfx.files import decode, read_text, refuse_overwrite
from glyphfx.scene import Scene
from glyphfx.text import Text


@click.command()
@click.argument("markup", required=False, callback=shared.typed_markup)
@click.option("--file", metavar="FILE", help="Read the markup from a file, or with - from standard input.")
@shared.scene_options
@shared.output_option
@shared.style_options()
@shared.text_options
@shared.effects_option
@shared.typing_options
@shared.save_options
@click.option("--sheet", is_flag=True, help="Write a sprite sheet, with TexturePacker's JSON beside it.")
@click.option("--over", metavar="VIDEO", help="Put the text on this video, for --duration or to its end.")
@click.option("--start", type=float, metavar="SECONDS", help="With --over, when the text comes on. [0]")
@shared.encoder_option
def render(markup: str | None, file: str | None, scene: str | None, output: Path, **options: Any) -> None:
    """Write MARKUP, or a scene, as a picture, an animation or a video.

    The output's extension chooses the format: .png .jpg .gif .apng .webp .mp4 .webm .mov, or numbered
    pictures such as frames/%04d.png.
    """
    if [markup, file, scene].count(None) != 2:
        raise click.UsageError("give either the markup, --file or --scene")
    inputs = [file, scene, options["style"]]
    refuse_overwrite(output, inputs)
    if options["sheet"] and output.name:
        refuse_overwrite(output.with_suffix(".json"), inputs)
    subject = (
        _text(markup, file, options)
        if scene is None
        else Scene.load(scene, **shared.pop_scene_arguments(options))
    )
    video, start, encoder = options.pop("over"), options.pop("start"), dict(options.pop("encoder"))
    if video is None and (start is not None or encoder):
        raise click.UsageError("--start and --encoder go with --over")
    with progress_bar(output.name) as progress:
        if video is None:
            subject.save(output, **options, progress=progress)
            return
        from glyphfx.video import overlay

        cue = Cue(subject, start or 0, _end(start or 0, options), options["pos"], options["anchor"])
        shown: Scene | list[Cue] = [cue]
        if isinstance(subject, Scene) and not (cue.pos or cue.anchor):  # it is fitted to the video
            shown = subject if cue == Cue(subject) else Scene(subject.ink_box[2:], [cue])
        overlay(video, shown, output, motion_blur=options["motion_blur"], encoder=encoder, progress=progress)


def _text(markup: str | None, file: str | None, options: dict[str, Any]) -> Text:
    shared.refuse_folders(options)
    markup = markup or "" if file is None else _read_markup(file, options["encoding"])
    text = Text(markup, shared.pop_style(options), **shared.pop_text_arguments(options))
    if not text.plain.strip() and (file or not (options["frame"] or options["background"])):
        raise MediaError(f"{'the input' if file == '-' else file or 'the markup'} has no text to draw")
    return text


def _end(start: float, options: dict[str, Any]) -> float | None:
    for name in ("t", "fps", "background", "frame", "sheet"):
        if options[name] is not None and options[name] is not False:
            raise click.UsageError(f"--{'time' if name == 't' else name} does not go with --over")
    return None if options["duration"] is None else start + options["duration"]


def _read_markup(file: str, encoding: str) -> str:
    text = (
        decode(sys.stdin.buffer.read(), "the input", encoding) if file == "-" else read_text(file, encoding)
    )
    lines = text.split("\n")
    nonblank = [number for number, line in enumerate(lines) if line.strip()] or [0]
    return "\n".join(lines[nonblank[0] : nonblank[-1] + 1])  # editors leave blank lines around the text
