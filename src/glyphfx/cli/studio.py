"""`glyphfx studio`."""

import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from glyphfx.cli.options import encoding_option
from glyphfx.errors import GlyphfxError
from glyphfx.extras import import_extra
from glyphfx.files import read_toml
from glyphfx.style.files import parse_toml


@click.command()
@click.argument("file", required=False, metavar="[FILE.toml]")
@click.option("--scene", is_flag=True, help="A new file is a scene, and not a style.")
@click.option(
    "--folder",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Let it read fonts, images and other files from here too.",
)
@click.option(
    "--effects",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    metavar="FILE.py",
    help="Run this Python file for its @effect tags, and again when it changes.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="By default any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@encoding_option
def studio(
    file: str | None,
    scene: bool,
    folders: tuple[Path, ...],
    effects: tuple[str, ...],
    port: int,
    no_browser: bool,
    encoding: str,
) -> None:
    """Make a style or a scene by eye, in the browser.

    FILE.toml (by default style.toml, or scene.toml) is opened if it exists, and made when you first save.
    """
    for module in "starlette", "uvicorn", "tomlkit":
        import_extra(module, "studio", "the studio")
    from glyphfx.studio.scene_file import SceneFile
    from glyphfx.studio.scripts import Scripts
    from glyphfx.studio.server import serving
    from glyphfx.studio.style_file import StyleFile
    from glyphfx.warming import warm_up

    scripts = Scripts(effects)
    file = file or ("scene.toml" if scene else "style.toml")
    opened = (SceneFile if scene or _is_scene(file, encoding) else StyleFile)(file, folders, encoding)
    warm_up()
    with serving(opened, port, scripts) as guard, suppress(KeyboardInterrupt):
        click.echo(f"Editing {file} at {guard.address}\nPress Ctrl-C to stop.")
        if scripts.fault:
            click.echo(f"Warning: {scripts.fault}", err=True)
        if not no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(guard.launch_address,), daemon=True).start()
        while True:
            time.sleep(3600)


def _is_scene(path: str, encoding: str) -> bool:
    """A file that cannot be read is opened as a style, which says what is wrong with it."""
    with suppress(GlyphfxError):
        table = parse_toml(read_toml(Path(path), encoding))
        return "cues" in table or isinstance(table.get("size"), list)
    return False
