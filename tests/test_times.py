"""What is timed to a frame happens on that frame."""

from fractions import Fraction
from itertools import accumulate

import av
import numpy as np
import pytest
from video.footage import LOSSLESS, frames, shown

from glyphfx import Keys, Style, Text, Typewriter, Typing, video
from glyphfx.animation.pose import TimeSample, pose
from glyphfx.export.movie import exact_rate
from glyphfx.export.timeline import timeline
from glyphfx.times import frame_time, reached
from glyphfx.video import Cue

every_rate = pytest.mark.parametrize("fps", [23.976, 24, 25, 29.97, 30, 60])


def spellings(fps, count):
    """The times of some frames, as programs work them out."""
    return {
        "divided": [i / fps for i in range(count)],
        "multiplied": [i * (1 / fps) for i in range(count)],
        "summed": list(accumulate([1 / fps] * (count - 1), initial=0)),
        "exact": [float(i / exact_rate(fps)) for i in range(count)],
        "microseconds": [round(i / fps, 6) for i in range(count)],
    }


@every_rate
def test_each_frame_of_ten_minutes_falls_in_its_own_span(fps):
    rate = exact_rate(fps)
    for times in spellings(fps, 600 * round(fps)).values():
        for i in range(0, len(times) - 1, 37):
            assert reached(frame_time(i, rate), times[i])
            assert not reached(frame_time(i, rate), times[i + 1])
            assert reached(frame_time(i + 1, rate), times[i + 1])


@every_rate
def test_a_character_a_frame_is_typed_on_every_frame(fps):
    text = Text("x" * 90, Style(typing=Typing(cps=fps)))
    for name in ("divided", "multiplied", "summed", "microseconds"):
        counts = [pose(TimeSample(text.animation, t)).opacity.sum() for t in spellings(fps, 90)[name]]
        assert counts == list(range(1, 91))


@every_rate
def test_a_typewriter_keeps_in_step_with_the_frames_after_every_wait(fps):
    line = Typewriter(Text("xxxx<waitinput>" * 20, Style(typing=Typing(cps=fps))))
    for passage in range(20):
        for typed in range(1, 5):
            assert line.shown == pose(line.sample()).opacity.sum() == passage * 4 + typed
            assert line.waiting == (typed == 4)
            line.update(1 / fps)
        line.resume()


@every_rate
def test_stepped_keys_change_on_their_frames(fps):
    written = spellings(fps, 60)
    for times in written.values():
        keys = Keys(dict(zip(times, range(60), strict=True)), ease="step")
        assert [keys.at(t) for t in written["divided"]] == list(range(60))


@every_rate
@pytest.mark.parametrize("loops", [False, True])
def test_an_export_of_whole_frames_has_that_many(fps, loops):
    text = Text("<wave>x")
    for times in spellings(fps, 400).values():
        assert [timeline(text, fps, t, loops=loops).frames for t in times[1::7]] == list(range(1, 400, 7))


def black_video(path, fps, count):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", exact_rate(fps), LOSSLESS)
        stream.codec_context.width = stream.codec_context.height = 48
        for index in range(count):
            frame = av.VideoFrame.from_ndarray(np.zeros((48, 48, 3), np.uint8), "rgb24")
            frame.pts, frame.time_base = index, 1 / Fraction(exact_rate(fps))
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@every_rate
@pytest.mark.parametrize("source", [None, "in.mp4", "in.mkv"])
@pytest.mark.parametrize("digits", [None, 3])
def test_a_cue_for_each_frame_shows_on_that_frame(tmp_path, fps, source, digits):
    """Matroska stores times in milliseconds, as subtitle files do."""
    count, colors = 30, ["red", "lime", "blue"]
    times = [i / fps if digits is None else round(i / exact_rate(fps), digits) for i in range(count + 1)]
    texts = [Text("H", size=36, weight=900, fill=color) for color in colors]
    cues = [Cue(texts[i % 3], float(times[i]), float(times[i + 1])) for i in range(count)]
    if source:
        video.overlay(black_video(tmp_path / source, fps, count), cues, out := tmp_path / "out.mp4")
    else:
        video.overlay(None, cues, out := tmp_path / "out.mov", frame=(48, 48), fps=fps)
    assert len(frames(out)) == count
    assert [picture.sum((0, 1)).argmax() for picture in shown(out)] == [i % 3 for i in range(count)]
