"""Motion blur: the average of a drawable's pictures while the shutter is open."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.drawable import Drawable
from glyphfx.export.pixels import Pixels, bounds, packed
from glyphfx.style.value import checked, number, optional
from glyphfx.times import FILE_SLACK

_FEWEST_STEPS, _MOST_STEPS = 4, 128  # with the most, a sample adds two levels, and the sum fits 16 bits
_SETTLED = 3  # levels


def shutter_share(motion_blur: Any) -> float:
    return checked("motion_blur", optional(number(0, 1)), motion_blur) or 0


def shutter_time(share: float, fps: float) -> float:
    """In seconds. It closes before the next frame's cut, even one that is rounded to milliseconds."""
    return min(share / fps, max(1 / fps - FILE_SLACK, 0.9 / fps))


def is_blurred(subject: Drawable, t: float, shutter: float) -> bool:
    """Whether anything changes in the `shutter` seconds from `t`."""
    if not shutter:
        return False
    return len({subject.frame_key(t + shutter * share) for share in (0, 0.5, 1)}) > 1


def expose(draw: Callable[[float], Pixels], t: float, shutter: float) -> NDArray[np.float32]:
    """The mean of premultiplied pictures, by the trapezoid rule. Steps are halved until it settles."""
    first, last = draw(t), draw(t + shutter)
    total, steps = np.add(first, last, dtype=np.uint16), 1  # twice the sum, since each end counts half
    while steps < _MOST_STEPS:
        between = np.zeros_like(total)
        for step in range(steps):
            between += draw(t + shutter * (step + 0.5) / steps)
        between *= 2
        steps *= 2
        gap = (np.maximum(total, between) - np.minimum(total, between)).max() / (2 * steps)
        total += between
        if steps >= _FEWEST_STEPS and gap <= _SETTLED:
            break
    return total * np.float32(0.5 / steps)


def rounded(mean: NDArray[np.float32]) -> Pixels:
    return (mean + 0.5).astype(np.uint8)


def straight(mean: NDArray[np.float32]) -> Pixels:
    """Colours are divided by alpha before rounding, so a faint streak keeps its hue. It changes `mean`."""
    for channel in range(3):  # added light has no alpha of its own
        np.maximum(mean[..., 3], mean[..., channel], out=mean[..., 3])
    pixels = rounded(mean)
    box = bounds((pixels[..., 3] > 0) & (pixels[..., 3] < 255))
    colors, alpha = mean[*box, :3], mean[*box, 3:]
    pixels[*box, :3] = rounded(np.minimum(colors * (255 / np.maximum(alpha, 0.5)), 255))
    packed(pixels)[pixels[..., 3] == 0] = 0
    return pixels


def premultiplied(pixels: Pixels) -> Pixels:
    from PIL import Image

    return np.asarray(Image.fromarray(pixels).convert("RGBa"))
