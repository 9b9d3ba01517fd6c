"""A recording becomes the tables that the batching kernel reads: long texts are culled, and all are posed."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from glyphfx.animation.pose import Poses, TimeSample, TimeSamples, pose_all
from glyphfx.batching.paints import fill_row
from glyphfx.batching.recording import DrawItem, OptionRows, Recording
from glyphfx.geometry import PixelEdges
from glyphfx.native.memory import Block, BlockList
from glyphfx.native.record import constructor, copy_of, packer
from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.frame import DrawOptions, Frame, Particle

_pack_options, _pack_bounds = packer(DrawOptions), packer(Bounds)
_PLAIN = _pack_options()
_NO_OPTIONS = Block(bytearray(_PLAIN))
_PARTICLE_SIZE = Particle.dtype.itemsize
_NO_POSES = (None,) * len(Poses._fields)
_ALWAYS = "draws", "draw_count", "batches", "scissors", "options"
_plain_frame = constructor(Frame, *_ALWAYS)
_full_frame = constructor(
    Frame, *_ALWAYS, "view_transform", "fills", "particles", "paths",
    "corners", "opacities", "colors", "repainted", "flights", "channels", "mattes", "pose_starts",
)  # fmt: skip
"""Its last fields take the columns of `Poses`."""


class _Options(msgspec.Struct, gc=False):
    """The rows of options, and what they refer to."""

    rows: bytearray
    samples: list[TimeSample | TimeSamples]
    fills: list[bytes]
    particles: bytearray
    paths: list[Block]
    pose_count: int = 0


def pack_frame(recording: Recording) -> Frame:
    draws, count, batches = memoryview(recording.draws), len(recording.batches), BlockList(recording.batches)
    scissors, view_transform = scissor_table(*recording.scissors), recording.view_transform
    if not (recording.items or view_transform):
        return _plain_frame(draws, count, batches, scissors, _NO_OPTIONS)
    options = _options_of(recording)
    return _full_frame(
        draws, count, batches, scissors, memoryview(options.rows),
        view_transform and _table([bytes(view_transform)]),
        _table(options.fills) if options.fills else None,
        memoryview(options.particles) if options.particles else None,
        BlockList(options.paths) if options.paths else None,
        *(pose_all(options.samples) if options.samples else _NO_POSES),
    )  # fmt: skip


@lru_cache(16)  # most frames have the last one's
def scissor_table(*scissors: PixelEdges) -> Block:
    return Block(
        bytearray().join([_pack_bounds(left=a, top=b, right=c, bottom=d) for a, b, c, d in scissors])
    )


def _options_of(recording: Recording) -> _Options:
    options = _Options(bytearray(_PLAIN), [], [], bytearray(), [])
    for item in recording.items:
        if isinstance(item, DrawItem):
            _add_options(options, item, recording.scissors[item.clip + 1])
        else:
            _add_rows(options, item)
    return options


def _table(rows: list[bytes]) -> memoryview:
    return memoryview(bytearray().join(rows))


def _add_rows(options: _Options, item: OptionRows) -> None:
    rows = copy_of(item.rows)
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
