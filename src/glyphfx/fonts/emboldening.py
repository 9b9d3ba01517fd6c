"""Synthetic bold that leaves a glyph's gaps open. Lengths are in the font's units, and y runs up."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pathops
from numpy.typing import NDArray

from glyphfx.fonts import outline
from glyphfx.fonts.outline import Outline
from glyphfx.native.records.atlas import CLOSE, CUBIC, LINE, MOVE, QUAD

STRENGTH = 0.035, 0.0175  # em added to an upright stem, and to a level one
_OPEN = 0.02  # em that is left of a gap, or half of a narrow one
_NOTCH = 0.25  # em round the edge: two sides that are nearer than this form a corner, not a gap
_SPACING = 0.04  # em between the places where a gap is measured
_MOST_RAYS = 300
_SMOOTH = 0.2  # radians by which an edge may turn without a corner

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def smeared(plain: Any, glyph: int, step: float, slant: float) -> Outline | None:
    """A pixel font's glyph, with one more pixel right of each stroke unless that would touch another."""
    path, side = outline.path_of(plain, glyph), step * plain.scale[0]
    minus, plus = pathops.PathOp.DIFFERENCE, pathops.PathOp.UNION
    try:
        before_ink = pathops.op(path.transform(translateX=-side), path, minus)
        added = path.transform(translateX=side)
        for rise in -side, 0, side:
            added = pathops.op(added, before_ink.transform(translateY=rise), minus)
        return outline.simplified(pathops.op(path, added, plus).transform(skewX=slant))
    except pathops.PathOpsError:
        return None


def emboldened(plain: Any, bold: Any, glyph: int) -> Outline:
    """The glyph as `bold` has it, except that the edges of a narrow gap move less."""
    em = plain.scale[0]
    verbs, points = _closed(outline.merged(plain, glyph))
    points = (points + bold.synthetic_slant * points.imag) / em
    if not verbs or (shares := _shares(sides := _sides(verbs, points))).min() >= 1:
        return outline.merged(bold, glyph)
    # As in HarfBuzz, the left and the bottom stay where they were.
    moves = (1 + _miters(sides).view(float).reshape(-1, 2) * shares) * STRENGTH / 2
    moved = points.view(float).reshape(-1, 2)
    moved[sides.first] += moves
    moved[sides.first[sides.previous] + 1] = moved[sides.first]
    extent = np.reshape(outline.drawn(bold, glyph)[1], (-1, 2))
    moved = (moved * em).clip(extent.min(axis=0), extent.max(axis=0))
    return outline.without_overlaps((verbs, moved.ravel().tolist()))


class _Sides(NamedTuple):
    """A glyph's edge in em, as a polygon with a vertex on the curve for each of its points."""

    first: Indices
    """The point that each side starts at. It ends at the next."""
    previous: Indices
    start: Points
    vector: Points
    tangent: Points
    """From the point itself to the next, which may be off the curve."""
    corner: NDArray[np.bool_]
    """Whether the side starts at one."""
    contour: Indices
    outward: complex
    """Turns a side's direction into its normal."""


def _closed(shape: Outline) -> tuple[bytearray, Points]:
    """The same outline, with each contour ending at its first point."""
    remaining = map(complex, shape[1][::2], shape[1][1::2])
    verbs, points, head = bytearray(), list[complex](), 0
    for verb in shape[0]:
        if verb == MOVE:
            head = len(points)
        elif verb == CLOSE and (points[-1] != points[head] or head == len(points) - 1):
            verbs.append(LINE)
            points.append(points[head])
        verbs.append(verb)
        points += islice(remaining, outline.POINTS[verb])
    return verbs, np.array(points, complex)


def _sides(verbs: bytearray, points: Points) -> _Sides:
    kinds = np.repeat(np.frombuffer(verbs, np.uint8), [outline.POINTS[verb] for verb in verbs])
    quads, cubics = np.flatnonzero(kinds == QUAD)[::2], np.flatnonzero(kinds == CUBIC)[::3]
    vertices, is_handle = points.copy(), np.zeros(len(points), bool)
    vertices[quads] = (points[quads - 1] + 2 * points[quads] + points[quads + 1]) / 4
    a, b, c, d = (points[cubics + step] for step in range(-1, 3))
    vertices[cubics] = (8 * a + 12 * b + 6 * c + d) / 27
    vertices[cubics + 1] = (a + 6 * b + 12 * c + 8 * d) / 27
    is_handle[quads] = is_handle[cubics] = is_handle[cubics + 1] = True

    first = np.flatnonzero(kinds[1:] != MOVE)
    opens, previous = kinds[first] == MOVE, np.arange(len(first)) - 1
    previous[opens] = np.flatnonzero(np.roll(opens, -1))
    start, vector, tangent = vertices[first], np.diff(vertices)[first], np.diff(points)[first]
    tangent = np.where(tangent == 0, vector, tangent)
    corner = (abs(np.angle(tangent * tangent[previous].conj())) > _SMOOTH) & ~is_handle[first]
    outward = -1j if (start.conj() * vector).imag.sum() > 0 else 1j
    return _Sides(first, previous, start, vector, tangent, corner, opens.cumsum() - 1, outward)


