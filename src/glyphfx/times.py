"""Comparing times, so that what is timed to a frame happens on that frame, however the time was worked out.

In floats, 0.1 + 0.2 is after 0.3, and thirty steps of 1 / 30 stop short of 1.
"""

from fractions import Fraction
from typing import Any

from glyphfx.native.records.animation import SLACK as SLACK

FILE_SLACK = 5e-4 + SLACK
"""As `SLACK`, for times that a file may have rounded to milliseconds."""
_NTSC_DRIFT = 1.01e-6  # 30000/1001 is this much more than 29.97, and so for 23.976 and 59.94


def reached(t: Any, mark: Any) -> Any:
    """Whether `t` is at or after `mark`. Either may be an array."""
    return t + SLACK >= mark


def frames_in(seconds: float, fps: float | Fraction) -> float:
    """How many frames a time lasts. It is a whole number for any way of writing a frame's time."""
    frames = float(seconds * fps)
    near = abs(frames - round(frames)) <= FILE_SLACK * fps + _NTSC_DRIFT * abs(frames)
    return round(frames) if near else frames


def frame_time(index: int, rate: Fraction) -> float:
    """A frame's time. At 30000/1001 it is `index / 29.97`, which reaches a cue written either way."""
    rate = round(rate, 3) if rate.denominator == 1001 and rate > 20 else rate
    return index * rate.denominator / rate.numerator
