"""A video's colour tags, and the conversion of an overlay's sRGB to match them."""

from typing import Any, NamedTuple

import numpy as np

from glyphfx.export.pixels import Pixels, packed

# The numbers of ITU-T H.273, and FFmpeg's for ranges.
RGB, BT709, PQ, LIMITED, FULL = 0, 1, 16, 1, 2
_UNSPECIFIED, _HLG = 2, 18
# Kr and Kb, the shares of red and blue in luma, for each matrix.
_KR_KB = {1: (0.2126, 0.0722), 4: (0.30, 0.11), 7: (0.212, 0.087)}
_KR_KB |= dict.fromkeys((5, 6), (0.299, 0.114)) | dict.fromkeys((9, 10), (0.2627, 0.0593))

_TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]], "f4")
_GRAPHICS_WHITE = 203  # cd/m2, from ITU-R BT.2408
_HLG_WHITE = 0.2650  # the scene light that HLG encodes as 75%, which is that white


class ColorTags(NamedTuple):
    """The fields are named as PyAV's attributes are."""

    colorspace: int = BT709
    color_range: int = LIMITED
    color_primaries: int = BT709
    color_trc: int = BT709

    @staticmethod
    def of(frame: Any) -> "ColorTags":
        """A frame's tags. An RGB frame gets BT.709's, since it is converted to that."""
        colors = ColorTags(*(int(getattr(frame, name)) for name in ColorTags._fields))
        if frame.format.is_rgb or frame.format.has_palette or colors.colorspace == RGB:
            return ColorTags()
        return colors._replace(color_range=FULL) if frame.format.name.startswith("yuvj") else colors

    @property
    def is_hdr(self) -> bool:
        return self.color_trc in (PQ, _HLG)

    def for_prores(self) -> "ColorTags":
        """ProRes has no full range, one number for BT.601's matrix, and one for all SDR transfer curves."""
        matrix = 6 if self.colorspace == 5 else self.colorspace
        curve = self.color_trc if self.is_hdr or self.color_trc == _UNSPECIFIED else BT709
        return ColorTags(matrix, LIMITED, self.color_primaries, curve)

    def tag(self, target: Any) -> None:
        target.colorspace, target.color_range, target.color_primaries, target.color_trc = self

    def weights(self, width: int, height: int, bits: int) -> list[list[float]]:
        """For Y, U and V: what to multiply premultiplied R, G, B and A bytes by, and add up."""
        # Players take an untagged video for BT.709 if it is HD, and else for BT.601.
        guess = _KR_KB[BT709 if width >= 1280 or height > 576 else 6]
        red, blue = _KR_KB.get(self.colorspace, guess)
        luma, step = np.array([red, 1 - red - blue, blue]), 2 ** (bits - 8)
        rows = luma, (np.eye(3)[2] - luma) / (2 - 2 * blue), (np.eye(3)[0] - luma) / (2 - 2 * red)
        full = self.color_range == FULL
        spans = (2**bits - 1,) * 3 if full else (219 * step, 224 * step, 224 * step)
        zeros = 0 if full else 16 * step, 128 * step, 128 * step
        return (np.c_[np.array(rows) * np.c_[list(spans)], zeros] / 255).tolist()  # type: ignore[no-any-return]

    def encode(self, pixels: Pixels) -> None:
        """Converts premultiplied sRGB to the video's R'G'B', in place. HDR gets graphics white, not peak."""
        if not self.is_hdr:
            return
        inked = packed(pixels) > 0
        ink = pixels[inked].astype(np.float32)
        cover = ink.max(axis=1, keepdims=True)  # the alpha, but for added light
        light = (ink[:, :3] / cover) ** 2.2 @ _TO_BT2020.T
        signal = _pq(light * _GRAPHICS_WHITE) if self.color_trc == PQ else _hlg(light)
        ink[:, :3] = signal * cover + 0.5
        pixels[inked] = ink


def _pq(nits: Any) -> Any:
    """The PQ transfer curve of ITU-R BT.2100."""
    power = (nits / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)


def _hlg(light: Any) -> Any:
    """The HLG transfer curve of ITU-R BT.2100, for display light where 1 is graphics white."""
    luminance = np.maximum(light @ np.array([[0.2627], [0.6780], [0.0593]], "f4"), 1e-9)
    scene = light * luminance ** (1 / 1.2 - 1) * _HLG_WHITE  # undoes the display's gamma of 1.2
    high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)
