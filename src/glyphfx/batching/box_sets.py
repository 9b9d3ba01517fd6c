"""All of a text's boxes. Keys seldom move them, so the batches of a keyed style share them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.boxes import Boxes
from glyphfx.batching.layer_plan import LayerPlan
from glyphfx.fonts.source import Source
from glyphfx.layout.layout import Layout
from glyphfx.style.layers import Plate
from glyphfx.style.paints import NineSlice


class BoxSets(NamedTuple):
    """`stretches`, `extents` and `carried` are as in `Boxes`."""

    made_for: tuple[Any, ...] = ()
    """All that decides them, besides their text."""
    shapes: Sequence[NDArray[np.void]] = ()
    """The sets from `RULES` on."""
    sources: tuple[Source, ...] = ()
    """They follow the layout's own."""
    stretches: bytes = b""
    extents: Sequence[NDArray[np.void]] = ()
    carried: Sequence[NDArray[np.void]] = ()


NO_BOXES = BoxSets()


def box_sets(
    layout: Layout, animation: TextAnimation | None, pixel: bool, plan: LayerPlan, run_styles: Sequence[int],
    known: BoxSets,
) -> BoxSets:  # fmt: skip
    """`known` are those of the same text in another state of its keys."""
    plates = [(_geometry(plate), [style in on for style in run_styles]) for plate, on in plan.plates]
    made_for = len(layout.sources), plan.colors_rules, plates
    if made_for == known.made_for:
        return known
    boxes = Boxes(layout, animation, pixel)
    shapes = [boxes.rules(marks=False), boxes.rules(marks=True)]
    shapes += [boxes.rules(False, each) if plan.colors_rules else layout.glyphs[:0] for each in (False, True)]
    for (plate, _), (_, behind) in zip(plan.plates, plates, strict=True):
        shapes.append(boxes.plates(plate, np.array(behind)[layout.chars["run"]]))
    return BoxSets(
        made_for=made_for, shapes=shapes, sources=boxes.sources[len(layout.sources) :],
        stretches=boxes.stretches, extents=boxes.extents, carried=boxes.carried,
    )  # fmt: skip


def _geometry(plate: Plate) -> dict[str, Any]:
    """Its settings, less its colours."""
    fill = plate.fill if isinstance(plate.fill, NineSlice) else type(plate.fill)
    return asdict(plate) | {"fill": fill, "border_fill": type(plate.border_fill)}
