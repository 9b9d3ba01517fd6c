"""Baking what a frame asked for and the atlas lacks."""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.mattes import sprite_for
from glyphfx.atlas import paints, patterns
from glyphfx.atlas.baker import Baker
from glyphfx.atlas.key_set import KeySet, key_set
from glyphfx.atlas.shape import Shape
from glyphfx.atlas.store import Atlas
from glyphfx.batching.paints import ResolvedPaint, resolve_paint
from glyphfx.batching.recording import DrawItem, Recording
from glyphfx.limits import FRAME_BAKING
from glyphfx.native.record import rows_of
from glyphfx.native.records.atlas import PATTERN, Miss
from glyphfx.native.records.frame import NOISE
from glyphfx.style.color import ANY_CURRENT, rounded
from glyphfx.style.paints import Gradient, Texture

_Wanted = tuple[int, float, float]
"""The digest of a bake key, and the pixels by which to grow and to blur it."""


def bake_missing(baker: Baker, recording: Recording, misses: NDArray[np.void], spent: float) -> float:
    """Returns `spent` plus the cost of these."""
    misses = misses[list(dict(zip(misses["key"].tolist(), range(len(misses)), strict=True)).values())]
    for miss in rows_of(Miss, misses[misses["shape"] < 0]):
        if miss.shape == PATTERN:
            _add_pattern(baker.atlas, miss, recording)
        else:
            paint = (
                recording.batches[miss.draw].plan.paints.get(miss.wanted) or _fills(recording)[miss.wanted]
            )
            _add_paint(baker.atlas, miss, paint)
    jobs = _jobs(recording, misses[misses["shape"] >= 0])
    jobs.sort(key=itemgetter(0))  # threads end together if they start with the largest
    spent += sum(map(itemgetter(0), jobs))
    FRAME_BAKING.check(round(spent))
    while jobs:  # each shape, with its picture, is let go before the next
        baker.add(*jobs.pop()[1:])
    baker.finish()
    return spent


def _jobs(recording: Recording, misses: NDArray[np.void]) -> list[tuple[float, Shape, KeySet, list[int]]]:
    """One for each shape and zoom, with its cost, so that a glyph's layers share the work of measuring it."""
    groups: dict[tuple[int, int, float], dict[int, _Wanted]] = defaultdict(dict)
    places, wanted = _columns(misses, "draw", "shape", "zoom"), _columns(misses, "wanted", "grow", "blur")
    for place, key, field in zip(places, misses["key"].tolist(), wanted, strict=True):
        groups[place][key] = field
    known: dict[tuple[object, ...], KeySet] = {}
    jobs = []
    for (draw, row, zoom), group in groups.items():
        batch = recording.batches[draw]
        glyph, name = batch.shape(row), (zoom, *group.values())
        shape = Shape(batch.sources[glyph.source], glyph, zoom, batch.pixel, batch.layout.size)
        if not (keys := known.get(name)):
            each = (batch.plan.bake_keys[key].grown(grow).blurred(blur) for key, grow, blur in group.values())
            keys = known[name] = key_set(tuple(each), zoom)
        keys = keys.bounded(*shape.place) if keys.converging else keys
        jobs.append((keys.cost(shape.ink), shape, keys, list(group)))
    return jobs


def _columns(table: NDArray[np.void], *names: str) -> Iterator[Any]:
    """As rows. NumPy takes twice as long to make those itself."""
    return zip(*[table[name].tolist() for name in names], strict=True)


def _fills(recording: Recording) -> dict[int, ResolvedPaint]:
    """The paints that draws put in place of a face's, by key."""
    items = [item for item in recording.items if isinstance(item, DrawItem)]
    fills = {fill: item.batch.font_size for item in items for _, fill in item.fills}
    resolved = [resolve_paint(fill, size) for fill, size in fills.items()]
    return {paint.row.key: paint for paint in resolved}


def _add_pattern(atlas: Atlas, miss: Miss, recording: Recording) -> None:
    pattern, repeats = divmod(miss.wanted, 2)
    if pattern == NOISE:
        values = patterns.noise()
    else:
        animation = recording.batches[miss.draw].animation
        assert animation
        values = patterns.lightness(sprite_for(pattern, animation.style))
    atlas.add_field(miss.key, patterns.bake_pattern(values, bool(repeats), miss.zoom, miss.grow))


def _add_paint(atlas: Atlas, miss: Miss, resolved: ResolvedPaint) -> None:
    paint = resolved.paint
    if miss.current:
        atlas.add_paint(miss.key, paints.recolored(paint, rounded(miss.current.to_bytes(4, "little"))))
    elif isinstance(paint, Gradient):
        atlas.add_paint(miss.key, paints.ramp(paint, resolved.current or ANY_CURRENT))
    elif isinstance(paint, Texture):
        atlas.add_paint(miss.key, paints.texture(paint, miss.zoom))
