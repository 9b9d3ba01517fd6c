"""Parts of a source, sound alone, backgrounds, tone mapping, and the tracks beside picture and sound."""

from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image
from video.footage import LOSSLESS, PLAIN, ink, make, shown, srt
from video.footage import frames as decoded

from glyphfx import Cue, Keys, MediaError, Scene, StyleError, Text, video
from glyphfx.video.extras import _later

MOVING = [Cue(Text("I", size=40, weight=900), 0.5, 3.5, pos=Keys({0: (10, 48), 3: (150, 48)}))]


def counting(path, **options):
    """Four seconds, of which each frame is a darker grey than the next."""
    return make(path, stamps=range(0, 4000, 100), picture=lambda n: (20 + 4 * n,) * 3, **options)


def song(path, seconds=2, codec="pcm_s16le", beep=1.0, rate=48_000):
    """Silence, and from `beep` on a tone."""
    with av.open(str(path), "w") as container:
        track, time = container.add_stream(codec, rate, layout="mono"), np.arange(rate * seconds) / rate
        tone = np.float32(np.sin(time * 2 * np.pi * 440) * (time >= beep) / 2)
        frame = av.AudioFrame.from_ndarray(tone[None], "flt", "mono")
        frame.rate, frame.pts = rate, 0
        container.mux(track.encode(frame) + track.encode())
    return path


def heard(path):
    """When the tone starts, and when the sound ends."""
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=0))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames]).astype(float)
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 4)
    return tuple(frames[0].time + at / frames[0].rate for at in (loud[0], len(samples)))


@pytest.mark.parametrize("name", ["in.mp4", "in.mkv", "in.ts"])
@pytest.mark.parametrize(("start", "end"), [(0, 1), (1.5, 2.2), (2.05, None), (3.3, 99)])
def test_a_part_is_the_same_frames_as_in_the_whole(tmp_path, name, start, end):
    source = counting(tmp_path / name)
    video.overlay(source, MOVING, tmp_path / "whole.mp4", encoder=LOSSLESS)
    video.overlay(source, MOVING, tmp_path / "part.mp4", encoder=LOSSLESS, start=start, end=end)
    wanted = shown(tmp_path / "whole.mp4")[int(start * 10) : end and round(end * 10)]
    assert np.array_equal(shown(tmp_path / "part.mp4"), wanted)
    assert [round(f.time * 10, 3) for f in decoded(tmp_path / "part.mp4")] == list(range(len(wanted)))


@pytest.mark.parametrize("out", ["a.mp4", "a.webm", "a.mkv"])
def test_the_sound_of_a_part_stays_in_step(tmp_path, out):
    video.overlay(make(tmp_path / "in.mp4", sound="aac"), [], tmp_path / out, start=0.3, end=0.8)
    (tone, end), first = heard(tmp_path / out), decoded(tmp_path / out)[0].time
    assert tone - first == pytest.approx(0.2, abs=0.005) and end - first == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_s16le"), ("a.mp3", "mp3"), ("a.flac", "flac")])
def test_sound_on_a_colour(tmp_path, name, codec):
    words, out = srt(tmp_path, (1, 1.5, "Hello")), tmp_path / "out.mp4"
    options = {"background": "navy", "frame": (160, 96), "fps": 10, "style": PLAIN}
    video.captions(song(tmp_path / name, codec=codec), words, out, **options)
    frames = shown(out)
    assert len(frames) in (20, 21)
    assert np.flatnonzero([ink(frame).any() for frame in frames]).tolist() == [10, 11, 12, 13, 14]
    assert np.abs(frames[12][0, 0] - (0, 0, 128)).max() < 5
    assert heard(out)[0] == pytest.approx(1, abs=0.005)


def test_a_part_of_a_sound_on_a_picture(tmp_path):
    Image.fromarray(np.uint8([[(255, 0, 0)] * 32 + [(0, 160, 0)] * 32] * 48)).save(tmp_path / "cover.png")
    options = {"background": tmp_path / "cover.png", "start": 0.75, "end": 1.25}
    video.overlay(song(tmp_path / "a.wav"), [], out := tmp_path / "out.mp4", **options)
    frames = shown(out)
    assert len(frames) == 15 and frames[0].shape == (48, 64, 3)
    assert np.abs(frames[-1][24, [8, 56]] - [(255, 0, 0), (0, 160, 0)]).max() < 6
    assert heard(out)[0] == pytest.approx(0.25, abs=0.005)


@pytest.mark.parametrize(("fps", "start"), [(None, 0), (20, 0), (5, 1.2)])
def test_a_video_loops_behind(tmp_path, fps, start):
    loop = make(tmp_path / "loop.mp4", stamps=range(0, 500, 100), picture=lambda n: (40 * n,) * 3)
    options = {"background": loop, "frame": (64, 64), "fps": fps, "start": start, "encoder": LOSSLESS}
    video.overlay(song(tmp_path / "a.wav"), [], tmp_path / "out.mp4", **options)
    greys, fps = [round(frame.mean() / 40) for frame in shown(tmp_path / "out.mp4")], fps or 10
    assert greys == [int(start * 10 + n * 10 / fps) % 5 for n in range(round((2 - start) * fps))]


