"""What a program pays once, on the clock: the median of 15 new processes.

python -m benchmarks.startup
"""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

TIMED = "import time\n{setup}\nstart = time.perf_counter()\n{step}\nprint(time.perf_counter() - start)"
LINES = {"English": "Run, hero!", "Russian": "Беги, герой!", "Japanese": "勇者よ、走れ"}


def step(setup, step):
    return float(subprocess.check_output([sys.executable, "-c", TIMED.format(setup=setup, step=step)]))


def process(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "glyphfx", *arguments], capture_output=True, check=True)
    return time.perf_counter() - start


def main():
    with TemporaryDirectory() as folder:
        imported, png = "import glyphfx", Path(folder, "a.png")
        cases = {
            "glyphfx render to PNG, the whole process": partial(process, "render", "Hello", "-o", png),
            "import glyphfx": partial(step, "", imported),
            "warm_up()": partial(step, imported, "glyphfx.warm_up()"),
        }
        for language, line in LINES.items():
            draw = f"glyphfx.Text({line!r}, 'dialogue', width=400).render(1)"
            cases[f"a first line in {language}"] = partial(step, imported, draw)
            cases[f"{language} after warm_up()"] = partial(step, f"{imported}; glyphfx.warm_up()", draw)
        for name, case in cases.items():
            print(f"{name:44}{1000 * median(case() for _ in range(15)):6.0f} ms")


if __name__ == "__main__":
    main()
