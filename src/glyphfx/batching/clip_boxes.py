"""A clip's box as the back ends read it."""

import math

from glyphfx.batching.placement import Placement
from glyphfx.geometry import Box, Edges, PixelEdges
from glyphfx.native.record import packer
from glyphfx.native.records.draw_list import BOX, TRANSFORMED_BOX, PackedClip

NOWHERE = 0, 0, 0, 0
_FAR = 1e9
_pack = packer(PackedClip)


def pack_box(
    box: Box, softness: tuple[float, ...], radius: float, frame: Placement | None, parent: int
) -> tuple[bytes, Edges, bool]:
    """Its row, the edges of what it shows, and whether it shows any pixel only in part."""
    (x, y, width, height), (left, top, right, bottom) = box, softness
    edges, radius = (x, y, x + width, y + height), radius and max(0, min(radius, width / 2, height / 2))
    plane: dict[str, float] = {}
    shown = edges
    if frame:
        (xx, xy, yx, yy), shown = frame.matrix(), frame.edges_of(box)
        area = xx * yy - xy * yx
        if not (width > 0 and height > 0 and 1e-12 < abs(area) < _FAR**2 and sum(map(abs, shown)) < _FAR):
            return _pack(parent=parent, kind=BOX), NOWHERE, False
        if xy == yx == 0 and ((xx > 0 and xx == yy) or not (radius or any(softness))):
            edges, radius = shown, radius * xx
            left, top, right, bottom = (side * xx for side in softness)
        else:
            (at_x, at_y), shown = (
                frame.on_target(0, 0),
                (shown[0] - 1, shown[1] - 1, shown[2] + 1, shown[3] + 1),
            )
            plane = {"u_x": yy / area, "u_y": -xy / area, "u": (xy * at_y - yy * at_x) / area}
            plane |= {"v_x": -yx / area, "v_y": xx / area, "v": (yx * at_x - xx * at_y) / area}
    row = _pack(
        parent=parent, kind=TRANSFORMED_BOX if plane else BOX, radius=radius,
        left=edges[0], top=edges[1], right=edges[2], bottom=edges[3],
        soft_left=left, soft_top=top, soft_right=right, soft_bottom=bottom, **plane,  # type: ignore[arg-type]
    )  # fmt: skip
    return row, shown, bool(plane or radius or any(softness) or any(edge % 1 for edge in edges))


def scissor_of(edges: Edges) -> PixelEdges:
    left, top, right, bottom = edges
    if not (-_FAR < left < right < _FAR and -_FAR < top < bottom < _FAR):
        return NOWHERE
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
