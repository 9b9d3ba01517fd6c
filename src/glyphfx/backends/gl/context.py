"""The host's OpenGL context, or a headless one."""

import ctypes
import os
import re
import sys
from typing import Any

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.errors import MediaError
from glyphfx.extras import import_extra

_NO_CONTEXT = (
    "no OpenGL context is current on this thread; open the window first (in pygame, with the OPENGL flag), "
    "or use GLCanvas.headless(size)"
)

_openers: set[int] = set()
"""The processes that have made a headless context: this one, or those that it was forked from."""


class HostContext:
    """The context that was current when this was made."""

    def __init__(self) -> None:
        self._platform = import_extra("OpenGL.platform", "gl", "drawing with OpenGL").PLATFORM
        self.gl = Api(self._find)
        self._handle = self._current()
        if not self.is_current():
            raise MediaError(_NO_CONTEXT)
        check_version(self.gl.GetString(api.VERSION).decode())

    def is_current(self) -> bool:
        handle = self._current()
        if handle or sys.platform != "linux":
            return bool(handle) and handle == self._handle
        # PyOpenGL 3 asks only one of GLX and EGL. Here, unlike on macOS, asking OpenGL itself is safe.
        return not self._handle and self._platform.GL is not None and bool(self.gl.GetString(api.VERSION))

    def _current(self) -> int:
        try:
            return ctypes.cast(self._platform.GetCurrentContext(), ctypes.c_void_p).value or 0
        except (ImportError, AttributeError):  # there is no library to ask
            return 0

    def _find(self, name: str) -> int:
        # Windows exports only the functions of OpenGL 1.1.
        function = getattr(self._platform.GL, name, None) or self._platform.getExtensionProcedure(
            name.encode()
        )
        return ctypes.cast(function, ctypes.c_void_p).value or 0


def headless_context() -> Any:
    """A new context with no window, current on this thread. It has `load(name)`."""
    glcontext = import_extra("glcontext", "gl", "drawing with OpenGL")
    try:
        create = (
            glcontext.get_backend_by_name("egl") if sys.platform == "linux" else glcontext.default_backend()
        )
        context = create(glversion=330, mode="standalone")
    except Exception as fault:  # glcontext raises nothing more specific
        raise MediaError(
            f"cannot make an OpenGL 3.3 context ({fault}); install a graphics driver, or on Debian and "
            "Ubuntu Mesa's software one: apt install libegl1 libgl1 libgl1-mesa-dri"
        ) from None
    _openers.add(os.getpid())
    return context


def release(context: Any) -> None:
    context.__exit__(None, None, None)  # a driver frees no context that is still current
    context.release()


def inherited() -> bool:
    """Whether the driver was started before a fork, and has lost its threads."""
    return bool(_openers - {os.getpid()})


def check_version(version: str) -> None:
    numbers = re.match(r"(\d+)\.(\d+)", version)  # no match for "OpenGL ES 3.2"
    if not numbers or (int(numbers[1]), int(numbers[2])) < (3, 3):
        raise MediaError(
            f"GLCanvas needs OpenGL 3.3, but this context is {version!r}; ask the window for a 3.3 core "
            "profile (macOS gives 2.1 otherwise), update the graphics driver, or draw with glyphfx.Canvas"
        )
