"""Outlined labels to PNG: `glyphfx batch` beside a Pillow script, as whole processes on all cores.

python -m benchmarks.batch [ROWS [ROUNDS]]

Run it with the newest Pillow. The `test` extra holds Pillow at 11.3, whose wheel for Arm Linux has a FreeType
that was compiled without optimisation, and draws text in three times the time.
"""

import csv
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import PIL

from benchmarks.timing import OUT
from glyphfx import Outline, Style
from glyphfx.batch.pool import cores

HERE = Path(__file__).parent
FONT, SIZE, OUTLINE = HERE / "fonts" / "NotoSans-Bold.ttf", 48, 3
PNG_LEVEL = 1  # the fastest that compresses, as in glyphfx.export.stills
QUALITIES = ["Ancient", "Cursed", "Gilded", "Heavy", "Jagged", "Quick", "Rusty", "Wyvern's"]
THINGS = ["Amulet", "Battle Axe", "Crossbow", "Helm", "Longsword", "Potion", "Tower Shield"]
POWERS = ["Embers", "Frost", "Haste", "the Abyss", "the Fox", "Vigour"]


def write_table(path, rows):
    pick = random.Random(0).choice
    titles = (f"{pick(QUALITIES)} {pick(THINGS)} of {pick(POWERS)} +{row}" for row in range(rows))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "title"), *enumerate(titles)])


def commands(folder):
    table, style, out = folder / "rows.csv", folder / "style.toml", folder / "out"
    Style(font=FONT, size=SIZE, layers=[Outline(OUTLINE, "black")]).save(style)
    ours = [
        "-m",
        "glyphfx",
        "batch",
        table,
        "--text",
        "<var=title>",
        "--style",
        style,
        "-o",
        out / "{id}.png",
    ]
    theirs = [HERE / "peers" / "pillow_labels.py", table, out, FONT, SIZE, OUTLINE, PNG_LEVEL, cores()]
    return {"glyphfx": ours, "Pillow": theirs}


def run(name, arguments, out, rows):
    """Seconds on the clock, seconds of all its processes, and megabytes written."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, os.times()
    sizes = [path.stat().st_size for path in out.iterdir()]
    assert len(sizes) == rows
    OUT.mkdir(exist_ok=True)
    shutil.copy(out / "0.png", OUT / f"batch {name}.png")
    shutil.rmtree(out)
    return wall, sum(after[2:4]) - sum(before[2:4]), sum(sizes) / 1e6


def main(rows=5000, rounds=3):
    with TemporaryDirectory() as name:
        folder = Path(name)
        contenders = commands(folder)

        def lap(rows):
            write_table(folder / "rows.csv", rows)
            return [run(name, arguments, folder / "out", rows) for name, arguments in contenders.items()]

        lap(1)  # so that every timed lap finds the files in memory
        laps = [lap(rows) for _ in range(rounds)]
    results = [list(map(median, zip(*runs, strict=True))) for runs in zip(*laps, strict=True)]
    print(f"{rows} labels on {cores()} cores, median of {rounds}, Pillow {PIL.__version__}")
    for name, (wall, processor, megabytes) in zip(contenders, results, strict=True):
        ratio = wall / results[0][0]
        print(f"{name:8} {wall:6.2f} s {ratio:5.2f}x   processor {processor:6.2f} s   {megabytes:6.1f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
