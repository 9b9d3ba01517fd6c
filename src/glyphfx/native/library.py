"""Loads the compiled kernels. A call releases the GIL."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from glyphfx.native.location import CHECKOUT, host_platform, library_folder, library_name
from glyphfx.native.memory import Array
from glyphfx.native.record import Record, c_type
from glyphfx.native.signatures import SIGNATURES, Kernels


@cache
def _best_variant() -> str:
    """NumPy has asked the processor. From 2.4 on it names levels, and before that single features."""
    extensions: Any = np.show_config(mode="dicts").get("SIMD Extensions", {})
    found = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return "avx2" if "X86_V3" in found or {"AVX2", "FMA3"} <= found else "baseline"


@cache
def _library_path(variant: str) -> Path:
    path = library_folder() / library_name(host_platform(), variant)
    if path.exists():
        return path
    if CHECKOUT is None:
        raise ImportError(f"glyphfx's kernels are missing from {path}; install glyphfx again")
    if variant == "checked":
        raise ImportError(
            f"to build the kernels with bounds checks, run in {CHECKOUT}: python -m kernels --checked"
        )
    raise ImportError(
        f"glyphfx's {variant} kernels have not been built from the source as it is now. Run: "
        f'python3 -m pip --python "{sys.executable}" install -e "{CHECKOUT}"\n'
        "With the dev extra, `python -m kernels` in that folder does it sooner."
    )


class _ArrayArgument:
    from_param = (ctypes.c_char * 0).from_buffer  # which ctypes passes as a pointer


def _argument_type(annotation: Any) -> Any:
    if annotation is Array:
        return _ArrayArgument
    stored = c_type(annotation)
    return ctypes.POINTER(stored) if issubclass(stored, Record) else stored


def _load(variant: str) -> Kernels:
    library, functions = ctypes.CDLL(str(_library_path(variant))), dict[str, Any]()
    for name, signature in SIGNATURES.items():
        *parameters, result = signature.values()
        function = functions[name] = library["glyphfx_" + name]
        function.argtypes, function.restype = list(map(_argument_type, parameters)), c_type(result)
    if variant == "checked":
        from glyphfx.native.bounds_checks import checked

        functions = {name: checked(library, function) for name, function in functions.items()}
    return cast(Kernels, SimpleNamespace(**functions))


def callback_address(name: str) -> int | None:
    """Of a kernel that another library calls. Bounds checks need a call from Python, so it has none."""
    library = ctypes.CDLL(str(_library_path(_best_variant() if VARIANT == "checked" else VARIANT)))
    return ctypes.cast(library["glyphfx_" + name], ctypes.c_void_p).value


def _chosen_variant() -> str:
    known = list(dict.fromkeys([_best_variant(), "baseline", "checked"]))
    if (variant := os.environ.get("GLYPHFX_KERNELS") or known[0]) not in known:
        raise ImportError(f"GLYPHFX_KERNELS is {variant!r}; on this processor it can be {' or '.join(known)}")
    return variant


VARIANT = _chosen_variant()
kernels = _load(VARIANT)
