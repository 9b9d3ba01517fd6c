"""Writing small and large animations, with and without transparency.

python -m benchmarks.gif [EXTENSION ...], such as gif, apng, webp, webm or mov
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from glyphfx import Text, Typing

MARKUP = "{size}You found the <wave><color=gold>Moon Blade</>!"
LARGE = {"frame": (1920, 1080), "duration": 1}


def cases():
    for style, background in ("default", None), ("neon", None), ("neon", "black"):
        text = Text(MARKUP, style, size=48, typing=Typing(cps=20))
        yield f"{style} on {background or 'nothing'}", text, {"background": background}
    for style, background in ("gold", None), ("neon", "black"):
        text = Text("<wave>Quest Complete!", style, size=160)
        yield f"1080p {style} on {background or 'nothing'}", text, {"background": background, **LARGE}


def main(extensions):
    with TemporaryDirectory() as folder:
        for extension in extensions:
            path = Path(folder, f"a.{extension}")
            for name, text, options in cases():
                seconds = []
                for _ in range(5):
                    start = time.process_time()
                    text.save(path, **options)
                    seconds.append(time.process_time() - start)
                size = path.stat().st_size >> 10
                print(f"{extension:5}{name:24}{min(seconds) * 1000:6.0f} ms of CPU {size:6} KB")


if __name__ == "__main__":
    main(sys.argv[1:] or ["gif"])
