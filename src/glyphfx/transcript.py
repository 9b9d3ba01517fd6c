"""What is said and when: the way to read, correct and place captions."""

import copy
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from glyphfx.errors import GlyphfxWarning, MediaError, StyleError, did_you_mean
from glyphfx.export.framing import frame_size
from glyphfx.files import PathLike, file_path, write_whole
from glyphfx.lazy import lazy
from glyphfx.scene import Scene
from glyphfx.style.image import image_paths
from glyphfx.style.style import Style, as_style
from glyphfx.style.value import Value, checked, instance, number, optional

if TYPE_CHECKING:  # the readers load when they are needed, so that a game does not wait for them
    from glyphfx.captions.formats.builder import Reading, TimeUnit
    from glyphfx.captions.subtitle import Subtitle


class TimedWord(Value, frozen=True):
    """One of `Transcript.words`, with its punctuation."""

    text: str
    start: float
    end: float
    speaker: str | None = None


class Transcript:
    """Words with their times. It never changes: `shift` and `replace` give a new one.

    Each of `words` has a `text`, a `start`, an `end` and perhaps a `speaker`, as attributes or as keys.
    """

    def __init__(self, words: Iterable[Any], language: str | None = None) -> None:
        from glyphfx.captions.formats.builder import Reading
        from glyphfx.captions.formats.recognizers import from_word_list
        from glyphfx.captions.reading import read_with

        if isinstance(words, str | os.PathLike | Mapping) or not isinstance(words, Iterable):
            raise StyleError("Transcript takes a list of words; for a file or a result, use Transcript.load")
        reading = Reading(language=checked("language", optional(instance(str)), language), recognised=True)
        self._take(read_with(partial(from_word_list, list(words)), "the transcript", reading), reading, ())

    @classmethod
    def load(
        cls,
        path_or_data: PathLike | Any,
        encoding: str = "utf-8",
        *,
        markup: bool = False,
        time_unit: "TimeUnit | None" = None,
    ) -> Self:
        """From an SRT, WebVTT, ASS, LRC, TTML or JSON file, or from a speech recogniser's result itself.

        With `markup`, glyphfx's tags in the cues take effect. `time_unit` is for times that state none.
        """
        from glyphfx.captions.formats.builder import Reading
        from glyphfx.captions.reading import read_subtitles

        reading = Reading(markup, time_unit)
        files = (Path(path_or_data),) if isinstance(path_or_data, str | os.PathLike) else ()
        transcript = cls.__new__(cls)
        transcript._take(read_subtitles(path_or_data, encoding, reading), reading, files)
        return transcript

    def _take(self, cues: "list[Subtitle]", reading: "Reading", files: tuple[Path, ...]) -> None:
        self._cues, self._language, self._files = tuple(cues), reading.language, files
        self._origin: dict[str, Any] | None = None
        """What a scene file needs to read it again, unless it has been corrected."""
        for file in files:
            self._origin = {
                "captions": file.resolve(),
                "markup": reading.markup,
                "time_unit": reading.time_unit,
            }
        reading.warn(stacklevel=3)

    @property
    def language(self) -> str | None:
        """A tag such as "en" or "pt-BR", where the file names one."""
        return self._language

    @property
    def speakers(self) -> tuple[str, ...]:
        """In the order that they first speak."""
        from glyphfx.captions.placing import speakers_in

        return tuple(speakers_in(self._cues))

    @lazy
    def words(self) -> tuple[TimedWord, ...]:
        """In order of time. Where a file has no word times, a cue's time is spread by the words' lengths."""
        from glyphfx.captions.words import timed_words

        found = (word for cue in self._plain_cues() for word in timed_words(cue))
        words = [TimedWord(word.text, word.start, word.end, word.speaker) for word in found]
        return tuple(sorted(words, key=lambda word: word.start))

    def shift(self, seconds: float) -> Self:
        """With every time that much later, or with a negative number earlier."""
        seconds = checked("Transcript.shift", number(-1e9, 1e9), seconds)
        if not seconds:
            return self
        later = self._with_cues(lambda cue: cue.shifted(seconds))
        later._origin = self._origin and self._origin | {"offset": self._origin.get("offset", 0) + seconds}
        return later

    def replace(self, old: str | re.Pattern[str], new: str) -> Self:
        """With a word or phrase corrected wherever it stands, in any case. The new words take its time.

        `old` may be a compiled regular expression, and `new` may then name its groups.
        """
        from glyphfx.captions.subtitle import Span
        from glyphfx.captions.words import phrase_pattern, without_tags

        checked("Transcript.replace", instance(str, re.Pattern), old)
        checked("Transcript.replace", instance(str), new)
        if isinstance(old, str) and not old.strip():
            raise StyleError("Transcript.replace: give the word or phrase that is to be replaced")
        pattern, template = (
            (phrase_pattern([old]), new.replace("\\", "\\\\")) if isinstance(old, str) else (old, new)
        )

        def corrected(cue: "Subtitle") -> "Subtitle":
            found = pattern.finditer(without_tags(cue.text) if cue.markup else cue.text)
            return cue.edited(
                [Span(*each.span(), each.expand(template)) for each in found if "\0" not in each[0]]
            )

        try:
            return self._with_cues(corrected)
        except (re.error, IndexError) as fault:
            raise StyleError(f"Transcript.replace: {new!r} does not fit the pattern: {fault}") from None

    def scene(self, style: Style | PathLike = "caption", size: tuple[int, int] = (1080, 1920)) -> Scene:
        """The captions in a frame of `size`, with a cue for each page."""
        from glyphfx.captions.placing import caption_cues

        files = [*self._files, *([Path(style)] if isinstance(style, str | os.PathLike) else [])]
        style, size = as_style(style), checked("Transcript.scene", frame_size, size)
        _warn_of_unknown_speakers(style, self.speakers)
        scene = Scene(size, caption_cues(self._cues, self._language, style, size))
        scene.files = [
            *files,
            *image_paths(style),
            *(Path(font) for font in style.fonts if isinstance(font, str)),
        ]
        scene.captions_cue = self._origin and self._origin | {"style": style}
        return scene

    def save(self, path: PathLike) -> None:
        """Write SRT, WebVTT or JSON in UTF-8, as the extension says."""
        from glyphfx.captions.formats.writing import WRITERS

        if (suffix := Path(file_path("the output", path)).suffix.lower()) not in WRITERS:
            raise MediaError(f"cannot write {path}: a transcript is saved as {', '.join(WRITERS)}")
        cues = [cue for cue in self._plain_cues() if cue.text.strip()]
        if suffix != ".json" and (early := sum(cue.start < 0 and cue.end <= 0 for cue in cues)):
            message = f"{path} cannot hold times before 0, so it lacks the first {early} of {len(cues)} cues"
            warnings.warn(message, GlyphfxWarning, stacklevel=2)
            cues = [cue for cue in cues if cue.start >= 0 or cue.end > 0]
        write_whole(path, WRITERS[suffix](cues, self._language).encode(errors="replace"))

    def input_files(self) -> Iterable[Path]:
        """The file that it was read from, which no video overwrites."""
        return self._files

    def _plain_cues(self) -> "Iterable[Subtitle]":
        from glyphfx.captions.parsing import without_markup

        return map(without_markup, self._cues)

    def _with_cues(self, change: "Callable[[Subtitle], Subtitle]") -> Self:
        changed = copy.copy(self)
        changed._cues, changed._origin = tuple(map(change, self._cues)), None
        return changed

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "words"}

    def __repr__(self) -> str:
        return f"<Transcript of {len(self._cues)} cues>"


def _warn_of_unknown_speakers(style: Style, speakers: tuple[str, ...]) -> None:
    """A style may name more speakers than one transcript has, but naming none of them is a mistake."""
    named = style.captions.speakers if style.captions else ()
    if isinstance(named, Mapping) and named and speakers and named.keys().isdisjoint(speakers):
        hint = did_you_mean(next(iter(named)), speakers) or f"; they are {', '.join(speakers[:10])}"
        warnings.warn(
            f"the style names none of the transcript's speakers{hint}", GlyphfxWarning, stacklevel=3
        )
