"""Builds the kernels into the checkout's `build` folder, where glyphfx finds them."""

import argparse
import shutil

from glyphfx.native.location import host_platform, library_folder
from kernels.build.libraries import build_libraries
from kernels.build.platforms import PLATFORMS

parser = argparse.ArgumentParser("python -m kernels", description=__doc__)
parser.add_argument("platforms", nargs="*", help=f"of {', '.join(PLATFORMS)}; by default this one")
parser.add_argument("--checked", action="store_true", help="also with bounds checks")
options = parser.parse_args()

folder = library_folder()
for platform in options.platforms or [host_platform()]:
    print(*build_libraries(platform, folder, checked=options.checked), sep="\n")
for stale in set(folder.parent.iterdir()) - {folder}:
    shutil.rmtree(stale, ignore_errors=True)