@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_a_turned_background_is_upright(tmp_path, degrees):
    picture = np.zeros((96, 160, 3), np.uint8)
    picture[:40, :60] = 255
    loop = make(tmp_path / "loop.mp4", picture=picture, prepare=lambda s: s.set_display_rotation(degrees))
    video.overlay(None, [], tmp_path / "out.mp4", background=loop, duration=0.1)
    assert np.array_equal(ink(shown(tmp_path / "out.mp4")[0]), ink(shown(loop)[0]))


def test_sound_with_no_background_is_transparent_or_refused(tmp_path):
    sound, options = song(tmp_path / "a.wav", 1, beep=0.5), {"frame": (64, 64), "fps": 5}
    video.overlay(sound, [], tmp_path / "a.mov", **options)
    assert not shown(tmp_path / "a.mov", "rgba")[0][..., 3].any() and heard(tmp_path / "a.mov")[1] == 1
    with pytest.raises(MediaError, match="has no video in it, so give a background"):
        video.overlay(sound, [], tmp_path / "a.mp4", **options)


def test_hdr_is_tone_mapped_on_request(tmp_path):
    ramp = np.linspace(0, 255, 160)[None, :, None].repeat(3, 2)
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": 18, "color_range": 1}
    source = make(tmp_path / "in.mp4", stamps=[0], picture=ramp, pixels="yuv420p10le", tags=tags)
    video.overlay(source, [Cue(Text("I", size=40, weight=900))], tmp_path / "out.mp4", sdr=True)
    (frame,) = decoded(tmp_path / "out.mp4")
    assert (frame.format.name, frame.color_trc, frame.color_primaries, frame.colorspace) == (
        "yuv420p",
        1,
        1,
        1,
    )
    picture = shown(tmp_path / "out.mp4")[0]
    greys = picture[2, ::16, 1]
    assert (np.diff(greys) > 8).all()  # highlights are rolled off, and not clipped
    assert 85 < picture[2, 61, 1] < 125  # BT.2408's 18% grey card, at 38% of HLG
    assert picture[48, 80].min() > 245


@pytest.mark.parametrize(("peak", "whites"), [(None, (252, 255)), (4000, (200, 220))])
def test_pq_is_tone_mapped_from_its_own_peak_or_the_usual_one(tmp_path, peak, whites):
    def prepare(stream):
        display = f":master-display=G(8500,39850)B(6550,2300)R(35400,14600)WP(15635,16450)L({peak}0000,0)"
        stream.codec_context.options = {"x265-params": "log-level=none:bframes=0" + (display if peak else "")}

    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": 16, "color_range": 1}
    settings = {"stamps": [0], "codec": "libx265", "pixels": "yuv420p10le", "tags": tags, "prepare": prepare}
    source = make(tmp_path / "in.mp4", picture=[192] * 3, **settings)  # 1,000 cd/m2, in ST 2084
    video.overlay(source, [], tmp_path / "out.mp4", sdr=True)
    assert whites[0] <= shown(tmp_path / "out.mp4")[0][40, 80, 1] <= whites[1]


def test_a_video_fits_a_size(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (10, 96, 160, 3))
    source = make(tmp_path / "in.mp4", picture=lambda n: noise[n])
    video.overlay(source, [], out := tmp_path / "out.mp4", max_bytes=30_000)
    assert 24_000 < out.stat().st_size <= 30_000


def with_extras(path, codec):
    def prepare(picture):
        container = picture.container
        picture.metadata.update(title="Camera A", timecode="01:00:00:05")
        track = container.add_stream(codec, time_base=Fraction(1, 1000))
        track.codec_context.subtitle_header = b"[Script Info]\nScriptType: v4.00+\n"
        track.metadata.update(language="fra", title="Sous-titres")
        container.metadata.update(title="Film", location="+48.8577+002.2950/")
        spans = enumerate([(0, 1500, "One"), (1500, 4000, "Two")], 1)
        container.set_chapters(
            [
                {"id": n, "start": a, "end": b, "time_base": Fraction(1, 1000), "metadata": {"title": name}}
                for n, (a, b, name) in spans
            ]
        )
        for start, text in (500, "Un"), (2000, "Déjà deux"):
            cue = av.subtitles.subtitle.SubtitleSet.create(f"0,0,Default,,0,0,0,,{text}".encode(), 0, 1000)
            packet = track.codec_context.encode_subtitle(cue)
            packet.stream, packet.time_base, packet.pts, packet.dts = track, Fraction(1, 1000), start, start
            container.mux(packet)

    return counting(path, prepare=prepare)


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("out", ["a.mp4", "a.mov", "a.mkv", "a.webm"])
@pytest.mark.parametrize(("name", "codec"), [("in.mp4", "mov_text"), ("in.mkv", "subrip")])
def test_subtitles_chapters_timecode_and_names_are_kept(tmp_path, name, codec, out, start):
    video.overlay(with_extras(tmp_path / name, codec), [], tmp_path / out, start=start)
    with av.open(str(tmp_path / out)) as container:
        picture, (track,) = container.streams.video[0], container.streams.subtitles
        tags = [{key.lower(): value for key, value in each.metadata.items()} for each in (picture, track)]
        assert [each.get("title") or each["handler_name"] for each in tags] == ["Camera A", "Sous-titres"]
        assert list(map(int, tags[0]["timecode"].split(":"))) == [1, 0, start, 5]
        assert tags[1]["language"] == "fra"
        assert container.metadata["title"] == "Film" and "48.85" not in str(container.metadata)
        chapters = [
            (each["metadata"]["title"], each["start"] * each["time_base"]) for each in container.chapters()
        ]
        assert chapters == [("One", 0), ("Two", 1.5 - start)]
        cues = [
            (part.dialogue.decode(), packet.pts * packet.time_base, packet.duration * packet.time_base)
            for packet in container.demux(track)
            for part in (packet.decode() if packet.size else ())
            if part.dialogue
        ]
    assert cues == [("Un", 0.5 - start / 2, 1 - start / 2), ("Déjà deux", 2 - start, 1)]


