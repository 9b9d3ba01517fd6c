"""Cues in a frame. The other modules here read and write scene files."""

import copy
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import numpy as np

from glyphfx.animation.playback import hold, seamless
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.cue import Cue
from glyphfx.drawable import Clip, Drawable
from glyphfx.errors import StyleError
from glyphfx.export.framing import as_background, background_pixels, frame_size, is_opaque
from glyphfx.files import PathLike
from glyphfx.geometry import Anchors, PixelBox, intersection, pixels_under
from glyphfx.lazy import lazy
from glyphfx.limits import LAST_TIME, SCENE_CUES, SCENE_DEPTH, check_picture
from glyphfx.picture import Picture
from glyphfx.renderable import Renderable
from glyphfx.scene.intervals import Intervals
from glyphfx.scene.placed_cue import PlacedCue
from glyphfx.style.image import Image
from glyphfx.style.value import checked, instance, optional, positive

_SHORTEST = 1e-3  # seconds, for a cue that starts after its scene's end
_BLEED, _FAR = 2, 1e6  # pixels
_UNCUT = nullcontext()


class Scene(Renderable):
    """Cues in a frame of `size`, back to front. What lies outside the frame is cut off.

    `background` is a colour or an image. With `duration`, every cue has ended by then.
    """

    def __init__(
        self,
        size: tuple[int, int],
        cues: Iterable[Cue],
        *,
        background: Any = None,
        duration: float | None = None,
    ) -> None:
        self._anchors = Anchors(frame := checked("Scene", frame_size, size), (0, frame[1]))
        check_picture(*frame)
        cues = cues if isinstance(cues, Iterable) and not isinstance(cues, str) else [cues]
        self.cues: tuple[Cue, ...] = tuple(
            checked(f"cue {count}", instance(Cue), cue) for count, cue in enumerate(cues, 1)
        )
        self.background = as_background(background)
        self.given_duration = checked("Scene.duration", optional(positive), duration)
        inner = [cue.text for cue in self.cues if isinstance(cue.text, Scene)]
        self._depth: int = 1 + max((scene._depth for scene in inner), default=0)
        self._cue_count: int = len(self.cues) + sum(scene._cue_count for scene in inner)
        SCENE_DEPTH.check(self._depth)
        SCENE_CUES.check(self._cue_count)
        self._end = self.given_duration
        self._placed: dict[int, PlacedCue] = {}
        self.files: Sequence[Path] = ()
        self.captions_cue: dict[str, Any] | None = None
        """Where it is the captions of a subtitle file, the cue that a scene file would make it from."""

    @staticmethod
    def load(
        path: PathLike,
        values: Mapping[str, object] | None = None,
        *,
        folders: Sequence[PathLike] = (),
        encoding: str = "utf-8",
    ) -> "Scene":
        """The scene in a TOML file, which may name only what is in or under its own folder and `folders`."""
        from glyphfx.scene.file import SceneFile

        if not isinstance(values, Mapping | None):
            raise StyleError(f"values must be a dict, not {type(values).__name__}")
        file, values = (
            SceneFile(path, folders, encoding),
            {str(name): each for name, each in (values or {}).items()},
        )
        file.warn_of_near_misses(values)
        scene = file.scene(values)
        scene.files = [*file.paths, *map(Path, file.reader.admitted)]
        return scene

    def dump(self, path: PathLike) -> None:
        """Write a TOML file that `load` reads back as a scene with the same frames."""
        from glyphfx.scene.saving import dump_scene

        dump_scene(self, path)

    @property
    def anchors(self) -> Anchors:
        return self._anchors

    @property
    def opaque(self) -> bool:
        return is_opaque(self.background)

    @property
    def ink_box(self) -> PixelBox:
        return 0, 0, int(self.size[0]), int(self.size[1])

    def ink_box_at(self, t: float) -> PixelBox:
        """Whole pixels that hold all its ink at one time. With no ink, they have no size."""
        if self.background is not None:
            return self.ink_box
        boxes = [(cue.placement(age), cue.drawable.ink_box_at(age)) for cue, age in self.showing(t)]
        if not (inks := [placement.edges_of(box) for placement, box in boxes if box[2] and box[3]]):
            return 0, 0, 0, 0
        lefts, tops, rights, bottoms = zip(*inks, strict=True)
        x, y, width, height = pixels_under((min(lefts), min(tops), max(rights), max(bottoms)))
        left, top, right, bottom = intersection((x, y, x + width, y + height), self.ink_box)
        return (left, top, right - left, bottom - top) if left < right and top < bottom else (0, 0, 0, 0)

    @property
    def duration(self) -> float:
        """As given; or else the seconds until the last cue has ended, or has come to rest."""
        return self._own_duration if self._end is None else self._end

    @property
    def moves(self) -> bool:
        return self._moves

    @property
    def has_exit(self) -> bool:
        return self.given_duration is None and any(cue.has_exit for cue in self._open_cues())

    def frame_key(self, t: float) -> Hashable:
        return tuple([(id(cue.cue), cue.frame_key(age)) for cue, age in self.showing(t)])

    def playback(self) -> "Scene":
        """Cues with no end stay long enough to be read, and their loops come full circle."""
        return self if self._end is not None or not self._playing_time else self.ending_at(self._playing_time)

    def ending_at(self, end: float) -> Self:
        """Its cues that have no end leave at `end`, if they have exits. A given duration comes first."""
        if self.given_duration is not None:
            return self
        timed = copy.copy(self)
        timed._end = end
        return timed

    def input_files(self) -> Iterable[Path]:
        parts = [
            part for cue in self.cues for part in (cue.text, cue.clip) if isinstance(part, Drawable | Clip)
        ]
        parts += [Picture(self.background)] if isinstance(self.background, Image) else []
        distinct = {id(part): part for part in parts}.values()
        return {*self.files, *(path for part in distinct for path in part.input_files())}

    def showing(self, t: float) -> list[tuple[PlacedCue, float]]:
        """The cues that show at a time, back to front, each with the seconds since its start."""
        t = min(t, LAST_TIME)
        return [(self._cue(at), max(t - self.cues[at].start, 0.0)) for at in self._intervals.holding(t)]

    def record(self, recording: Recording, placement: Placement, t: float | None) -> None:
        outer = recording.scenes
        if self in outer:
            raise StyleError("a scene cannot hold itself")
        SCENE_DEPTH.check(len(outer) + 1)
        recording.scenes = *outer, self
        try:
            if placement.opacity > 0:
                self._record(recording, placement, self.still_time if t is None else t, still=t is None)
        finally:
            recording.scenes = outer

    def _record(self, recording: Recording, placement: Placement, t: float, still: bool) -> None:
        """Where only one part reaches the frame's edge, that part alone is cut, which costs the least."""
        shown = [
            (cue, age, own, cue.reaches_edge(own))
            for cue, age in self.showing(t)
            if (own := cue.placement(age)).opacity > 0
        ]
        cut_whole = sum([cut for _, _, _, cut in shown]) + (self.background is not None) > 1
        with (
            recording.within(self.size, placement) if cut_whole else _UNCUT,
            recording.as_one(placement) as frame,
        ):
            if self.background is not None:
                with _UNCUT if cut_whole else recording.within(self.size, frame):
                    self._record_background(recording, frame)
            for cue, age, own, cut in shown:
                with recording.within(self.size, frame) if cut and not cut_whole else _UNCUT:
                    cue.record(recording, frame, own, age, still)

    def _record_background(self, recording: Recording, frame: Placement) -> None:
        """It is drawn larger than the frame, whose clip gives it its edge."""
        if isinstance(self.background, Image):
            placement = frame.holding(Placement(-_BLEED, -_BLEED))
        else:
            left, top, right, bottom = (
                min(max(edge, -_FAR), _FAR) // 1 for edge in frame.edges_of(self.ink_box)
            )
            size = right - left + 2 * _BLEED, bottom - top + 2 * _BLEED
            placement = Placement(
                left - _BLEED, top - _BLEED, (0, 0), *size, tint=frame.tint, flash=frame.flash
            )
        placement.fill = None
        recording.add(self._background_picture.batch, placement)

    @lazy
    def _background_picture(self) -> Picture:
        if not isinstance(self.background, Image):
            return Picture(np.array([[self.background]], np.uint8), pixel=True)
        pixels = background_pixels(self.background, self.ink_box[2:])
        return Picture(np.pad(pixels, ((_BLEED,) * 2, (_BLEED,) * 2, (0, 0)), "edge"))

    def _cue(self, number: int) -> PlacedCue:
        """Each is prepared when it is first needed."""
        if (placed := self._placed.get(number)) is None:
            cue = self.cues[number]
            end = self._end if cue.end is None else cue.end
            length = None if end is None else max(end - cue.start, _SHORTEST)
            placed = self._placed[number] = PlacedCue(cue, self.size, length)
        return placed

    def _open_cues(self) -> list[PlacedCue]:
        return [self._cue(number) for number, cue in enumerate(self.cues) if cue.end is None]

    @lazy
    def _spans(self) -> list[tuple[float, float]]:
        last = self.given_duration or math.inf
        return [(cue.start, last if cue.end is None else min(cue.end, last)) for cue in self.cues]

    @lazy
    def _intervals(self) -> Intervals:
        return Intervals(self._spans)

    @lazy
    def _last_end(self) -> float:
        return max([0.0, *(cue.end for cue in self.cues if cue.end is not None)])

    @lazy
    def _own_duration(self) -> float:
        return max([self._last_end, *(each.cue.start + each.duration for each in self._open_cues())])

    @lazy
    def _moves(self) -> bool:
        comes_or_goes = any(start > 0 or end < math.inf for start, end in self._spans)
        return comes_or_goes or any(cue.moves for cue in self._open_cues())

    @lazy
    def _playing_time(self) -> float:
        least = 0.0
        periods: list[float] = []
        for each in self._open_cues():
            length, loops = each.playback()
            if each.cue.start > 0 and not length:
                length = hold(0, 0)
            least, periods = max(least, each.cue.start + length), periods + loops
        return self._last_end if self._last_end and self._last_end >= least else seamless(periods, least)

    @lazy
    def still_time(self) -> float:
        """The first time at which the most cues are in view and at rest."""
        steps = []
        for number, (start, end) in enumerate(self._spans):
            for first, last in self._cue(number).rests(end - start):
                steps += [(max(start + first, 0), 1), (max(start + last, 0), -1)]
        steps.sort()
        counts = list(accumulate(step for _, step in steps))
        if not counts or max(counts) < 1:
            return 0.0
        (first, _), (last, _) = steps[counts.index(max(counts)) :][:2]
        return first if last == math.inf else (first + last) / 2

    def __getstate__(self) -> dict[str, Any]:
        """A copy works its timing out anew."""
        kept = {name: value for name, value in vars(self).items() if not hasattr(Scene, name)}
        return kept | {"_placed": {}}

    def __repr__(self) -> str:
        return f"<Scene {self.size[0]}x{self.size[1]} of {len(self.cues)} cues>"
