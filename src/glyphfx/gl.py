"""A canvas on OpenGL."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.backends.gl.camera import Camera
from glyphfx.backends.gl.surface import HeadlessSurface, HostSurface
from glyphfx.batching.recording import Recording
from glyphfx.canvas import BaseCanvas
from glyphfx.errors import MediaError, StyleError
from glyphfx.limits import check_picture
from glyphfx.style.color import Color, rgba

__all__ = ["GLCanvas", "HeadlessCanvas"]


class GLCanvas(BaseCanvas):
    """Draws into the current OpenGL 3.3 context and framebuffer, on `flush()` or at the end of each block.

    Make one for each window, and keep it. `size` is the window's, in the units that you draw in: it is
    stretched over the viewport, so a high-DPI window gets finer text.
    """

    def __init__(self, size: tuple[float, float], *, matrix: Any = None) -> None:
        self._camera = Camera(size, matrix)
        self._surface: HostSurface | HeadlessSurface | None = self._open()
        super().__init__()

    @staticmethod
    def headless(size: tuple[int, int], *, matrix: Any = None) -> "HeadlessCanvas":
        """A canvas with a context and a picture of its own, which needs no window or display."""
        return HeadlessCanvas(size, matrix=matrix)

    @property
    def size(self) -> tuple[float, float]:
        """Set it when the window is resized."""
        return self._camera.size

    @size.setter
    def size(self, size: tuple[float, float]) -> None:
        self._look_through(Camera(size, self.matrix))

    @property
    def matrix(self) -> Any:
        """None; or what takes the canvas's (x, y, 0, 1) to OpenGL's clip space, in place of `size`.

        It is four rows of four, or 16 numbers in column order as in pyglet's `Mat4`. Setting it flushes.
        """
        return self._camera.matrix

    @matrix.setter
    def matrix(self, matrix: Any) -> None:
        self._look_through(Camera(self.size, matrix))

    def close(self) -> None:
        """Release its OpenGL objects, and drop any draws that were not flushed."""
        surface, self._surface = self._surface, None
        self._begin()
        if surface:
            surface.close()

    def _open(self) -> HostSurface | HeadlessSurface:
        return HostSurface()

    def _opened(self) -> Any:
        if self._surface is None:
            raise MediaError("this GLCanvas is closed")
        return self._surface

    def _look_through(self, camera: Camera) -> None:
        self.flush()
        self._camera = camera
        self._begin()

    def _render(self, recording: Recording) -> None:
        recording.narrow_to(self._camera.view)
        self._opened().draw(recording, self._camera)


class HeadlessCanvas(GLCanvas):
    """Its picture starts transparent, and again whenever `size` changes."""

    def read(self) -> NDArray[np.uint8]:
        """Flush, and return the picture as (H, W, 4) straight RGBA."""
        self.flush()
        pixels: NDArray[np.uint8] = self._opened().read()
        return pixels

    def clear(self, color: Color = "transparent") -> None:
        """Fill the picture, over all that was drawn so far."""
        self._opened().clear(rgba(color))
        self._begin()

    def _open(self) -> HeadlessSurface:
        return HeadlessSurface(_pixels(self.size))

    def _look_through(self, camera: Camera) -> None:
        if camera.size != self.size:
            self._opened().resize(_pixels(camera.size))
            self._begin()
        super()._look_through(camera)


def _pixels(size: tuple[float, float]) -> tuple[int, int]:
    width, height = size
    if min(size) < 1 or width % 1 or height % 1:
        raise StyleError(f"a headless canvas's size is whole pixels, at least 1 each way, not {size!r}")
    check_picture(width, height)
    return int(width), int(height)
