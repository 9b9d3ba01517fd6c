"""Freezes a small pygame game with PyInstaller, as a folder and as one file, and launches each twice.

python tools/check_frozen.py

It takes several minutes. The game imports nothing that glyphfx's hook should find by itself.
"""

import shutil
import time
from tempfile import TemporaryDirectory

from installing import COMPILING, DRAW, REPOSITORY, Sandbox, megabytes, report, require

GAME = f"""
import os
os.environ["SDL_VIDEODRIVER"] = "dummy"
import pygame
from glyphfx import Canvas, Typewriter
{DRAW}
screen = pygame.display.set_mode((320, 240))
line = Typewriter(Text("{{fade}}Run, <shake>hero</>!", "dialogue"))
line.update(5)
with Canvas(screen) as canvas:
    canvas.draw(line, (10, 10))
assert pygame.surfarray.array3d(screen).max() > 200
text.save("picture.png")
"""


def launch(sandbox, program, name):
    """Its seconds, and whether it compiled. Each launch is from a folder of its own, as players' are."""
    (folder := sandbox.folder / name).mkdir()
    start = time.monotonic()
    errors = sandbox.run(program, cwd=folder).stderr
    require((folder / "picture.png").exists(), "the game wrote no picture")
    return time.monotonic() - start, COMPILING in errors


def main(sandbox):
    sandbox.pip("install", REPOSITORY, "pyinstaller", "pygame-ce")
    (sandbox.folder / "game.py").write_text(GAME)
    for form in ("onedir", "onefile"):
        sandbox.run(sandbox.scripts / "pyinstaller", f"--{form}", "--distpath", form, "game.py")
    shutil.rmtree(sandbox.venv)
    for form, folder in (("onedir", "onedir/game"), ("onefile", "onefile")):
        program = sandbox.folder / folder / "game"
        first, compiled = launch(sandbox, program, f"{form}-first")
        second, again = launch(sandbox, program, f"{form}-second")
        require(compiled and not again, f"{form}: the first launch, and only the first, should compile")
        size = megabytes(sandbox.folder / form)
        report(f"{form}: {size:.0f} MB; the first launch takes {first:.1f} s, and the second {second:.1f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Sandbox(folder))
