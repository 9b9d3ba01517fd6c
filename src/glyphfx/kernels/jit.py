"""Decorators that turn Python functions into machine code."""

import gc
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import event
from numba.core.registry import CPUDispatcher

from glyphfx.digest import digest
from glyphfx.kernels.cache import keep_compiled

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_TYPES = {int: numba.int64, float: numba.float64, bool: numba.boolean, None: numba.void}
_waiting: list[tuple[Any, Any]] = []
_loading = threading.Lock()


class _Routine(CPUDispatcher):  # type: ignore[misc]
    """It takes numbers at full width, or Numba would compile it again for each literal and each width."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, args)), kws)


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return types.Tuple([_widened(member) for member in kind])
    wide = {types.Boolean: types.boolean, types.Integer: types.int64, types.Float: types.float64}
    return next((to for family, to in wide.items() if isinstance(kind, family)), kind)


def routine(function: Function, **options: bool) -> Function:
    """A function that kernels call."""
    options = {"nopython": True, "no_cpython_wrapper": True, **options}
    return cast(Function, _Routine(function, targetoptions=_OPTIONS | options))


def inline(function: Function) -> Function:
    """A routine that is merged into its callers, for inner loops."""
    return routine(function, forceinline=True)


def spliced(function: Function) -> Function:
    """An outer step of a kernel, whose body is pasted into its one caller.

    Numba compiles a function again for each routine above it, so this is for those that call much.
    """
    return cast(Function, numba.njit(inline="always")(function))


def kernel(function: Function) -> Function:
    """A function that Python calls, without the GIL, once `load_kernels` has run."""
    annotations = inspect.get_annotations(function)
    result = _TYPES[annotations.pop("return")]
    # Numba's cache misses edits to routines in other files, so its file names carry a digest of them all.
    function.__qualname__ += f"_{_source_digest():x}"
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    _waiting.append((dispatcher, result(*(_TYPES[kind] for kind in annotations.values()))))
    return cast(Function, dispatcher)


def load_kernels() -> None:
    """Compiles, or reads from the cache, every kernel defined so far, so that no frame waits for one."""
    with _loading, _no_collecting():
        while _waiting:
            dispatcher, signature = _waiting[0]
            with event.install_listener("numba:compile", _Notice(keep_compiled(dispatcher))):
                dispatcher.compile(signature)
            dispatcher.disable_compile()
            del _waiting[0]


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Numba makes many lasting objects, and searching them for garbage is a tenth of a compile."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class _Notice(event.Listener):  # type: ignore[misc]
    """Says why the program pauses, once."""

    given = False

    def __init__(self, kept: bool) -> None:
        self._remark = (
            "this happens once"
            if kept
            else "nowhere is writable, so every start does this; set NUMBA_CACHE_DIR to keep the result"
        )

    def on_start(self, _: Any) -> None:
        if not _Notice.given and sys.stderr:
            message = f"glyphfx: compiling the drawing kernels, which takes some seconds; {self._remark}."
            print(message, file=sys.stderr)
        _Notice.given = True

    def on_end(self, _: Any) -> None:
        pass


@cache
def _source_digest() -> int:
    package = Path(__file__).parent.parent
    patterns = (
        "kernels/*.py",
        "atlas/*.py",
        "batching/*.py",
        "backends/cpu/*.py",
        "gl/*.py",
        "layout/layout.py",
        "video/blend.py",
    )
    return (
        digest([path.read_bytes() for pattern in patterns for path in sorted(package.glob(pattern))]) % 2**32
    )
