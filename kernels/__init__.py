"""The inner loops, in Python that Numba compiles when a wheel is built. Nothing imports this at run time.

Of glyphfx they import only `glyphfx.native`. The package's `__init__` is passed over, since it needs the
compiled kernels and libraries that a build lacks.
"""

import sys
from pathlib import Path
from types import ModuleType

if "glyphfx" not in sys.modules:
    sys.modules["glyphfx"] = _package = ModuleType("glyphfx")
    _package.__path__ = [str(Path(__file__).parents[1] / "src" / "glyphfx")]
