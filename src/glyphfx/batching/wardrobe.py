"""The looks of one text, merged into one order of stages."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glyphfx.atlas.recipe import Recipe
from glyphfx.batching.coats import FACE_DEPTH, MARK_DEPTH, Coat, coats
from glyphfx.batching.paints import paint_row
from glyphfx.batching.records import BOXES, COAT, FACE, GLYPHS, JOINS, MARKS, PLATES, RULES, STAGE, STANDS
from glyphfx.digest import digest
from glyphfx.kernels.buffer import address
from glyphfx.style.layers import Layer, Plate
from glyphfx.style.paints import Paint


class RunStyle(NamedTuple):
    """All that decides how a run is drawn."""

    layers: tuple[Layer, ...]
    fill: Paint
    size: float
    alpha: float = 1.0
    mark: str | None = None


class _Stage(NamedTuple):
    depth: int
    flags: int
    shapes: int
    coats: dict[int, Coat]
    """By dress."""


class Wardrobe:
    """The STAGE and COAT tables for some dresses, and what their keys stand for."""

    def __init__(self, dresses: tuple[RunStyle, ...], pixel: bool, ruled: bool) -> None:
        self.plates: list[tuple[Plate, set[int]]] = []
        """Each plate, and the dresses that it lies behind."""
        stages = self._order(dresses, pixel)
        if ruled:
            stages = [each for stage in stages for each in _with_rules(stage)]
        self.stage_count = len(stages)
        self.marked = any(dress.mark for dress in dresses)

        worn = [coat for stage in stages for coat in stage.coats.values()]
        self.recipes = {_key(coat.recipe): coat.recipe for coat in worn}
        self.shaded = any(coat.recipe.inner for coat in worn)
        """It has an inner layer."""
        self._paints = [coat.paint for coat in worn]
        self.paints = {row.key: row.paint for row in self._paints}
        self.scrolls = {speed for row in self._paints for speed in row.scrolls if speed}
        margins = [_margins(coat) for coat in worn if not coat.paint.invisible] or [(0, 0, 0, 0)]
        self.margins = tuple(map(max, zip(*margins, strict=True)))
        """How far any coat lies beyond the ink: left, above, right and below."""
        self.reach = max(max(coat.recipe.margins) + math.hypot(*coat.offset) for coat in worn)
        """How far in any direction."""

        self._coats = np.zeros((len(stages), len(dresses)), COAT)
        for row, stage in zip(self._coats, stages, strict=True):
            for index, coat in stage.coats.items():
                if coat.flags & FACE or not coat.paint.invisible:  # a clear face still cuts out its outline
                    row[index] = _row(coat, dresses[index])
        rows = [
            (stage.shapes, stage.flags, address(row)) for stage, row in zip(stages, self._coats, strict=True)
        ]
        self._stages = np.array(rows, STAGE)
        self.stages = address(self._stages)

    def _order(self, dresses: tuple[RunStyle, ...], pixel: bool) -> list[_Stage]:
        looks: dict[tuple[Layer, ...], dict[int, tuple[Coat, ...]]] = {}
        for index, dress in enumerate(dresses):
            looks.setdefault(dress.layers, {})[index] = coats(dress.layers, dress.fill, dress.size, pixel)

        stages: list[_Stage] = []
        faces: dict[int, Coat] = {}
        face_flags = 0
        for look in looks.values():
            for column in zip(*look.values(), strict=True):
                first, by_dress = column[0], dict(zip(look, column, strict=True))
                if first.flags & FACE:
                    faces |= by_dress
                    face_flags |= first.flags
                elif first.plate:
                    stages.append(_Stage(first.depth, BOXES | STANDS, PLATES + len(self.plates), by_dress))
                    self.plates.append((first.plate, set(look)))
                else:
                    stages.append(_Stage(first.depth, first.flags, GLYPHS, by_dress))
        stages.append(_Stage(FACE_DEPTH, face_flags, GLYPHS, faces))
        marks = {
            index: Coat(Recipe(pixel=pixel), paint_row(dress.mark, 0))
            for index, dress in enumerate(dresses)
            if dress.mark
        }
        if marks:
            stages.append(_Stage(MARK_DEPTH, BOXES, MARKS, marks))
        return sorted(stages, key=lambda stage: stage.depth)


wardrobe = lru_cache(maxsize=256)(Wardrobe)
_key = lru_cache(maxsize=256)(digest)


def _with_rules(stage: _Stage) -> list[_Stage]:
    if stage.shapes != GLYPHS:
        return [stage]
    return [stage, stage._replace(shapes=RULES, flags=stage.flags | JOINS | BOXES)]


def _margins(coat: Coat) -> tuple[float, ...]:
    (left, top, right, bottom), (x, y) = coat.recipe.margins, coat.offset
    return left - x, top - y, right + x, bottom + y


def _row(coat: Coat, dress: RunStyle) -> tuple[float, ...]:
    recipe = coat.recipe
    reach = max(recipe.margins)
    grow = 0 if recipe.inner else reach - recipe.tail + recipe.sigma
    return _key(recipe), coat.paint.address, *coat.offset, grow, reach, 1 if coat.own_alpha else dress.alpha
