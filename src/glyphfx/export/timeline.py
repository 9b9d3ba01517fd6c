"""Which moments of a text become frames."""

from typing import TYPE_CHECKING, NamedTuple

from glyphfx.animation.pose import TimeSample
from glyphfx.limits import EXPORT_FRAMES, EXPORT_LENGTH
from glyphfx.style.value import checked, number, positive

if TYPE_CHECKING:
    from glyphfx.text import Text

FPS = 30


class Timeline(NamedTuple):
    first: TimeSample
    frames: int
    fps: float
    frozen: bool
    """Whether every frame shows `first`."""

    def moment(self, frame: int) -> TimeSample:
        return self.first if self.frozen else self.first._replace(time=frame / self.fps)


def frame_rate(fps: float) -> float:
    return checked("fps", number(0.1, 1000), fps)


def one_frame(text: "Text", t: float | None) -> Timeline:
    """The text at a time, or with None its still."""
    return Timeline(
        TimeSample(text.animation, t if t is None else checked("the time", number(), t)), 1, FPS, True
    )


def timeline(
    text: "Text", fps: float, duration: float | None = None, *, t: float | None = None, loops: bool = False
) -> Timeline:
    """Frames at multiples of 1 / `fps`, or with `t` all at that time.

    With no `duration` the text plays to its end and holds. With `loops`, the rate is eased to fit a whole
    number of frames into the duration, so that the last leads to the first as it would to any other.
    """
    fps, schedule = frame_rate(fps), None
    single = one_frame(text, t)._replace(fps=fps)
    frozen = t is not None or not text.moves
    if duration is not None:
        duration = checked("duration", positive, duration)
    elif not frozen:
        duration, schedule = text.playback()
    if not duration:
        return single
    EXPORT_LENGTH.check(duration)
    frames = max(int(duration * fps + 1e-6) if loops else round(duration * fps), 1)
    EXPORT_FRAMES.check(frames)
    first = single.first if frozen else TimeSample(text.animation, 0.0, schedule)
    return Timeline(first, frames, frames / duration if loops else fps, frozen)
