"""A plate that bends is cut into upright pieces, each of which reaches under its neighbours."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from glyphfx.batching.panels import BOX_EM, Panel
from glyphfx.batching.rounded_box import RoundedBox
from glyphfx.digest import digest
from glyphfx.fonts.outline import between
from glyphfx.fonts.source import Bitmap, Contours, Joint
from glyphfx.style.image_cache import image_cache

_WIDTH = 0.7  # times the root of the curve's radius; without its overlaps a piece then strays by 1/16 px
_NARROWEST, _WIDEST, _MOST = 3, 64, 2048
_OVERLAP = 2  # pixels at least


class Piece(NamedTuple):
    """A source whose only shape is the part of a box from `start` to `end`, with the pen at `start`."""

    box: RoundedBox | Panel
    start: int
    end: int
    before: int
    """How far it reaches under the piece to its left; `after` is for the one to its right."""
    after: int

    @property
    def key(self) -> int:
        return digest(self.box.key, *self[1:])

    def shape(self, glyph: int, size: float) -> Contours | Bitmap:
        whole, left, right = _whole(self.box, size), self.start - self.before, self.end + self.after
        if isinstance(whole, Bitmap):
            first, _, last, bottom = (edge * BOX_EM for edge in whole.box)
            density = whole.pixels.shape[1] / (last - first)
            low, high = math.floor((left - first) * density), math.ceil((right - first) * density)
            pixels = whole.pixels[:, low:high].copy()
            left, width = first + low / density - self.start, pixels.shape[1] / density
            return Bitmap(pixels, (left / BOX_EM, 0, (left + width) / BOX_EM, bottom / BOX_EM))
        whole = whole._replace(points=whole.points - (self.start / BOX_EM, 0))
        whole = whole._replace(points=whole.points.astype("f4"))
        far, width = -self.start - abs(self.box.lean) - 1, self.end - self.start

        def part(left: float, right: float) -> Contours:
            return between(whole, left / BOX_EM, right / BOX_EM)

        joint = Joint(part(far, 0) if self.before else None, part(far, width), whole)
        return part(-self.before, width + self.after)._replace(joint=joint)


def cut(
    box: RoundedBox | Panel, radius: float, border: float, ring: int | None
) -> Iterator[tuple[int, Piece]]:
    """Each piece, after its x in the box. With `ring`, it is that long, and its ends run into each other.

    A piece is drawn as two triangles, which would skew a wide one's corners, so those at the ends are narrow.
    """
    lean, plain = math.ceil(abs(box.lean)), isinstance(box, RoundedBox)
    cap = math.ceil(box.radius) if isinstance(box, RoundedBox) else round(max(box.insets[::2]) * box.scale)
    first, last = (0, ring) if ring else (-lean, int(box.width) + lean)
    cap = 0 if ring else min(cap + 2 * lean + math.ceil(2 * border) + 2 * _OVERLAP, (last - first) // 2)
    wide = max(min(_WIDTH * math.sqrt(radius), _WIDEST), _NARROWEST, (last - first) / _MOST)
    narrow = max(wide / 3, _NARROWEST)
    stretches = (first, first + cap, narrow), (first + cap, last - cap, wide), (last - cap, last, narrow)
    parts = [part for stretch in stretches for part in pairwise(_evenly(*stretch))]
    for start, end in parts:
        middle = first + cap <= start and end <= last - cap
        overlap = max(round(wide / 3), _OVERLAP) if middle else _OVERLAP
        if ring:
            before = after = overlap
        elif middle:  # it keeps out of the caps, whose shape is not its own
            before = min(overlap, _OVERLAP + start - first - cap)
            after = min(overlap, _OVERLAP + last - cap - end)
        else:
            before, after = min(overlap, start - first), min(overlap, last - end)
        if plain and middle:  # these are all alike, so they share their fields
            margin = overlap + math.ceil(border + box.height)
            bar = RoundedBox(end - start + 2 * margin, box.height, 0)
            yield start, Piece(bar, margin, margin + end - start, before, after)
        else:
            yield start, Piece(box, start, end, before, after)


def _evenly(start: int, end: int, width: float) -> list[int]:
    count = math.ceil((end - start) / width)
    return [start + round((end - start) * number / count) for number in range(count + 1)] if count else []


@image_cache(2)
def _whole(box: RoundedBox | Panel, size: float) -> Contours | Bitmap:
    return box.shape(0, size)
