"""Freezes small pygame games with PyInstaller, and launches them with their environment gone.

python tools/check_frozen.py

It takes a few minutes. The games import nothing that glyphfx's hook should find by itself.
"""

import shutil
import time
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from installing import DRAW, REPOSITORY, Sandbox, megabytes, report, require

MOST_MEGABYTES = 190
WEB_FONTS = """
import sys
from fontTools.ttLib import TTFont

for flavor in ("woff", "woff2"):
    font = TTFont(sys.argv[1])
    font.flavor = flavor
    font.save("font." + flavor)
"""
GAME = f"""
import os, time
os.environ["SDL_VIDEODRIVER"] = "dummy"
import pygame
from glyphfx import Canvas, Picture, Text, Typewriter, warm_up

screen = pygame.display.set_mode((320, 240))
line = Typewriter(Text("{{fade}}Run, <shake>hero</>!", "dialogue"))
line.update(5)
with Canvas(screen) as canvas:
    canvas.draw(line, (10, 10))
pygame.display.flip()
print(time.time())
assert pygame.surfarray.array3d(screen).max() > 200

warm_up()
{DRAW}
for font in ("../font.woff", "../font.woff2"):
    assert (Text("Hi", font=font).render() == Text("Hi", font="../font.ttf").render()).all()
for name in ("shot.png", "shot.gif", "shot.webp"):
    text.save(name)
    Picture(name)
"""
WITH_EXTRAS = f"""{GAME}
from glyphfx import video
from glyphfx.gl import GLCanvas

canvas = GLCanvas.headless((200, 200))
canvas.draw(text, (0, 0))
assert (canvas.read()[..., 3] == 255).sum() > 1000
text.save("in.mp4", background="teal", duration=0.2)
video.captions("in.mp4", [{{"start": 0, "end": 0.2, "text": "Hi"}}], "out.mp4")
assert os.path.getsize("out.mp4")
"""


def freeze(sandbox, name, source, form):
    (sandbox.folder / f"{name}.py").write_text(source)
    sandbox.run(sandbox.scripts / "pyinstaller", form, f"{name}.py")
    return sandbox.folder / "dist" / name


def launch(sandbox, frozen):
    """The seconds until it has drawn. Each launch is from a folder of its own, as players' are."""
    folder, start = mkdtemp(dir=sandbox.folder), time.time()
    output = sandbox.run(frozen / frozen.name if frozen.is_dir() else frozen, cwd=folder).stdout
    return float(output.split()[-1]) - start


def main(sandbox):
    sandbox.pip("install", REPOSITORY, "pyinstaller", "pygame-ce")
    shutil.copy(REPOSITORY / "tests/assets/fonts/NotoSans-Regular.ttf", sandbox.folder / "font.ttf")
    sandbox.run(sandbox.python, "-c", WEB_FONTS, "font.ttf")
    games = [freeze(sandbox, "folder", GAME, "--onedir"), freeze(sandbox, "file", GAME, "--onefile")]
    sandbox.pip("install", "--editable", f"{REPOSITORY}[gl,video]")
    games.append(freeze(sandbox, "extras", WITH_EXTRAS, "--onedir"))
    shutil.rmtree(sandbox.venv)
    for game in games:
        first, *later = (launch(sandbox, game) for _ in range(8))
        times = f"{first:.2f} s at its first launch, and {median(later):.2f} s later"
        report(f"{game.name}: {megabytes(game):.0f} MB; it has drawn after {times}")
    require(megabytes(games[0]) < MOST_MEGABYTES, f"the folder is over {MOST_MEGABYTES} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Sandbox(folder))