def _miters(sides: _Sides) -> Points:
    """Where each side's first point goes as the edge moves out by 1. A sharp corner goes only so far."""
    normals = _unit(sides.tangent) * sides.outward
    middle = (normals + normals[sides.previous]) / 2
    miters: Points = _unit(middle) / np.maximum(abs(middle), 1 / 2)
    return miters


def _shares(sides: _Sides) -> Floats:
    """How much of its thickening each side's first point has room for, across and up."""
    left, met, moves, gaps = _gaps(sides)
    way = _unit(moves)
    closing = (way.real**2 * STRENGTH[0] + way.imag**2 * STRENGTH[1]) * (1 + abs(moves)) / 2
    room = (gaps - np.minimum(gaps / 2, _OPEN)) / closing
    limits = np.where(abs(way.view(float).reshape(-1, 2)) > 0.3, room[:, None], 1)

    # The sides between two corners move together, so that curves stay smooth.
    opens = np.diff(sides.contour, prepend=-1) > 0
    stretch, names = (sides.corner | opens).cumsum() - 1, np.arange(len(opens))
    mid_curve = opens & ~sides.corner
    names[stretch[sides.previous[mid_curve]]] = stretch[mid_curve]
    stretch, shares = names[stretch], np.ones((len(opens), 2))
    for each in left, met:
        np.minimum.at(shares, stretch[each], limits)
    least: Floats = np.minimum(shares[stretch], shares[stretch[sides.previous]])
    return least


def _gaps(sides: _Sides) -> tuple[Indices, Indices, Points, Floats]:
    """The rays out from the edge that soon meet it: the side left, the side met, the way and the gap."""
    starts, vectors, contour, lengths = sides.start, sides.vector, sides.contour, abs(sides.vector)
    ends, total = lengths.cumsum(), lengths.sum()
    along = np.arange(_SPACING / 2, total, max(_SPACING, total / _MOST_RAYS))
    side = np.searchsorted(ends, along).clip(max=len(ends) - 1)
    origins = starts[side] + _unit(vectors[side]) * (along - (ends - lengths)[side])
    tips = np.flatnonzero(sides.corner)[:_MOST_RAYS]
    moves = np.append(_unit(vectors[side]) * sides.outward, _miters(sides)[tips])
    side, origins = np.append(side, tips), np.append(origins, starts[tips])
    along = np.append(along, (ends - lengths)[tips])

    # A side that faces a ray crosses it against the way that the ray's own side runs.
    way, single = _unit(moves), np.float32
    across = (way * sides.outward).view(float).reshape(-1, 2).astype(single)
    heights, rises = (across @ each.view(float).reshape(-1, 2).T.astype(single) for each in (starts, vectors))
    heights -= (origins * (way * sides.outward).conj()).real.astype(single)[:, None]
    ray, hit = np.nonzero((heights < 0) & (heights + rises >= 0))
    part = -heights[ray, hit] / rises[ray, hit]
    gaps = ((starts[hit] + part * vectors[hit] - origins[ray]) * way[ray].conj()).real

    around = np.bincount(contour, lengths)[contour[hit]]
    apart = abs(ends[hit] - (1 - part) * lengths[hit] - along[ray])
    far = np.minimum(apart, around - apart) > np.minimum(_NOTCH, around / 3)
    kept = (gaps > 1e-3) & (gaps < _OPEN + 2 * STRENGTH[0]) & (far | (contour[hit] != contour[side[ray]]))
    return side[ray[kept]], hit[kept], moves[ray[kept]], gaps[kept]


def _unit(vectors: Points) -> Points:
    units: Points = vectors / np.maximum(abs(vectors), 1e-12)
    return units
