"""The glyphs of rubies and emphasis marks join a layout. Each belongs to the character that it is beside."""

import numpy as np
from numpy.typing import NDArray

from glyphfx.layout.annotations import AnnotatedFit, central, line_sizes
from glyphfx.layout.columns import Floats, Indices, round_px
from glyphfx.layout.layout import GLYPH, Layout
from glyphfx.layout.placing import place
from glyphfx.native.records.layout import EPSILON


def annotate(layout: Layout, fit: AnnotatedFit) -> Layout:
    """A character's box grows to hold them, so that plates, mattes and pivots take the two as one."""
    if not fit.bases:
        return layout
    bases, chars, own = _Bases(layout, fit), layout.chars, place(own_fit := fit.annotations)
    numbers, glyphs = own.chars["line"], own.glyphs
    along = _along(bases, own, own_fit.rows, fit)
    owners = bases.owners(numbers, (along + own.chars["w"] / 2)[own.chars["unit"]])
    shift = bases.xs[owners] + along - bases.starts[owners] - own.chars["x"]

    em = line_sizes(own_fit)
    floors = _floors(bases, layout, fit, em)
    baselines = fit.rows["baseline"][chars["line"][bases.chars]] - floors[bases.numbers]
    drop = round_px(baselines[owners] - (0.5 - central(fit.text.items[0])) * em[numbers])
    drop -= own_fit.rows["baseline"][numbers]

    of_char = glyphs["char"].copy()
    glyphs["x"] += (round_px(shift) if fit.header.pixel else shift)[of_char]
    glyphs["y"] += drop[of_char]
    glyphs["char"], glyphs["annotation"] = bases.chars[owners[of_char]], True
    sources = {source: number for number, source in enumerate(layout.sources)}
    renumbered = np.array([sources.setdefault(each, len(sources)) for each in own.sources])
    glyphs["source"] = renumbered[glyphs["source"]]
    glyphs = glyphs.compress(bases.shown[numbers[of_char]])

    shown = bases.shown[bases.numbers]
    _grow(chars, bases.chars[shown], (baselines - em[bases.numbers])[shown])
    chars["blank"][glyphs["char"]] = 0
    merged = np.frombuffer(layout.glyphs.tobytes() + glyphs.tobytes(), GLYPH)
    return layout._replace(
        glyphs=merged.take(merged["char"].argsort(kind="stable")),
        sources=tuple(sources),
        missing=layout.missing + own.missing,
    )


class _Bases:
    """The characters of every base as they stand, end to end on one axis. So a base may span lines."""

    def __init__(self, layout: Layout, fit: AnnotatedFit) -> None:
        firsts, stops = (
            np.array([base.first for base in fit.bases]),
            np.array([base.stop for base in fit.bases]),
        )
        counts, cells = stops - firsts, fit.cells
        self.firsts: Indices = counts.cumsum() - counts
        """Each base's first row in the next four columns."""
        self.numbers: Indices = np.arange(len(counts)).repeat(counts)
        rows = np.arange(counts.sum()) + (firsts - self.firsts)[self.numbers]
        lines = layout.chars["line"][rows]
        self.chars: Indices = rows[np.lexsort((layout.chars["x"][rows], lines, self.numbers))]
        self.xs: Floats = layout.chars["x"][self.chars]
        steps = cells["step"][self.chars] + EPSILON
        self.starts: Floats = steps.cumsum() - steps

        lasts = self.firsts + counts - 1
        self.lows = self.starts[self.firsts]
        self.highs = self.starts[lasts] + cells["width"][self.chars[lasts]]
        cut = fit.rows["cut"][lines] & (rows >= fit.rows["end"][lines])
        self.shown = ~np.logical_or.reduceat(cut, self.firsts)
        """False where an ellipsis has cut a base, whose ruby would then be misread."""
        inked = layout.chars["blank"][self.chars] == 0
        inked[self.firsts] |= ~np.logical_or.reduceat(inked, self.firsts)
        self._inked = np.flatnonzero(inked)

    def owners(self, numbers: NDArray[np.int32], places: Floats) -> Indices:
        """The row of the character with ink that lies at each place of a base, or nearest."""
        inked = self._inked
        first, stop = (self.numbers[inked].searchsorted(numbers, side) for side in ("left", "right"))
        rows: Indices = inked[(self.starts[inked].searchsorted(places, "right") - 1).clip(first, stop - 1)]
        return rows


def _along(bases: _Bases, own: Layout, lines: NDArray[np.void], fit: AnnotatedFit) -> Floats:
    """Where each character of an annotation starts on the bases' axis.

    A short ruby in kana is spread, with half as much room at its ends as within, and at most an em there.
    """
    lows, highs, rubies = bases.lows.copy(), bases.highs.copy(), fit.rubies
    lows[: len(rubies)] -= rubies["before"] * fit.header.scale
    highs[: len(rubies)] += rubies["after"] * fit.header.scale
    spare, counts = highs - lows - lines["width"], np.maximum(lines["end"] - lines["first"], 1)
    spreads = np.array(fit.spreads) & (spare > 0) & (counts > 1)
    ends = np.where(spreads, np.minimum(spare / (2 * counts), own.chars["size"][lines["first"]]), spare / 2)
    gaps = (spare - 2 * ends) / np.maximum(counts - 1, 1)
    numbers = own.chars["line"]
    places = np.arange(len(numbers)) - lines["first"][numbers]
    along: Floats = (lows + ends - lines["x"])[numbers] + own.chars["x"] + gaps[numbers] * places
    return along


def _floors(bases: _Bases, layout: Layout, fit: AnnotatedFit, em: Floats) -> Floats:
    """How far over the line's baseline each annotation stands: on its base's em or ink, or on a ruby."""
    chars, glyphs, cells = layout.chars, layout.glyphs, fit.cells[:-1]
    tops = cells["baseline"] - fit.item_tops[cells["item"]] * chars["size"]
    inks = np.where(glyphs["sideways"] | (not fit.text.style.vertical), glyphs["top"], -glyphs["right"])
    np.minimum.at(tops, glyphs["char"], glyphs["y"] + inks * glyphs["size"])
    heights, count = fit.rows["baseline"][chars["line"]] - tops, fit.ruby_count
    floors: Floats = np.maximum.reduceat(heights[bases.chars], bases.firsts)
    under = bases.numbers < count
    heights[bases.chars[under]] = (floors + em)[bases.numbers[under]]
    floors[count:] = np.maximum.reduceat(heights[bases.chars], bases.firsts)[count:]
    return floors


def _grow(chars: NDArray[np.void], rows: Indices, tops: Floats) -> None:
    bottoms = chars["y"][rows] + chars["h"][rows]
    np.minimum.at(chars["y"], rows, tops)
    chars["h"][rows] = bottoms - chars["y"][rows]
