"""A quad and its shade, as the shaders read them."""

from glyphfx.atlas.store import field_at
from glyphfx.batching import drawlist
from glyphfx.batching.tables import shade_at
from glyphfx.gl import records
from glyphfx.gl.records import BARE_QUAD, TEXEL, texels_through
from glyphfx.kernels.jit import inline
from glyphfx.kernels.memory import Row, rows

LARGEST_QUAD = records.QUAD.itemsize // TEXEL
_TURNED, _RAMPED, _RADIAL = map(texels_through, ("v_x", "s", "t"))
_TEXTURED, _CORNERED = map(texels_through, ("paint_width", "topleft"))
_quad_out = rows(records.QUAD)


@inline
def _from_origin(quad: Row, value: float, per_x: float, per_y: float) -> tuple[float, float, float]:
    return value - per_x * (quad.left + 0.5) - per_y * (quad.top + 0.5), per_x, per_y


@inline
def add_quad(job: Row, quad: Row, flags: int) -> int:
    """Appends it to the table, and returns where."""
    at, field = job.used, field_at(job.fields, quad.field)
    out, size = _quad_out(job.table + at * TEXEL, 0), BARE_QUAD
    out.u, out.u_x, out.u_y = _from_origin(quad, quad.u, quad.u_x, quad.u_y)
    out.v, out.v_x, out.v_y = _from_origin(quad, quad.v, quad.v_x, quad.v_y)
    out.field_at, out.width, out.height = field.at >> 1, field.width, field.height
    out.color, out.opacity, out.knockout = quad.color, quad.opacity, quad.knockout
    out.gain = 0 if field.spread == 0 else 2 * quad.gain if quad.sampling == drawlist.FINE else quad.gain
    out.flags = (
        (flags & ~(drawlist.FLAT | drawlist.FRONT))
        | records.TURNED * (quad.u_y != 0 or quad.v_x != 0 or quad.u_x != quad.v_y)
        | records.BLOCKY * (quad.sampling == drawlist.NEAREST)
        | records.FINE * (quad.sampling == drawlist.FINE)
        | records.COLORED * (field.planes > 1)
    )
    if out.flags & records.TURNED:
        size = _TURNED
    if quad.shade >= 0:
        size = max(size, _add_shade(job, quad, shade_at(job.shades, quad.shade), out))
    if quad.side_x != 0 or quad.side_y != 0:
        out.side, out.side_x, out.side_y = _from_origin(quad, quad.side, quad.side_x, quad.side_y)
        out.flags, size = out.flags | records.HALVED, LARGEST_QUAD
    job.used, job.features = at + size, job.features | out.flags
    return int(at)


@inline
def _add_shade(job: Row, quad: Row, shade: Row, out: Row) -> int:
    """Returns the quad's size."""
    size = BARE_QUAD
    if shade.kind != drawlist.PLAIN:
        paint = field_at(job.fields, shade.paint)
        out.s, out.s_x, out.s_y = _from_origin(quad, shade.s, shade.s_x, shade.s_y)
        out.t, out.t_x, out.t_y = _from_origin(quad, shade.t, shade.t_x, shade.t_y)
        out.paint_at, out.paint_width, out.paint_height = paint.at >> 1, paint.width, paint.height
        out.flags |= records.REPEATS * (shade.repeats != 0)
        if shade.kind == drawlist.LINEAR:
            out.flags, out.s, size = out.flags | records.RAMPED, out.s + shade.shift, _RAMPED
        elif shade.kind == drawlist.RADIAL:
            out.flags, out.shift, size = out.flags | records.RAMPED | records.RADIAL, shade.shift, _RADIAL
        else:
            out.flags |= records.TEXTURED | records.BLOCKY_PAINT * (shade.sampling == drawlist.NEAREST)
            size = _TEXTURED
    if shade.topleft & shade.topright & shade.bottomright & shade.bottomleft != drawlist.WHITE:
        out.p, out.p_x, out.p_y = _from_origin(quad, shade.p, shade.p_x, shade.p_y)
        out.q, out.q_x, out.q_y = _from_origin(quad, shade.q, shade.q_x, shade.q_y)
        out.topleft, out.topright = shade.topleft, shade.topright
        out.bottomright, out.bottomleft = shade.bottomright, shade.bottomleft
        out.flags, size = out.flags | records.CORNERED, _CORNERED
    return size
