"""The `glyphfx` command."""

import atexit
import gc
import io
import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from glyphfx.errors import GlyphfxError, did_you_mean

# Each is the click command of that name in the module of that name, imported only when it is used.
COMMANDS = (
    "render",
    "captions",
    "batch",
    "bake",
    "gallery",
    "check",
    "studio",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise click.UsageError(f"there is no command {cmd_name!r}{did_you_mean(cmd_name, COMMANDS)}")
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command so that each fault and each warning is one line on stderr."""
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
            try:
                return super().invoke(ctx)
            except GlyphfxError as error:
                raise click.ClickException(" ".join(str(error).splitlines())) from None
            except click.UsageError as error:
                raise click.UsageError(error.format_message()) from None  # without the lines of usage


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="glyphfx")
def cli() -> None:
    """Styled, animated text for games, images and video."""


def main() -> None:
    # Searching the imported modules for garbage, on the way and at exit, would be a sixth of a short run.
    gc.freeze()
    atexit.register(gc.freeze)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # Windows would write to a file in its small code page
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Leave by an exception when told to stop, as on Ctrl-C, so that unfinished files are removed.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) != signal.SIG_IGN:  # as by nohup
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    cli(prog_name="glyphfx", windows_expand_args=False)  # markup is full of * and ?
