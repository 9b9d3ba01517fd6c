"""`glyphfx batch`."""

import sys
from pathlib import Path
from typing import Any

import click

from glyphfx.cli import options as shared
from glyphfx.cli.progress import progress_bar


@click.command()
@click.argument("table", type=Path)
@click.option(
    "--text",
    metavar="MARKUP",
    callback=shared.typed_markup,
    help="What each row shows. <var=NAME> is its cell in that column.",
)
@click.option("--markup", "column", metavar="COLUMN", help="Instead, read this column's cells as markup.")
@shared.scene_options
@click.option("-o", "--output", required=True, type=Path, metavar="PATTERN", help="Such as 'out/{id}.png'.")
@click.option("--resume", is_flag=True, help="Skip the rows whose files exist.")
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes. [one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Draw on a Dask cluster.")
@shared.style_options()
@shared.text_options
@shared.typing_options
@shared.save_options
def batch(
    table: Path,
    text: str | None,
    column: str | None,
    scene: str | None,
    output: Path,
    resume: bool,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Write a file for each row of TABLE, which is CSV or JSON Lines.

    In the output's pattern, {NAME} is the row's cell in that column and {} is its count from 1.
    """
    from glyphfx.batch.job import Job
    from glyphfx.batch.run import run_batch
    from glyphfx.batch.templates import SceneTemplate, Template, TextTemplate
    from glyphfx.scene.file import SceneFile

    if [text, column, scene].count(None) != 2:
        raise click.UsageError("give either --text, --markup or --scene")
    encoding = options["encoding"]
    template: Template
    if scene is None:
        shared.refuse_folders(options)
        style, arguments = shared.pop_style(options), shared.pop_text_arguments(options)
        template = TextTemplate(
            text or column or "", style, column is not None, arguments.pop("values"), arguments
        )
    else:
        arguments = shared.pop_scene_arguments(options)
        file = SceneFile(scene, arguments["folders"], encoding)
        file.warn_of_near_misses(arguments["values"])
        template = SceneTemplate(file, arguments["values"])
    with progress_bar(table.name) as progress:
        tally = run_batch(
            Job(template, options),
            table,
            output,
            encoding=encoding,
            resume=resume,
            processes=jobs,
            scheduler=scheduler,
            on_fault=lambda fault: print(*fault.splitlines(), file=sys.stderr),  # the bar redirects it
            progress=progress,
        )
    click.echo(
        ", ".join(f"{count} {what}" for what, count in tally._asdict().items() if count or what == "written")
    )
    if tally.failed:
        sys.exit(1)
