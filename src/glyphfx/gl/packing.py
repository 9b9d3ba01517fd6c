"""The kernel that turns a draw list into the shaders' table."""

from glyphfx.batching import drawlist
from glyphfx.batching.tables import clip_at, group_at, quad_at
from glyphfx.gl import records
from glyphfx.gl.patches import add_patches, group_out
from glyphfx.gl.quads import LARGEST_QUAD, add_quad
from glyphfx.gl.records import BARE_QUAD, GROUP_TEXELS, TEXEL
from glyphfx.gl.tiles import add_tiles
from glyphfx.kernels.jit import inline, kernel
from glyphfx.kernels.memory import Row, fill, rows

_job_at, _clip_out = rows(records.JOB), rows(records.CLIP)
_CLIP = records.CLIP.itemsize // TEXEL


@kernel
def pack(address: int) -> bool:
    """Fills the table of the JOB at an address. False where it ran out of room."""
    job = _job_at(address, 0)
    clips = BARE_QUAD + GROUP_TEXELS * job.group_count
    job.used, job.features = clips + _CLIP * job.clip_count, 0
    if job.used + LARGEST_QUAD * job.clip_count > job.room:
        return False
    fill(job.table, BARE_QUAD * TEXEL, 0)
    for index in range(job.clip_count):
        _add_clip(job, clip_at(job.clips, index), _clip_out(job.table + clips * TEXEL, index), clips)
    for index in range(job.group_count):
        group, out = group_at(job.groups, index), group_out(job.table + BARE_QUAD * TEXEL, index)
        out.left, out.top, out.right, out.bottom = group.left, group.top, group.right, group.bottom
        out.opacity, out.clip = group.opacity, clips + _CLIP * group.clip if group.clip >= 0 else 0
        if not add_tiles(job, group, out):
            return False
    job.patches = job.used
    for index in range(job.group_count):
        if not add_patches(job, group_out(job.table + BARE_QUAD * TEXEL, index)):
            return False
    return True


@inline
def _add_clip(job: Row, clip: Row, out: Row, clips: int) -> None:
    out.parent = clips + _CLIP * clip.parent if clip.parent >= 0 else 0
    out.kind, out.radius = clip.kind, clip.radius
    out.left, out.top, out.right, out.bottom = clip.left, clip.top, clip.right, clip.bottom
    out.soft_left, out.soft_top = clip.soft_left, clip.soft_top
    out.soft_right, out.soft_bottom = clip.soft_right, clip.soft_bottom
    out.quad = add_quad(job, quad_at(job.quads, clip.quad), 0) if clip.quad >= 0 else 0
    job.features |= records.BOXED if clip.kind == drawlist.BOX else records.MASKED
    job.features |= records.ROUNDED if clip.radius > 0 else 0
