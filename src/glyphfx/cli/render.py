"""`glyphfx render`."""

import sys
from pathlib import Path
from typing import Any

import click

from glyphfx.cli import options as shared
from glyphfx.cli.progress import progress_bar
from glyphfx.errors import MediaError
from glyphfx.files import decode, read_text, refuse_overwrite


@click.command()
@click.argument("markup", required=False, callback=shared.typed_markup)
@click.option("--file", metavar="FILE", help="Read the markup from a file, or with - from standard input.")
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
def render(markup: str | None, file: str | None, output: Path, **options: Any) -> None:
    """Write MARKUP as a picture, an animation or a video.

    The output's extension chooses the format: .png .jpg .gif .apng .webp .mp4 .webm .mov, or numbered
    pictures such as frames/%04d.png.
    """
    from glyphfx.text import Text

    refuse_overwrite(output, [file, options["style"]])
    if options["sheet"] and output.name:
        refuse_overwrite(output.with_suffix(".json"), [file, options["style"]])
    markup = _markup(markup, file, options["encoding"])
    text = Text(markup, shared.pop_style(options), **shared.pop_text_arguments(options))
    if not text.plain.strip() and (file or not (options["frame"] or options["background"])):
        raise MediaError(f"{'the input' if file == '-' else file or 'the markup'} has no text to draw")
    video, start, encoder = options.pop("over"), options.pop("start"), dict(options.pop("encoder"))
    if video is None and (start is not None or encoder):
        raise click.UsageError("--start and --encoder go with --over")
    with progress_bar(output.name) as progress:
        if video is None:
            text.save(output, **options, progress=progress)
        else:
            from glyphfx.video import Cue, overlay

            cue = Cue(text, start or 0, _end(start or 0, options), options["pos"], options["anchor"])
            overlay(
                video, [cue], output, motion_blur=options["motion_blur"], encoder=encoder, progress=progress
            )


def _end(start: float, options: dict[str, Any]) -> float | None:
    for name in ("t", "fps", "background", "frame", "sheet"):
        if options[name] is not None and options[name] is not False:
            raise click.UsageError(f"--{'time' if name == 't' else name} does not go with --over")
    return None if options["duration"] is None else start + options["duration"]


def _markup(markup: str | None, file: str | None, encoding: str) -> str:
    if markup is not None and file is None:
        return markup
    if markup is not None or file is None:
        raise click.UsageError("give either the markup or --file")
    text = (
        decode(sys.stdin.buffer.read(), "the input", encoding) if file == "-" else read_text(file, encoding)
    )
    lines = text.split("\n")
    nonblank = [number for number, line in enumerate(lines) if line.strip()] or [0]
    return "\n".join(lines[nonblank[0] : nonblank[-1] + 1])  # editors leave blank lines around the text
