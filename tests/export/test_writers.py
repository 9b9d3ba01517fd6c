"""The writers, fed plain arrays and checked by decoding with both Pillow and FFmpeg."""

import io
import json
import threading
import time
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from scipy import ndimage

from glyphfx.errors import GlyphfxWarning, MediaError
from glyphfx.export import stills
from glyphfx.export.animation import WORKERS, Animation, threaded_map
from glyphfx.export.apng import write_apng
from glyphfx.export.dither import dithered
from glyphfx.export.gif import write_gif
from glyphfx.export.movie import write_movie
from glyphfx.export.palette import histogram
from glyphfx.export.pixels import bleed
from glyphfx.export.sequence import write_sequence
from glyphfx.export.sprite_sheet import write_sprite_sheet
from glyphfx.export.webp import write_webp


def animation(frames, fps=25):
    return Animation(frames.__getitem__, len(frames), fps)


def boxes(seed, alphas=(255,), count=24):
    """Rectangles that come, stay and go, with empty and repeated frames among them."""
    random = np.random.default_rng(seed)
    colors = random.integers(0, 256, (20, 3))
    frames = [np.zeros((37, 51, 4), np.uint8)]
    while len(frames) < count:
        frame = frames[-1] * np.uint8(random.random() > 0.1)
        for _ in range(random.integers(3)):
            y, x, h, w = random.integers(0, 36, 4)
            clear = random.random() < 0.3
            frame[y : y + h, x : x + w] = 0 if clear else [*random.choice(colors), random.choice(alphas)]
        frames.append(frame)
    return frames[seed % 3 :]


def written(write, frames, fps=25):
    file = io.BytesIO()
    write(file, animation(frames, fps))
    return io.BytesIO(file.getvalue())


def visible(frame):
    return np.asarray(frame) * (np.asarray(frame)[..., 3:] > 0)


def by_pillow(file):
    return [
        (visible(f.convert("RGBA")), f.info["duration"]) for f in ImageSequence.Iterator(Image.open(file))
    ]


def by_ffmpeg(file):
    with av.open(file) as container:
        frames = container.decode(video=0)
        return [(visible(f.to_ndarray(format="rgba")), f.duration * f.time_base * 1000) for f in frames]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    ("write", "read", "alphas"),
    [
        (write_gif, by_pillow, [255]),
        (write_gif, by_ffmpeg, [255]),
        (write_apng, by_pillow, [9, 130, 255]),
        (write_apng, by_ffmpeg, [9, 130, 255]),
        (write_webp, by_pillow, [9, 130, 255]),
    ],
)
def test_an_animation_plays_back_exactly(write, read, alphas, seed):
    frames = boxes(seed, alphas)
    played = [frame for frame, delay in read(written(write, frames)) for _ in range(round(delay / 40))]
    assert np.array_equal(played, frames)


@pytest.mark.parametrize("write", [write_gif, write_apng, write_webp])
def test_a_hold_longer_than_the_format_counts_is_split(write):
    frames = [boxes(1)[5]] * 700
    assert sum(delay for _, delay in by_pillow(written(write, frames, fps=1))) == 700_000


