"""A markup string in a style, laid out once."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from glyphfx.animated import Animated
from glyphfx.animation.chars import Chars
from glyphfx.animation.path import read_path
from glyphfx.animation.path_hits import PathHits
from glyphfx.animation.pose import TimeSample, pose
from glyphfx.animation.registry import known_effects
from glyphfx.animation.schedule import Schedule
from glyphfx.animation.text_animation import TextAnimation
from glyphfx.batching.glyph_batch import GlyphBatch
from glyphfx.batching.keyed import make_batch
from glyphfx.batching.layer_plan import RunStyle
from glyphfx.batching.paint_spans import find_paint_spans
from glyphfx.batching.placement import Placement
from glyphfx.batching.recording import Recording
from glyphfx.drawable import FixedBatch, Variant
from glyphfx.errors import StyleError
from glyphfx.files import PathLike
from glyphfx.fonts.bitmap.pixel_style import for_bitmap_font
from glyphfx.fonts.face import Face
from glyphfx.geometry import Anchors, Box, PixelBox, Size, enclosing
from glyphfx.layout.engine import Overflow, lay_out
from glyphfx.layout.hits import Hits, Part, checked_page
from glyphfx.layout.keyed import KeyedLayout
from glyphfx.layout.layout import Line
from glyphfx.lazy import lazy
from glyphfx.markup.document import Range
from glyphfx.markup.parser import parse
from glyphfx.style.image import image_paths
from glyphfx.style.keys import Keys
from glyphfx.style.style import Style, as_style, with_changes, with_still_fonts
from glyphfx.style.tracks import State, Variants, ending_at
from glyphfx.style.units import Length

_WHOLE = int, np.integer
_ALIGNED = {"left": 0, "center": 0.5, "right": 1}


class Text(Animated):
    """`style` is a `Style`, a preset's name or a TOML file's path. Other keywords change that style."""

    def __init__(
        self,
        markup: str,
        style: Style | PathLike = "default",
        *,
        width: float | None = None,
        height: float | None = None,
        overflow: Overflow = "visible",
        values: Mapping[str, object] | None = None,
        seed: int = 0,
        strict: bool = False,
        page: int | None = None,
        path: str | None = None,
        path_offset: Length | Keys | None = None,
        **style_changes: Any,
    ) -> None:
        if not isinstance(seed, _WHOLE):
            raise StyleError(f"seed: expected a whole number, got {seed!r}")
        style = with_changes(as_style(style), style_changes) if style_changes else as_style(style)
        self._style, self._keyed = style, None
        style = for_bitmap_font(style) if style.has_bitmap_font else style
        curve, given_width = None, width
        if path is not None or path_offset is not None:
            if style.vertical:
                raise StyleError('a text on a path needs writing="horizontal"')
            curve = read_path(path, path_offset, style.size)
            width = curve.length if width is None else width
        if style.has_keys and with_still_fonts(style) != style:
            values = dict(values) if type(values) is dict else values  # it is parsed again at other times
            read = partial(parse, markup, values=values, strict=strict, effects=known_effects(style))
            self._keyed = KeyedLayout(style, read, width=width, height=height, overflow=overflow)
            document, style, layout = self._keyed.at(self._keyed.tracks.state_at(None))
        else:
            document = parse(markup, style, values=values, strict=strict, effects=known_effects(style))
            layout = lay_out(document, style, width=width, height=height, overflow=overflow)
        page = None if page is None else checked_page(page, layout)
        self.animation = TextAnimation(document, layout, style, int(seed), page)
        self.options: dict[str, Any] = {
            "width": given_width,
            "height": height,
            "overflow": overflow,
            "values": values and dict(values),
            "seed": seed,
            "strict": strict,
            "page": page,
        }
        if curve:
            self.animation.along(curve)
            self.options |= {"path": path, "path_offset": path_offset}

    def replace(self, **changes: Any) -> Self:
        """A text made as this one was, but for some arguments."""
        return type(self)(**{"markup": self.markup, "style": self.style, **self.options, **changes})

    @property
    def markup(self) -> str:
        return self.animation.document.markup

    @property
    def style(self) -> Style:
        return self._style

    @property
    def plain(self) -> str:
        """The text without its tags."""
        return self.animation.document.text

    @property
    def ranges(self) -> tuple[Range, ...]:
        """The attributes in its markup that are for the game, over offsets in `plain`."""
        return self.animation.document.ranges

    @property
    def missing(self) -> str:
        """The characters that no font has, which are drawn as boxes: each once, and its own first."""
        return "".join(dict.fromkeys(self.animation.layout.missing))

    @lazy
    def lines(self) -> tuple[Line, ...]:
        return tuple(self.animation.layout.lines)

    @lazy
    def anchors(self) -> Anchors:
        return path.path.anchors if (path := self.animation.path) else self.animation.layout.anchors()

    @lazy
    def ink_box(self) -> PixelBox:
        if not self._keyed:
            return self.batch.ink_box
        boxes = []
        for state in self._keyed.extremes:
            batch = self._variants.get(state, self._variant).batch
            (x, y, width, height), (across, down) = batch.ink_box, self._room_beside(batch)
            shares = (0, 1) if (share := _ALIGNED.get(self.style.align)) is None else (share,)
            boxes += [(x + across * share, y + down * share, width, height) for share in shares]
        return enclosing(boxes)

    @property
    def keys(self) -> list[Keys]:
        keys = [*self._keyed.tracks.keys, *self.batch.keys] if self._keyed else self.batch.keys
        return [*keys, *path.keys] if (path := self.animation.path) else keys

    def pose(self, t: float | None = None) -> Chars:
        """Each character's corners, colours and opacity at a time."""
        return pose(TimeSample(self._at(t).animation, t))

    @property
    def characters(self) -> tuple[str, ...]:
        """`plain` as a reader divides it. Every index counts these."""
        return self.hits.characters

    @property
    def links(self) -> tuple[str, ...]:
        """The values of its `<link>` tags: each once, in order."""
        return tuple(self.hits.links)

    def char_at(self, x: float, y: float, page: int | None = None, *, t: float | None = None) -> int | None:
        """The index of the character at a point of the layout box, as it lies at rest."""
        return self.hits_at(t).char_at(x, y, page)

    def link_at(self, x: float, y: float, page: int | None = None, *, t: float | None = None) -> str | None:
        """The value of the `<link>` at a point of the layout box."""
        return self.hits_at(t).link_at(x, y, page)

    def index_at(self, x: float, y: float, page: int | None = None, *, t: float | None = None) -> int:
        """The index whose caret is nearest to a point of the layout box."""
        return self.hits_at(t).index_at(x, y, page)

    def caret(self, index: int, *, t: float | None = None) -> Box:
        """The caret before the character at an index, or at the end: a box with no thickness."""
        return self.hits_at(t).caret(index)

    def boxes(self, part: Part, page: int | None = None, *, t: float | None = None) -> list[Box]:
        """What a link or a range of characters covers: a box for each unbroken stretch of a line."""
        return self.hits_at(t).boxes(part, page)

    @lazy
    def hits(self) -> Hits:
        return Hits(self.animation.document, self.animation.layout, self.animation.style, self.animation.page)

    def hits_at(self, t: float | None) -> Hits | PathHits:
        """The time matters only to a text that slides along a path."""
        layout, path = self.animation.layout, self.animation.path
        return PathHits(self.hits, layout, path, self.animation.page, t) if path else self.hits

    @property
    def page_count(self) -> int:
        return self.animation.layout.page_count

    def page(self, number: int) -> Self:
        """As `replace(page=number)`, but it shares this layout, and is made only once."""
        if (number := checked_page(number, self.animation.layout)) not in self._pages:
            shown = object.__new__(type(self))
            shown._style, shown._keyed, shown.batch = self._style, self._keyed, self.batch
            shown.animation, shown.options = self.animation.on_page(number), self.options | {"page": number}
            self._pages[number] = shown
        return self._pages[number]

    @lazy
    def _pages(self) -> dict[int, Self]:
        return {}

    def record_by(
        self, schedule: Schedule | None, recording: Recording, placement: Placement, t: float | None
    ) -> None:
        animation, batch = self._at(t) if self._keyed else (self.animation, self.batch)
        if self._keyed and any(room := self._room_beside(batch)):  # it grows from its alignment or anchor
            share = _ALIGNED.get(
                self.style.align, self.anchors.shares_of(placement.anchor)[self.style.vertical]
            )
            placement = placement.nested((room[0] * share, room[1] * share), 1)
        posed = schedule is not None or not animation.still
        fills = self.hits.by_range(placement.part_fills) if placement.part_fills else ()
        recording.add(batch, placement, t, TimeSample(animation, t, schedule) if posed else None, fills=fills)

    @lazy
    def static_batch(self) -> GlyphBatch | None:
        return self.batch if self.animation.still and self.batch.plain and not self._keyed else None

    @lazy
    def fixed_batch(self) -> FixedBatch | None:
        fixed = self.batch.plain and not (self._keyed or self.animation.path)
        return FixedBatch.of(self.anchors, self.animation, self.batch) if fixed else None

    def input_files(self) -> Iterator[Path]:
        yield from image_paths(self.style)
        for source in self.animation.layout.sources:
            yield from source.file.paths if isinstance(source, Face) else ()

    def _description(self) -> str:
        return self.plain

    @lazy
    def batch(self) -> GlyphBatch:
        return _batch_of(self.animation)

    def _with_end(self, end: float) -> "Text":
        counts_back = any(keys.counts_back for keys in self.keys)
        if not counts_back:
            return self
        offset = ending_at(self.options.get("path_offset"), end)
        return self.replace(style=ending_at(self.style, end), path_offset=offset)

    def _room_beside(self, batch: GlyphBatch) -> Size:
        """How much shorter the lines are at some time than the layout box."""
        (width, height), own = self.animation.layout.size, batch.layout.size
        return (0, height - own[1]) if self.style.vertical else (width - own[0], 0)

    def _at(self, t: float | None) -> Variant:
        if not self._keyed or t is None:
            return Variant(self.animation, self.batch)
        return self._variants.get(self._keyed.tracks.state_at(t), self._variant)

    @lazy
    def _variants(self) -> Variants[Variant]:
        return Variants(len(self.animation.layout.chars))

    def _variant(self, state: State) -> Variant:
        assert self._keyed
        document, style, layout = self._keyed.at(state)
        animation = TextAnimation(document, layout, style, int(self.options["seed"]), self.animation.page)
        if path := self.animation.path:
            animation.along(path.path)
        return Variant(animation, _batch_of(animation))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), self.markup, self.style, self.options, self.plain)

    def __repr__(self) -> str:
        return f"Text({self.markup!r})"


def _batch_of(animation: TextAnimation) -> GlyphBatch:
    layout = animation.layout if animation.still else animation.swappable
    style, formats = animation.style, animation.document.formats
    runs = [
        RunStyle(
            run.layers,
            run.look.fill if run.fill is None else run.fill,
            run.size * layout.scale,
            run.alpha,
            run.mark,
            run.underline_color,
            run.strike_color,
        )
        for run in formats
    ]
    paint_spans = find_paint_spans(formats, style) if len(runs) > 1 else ()
    return make_batch(layout, runs, style.pixel, None if animation.still else animation, paint_spans)


def _unpickle(kind: type[Text], markup: str, style: Style, options: dict[str, Any], plain: str) -> Text:
    if (text := kind(markup, style, **options)).plain != plain:
        raise StyleError(
            f"a copy of {text!r:.80} would read differently: declare its effects with @effect "
            "in this process first, and give it values that do not change"
        )
    return text
