"""Underlines, highlights and plates, as shapes that are drawn like any glyph."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.arch import Arch
from glyphfx.animation.rest_pose import Column
from glyphfx.animation.sweeping import sway
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.arches import Arches
from glyphfx.batching.bent_box import Polygon, bent_parts
from glyphfx.batching.panels import BOX_EM, Panel
from glyphfx.batching.pieces import Piece, cut
from glyphfx.batching.rounded_box import RoundedBox
from glyphfx.batching.sideways import Sideways
from glyphfx.fonts.source import Source
from glyphfx.geometry import Edges
from glyphfx.layout.layout import GLYPH, Layout
from glyphfx.layout.vertical import turn_inks
from glyphfx.lazy import lazy
from glyphfx.native.record import packer
from glyphfx.native.records.animation import Op
from glyphfx.native.records.glyph_batch import AS_BAKED, AS_DRAWN, Glyph, Stretch
from glyphfx.style.layers import Plate
from glyphfx.style.paints import NineSlice
from glyphfx.style.units import pixel_pair, pixels

_PIECE = 1.3  # times the root of the font size; longer straight pieces would show as facets on a curve
_MOST_PIECES = 32  # for one character
_UNITS = "char", "word", "line"
_WIDEST_SWAY = 8  # em; a plate does not grow to hold a character that strays further
_OFFSETS = 33  # at which the lines of a sliding text are lined up with their plate
_OVERLAP = 0.08  # em
_Box = RoundedBox | Panel
_Neighbour = tuple[float, bool]
"""The width of its part of a rule, or 0; and whether it comes first in the text."""
_pack_glyph, _pack_stretch = packer(Glyph), packer(Stretch)


class Boxes:
    """Makes tables of boxes, and collects their sources after the layout's own."""

    def __init__(self, layout: Layout, animation: TextAnimation | None, pixel: bool) -> None:
        self._layout, self._animation, self._pixel = layout, animation, pixel
        self._moving = animation if animation and animation.moves_chars else None
        self._path = animation.path if animation else None
        self._arches = Arches.of(self._moving) if self._moving and not layout.vertical else None
        self._numbers: dict[Source, int] = {}
        self._stretches, self._arched = bytearray(), False
        self.extents: list[NDArray[np.void]] = []
        """For each set of plates so far, a row around each whole plate, as it lies at rest."""
        self.carried: list[NDArray[np.void]] = []
        """For each, rows whose corners move with the nearest of their characters."""

    @property
    def stretches(self) -> bytes:
        """A `Stretch` for each shape so far, and then any guides."""
        if not (self._arches and self._arched):
            return bytes(self._stretches)
        rows = np.frombuffer(self._stretches, Stretch.dtype).copy()
        rows["guides"] = rows.nbytes - rows.itemsize * np.arange(len(rows))
        return rows.tobytes() + self._arches.guides

    @property
    def sources(self) -> tuple[Source, ...]:
        return *self._layout.sources, *self._numbers

    def rules(self, marks: bool, strikes: bool | None = None) -> NDArray[np.void]:
        """Pieces of the underlines and strikes, or of the highlights. Each reaches under the one before."""
        rules = self._layout.rules[self._layout.rules["mark"] == marks]
        rules = rules if strikes is None else rules[rules["strike"] == strikes]
        if not len(rules):
            return np.zeros(0, GLYPH)
        lines, sizes = (self._layout.chars[name][rules["char"]].tolist() for name in ("line", "size"))
        fields = [*"yxhw", "char"] if self._layout.vertical else [*"xywh", "char"]
        stretches = list(zip(rules[fields].tolist(), lines, sizes, strict=True))
        starts = {(x, y, h, line): (char, w) for (x, y, w, h, char), line, _ in stretches}
        stops = {(x + w, y, h, line): (char, w) for (x, y, w, h, char), line, _ in stretches}
        rows = []
        for (x, y, w, h, char), line, size in stretches:
            left_char, left_width = stops.get((x, y, h, line), (-1, 0))
            right_char, right_width = starts.get((x + w, y, h, line), (-1, 0))
            ends = (left_width, left_char < char), (right_width, right_char < char)
            pieces = _rule_pieces(w, h, size, *ends, bends=bool(self._moving or self._path))
            stretch = partial(
                _pack_stretch, left=x, right=x + w, left_char=left_char, right_char=right_char,
                left_width=left_width, right_width=right_width,
            )  # fmt: skip
            rows += [self._row(x + start, y, box, char, 1) for start, box in pieces]
            self._stretches += stretch(parts=len(pieces) - 1) + stretch() * (len(pieces) - 1)
        level = np.frombuffer(b"".join(rows), GLYPH)
        return self._stood_up(level) if self._layout.vertical else level

    def _stood_up(self, level: NDArray[np.void]) -> NDArray[np.void]:
        """Pieces that were made with x and y exchanged."""
        pieces, sources = level.copy(), self.sources
        pieces["x"], pieces["y"] = level["y"] + np.rint(level["bottom"] * level["size"]), level["x"]
        turn_inks(pieces, slice(None))
        pieces["source"] = [self._number_of(Sideways(sources[each])) for each in level["source"].tolist()]
        return pieces

    def plates(self, plate: Plate, behind: NDArray[np.bool_]) -> NDArray[np.void]:
        """One for each span of the characters that it lies `behind`; or many pieces, where it bends."""
        chars = self._layout.chars
        indices = np.flatnonzero(behind & (chars["blank"] == 0))
        if not len(indices):
            return np.zeros(0, GLYPH)
        firsts = self._span_starts(plate, indices, behind)
        held, swayed = self._edges[indices], self._swayed(indices, firsts, arcs=True)
        held = held if swayed is None else _holding(held, swayed)
        held = held.round(3)  # or the errors of 32-bit floats would decide which way a half is rounded
        arches = self._bend(plate, indices, firsts, held) if self._arches or self._path else {}
        columns = (
            np.hstack([np.minimum.reduceat(held[:, :2], firsts), np.maximum.reduceat(held[:, 2:], firsts)]),
            np.maximum.reduceat(chars["size"][indices], firsts),
            indices[firsts],
            np.maximum.reduceat(indices, firsts) + 1,
        )
        rows, extents, carried = [], [], []
        for edges, size, first, stop in zip(*(each.tolist() for each in columns), strict=True):
            if not (placed := self._around(plate, edges, size)):
                continue
            (x, y, box), arch = placed, arches.get(first)
            whole = self._row(x, y, box, first, stop - first)
            if arch or (self._path and (stop - first > 1 or plate.span == "box")):
                rows += self._cut(plate, complex(x, y), box, size, range(first, stop), arch)
            else:
                rows.append(whole)
                carried.append(whole)
                self._stretches += _pack_stretch(left=x - abs(box.lean), right=x + box.width + abs(box.lean))
            if arch:
                whole, corners = self._arched_bounds(whole, arch)
                carried.append(corners)
            extents.append(whole)
        self.extents.append(np.frombuffer(b"".join(extents), GLYPH))
        self.carried.append(np.frombuffer(b"".join(carried), GLYPH))
        return np.frombuffer(b"".join(rows), GLYPH)

    def _span_starts(
        self, plate: Plate, indices: NDArray[np.intp], behind: NDArray[np.bool_]
    ) -> NDArray[np.intp]:
        """The places among `indices` at which a plate starts."""
        chars, pages = self._layout.chars[indices], np.array([line.page for line in self._layout.lines])
        apart = np.diff(pages[chars["line"]] if plate.span in ("text", "box") else chars["line"]) != 0
        if plate.span != "box":
            apart |= np.diff(np.cumsum(~behind)[indices]) != 0
        if plate.span in ("word", "char"):
            apart |= np.diff(chars["word" if plate.span == "word" else "unit"]) != 0
        return np.flatnonzero(np.append(True, apart))

    def _around(self, plate: Plate, edges: Edges, size: float) -> tuple[float, float, _Box] | None:
        """The top left and the shape of a plate that holds these edges, if it has any area."""
        left, top, right, bottom = (0, 0, *self._layout.size) if plate.span == "box" else edges
        if plate.span == "char":  # characters of one width get plates of one width
            whole = round(right - left)
            left = round((left + right - whole) / 2)
            right = left + whole
        # The padding is rounded apart, so that a plate behind another makes an even border.
        pad_x, pad_y = map(round, pixel_pair(plate.padding, size)[:: -1 if self._layout.vertical else 1])
        x, y = round(left) - pad_x, round(top) - pad_y
        width, height = round(right) + pad_x - x, round(bottom) + pad_y - y
        if width <= 0 or height <= 0:
            return None
        box, (dx, dy) = self._plate_box(plate, width, height, size), pixel_pair(plate.offset, size)
        return x + round(dx) + (width - box.width) // 2, y + round(dy) + (height - box.height) // 2, box

    def _bend(
        self, plate: Plate, indices: NDArray[np.intp], firsts: NDArray[np.intp], held: NDArray[np.float64]
    ) -> dict[int, Arch]:
        """The arch of each plate that has one, by its first character. It fits `held` to their curves."""
        arches, chars = {}, self._layout.chars
        swayed = self._swayed(indices, firsts, arcs=False) if self._arches else None
        for part in map(slice, firsts, [*firsts[1:], None]) if plate.span != "box" else ():
            rows = indices[part]
            padding = pixel_pair(plate.padding, chars["size"][rows].max())[1]
            if self._arches and swayed is not None and (arch := self._arches.shared_by(rows, padding)):
                held[part] = self._arches.held(arch, rows, self._edges[rows], self._inks[rows], swayed[part])
                arches[int(rows[0])], self._arched = arch, True
            elif self._path and chars["line"][rows[0]] != chars["line"][rows[-1]]:
                # Each line is spaced along its own curve, and the plate along the first one's.
                offsets = set(np.linspace(*self._path.offset_range, _OFFSETS).tolist())
                for side, pick in (0, np.min), (2, np.max):
                    xs = [self._path.abreast(rows, held[part, side], rows[:1], each) for each in offsets]
                    held[part, side] = pick(xs, axis=0)
        return arches

    def _cut(
        self, plate: Plate, pen: complex, box: _Box, size: float, chars: range, arch: Arch | None
    ) -> list[bytes]:
        """The pieces of a plate that bends. One that goes all the way round a path is a ring."""
        radius, ring = 1 / abs(arch.curvature) if arch else math.inf, None
        if self._path:
            path, depth = self._path.path, self._path.stations["depth"][chars.start]
            radius = min(radius, path.least_radius)
            if path.closed and isinstance(box, RoundedBox) and box.width + 1 >= path.lap(depth):
                ring = math.ceil(path.lap(depth))
        border = pixels(plate.border, size)
        bend = self._fixed_bend(plate, pen, box, chars, arch, radius, ring)
        if bend and isinstance(box, RoundedBox):
            parts = bent_parts(box, lambda points: bend(pen + points), radius, border, ring)
            rows = [self._bent_row(*part, chars) for part in parts]
        else:
            pieces = cut(box, radius, border, ring)
            rows = [self._row(pen.real + x, pen.imag, each, chars.start, len(chars)) for x, each in pieces]
        self._stretches += len(rows) * _pack_stretch(
            left=pen.real - abs(box.lean), right=pen.real + (ring or box.width) + abs(box.lean),
            bends=AS_BAKED if bend else AS_DRAWN, **(arch._asdict() if arch else {}),
        )  # fmt: skip
        return rows

    def _fixed_bend(
        self, plate: Plate, pen: complex, box: _Box, chars: range, arch: Arch | None, radius: float,
        ring: int | None,
    ) -> Callable[[Column], Column] | None:  # fmt: skip
        """Where a plate's points go, if it can be baked so. Paints and mattes have to bend as it is drawn."""
        assert self._animation
        plain = isinstance(plate.fill, str) and isinstance(plate.border_fill, str)
        if not plain or self._animation.outputs & {Op.MATTE, Op.RAISE}:
            return None
        path, bend = self._path, None
        if arch and not path:
            level, bend = arch.level, arch.bent
        elif path and ring and not self._moving:  # it is the same however far its text slides
            level, bend = path.stations["baseline"][chars.start], partial(path.bent, chars.start)
        # On the inside of a tight curve, its parts would overlap too little.
        return bend if bend and max(level - pen.imag, pen.imag + box.height - level) < radius / 2 else None

    def _arched_bounds(self, plate: bytes, arch: Arch) -> tuple[bytes, bytes]:
        """A row around a plate once it is bent; and points of its edge, as its characters see them."""
        assert self._arches
        whole, chars = np.frombuffer(plate, GLYPH).copy(), self._layout.chars
        left, top, right, bottom = edges_of(whole)[0]
        xs = np.linspace(
            left, right, min(math.ceil((right - left) * math.sqrt(abs(arch.curvature))), 256) + 2
        )
        points = arch.bent(np.r_[xs + 1j * (top - 1), xs + 1j * (bottom + 1)])
        rows = whole["char"] + np.arange(whole["id"][0])
        rows, turns, shifts = rows[chars["blank"][rows] == 0], self._arches.turns, self._arches.shifts
        centres = (chars["x"] + chars["w"] / 2 + 1j * (chars["y"] + chars["h"] / 2)) * turns + shifts
        nearest = rows[[abs(centres[rows] - point).argmin() for point in points]]
        seen, corners = (points - shifts[nearest]) / turns[nearest], np.zeros(len(points), GLYPH)
        corners["x"], corners["y"], corners["char"], corners["id"] = seen.real, seen.imag, nearest, 1
        whole["x"], whole["y"], whole["size"] = 0, 0, 1
        whole["left"], whole["right"] = points.real.min(), points.real.max()
        whole["top"], whole["bottom"] = points.imag.min(), points.imag.max()
        return whole.tobytes(), corners.tobytes()

    def _plate_box(self, plate: Plate, width: int, height: int, size: float) -> _Box:
        """A panel grows to hold its corners."""
        fill, slope = plate.fill, math.tan(math.radians(plate.skew))
        if self._layout.vertical and slope:  # it leans as a line's would, and widens to hold its column
            slope *= min(width / height, 1)
            width += 2 * math.ceil(abs(slope) * height / 2)
        if not isinstance(fill, NineSlice):
            radius = min(pixels(plate.radius, size), width / 2, height / 2)
            return RoundedBox(width, height, radius, lean=slope * height / 2)
        scale = max(1, round(pixels(fill.scale, size))) if self._pixel else pixels(fill.scale, size)
        left, top, right, bottom = (round(side * scale) for side in fill.sides)
        width, height = max(width, left + right), max(height, top + bottom)
        lean = round(slope * height / 2)  # whole, so that its texels lie on pixels
        return Panel(width, height, lean, fill.image, fill.sides, scale, fill.tile, self._pixel)

    def _swayed(
        self, indices: NDArray[np.intp], firsts: NDArray[np.intp], arcs: bool
    ) -> NDArray[np.float64] | None:
        """The ink that plates must hold of the characters `indices`. A plate starts at each of `firsts`.

        A plate goes with a unit as large as itself, and makes room for smaller ones to sway within it.
        """
        if not self._moving:
            return None
        chars, edges = self._layout.chars[indices], self._edges[indices]
        lasts, held = np.r_[firsts[1:], len(indices)] - 1, np.full_like(edges, np.nan)
        levels = sum(chars[name][firsts] != chars[name][lasts] for name in ("unit", "word", "line"))
        levels = np.repeat(levels, lasts + 1 - firsts)
        for level in set(levels.tolist()) - {0}:
            swayed = sway(self._moving, self._inks, _UNITS[:level], arcs)[indices]
            near = np.abs(_holding(edges, swayed) - edges).max(axis=1) < _WIDEST_SWAY * chars["size"]
            held = np.where((near & (levels == level))[:, None], swayed, held)
        return held

    @lazy
    def _inks(self) -> NDArray[np.float64]:
        """The edges of each character's glyphs, or NaN."""
        glyphs, inks = self._layout.glyphs, np.full((len(self._layout.chars), 4), np.nan)
        edges = edges_of(glyphs)
        np.fmin.at(inks[:, :2], glyphs["char"], edges[:, :2])
        np.fmax.at(inks[:, 2:], glyphs["char"], edges[:, 2:])
        return inks

    @lazy
    def _edges(self) -> NDArray[np.float64]:
        """Of each character's box, with any ink beside it, such as an ellipsis or a hyphen."""
        chars, inks = self._layout.chars, self._inks
        if self._layout.vertical:
            tops, bottoms = np.fmin(chars["y"], inks[:, 1]), np.fmax(chars["y"] + chars["h"], inks[:, 3])
            return np.stack([chars["x"], tops, chars["x"] + chars["w"], bottoms], axis=1)
        lefts, rights = np.fmin(chars["x"], inks[:, 0]), np.fmax(chars["x"] + chars["w"], inks[:, 2])
        return np.stack([lefts, chars["y"], rights, chars["y"] + chars["h"]], axis=1)

    def _row(self, x: float, y: float, box: _Box | Piece, char: int, count: int) -> bytes:
        source = self._number_of(box)
        left: float
        right: float
        if isinstance(box, Piece):
            left, right, box = -box.before, box.end - box.start + box.after, box.box
        else:
            before, after = (box.overlap_left, box.overlap_right) if isinstance(box, RoundedBox) else (0, 0)
            left, right = -(before + abs(box.lean)), box.width + after + abs(box.lean)
        return _pack_glyph(
            x=x, y=y, size=BOX_EM, source=source, id=count, char=char, colored=isinstance(box, Panel),
            left=left / BOX_EM, top=0, right=right / BOX_EM, bottom=box.height / BOX_EM,
        )  # fmt: skip

    def _bent_row(self, pen: complex, part: Polygon, ink: Edges, chars: range) -> bytes:
        return _pack_glyph(
            x=pen.real, y=pen.imag, size=BOX_EM, source=self._number_of(part), id=len(chars),
            char=chars.start, left=ink[0], top=ink[1], right=ink[2], bottom=ink[3],
        )  # fmt: skip

    def _number_of(self, source: Source) -> int:
        return len(self._layout.sources) + self._numbers.setdefault(source, len(self._numbers))


