"""`quality`, `max_bytes` and `codec`, judged by the files that they give."""

import math
import os
import random
import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from glyphfx import Cue, Keys, MediaError, Scene, Shape, StyleError, Text, video
from glyphfx.cli.options import byte_count, clock_time
from glyphfx.export.compression import Compression

STICKER = Text("<wave><rainb>Wow", "neon", size=40)
SHORT = {"duration": 0.4, "fps": 15}
LOSSY = {
    "a.jpg": {"background": "navy"},
    "still.webp": {"t": 0},
    "a.webp": SHORT,
    "a.gif": SHORT | {"background": "navy"},
    "a.mp4": SHORT | {"background": "navy"},
    "a.webm": SHORT,
    "a.mov": SHORT | {"background": "navy"},
}


def size_of(path, **options):
    STICKER.save(path, **LOSSY.get(path.name, SHORT), **options)
    return path.stat().st_size


@pytest.mark.parametrize("name", LOSSY)
def test_a_limit_is_met_and_mostly_used(tmp_path, name):
    least, usual = size_of(tmp_path / name, quality=1), size_of(tmp_path / name)
    assert least < 0.75 * usual
    limit = round(math.sqrt(least * size_of(tmp_path / name, quality=75)))
    assert least < size_of(tmp_path / name, max_bytes=limit) <= limit
    assert size_of(tmp_path / name, max_bytes=2 * usual) == pytest.approx(usual, rel=0.02)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("seed", range(40))
def test_the_search_finds_the_best_in_few_tries(seed):
    rng, tried = random.Random(seed), []
    floor, doubling = rng.uniform(0, 900), rng.uniform(8, 60)
    sizes = {q: round(floor + 100 * 2 ** (q / doubling)) for q in range(1, 101)}
    limit = sizes[rng.randint(1, 100)] + rng.randint(0, 3)
    data = Compression(max_bytes=limit).encode(lambda q: tried.append(q) or bytes(sizes[q]), 100, "a")
    assert len(data) <= limit and len(tried) <= 11
    assert len(data) == max(size for size in sizes.values() if size <= limit) or len(data) > 0.98 * limit


@pytest.mark.parametrize("name", ["a.webp", "a.jpg", "a.webm", "a.apng"])
def test_what_cannot_fit_says_what_would_and_keeps_the_old_file(tmp_path, name):
    least = size_of(path := tmp_path / name, quality=None if name == "a.apng" else 1)
    path.write_bytes(b"old")
    with pytest.raises(
        MediaError, match=rf"{name} does not fit in 300 bytes.* takes {least:,}\. .*about \d+%"
    ):
        size_of(path, max_bytes=300)
    assert path.read_bytes() == b"old" and len(list(tmp_path.iterdir())) == 1


def test_lossy_webp_plays_as_the_lossless_one_does(tmp_path):
    def over_grey(quality):
        STICKER.save(path := tmp_path / "a.webp", quality=quality, **SHORT)
        with Image.open(path) as file:
            frames = np.array(
                [np.array(each.convert("RGBA"), float) for each in ImageSequence.Iterator(file)]
            )
        return (frames[..., :3] - 128) * frames[..., 3:] / 255

    exact = over_grey(100)
    assert len(exact) == 6
    assert 0 < np.abs(over_grey(90) - exact).mean() < np.abs(over_grey(30) - exact).mean() < 4


def test_a_moving_edge_leaves_no_trace_in_lossy_webp(tmp_path):
    bar = Shape.rect((30, 64), fill="red")
    cue = Cue(bar, pos=Keys({0: (0, 0), 1: (333, 0)}), anchor="topleft")
    Scene((400, 64), [cue], background="#3060c0", duration=1).save(tmp_path / "a.webp", quality=60, fps=9)
    with Image.open(tmp_path / "a.webp") as file:
        file.seek(file.n_frames - 1)
        behind = np.array(file.convert("RGB"), int)[:, :270]
    assert np.abs(behind - (0x30, 0x60, 0xC0)).max() <= 6


def test_each_numbered_frame_fits(tmp_path):
    STICKER.save(tmp_path / "%d.webp", max_bytes=3000, **SHORT)
    assert [2000 < path.stat().st_size <= 3000 for path in tmp_path.iterdir()] == [True] * 6


@pytest.mark.parametrize(
    ("name", "codec", "read_as"),
    [
        ("a.mkv", None, "h264"),
        ("a.mkv", "vp9", "vp9"),
        ("a.mkv", "prores", "prores"),
        ("a.mp4", "H.265", "hevc"),
        ("a.mp4", "vp9", "vp9"),
        ("a.mov", "h264", "h264"),
        ("a.webm", "av1", "av1"),
    ],
)
def test_codecs_and_exact_rates(tmp_path, name, codec, read_as, capfd):
    options = {"background": "red", "frame": (192, 96), "duration": 0.3, "fps": "30000/1001"}
    STICKER.save(tmp_path / name, codec=codec, **options)
    with av.open(str(tmp_path / name)) as container:
        stream = container.streams.video[0]
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(stream)]
        assert (stream.codec_context.codec.canonical_name, len(frames)) == (read_as, 9)
        assert stream.average_rate == Fraction(30000, 1001)
    assert np.abs(frames[0][0, 0].astype(int) - (255, 0, 0)).max() < 12
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("a.png", {"quality": 50}, StyleError, "lossless"),
        ("a.webp", {"quality": 0}, StyleError, "quality: .*1 to 100"),
        ("a.webp", {"max_bytes": "1MB"}, StyleError, "max_bytes"),
        ("a.webm", {"codec": "h264"}, MediaError, "one of vp9, av1, not 'h264'"),
        ("a.gif", {"codec": "h264"}, MediaError, "cannot write video"),
        ("a.gif", {"fps": "30/0"}, StyleError, "fps"),
    ],
)
def test_faults(tmp_path, name, options, error, message):
    with pytest.raises(error, match=message):
        STICKER.save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_sizes_and_times_as_people_type_them():
    assert list(map(byte_count, ["500", "256KB", "256 kib", "1.5M"])) == [500, 256_000, 262_144, 1_500_000]
    assert list(map(clock_time, ["5", "1:23.5", "1:00:00"])) == [5, 83.5, 3600]


@pytest.mark.skipif(sys.platform != "linux", reason="the encoder asks for real time only on Linux")
def test_av1_leaves_the_thread_scheduled_as_it_was(tmp_path):
    """Only root is granted real time."""
    Text("<wave>AV1", size=64).save(tmp_path / "a.webm", codec="av1", duration=0.1, background="black")
    assert os.sched_getscheduler(0) != os.SCHED_FIFO
    video.overlay(tmp_path / "a.webm", [], tmp_path / "b.webm", codec="av1")
    assert os.sched_getscheduler(0) != os.SCHED_FIFO


@pytest.mark.parametrize("count", [1, 2, 3])
def test_hevc_of_a_few_frames_has_sound_times_whatever_memory_held(tmp_path, count):
    """glibc fills new memory with a pattern for this variable."""
    script = (
        "from glyphfx import Text, video\n"
        f"Text('<wave>Hi', size=64).save('a.mp4', codec='hevc', fps=10, duration={count / 10})\n"
        "video.overlay('a.mp4', [], 'b.mp4', codec='hevc')"
    )
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"MALLOC_PERTURB_": "165"}, check=True
    )
    for name in "a.mp4", "b.mp4":
        with av.open(str(tmp_path / name)) as container:
            assert [frame.time for frame in container.decode()] == pytest.approx([0, 0.1, 0.2][:count])
