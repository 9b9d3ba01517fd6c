"""How a player turns and stretches a video's stored frames."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphfx.geometry import Size


class Display(NamedTuple):
    """A stored frame of `width` x `height` is turned by `matrix`, and stretched to square pixels."""

    width: int
    height: int
    pixel_aspect: float = 1
    matrix: tuple[int, ...] | None = None
    """FFmpeg's display matrix. A stored point (x, y) shows at (m0 x + m3 y, m1 x + m4 y)."""

    @property
    def transposed(self) -> bool:
        return bool(self.matrix and abs(self.matrix[1]) > abs(self.matrix[0]))

    @property
    def flips(self) -> tuple[bool, bool]:
        """Whether the stored x and the stored y run backwards on screen."""
        if not (m := self.matrix):
            return False, False
        return (m[1] < 0, m[3] < 0) if self.transposed else (m[0] < 0, m[4] < 0)

    @property
    def upright_size(self) -> tuple[int, int]:
        """The size in stored pixels, once the frame is turned."""
        return (self.height, self.width) if self.transposed else (self.width, self.height)

    @property
    def x_scale(self) -> float:
        """Takes a horizontal length in square pixels to one in the upright frame's pixels."""
        return self.pixel_aspect if self.transposed else 1 / self.pixel_aspect

    @property
    def shown_size(self) -> Size:
        """The size as a player shows it, in square pixels."""
        return self.upright_size[0] / self.x_scale, self.upright_size[1]

    def turned(self) -> "Display":
        """For frames that are stored upright, and need no matrix."""
        return Display(*self.upright_size, 1 / self.x_scale)

    def to_upright(self, pixels: NDArray[Any]) -> NDArray[Any]:
        pixels = self._flipped(pixels)
        return pixels.swapaxes(0, 1) if self.transposed else pixels

    def to_stored(self, pixels: NDArray[Any], x: int, y: int) -> tuple[NDArray[Any], int, int]:
        """A patch of the upright frame and its corner, as they lie in the stored one."""
        if self.transposed:
            pixels, x, y = pixels.swapaxes(0, 1), y, x
        (height, width), (flip_x, flip_y) = pixels.shape[:2], self.flips
        x, y = self.width - x - width if flip_x else x, self.height - y - height if flip_y else y
        return self._flipped(pixels), x, y

    def _flipped(self, pixels: NDArray[Any]) -> NDArray[Any]:
        flip_x, flip_y = self.flips
        return pixels[:: -1 if flip_y else 1, :: -1 if flip_x else 1]


def display_of(stream: Any, frame: Any) -> Display:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    numbers = None if matrix is None else tuple(np.frombuffer(bytes(matrix), np.int32, 9).tolist())
    return Display(frame.width, frame.height, float(stream.sample_aspect_ratio or 1), numbers)