def _holding(edges: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.hstack([np.fmin(edges[:, :2], others[:, :2]), np.fmax(edges[:, 2:], others[:, 2:])])


@lru_cache(maxsize=1024)
def _rule_pieces(
    width: float, height: float, size: float, left: _Neighbour, right: _Neighbour, bends: bool
) -> list[tuple[float, RoundedBox]]:
    """A character's part of a rule, and where it starts. If it `bends`, the same in shorter parts follows."""
    count = min(math.ceil(width / (_PIECE * math.sqrt(size))), int(width), _MOST_PIECES) if bends else 1
    parts = pairwise(round(width * number / count) for number in range(count + 1)) if count > 1 else ()
    (left_width, left_is_first), (right_width, right_is_first) = left, right
    overlap = max(1, round(_OVERLAP * size))

    def piece(start: float, end: float) -> RoundedBox:
        return RoundedBox(
            width=end - start,
            height=height,
            radius=0,
            left=size if start or left_width else 0,
            right=size if end < width or right_width else 0,
            overlap_left=min(overlap, start or left_width * left_is_first),
            overlap_right=min(overlap, right_width * (end == width and right_is_first)),
        )

    return [(start, piece(start, end)) for start, end in [(0, width), *parts]]


def edges_of(shapes: NDArray[np.void]) -> NDArray[np.float64]:
    sides = zip("xyxy", ("left", "top", "right", "bottom"), strict=True)
    return np.stack([shapes[pen] + shapes[side] * shapes["size"] for pen, side in sides], axis=1)


def attach_corners(inks: NDArray[np.float64], chars: NDArray[np.void], plates: NDArray[np.void]) -> None:
    """A plate moves only as all its characters do, so each corner counts as ink of the nearest one."""
    if not len(plates):
        return
    counts = plates["id"]
    firsts, edges = counts.cumsum() - counts, edges_of(plates).repeat(counts, axis=0)
    rows = np.arange(len(edges)) + (plates["char"] - firsts).repeat(counts)
    centres = np.c_[chars["x"] + chars["w"] / 2, chars["y"] + chars["h"] / 2][rows]
    for sides in (0, 1), (2, 1), (2, 3), (0, 3):
        corners = edges[:, sides]
        far = np.where(chars["blank"][rows], np.inf, np.hypot(*(corners - centres).T))
        nearest = far == np.minimum.reduceat(far, firsts).repeat(counts)
        np.fmin.at(inks[:, :2], rows[nearest], corners[nearest])
        np.fmax.at(inks[:, 2:], rows[nearest], corners[nearest])
