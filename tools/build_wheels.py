"""Builds a wheel for every platform into `dist`. It needs the dev extra.

python tools/build_wheels.py
"""

import os
import sys
from pathlib import Path

from hatchling.build import build_wheel


def main() -> None:
    """In one process, so that Numba reads the kernels once."""
    os.chdir(repository := Path(__file__).resolve().parents[1])
    sys.path.insert(0, str(repository))
    from kernels.build.platforms import PLATFORMS

    for platform in PLATFORMS:
        os.environ["GLYPHFX_PLATFORM"] = platform
        print(Path("dist", build_wheel("dist")), flush=True)


if __name__ == "__main__":
    main()
