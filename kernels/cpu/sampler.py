"""A quad's field as its blocks see it, and the queue in which they wait to be sampled."""

from typing import NamedTuple

from glyphfx.native.memory import LANES
from glyphfx.native.record import U16, U32, Record, record
from glyphfx.native.records.atlas import Field
from glyphfx.native.records.cpu import Scratch
from glyphfx.native.records.draw_list import NEAREST, SUPERSAMPLED, Distortion, DrawList, Quad
from kernels.cpu.area import paint_memory
from kernels.cpu.blocks import BLOCK
from kernels.geometry import Rect
from kernels.language.functions import inline
from kernels.language.lanes import Lanes, count_from
from kernels.language.memory import Address
from kernels.language.records import pointer_to, struct

TEXEL = 1 << 32  # positions are fixed-point, so that where a tile starts changes no rounding
STRIP = 256  # rows over which steps of 16 bits of fraction serve, as they do in a block

# A block in the queue: where it reads the field, the texels there, its fractions of a texel, its coverage.
TEXELS, ACROSS, DOWN, COVERAGE, _PLACE, ENTRY = (LANES * vectors for vectors in (4, 8, 9, 10, 11, 12))
QUEUE = 32 * ENTRY  # it fits in the least scratch memory for paint


@record
class Place(Record):
    """The end of a block's entry."""

    u: U32
    """Of its first sample, in 65536ths of a texel; as is `v`."""
    v: U32
    out: U32
    """The offset of its coverage."""
    last_line: U16
    """Those after it are not written."""
    row: U16
    """Its first in the box, where the sampler unites."""


_as_places = pointer_to(Place)


@struct
class Axis(NamedTuple):
    """A position in the field at the quad's top left, and its change per sample in x and in y."""

    start: int
    per_x: int
    per_y: int


@struct
class Sampler(NamedTuple):
    quad: Quad
    field: Field
    texels: Address
    distortion: Distortion
    u: Axis
    v: Axis
    queue: Address
    box: Rect
    """Of samples. Its sides are whole blocks from the quad's left."""
    planes: int
    out: Address
    """The box's coverage, with one plane after another."""
    unites: bool
    """`out` holds other quads' coverage. It keeps the greater, and takes none from the quad's far side."""


@inline
def place_of(entry: Address) -> Place:
    return _as_places(entry + _PLACE)[0]


@inline
def sampler_of(
    draw_list: DrawList, quad: Quad, box: Rect, planes: int, step: int, out: Address, unites: bool,
    scratch: Scratch,
) -> Sampler:  # fmt: skip
    field, centre = draw_list.atlas.fields[quad.field], 0.5 if quad.sampling == NEAREST else 1 / 256
    return Sampler(
        quad=quad,
        field=field,
        texels=draw_list.atlas.texels.address + field.offset,
        distortion=draw_list.distortions[max(quad.distortion, 0)],
        u=_axis(quad.u + centre, quad.u_x, quad.u_y, step),
        v=_axis(quad.v + centre, quad.v_x, quad.v_y, step),
        queue=paint_memory(scratch),
        box=box,
        planes=planes,
        out=out,
        unites=unites,
    )


@inline
def _axis(start: float, per_x: float, per_y: float, step: int) -> Axis:
    return Axis(int(start * TEXEL), step * int(per_x * TEXEL), step * int(per_y * TEXEL))


@inline
def short(step: int) -> int:
    """In 65536ths of a texel."""
    return (step + 0x8000) >> 16


@inline
def position(axis: Axis, x: int, y: int) -> int:
    in_strip = (y & (STRIP - 1)) * short(axis.per_y) << 16
    return axis.start + x * axis.per_x + (y & -STRIP) * axis.per_y + in_strip


@inline
def over_block(axis: Axis) -> Lanes:
    """65536ths of a texel from a block's first pixel to each one."""
    lanes = count_from(0)
    return (lanes & (BLOCK - 1)) * short(axis.per_x) + (lanes >> 2) * short(axis.per_y)


@inline
def fraction_mask(sampler: Sampler) -> int:
    """It keeps 128ths of a texel, or none."""
    return 0 if sampler.quad.sampling == NEAREST else 127


@inline
def offset_of(sampler: Sampler, x: int, y: int) -> int:
    """Of a sample's coverage."""
    return (y - sampler.box.y) * sampler.box.width + x - sampler.box.x


@inline
def samples_per_pixel(sampler: Sampler) -> int:
    return 4 if sampler.quad.sampling == SUPERSAMPLED else 1


@inline
def to_sample(sampler: Sampler, number: int) -> tuple[int, int]:
    """65536ths of a texel, in u and in v, from a pixel's centre to one of its samples."""
    u, v = sampler.u, sampler.v
    dx, dy = (2 * (number & 1) - 1, (number & 2) - 1) if samples_per_pixel(sampler) > 1 else (0, 0)
    return short((dx * u.per_x + dy * u.per_y) >> 2), short((dx * v.per_x + dy * v.per_y) >> 2)


@inline
def plane_texels(sampler: Sampler, plane: int) -> Address:
    return sampler.texels + 2 * plane * sampler.field.width * sampler.field.height


@inline
def plane_coverage(sampler: Sampler, plane: int) -> Address:
    return sampler.out + plane * sampler.box.width * sampler.box.height
