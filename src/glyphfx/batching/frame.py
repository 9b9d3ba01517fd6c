"""A recording becomes the tables that the batching kernel reads: long texts are culled, and all are posed."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from glyphfx.animation.pose import TimeSample, TimeSamples, pose_all
from glyphfx.batching.paints import fill_row
from glyphfx.batching.recording import DrawItem, OptionRows, Recording
from glyphfx.geometry import PixelEdges
from glyphfx.native.memory import Block, BlockList
from glyphfx.native.record import constructor, packer
from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.frame import DrawOptions, Frame, Particle

_pack_options, _pack_bounds = packer(DrawOptions), packer(Bounds)
_PLAIN = _pack_options()
_NO_OPTIONS = Block(bytearray(_PLAIN))
_plain_frame = constructor(Frame, "draws", "draw_count", "batches", "options", "scissors")
_PARTICLE_SIZE = Particle.dtype.itemsize
_POSE_TABLES = "corners", "opacities", "colors", "repainted", "flights", "channels", "mattes", "pose_starts"
"""The fields of a `Frame` that take the columns of `Poses`."""


class _Options(msgspec.Struct, gc=False):
    """The rows of options, and what they refer to."""

    rows: bytearray
    samples: list[TimeSample | TimeSamples]
    fills: list[bytes]
    particles: bytearray
    paths: list[Block]
    pose_count: int = 0


def pack_frame(recording: Recording) -> Frame:
    draws, batches, scissors = (
        memoryview(recording.draws),
        recording.batches,
        scissor_table(*recording.scissors),
    )
    if not (recording.items or recording.view_transform):
        return _plain_frame(
            draws=draws,
            draw_count=len(batches),
            batches=BlockList(batches),
            options=_NO_OPTIONS,
            scissors=scissors,
        )
    tables = _option_tables(recording)
    if recording.view_transform:
        tables["view_transform"] = _table([bytes(recording.view_transform)])
    return Frame(
        draws=draws, draw_count=len(batches), batches=BlockList(batches), scissors=scissors, **tables
    )


@lru_cache(16)  # most frames have the last one's
def scissor_table(*scissors: PixelEdges) -> Block:
    return Block(
        bytearray().join([_pack_bounds(left=a, top=b, right=c, bottom=d) for a, b, c, d in scissors])
    )


def _option_tables(recording: Recording) -> dict[str, Any]:
    options = _Options(bytearray(_PLAIN), [], [], bytearray(), [])
    for item in recording.items:
        if isinstance(item, DrawItem):
            _add_options(options, item, recording.scissors[item.clip + 1])
        else:
            _add_rows(options, item)
    tables: dict[str, Any] = {"options": memoryview(options.rows)}
    if options.fills:
        tables["fills"] = _table(options.fills)
    if options.particles:
        tables["particles"] = memoryview(options.particles)
    if options.paths:
        tables["paths"] = BlockList(options.paths)
    if options.samples:
        tables.update(zip(_POSE_TABLES, pose_all(options.samples), strict=True))
    return tables


def _table(rows: list[bytes]) -> memoryview:
    return memoryview(bytearray().join(rows))


def _add_rows(options: _Options, item: OptionRows) -> None:
    rows = item.rows.copy()
    rows["pose"][rows["pose"] >= 0] += options.pose_count
    options.rows.extend(rows.tobytes())
    if item.samples:
        options.samples.append(item.samples)
        options.pose_count += len(item.samples)


def option_row(
    item: DrawItem, time: float, pose: int, places: tuple[int, ...] = (0, 2**31, 0, 0, 0)
) -> bytes:
    """`places` has the characters in view, and where its fills, particles and path lie in their tables."""
    placement, sample, (first, stop, first_fill, first_particle, path_at) = (
        item.placement,
        item.sample,
        places,
    )
    path = sample and sample.animation.path
    return _pack_options(
        time=time,
        first_fill=first_fill,
        fill_count=len(item.fills),
        tint=placement.tint,
        flash=placement.flash,
        shear=placement.shear,
        first=first,
        stop=stop,
        pose=-1 if sample is None else pose,
        path=path_at if path else -1,
        path_offset=path.offset_at(sample.time) if sample and path else 0,
        first_particle=first_particle,
        particle_count=len(item.particles) // _PARTICLE_SIZE,
        blend=item.blend,
        mask_of=item.mask_of,
        sprites=0 if sample is None else sample.animation.sprites_key,
    )


def _add_options(options: _Options, item: DrawItem, scissor: PixelEdges) -> None:
    batch, placement, sample = item.batch, item.placement, item.sample
    count = len(batch.layout.chars)
    first, stop = (
        batch.chars_between(*placement.heights_in(scissor, batch.layout.vertical))
        if batch.long
        else (0, count)
    )
    path = sample and sample.animation.path
    places = first, stop, len(options.fills), len(options.particles) // _PARTICLE_SIZE, len(options.paths)
    options.rows.extend(option_row(item, item.time, options.pose_count, places))
    options.particles.extend(item.particles)
    if path:
        options.paths.append(path)
    if sample is not None:
        options.pose_count += 1
        options.samples.append(sample if stop - first == count else replace(sample, first=first, stop=stop))
    for chars, fill in item.fills:
        options.fills.append(fill_row(fill, chars, batch.font_size, batch.plan.follows_current))
