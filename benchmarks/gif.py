"""Writing a GIF, with and without transparency to dither: `python -m benchmarks.gif`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from glyphfx import Text, Typing

MARKUP = "{size}You found the <wave><color=gold>Moon Blade</>!"


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "a.gif")
        for style, background in ("default", None), ("neon", None), ("neon", "black"):
            text, seconds = Text(MARKUP, style, size=48, typing=Typing(cps=20)), []
            for _ in range(7):
                start = time.process_time()
                text.save(path, background=background)
                seconds.append(time.process_time() - start)
            size = path.stat().st_size >> 10
            print(f"{style} on {background or 'nothing'}: {min(seconds) * 1000:.0f} ms of CPU, {size} KB")


if __name__ == "__main__":
    main()
