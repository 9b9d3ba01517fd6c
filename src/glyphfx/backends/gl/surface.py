"""What a canvas draws on: the host's framebuffer, or a headless one."""

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.camera import Camera
from glyphfx.backends.gl.context import HostContext, check_version, headless_context, inherited, release
from glyphfx.backends.gl.renderer import Renderer
from glyphfx.batching.recording import Recording
from glyphfx.errors import MediaError
from glyphfx.limits import Limit
from glyphfx.native.library import kernels
from glyphfx.threads import Pool, Task

T = TypeVar("T")


class HostSurface:
    def __init__(self) -> None:
        self._context = HostContext()
        self.renderer = Renderer(self._context.gl)

    def draw(self, recording: Recording, camera: Camera) -> None:
        if not self._context.is_current():
            raise MediaError(
                "the OpenGL context that this canvas was made in is not current; "
                "switch to its window first, or make a canvas for each window"
            )
        self.renderer.draw(recording, camera)

    def close(self) -> None:
        # In any other context, the same object names would be someone else's objects.
        if self._context.is_current():
            self.renderer.release()


class HeadlessSurface:
    """The context lives on its own thread, so it never displaces the caller's, and any thread can draw."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._thread = Pool(1)
        context = self._call(headless_context)
        self._releasing = Task(release, context)
        self._release = weakref.finalize(self, self._thread.submit, self._releasing)
        self._release.atexit = False
        self._gl = Api(context.load)
        self._call(self._open)
        self.resize(size)

    def draw(self, recording: Recording, camera: Camera) -> None:
        self._call(self.renderer.draw, recording, camera)

    def resize(self, size: tuple[int, int]) -> None:
        self._call(self._allocate, size[0], size[1])
        self.clear((0, 0, 0, 0))

    def clear(self, color: tuple[int, int, int, int]) -> None:
        red, green, blue, alpha = (part / 255 for part in color)
        self._call(self._gl.ClearColor, red * alpha, green * alpha, blue * alpha, alpha)
        self._call(self._gl.Clear, api.COLOR_BUFFER_BIT)

    def read(self) -> NDArray[np.uint8]:
        width, height = self._size
        levels, pixels = np.empty((height, width, 4), np.float32), np.zeros((height, width, 4), np.uint8)
        self._call(self._gl.ReadPixels, 0, 0, width, height, api.RGBA, api.FLOAT, levels.ctypes.data)
        levels *= 255
        kernels.straighten(levels, pixels, width * height)
        return pixels[::-1].copy()

    def close(self) -> None:
        if self._release.alive and not inherited():
            self._release()  # releasing the context frees its objects
            self._releasing.result()

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        if inherited():
            raise MediaError(
                "OpenGL does not survive a fork, and this process's parent had opened a headless canvas; "
                'start processes with multiprocessing.get_context("spawn"), or draw with glyphfx.Canvas'
            )
        return self._thread.call(function, *arguments)

    def _open(self) -> None:
        gl = self._gl
        check_version(gl.GetString(api.VERSION).decode())
        gl.BindFramebuffer(api.FRAMEBUFFER, gl.create("Framebuffers"))
        gl.BindRenderbuffer(api.RENDERBUFFER, storage := gl.create("Renderbuffers"))
        gl.FramebufferRenderbuffer(api.FRAMEBUFFER, api.COLOR_ATTACHMENT0, api.RENDERBUFFER, storage)
        self._allocate(1, 1)
        self.renderer = Renderer(gl)

    def _allocate(self, width: int, height: int) -> None:
        gl = self._gl
        limit = Limit(
            "the picture's side, for this graphics driver,", gl.integer(api.MAX_RENDERBUFFER_SIZE), "px"
        )
        limit.check(max(width, height))
        # With 16 bits, faint pixels keep their colour when it is divided by their alpha.
        gl.RenderbufferStorage(api.RENDERBUFFER, api.RGBA16, width, height)
        if gl.CheckFramebufferStatus(api.FRAMEBUFFER) != api.FRAMEBUFFER_COMPLETE:
            raise MediaError(f"the graphics driver has no room for a picture of {width} x {height} px")
        gl.Viewport(0, 0, width, height)
        self._size = width, height
