"""Which groups each isolation holds."""

from glyphfx.native.records.draw_list import DrawList, Isolation
from kernels.language.functions import inline, routine


@routine
def fill_isolations(out: DrawList) -> None:
    """Outer ones come first, so each group is left with its innermost."""
    first = 0
    for number in range(out.isolation_count):
        isolation = out.isolations[number]
        while first < out.group_count and out.groups[first].draw < isolation.first_draw:
            first += 1
        isolation.first = isolation.stop = first
        while isolation.stop < out.group_count and out.groups[isolation.stop].draw < isolation.stop_draw:
            _take_next_group(out, isolation, number)
        out.isolation_depth = max(out.isolation_depth, isolation.depth + 1)


@inline
def _take_next_group(out: DrawList, isolation: Isolation, number: int) -> None:
    group = out.groups[isolation.stop]
    group.isolation = number
    if group.clip == isolation.inner_clip:
        group.clip = -1
    if isolation.stop == isolation.first:
        isolation.left, isolation.top = group.left, group.top
        isolation.right, isolation.bottom = group.right, group.bottom
    isolation.left, isolation.top = min(isolation.left, group.left), min(isolation.top, group.top)
    isolation.right, isolation.bottom = max(isolation.right, group.right), max(isolation.bottom, group.bottom)
    isolation.stop += 1
