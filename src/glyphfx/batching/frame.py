"""A recording becomes the tables that the batching kernel reads: long texts are culled, and all are posed."""

import msgspec

from glyphfx.animation.pose import TimeSample, pose_all
from glyphfx.batching.paints import fill_row
from glyphfx.batching.recording import DrawItem, Recording
from glyphfx.geometry import PixelEdges
from glyphfx.native.memory import BlockList
from glyphfx.native.record import packer
from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.frame import DrawOptions, Frame, Particle

_pack_options, _pack_bounds = packer(DrawOptions), packer(Bounds)
_PLAIN = _pack_options()


class _Options(msgspec.Struct, gc=False):
    """The rows of options, and what they refer to."""

    rows: bytearray
    samples: list[TimeSample]
    fills: list[bytes]
    particles: bytearray


def pack_frame(recording: Recording) -> Frame:
    options = _Options(bytearray(_PLAIN), [], [], bytearray())
    for item in recording.items:
        _add_options(options, item, recording.scissors[item.clip + 1])
    poses = pose_all(options.samples) if options.samples else None
    scissors = [_pack_bounds(left=a, top=b, right=c, bottom=d) for a, b, c, d in recording.scissors]
    return Frame(
        draws=memoryview(recording.draws),
        draw_count=len(recording.batches),
        batches=BlockList(recording.batches),
        options=memoryview(options.rows),
        fills=_table(options.fills),
        particles=memoryview(options.particles) if options.particles else None,
        scissors=_table(scissors),
        view_transform=None
        if recording.view_transform is None
        else _table([bytes(recording.view_transform)]),
        pose_starts=poses and poses.starts,
        corners=poses and poses.corners,
        opacities=poses and poses.opacity,
        colors=poses and poses.colors,
        repainted=poses and poses.repainted,
        mattes=poses and poses.mattes,
        flights=poses and poses.flights,
        channels=poses and poses.channels,
    )


def _table(rows: list[bytes]) -> memoryview | None:
    return memoryview(bytearray().join(rows)) if rows else None


def _add_options(options: _Options, item: DrawItem, scissor: PixelEdges) -> None:
    batch, placement, sample = item.batch, item.placement, item.sample
    count = len(batch.layout.chars)
    first, stop = batch.chars_between(*placement.heights_in(scissor)) if batch.long else (0, count)
    row = _pack_options(
        time=item.time,
        fill=-1 if placement.fill is None else len(options.fills),
        tint=placement.tint,
        flash=placement.flash,
        shear=placement.shear,
        first=first,
        stop=stop,
        pose=-1 if sample is None else len(options.samples),
        first_particle=len(options.particles) // Particle.dtype.itemsize,
        particle_count=len(item.particles) // Particle.dtype.itemsize,
        blend=item.blend,
        mask_of=item.mask_of,
        sprites=0 if sample is None else sample.animation.sprites_key,
    )
    options.rows.extend(row)
    options.particles.extend(item.particles)
    if sample is not None:
        options.samples.append(sample if stop - first == count else sample._replace(first=first, stop=stop))
    if placement.fill is not None:
        options.fills.append(fill_row(placement.fill, batch.font_size, batch.plan.follows_current))
