"""Baking what a frame asked for and the atlas lacks."""

from itertools import groupby

from glyphfx.atlas import paints
from glyphfx.atlas.bake import bake_all, cost
from glyphfx.atlas.shape import Shape
from glyphfx.atlas.store import Atlas
from glyphfx.batching.recording import Recording
from glyphfx.limits import FRAME_BAKING
from glyphfx.style.paints import Gradient, Paint, Texture

Miss = tuple[int, int, int, int, float]


def supply(atlas: Atlas, recording: Recording, misses: list[Miss], spent: float) -> float:
    """Bakes the MISS rows, and returns `spent` plus their cost."""
    distinct = {key: (at, zoom, draw, wanted, key) for key, draw, at, wanted, zoom in misses}
    jobs = []
    # In order of shape, so that all of one glyph's layers share the work of getting it.
    for (at, zoom, draw), needs in groupby(sorted(distinct.values()), lambda miss: miss[:3]):
        sheet = recording.sheets[draw]
        if at:
            shape = Shape(sheet.sources, sheet.shape_at(at), zoom, sheet.pixel)
            recipes = {need[4]: sheet.wardrobe.recipes[need[3]] for need in needs}
            spent += sum([cost(shape, recipe) for recipe in recipes.values()])
            jobs.append((shape, recipes))
        else:
            known = sheet.wardrobe.paints | {row.key: row.paint for row in recording.fills}
            for *_, wanted, key in needs:
                _add_paint(atlas, key, known[wanted], zoom)
    FRAME_BAKING.check(round(spent))
    while jobs:  # each shape, with its grids, is let go before the next
        for key, field in bake_all(*jobs.pop()):
            atlas.add_field(key, field)
    return spent


def _add_paint(atlas: Atlas, key: int, paint: Paint, zoom: float) -> None:
    match paint:
        case Gradient():
            atlas.add_paint(key, paints.ramp(paint))
        case Texture():
            atlas.add_paint(key, paints.texture(paint, zoom))
