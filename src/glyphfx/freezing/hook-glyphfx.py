"""The kernels, the bundled font, the presets and the shaders, and what compiled libraries import."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from PyInstaller import isolated
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, get_module_file_attribute

# Their Linux wheels hold debugging symbols, which are most of their size.
UNSTRIPPED = (
    "_brotli",
    "fontTools.misc.bezierTools",
    "fontTools.varLib.iup",
    "pathops._pathops",
    "PIL._imaging",
    "uharfbuzz._harfbuzz",
)
# So do these, in a Python that was built from source, such as Docker's or pyenv's.
STANDARD = {"_ctypes", "_datetime", "_decimal", "_pickle", "pyexpat"}.difference(sys.builtin_module_names)
STANDARD_FOLDER = f"python3.{sys.version_info.minor}/lib-dynload"
LOAD = "import ctypes, sys; [ctypes.CDLL(path) for path in sys.argv[1:]]"


def kernel_libraries() -> list[str]:
    """Every variant that a player's processor may pick. An editable install has them outside the package."""
    from glyphfx.native.location import host_platform, library_folder, library_name

    paths = (library_folder() / library_name(host_platform(), variant) for variant in ("baseline", "avx2"))
    return [str(path) for path in paths if path.exists()]


def stripped_copies() -> Iterator[tuple[str, str]]:
    """A hook's file replaces the original. Some versions of strip damage a file, so each is tried."""
    (folder := Path(CONF["workpath"], "glyphfx")).mkdir(parents=True, exist_ok=True)
    for module in (*UNSTRIPPED, *STANDARD):
        original = Path(get_module_file_attribute(module))
        copy = folder / original.name
        steps = ["strip", "-o", copy, original], [sys.executable, "-c", LOAD, original, copy]
        if all(subprocess.run(list(map(str, step)), capture_output=True).returncode == 0 for step in steps):
            yield str(copy), STANDARD_FOLDER if module in STANDARD else str(Path(*module.split(".")).parent)
            # The libraries from its wheel are found beside the original, but not beside the copy.
            needed = (Path(path).resolve() for _, path in get_imports(str(original)) if path)
            yield from ((str(path), path.parent.name) for path in needed if path.parent.suffix == ".libs")


datas = collect_data_files("glyphfx", excludes=["**/__pycache__", "native", "studio"])
binaries = [(path, "glyphfx/native/lib") for path in isolated.call(kernel_libraries)]
if sys.platform == "linux" and shutil.which("strip"):
    binaries += stripped_copies()
hiddenimports = ["icu4py.locale"]
