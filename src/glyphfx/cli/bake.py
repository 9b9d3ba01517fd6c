"""`glyphfx bake`."""

from pathlib import Path
from typing import Any

import click

from glyphfx.cli import options as shared
from glyphfx.cli.progress import progress_bar
from glyphfx.files import read_text


@click.command()
@click.argument("files", nargs=-1, callback=shared.expand_wildcards, metavar="FILE...")
@click.option("--chars", default="", metavar="TEXT", help="More characters, such as the digits of a score.")
@shared.output_option
@shared.style_options()
@click.option(
    "--split-layers", is_flag=True, help="Put what lies behind the face in a second font, NAME_back."
)
@click.option("--page-size", type=click.IntRange(16), metavar="PX", help="At most. [2048; 4096 for XML]")
def bake(
    files: tuple[str, ...],
    chars: str,
    output: Path,
    split_layers: bool,
    page_size: int | None,
    **options: Any,
) -> None:
    """Write a style as a BMFont, for the characters in text files.

    The output is NAME.fnt, or NAME.xml for the XML form, with its pages beside it as NAME_0.png and so on.
    """
    from glyphfx.bmfont.bake import bake_font

    if not (files or chars):
        raise click.UsageError("give a text file, or --chars")
    sample = "\n".join([*(read_text(path, options["encoding"]) for path in files), chars])
    inputs, style = [*files, options["style"]], shared.pop_style(options)
    with progress_bar(output.name) as progress:
        baked = bake_font(
            sample, style, output, split=split_layers, page_size=page_size, inputs=inputs, progress=progress
        )
    click.echo(f"{baked.characters} characters and {baked.pairs} kerning pairs in:")
    click.echo("\n".join(map(str, baked.files)))