def test_drop_frame_timecodes():
    ntsc = Fraction(30000, 1001)
    assert _later("00:00:59;29", 1, ntsc) == "00:01:00;02"
    assert _later("00:09:59;29", 1, ntsc) == "00:10:00;00"
    assert _later("00:00:00;00", 107_892, ntsc) == "01:00:00;00"
    assert _later("23:59:59:24", 2, Fraction(25)) == "00:00:00:01"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"start": 2, "end": 1}, StyleError, "not after the start"),
        ({"start": 9}, MediaError, "ends at 1.00 s, before the start at 9.00 s"),
        ({"background": "red"}, StyleError, "a video keeps its own"),
        ({"quality": 5, "encoder": {"crf": 9}}, StyleError, "crf does not go with quality"),
        ({"codec": "hvec"}, MediaError, "did you mean 'hevc'"),
    ],
)
def test_faults(tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        video.overlay(make(tmp_path / "in.mp4"), [], tmp_path / "out.mp4", **options)
    assert not (tmp_path / "out.mp4").exists()


SMALL = {"background": "navy", "frame": (32, 32), "fps": 2}


@pytest.mark.parametrize("name", ["memo.mp3", "memo.avi"])
def test_speech_at_a_rate_that_mp4_cannot_hold_as_mp3(tmp_path, name):
    video.overlay(song(tmp_path / name, codec="mp3", rate=8000), [], out := tmp_path / "out.mp4", **SMALL)
    assert heard(out) == pytest.approx((1, 2), abs=0.25)  # AVI does not state the encoder's delay


@pytest.mark.parametrize(("name", "codec"), [("out.mkv", "aac"), ("out.mp4", "aac"), ("out.webm", "opus")])
def test_sound_gives_way_to_max_bytes(tmp_path, name, codec):
    video.overlay(song(tmp_path / "in.wav", beep=0), [], out := tmp_path / name, max_bytes=12_000, **SMALL)
    assert out.stat().st_size <= 12_000
    assert heard(out)[1] == pytest.approx(2, abs=0.05)
    with av.open(str(out)) as container:
        assert container.streams.audio[0].codec_context.codec.canonical_name == codec


def test_sound_that_fits_max_bytes_is_copied(tmp_path):
    video.overlay(song(tmp_path / "in.wav"), [], out := tmp_path / "out.mkv", max_bytes=210_000, **SMALL)
    with av.open(str(out)) as container:
        assert container.streams.audio[0].codec_context.name == "pcm_s16le"


@pytest.mark.parametrize("sound", [True, False])
def test_a_scene_gives_its_frame_and_background(tmp_path, sound):
    scene = Scene((64, 36), [], background="navy", duration=2)
    source = song(tmp_path / "in.wav") if sound else None
    video.overlay(source, scene, tmp_path / "a.mp4", fps=2)
    video.captions(source, srt(tmp_path, (1.5, 2, "Hi")), tmp_path / "b.mp4", titles=scene, fps=2)
    for name in "a.mp4", "b.mp4":
        assert (first := shown(tmp_path / name)[0]).shape == (36, 64, 3)
        assert np.abs(first - np.array([0, 0, 128])).max() <= 4


def test_a_start_past_a_sound_names_its_length(tmp_path):
    with pytest.raises(MediaError, match=r"ends at 2\.00 s, before the start at 9\.00 s"):
        video.overlay(song(tmp_path / "in.wav"), [], tmp_path / "out.mp4", start=9, **SMALL)


@pytest.mark.parametrize("function", [video.overlay, video.captions])
@pytest.mark.parametrize("keyword", ["qualty", "inputs"])
def test_a_mistyped_keyword_names_the_function(function, keyword):
    with pytest.raises(TypeError, match=rf"^{function.__name__}\(\) .* '{keyword}'"):
        function(None, [], "out.mov", **{keyword: 1})