def test_a_gif_keeps_the_mean_of_every_alpha():
    frames = [np.full((16, 24, 4), (200, 200, 200, alpha), np.uint8) for alpha in range(256)]
    played = [frame for frame, delay in by_pillow(written(write_gif, frames)) for _ in range(delay // 40)]
    assert np.abs(np.mean(played, axis=(1, 2))[:, 3] - range(256)).max() <= 2
    assert {tuple(pixel) for pixel in played[100][0]} == {(0, 0, 0, 0), (200, 200, 200, 255)}


def test_a_gifs_dither_holds_still_while_something_else_moves():
    frames = np.zeros((9, 40, 60, 4), np.uint8)
    frames[:, 20:, 20:] = 90
    for index, frame in enumerate(frames):
        frame[index : index + 3, index : index + 3] = 255
    played = [frame[20:, 20:] for frame, _ in by_pillow(written(write_gif, frames))]
    assert len(played) == 9 and played[0].any() and not np.ptp(played, axis=0).any()


def test_gif_palette_is_close_on_gradients_exact_on_flat_areas_and_keeps_a_brief_colour():
    y, x = np.mgrid[:256, :512]
    frame = np.dstack([x // 2, y, (x // 2 + y) // 2, np.full_like(x, 255)]).astype(np.uint8)
    frame[:64] = (31, 17, 201, 255)
    flash = frame.copy()
    flash[100:104, 100:104] = (0, 255, 0, 255)
    first, second, _ = (f.astype(int) for f, _ in by_pillow(written(write_gif, [frame] * 9 + [flash, frame])))
    pillows = np.asarray(Image.fromarray(frame).convert("RGB").quantize(255).convert("RGBA"), int)
    assert np.mean((first - frame) ** 2) < np.mean((pillows - frame) ** 2)
    assert (first[:64] == frame[:64]).all()
    assert np.abs(second[101, 101] - flash[101, 101]).max() <= 8


def decode_movie(path):
    with av.open(path) as container:
        stream = container.streams.video[0]
        name = stream.codec_context.name
        decoder = av.CodecContext.create("libvpx-vp9", "r") if name == "vp9" else stream.codec_context
        return [frame for packet in container.demux(stream) for frame in decoder.decode(packet)]


def test_mp4_is_padded_to_even_sides_and_not_scaled(tmp_path):
    frame = np.zeros((75, 301, 4), np.uint8)
    frame[:, 290:296] = frame[70:73] = 255
    write_movie(tmp_path / "a.mp4", animation([frame] * 5))
    frames = decode_movie(tmp_path / "a.mp4")
    assert [(f.width, f.height, f.format.name) for f in frames] == [(302, 76, "yuv420p")] * 5
    assert np.abs(frames[0].to_ndarray(format="rgb24")[:75, :301].astype(int) - frame[..., :3]).max() < 24


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
@pytest.mark.parametrize(("width", "height"), [(1, 1), (17, 3), (250, 131), (16_384, 2)])
def test_video_takes_noise_of_any_size(tmp_path, name, width, height):
    noise = np.random.default_rng(0).integers(0, 256, (2, height, width, 4), np.uint8)
    write_movie(tmp_path / name, animation(noise))
    sizes = [(frame.width, frame.height) for frame in decode_movie(tmp_path / name)]
    assert sizes == [(width + width % 2, height + height % 2)] * 2


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_video_is_bt709_and_says_so(tmp_path, name):
    write_movie(tmp_path / name, animation([np.full((32, 32, 4), (255, 0, 0, 255), np.uint8)] * 3))
    frame = decode_movie(tmp_path / name)[0]
    luma = np.frombuffer(frame.planes[0], "<u2")[0] / 16 if name == "a.mov" else bytes(frame.planes[0])[0]
    assert luma == pytest.approx(16 + 219 * 0.2126, abs=1.5)
    assert (frame.colorspace, frame.color_range) == (1, 1)
    with av.open(tmp_path / name) as container:
        frame = next(container.decode(video=0))
        assert (frame.color_primaries, frame.color_trc) == (1, 1)


@pytest.mark.parametrize(("fps", "rate"), [(29.97, Fraction(30000, 1001)), (24, 24), (12.5, Fraction(25, 2))])
def test_video_frame_rate(tmp_path, fps, rate):
    write_movie(tmp_path / "a.mp4", animation(boxes(0), fps))
    with av.open(tmp_path / "a.mp4") as container:
        assert (container.streams.video[0].average_rate, container.streams.video[0].frames) == (rate, 24)


@pytest.mark.parametrize(
    ("pattern", "name"), [("f%d.png", "f7"), ("f%03d.png", "f007"), ("####.png", "0007")]
)
def test_sequence(tmp_path, pattern, name):
    frames = boxes(0, [9, 255])
    write_sequence(tmp_path / "new" / pattern, animation(frames), stills.png)
    assert len(list((tmp_path / "new").iterdir())) == 24
    assert np.array_equal(Image.open(tmp_path / "new" / f"{name}.png"), frames[7])


def test_a_shorter_sequence_warns_of_frames_left_over(tmp_path):
    write_sequence(tmp_path / "%d.png", animation(boxes(0)), stills.png)
    with pytest.warns(GlyphfxWarning, match=r"5\.png is left from an earlier"):
        write_sequence(tmp_path / "%d.png", animation(boxes(0)[:5]), stills.png)


def test_a_sequence_that_would_overwrite_an_input_writes_nothing(tmp_path):
    (tmp_path / "9.png").write_text("mine")
    with pytest.raises(MediaError, match="also an input"):
        write_sequence(tmp_path / "%d.png", animation(boxes(0)), stills.png, [tmp_path / "9.png"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("seed", range(4))
def test_a_sheet_gives_back_every_frame(tmp_path, seed):
    frames = boxes(seed, [9, 255])
    write_sprite_sheet(tmp_path / "hit.png", animation(frames), stills.png)
    atlas = json.loads((tmp_path / "hit.json").read_text())
    sheet = Image.open(tmp_path / atlas["meta"]["image"])
    assert atlas["meta"]["size"] == {"w": sheet.width, "h": sheet.height}
    for name, frame in zip(atlas["animations"]["hit"], frames, strict=True):
        entry = atlas["frames"][name]
        x, y, w, h = (entry["frame"][key] for key in "xywh")
        rebuilt = Image.new("RGBA", (entry["sourceSize"]["w"], entry["sourceSize"]["h"]))
        with_gap = sheet.crop((x - 2, y - 2, x + w + 2, y + h + 2))
        rebuilt.paste(with_gap, (entry["spriteSourceSize"]["x"] - 2, entry["spriteSourceSize"]["y"] - 2))
        assert np.array_equal(rebuilt, frame)
    assert len({str(entry["frame"]) for entry in atlas["frames"].values()}) < len(frames)


def test_work_runs_on_other_threads_in_order_and_only_a_little_ahead():
    started = []

    def work(item):
        started.append(item)
        return item, threading.get_ident()

    for expected, (item, thread) in enumerate(threaded_map(work, range(40))):
        time.sleep(0.001)
        assert item == expected and thread != threading.get_ident()
        assert len(started) <= item + WORKERS + 2


def blotches(seed):
    """Opaque shapes, hairlines, soft edges and noise, at a size that may end inside a vector."""
    random = np.random.default_rng(seed)
    pixels = random.integers(1, 256, (*random.integers(1, 70, 2), 4), np.uint8)
    field = ndimage.gaussian_filter(random.normal(size=pixels.shape[:2]), seed % 4)
    pixels[..., 3] = np.clip(field / (field.std() or 1) * random.choice([90, 200, 900]), 0, 255)
    return visible(pixels)


@pytest.mark.parametrize("seed", range(24))
def test_the_dither_follows_its_formula(seed):
    def most(plane, size):
        return ndimage.maximum_filter(plane, size, mode="constant")

    alpha = (pixels := blotches(seed))[..., 3].astype(int)
    least, nearby = ndimage.minimum_filter(alpha, 3, mode="constant"), most(alpha, 7)
    rim = (most(alpha, 3) >= 254) | (least < 16) & (nearby >= 240) | (nearby >= 160) & (most(least, 5) < 40)
    around = np.minimum(most(alpha * ~rim, 5), alpha)
    y, x = np.indices(alpha.shape)
    bayer = sum((2 * ((x ^ y + 4) >> bit & 1) + (y + 4 >> bit & 1)) << 4 - 2 * bit for bit in range(3))
    shown = (around >= 4 * bayer + 2) | rim & (alpha - around >= 255 - alpha)
    pixels.flags.writeable = False
    assert np.array_equal(dithered(pixels), (pixels | np.uint8([0, 0, 0, 255])) * shown[..., None])


@pytest.mark.parametrize("seed", range(6))
def test_a_histogram_counts_the_opaque_pixels(seed):
    pixels = dithered(blotches(seed)).repeat(1 + 60 * seed, axis=1) & np.uint8([192, 192, 255, 255])
    colors = pixels[pixels[..., 3] == 255][:, :3] @ (1, 1 << 8, 1 << 16)
    assert np.array_equal(histogram(pixels), np.unique(colors, return_counts=True))


@pytest.mark.parametrize("seed", range(12))
def test_ink_bleeds_three_pixels_and_stays_as_it_is(seed):
    pixels = np.pad(blotches(seed), ((0, 9), (seed, 0), (0, 0)))
    bled, inked = bleed(pixels), pixels[..., 3] > 0
    assert np.array_equal(visible(bled), pixels)
    assert np.array_equal(bled.any(axis=2), ndimage.maximum_filter(inked, 7, mode="constant"))
    assert {*map(bytes, bled[..., :3].reshape(-1, 3))} == {*map(bytes, pixels[..., :3].reshape(-1, 3))}
