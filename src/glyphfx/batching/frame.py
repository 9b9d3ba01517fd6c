"""A recording becomes the tables that the batching kernel reads: long texts are culled, and all are posed."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from glyphfx.animation.pose import Poses, TimeSample, TimeSamples, pose_all
from glyphfx.batching.paints import fill_row
from glyphfx.batching.recording import DrawItem, OptionRows, Recording
from glyphfx.geometry import PixelEdges
from glyphfx.native.memory import Block, BlockList
from glyphfx.native.record import constructor, copy_of, ordered_packer, packer
from glyphfx.native.records.draw_list import Bounds
from glyphfx.native.records.frame import DrawOptions, Frame, Particle

_pack_options = ordered_packer(
    DrawOptions, "time", "first_fill", "fill_count", "tint", "flash", "shear", "first", "stop",
    "pose", "path", "path_offset", "first_particle", "particle_count", "blend", "mask_of", "sprites",
)  # fmt: skip
_pack_bounds, _PLAIN = packer(Bounds), bytes(DrawOptions())
NO_OPTIONS = Block(bytearray(_PLAIN))
_PARTICLE_SIZE = Particle.dtype.itemsize
_NO_POSES = (None,) * len(Poses._fields)
_ALWAYS = "draws", "draw_count", "batches", "scissors", "options"
plain_frame = constructor(Frame, *_ALWAYS)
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
        return plain_frame(draws, count, batches, scissors, NO_OPTIONS)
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
    first, stop, first_fill, first_particle, path_at = places
    placement, sample = item.placement, item.sample
    path, path_offset, sprites = -1, 0.0, 0
    if sample is None:
        pose = -1
    else:
        sprites = sample.animation.sprites_key
        if on_path := sample.animation.path:
            path, path_offset = path_at, on_path.offset_at(sample.time)
    return _pack_options(
        time, first_fill, len(item.fills), placement.tint, placement.flash, placement.shear, first, stop,
        pose, path, path_offset, first_particle, len(item.particles) // _PARTICLE_SIZE, item.blend,
        item.mask_of, sprites,
    )  # fmt: skip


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
