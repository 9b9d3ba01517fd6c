"""What the layout kernels read and fill. Each table of runs covers all the characters, in reading order."""

from glyphfx.native.record import U8, Pointer, Record, record
from glyphfx.native.records.glyph_batch import Char, Glyph

# A character's flags.
HAS_INK, NO_WIDTH, IS_BLANK, PARTS_WORDS = 1, 2, 4, 8
STARTS_WORD = 16
"""In a script without spaces."""

NO_INK = -1
"""Marks a glyph with nothing to draw in the `colored` column, until such glyphs are dropped."""


@record
class ShapedItem(Record):
    """What one call to HarfBuzz gave, for the characters up to `stop`."""

    stop: int
    glyph_count: int
    base: int
    """Add it to a glyph's cluster for its offset in the text."""
    size: float
    unit: float
    """Pixels to one of the font's units."""
    pitch: float
    """The width of every character, or 0."""
    source: int
    rtl: bool
    has_offsets: bool


@record
class Shaping(Record):
    items: Pointer[ShapedItem]
    item_count: int
    numbers: Pointer[float]
    """For each item, its glyphs' clusters and advances, and then any offsets in x and in y."""
    flags: Pointer[U8]
    offsets: Pointer[int]
    """Where each character starts in the text; none where each is one code point."""
    glyphs: Pointer[Glyph]
    """All of them, with their ink. Those that have any are moved to the front."""
    anchors: Pointer[int]
    widths: Pointer[float]
    clusters: Pointer[int]
    kept: int = 0
    has_ligatures: bool = False


@record
class LineRun(Record):
    """Characters that run one way in a line."""

    stop: int
    origin: float
    """The x from which `edges` are counted."""
    rtl: bool
    line: int
    line_first: int
    baseline: float


@record
class SizeRun(Record):
    stop: int
    size: float
    ascent: float
    height: float
    rise: float


@record
class FormatRun(Record):
    stop: int
    angle: float


@record
class Placing(Record):
    count: int
    line_runs: Pointer[LineRun]
    size_runs: Pointer[SizeRun]
    format_runs: Pointer[FormatRun]
    flags: Pointer[U8]
    offsets: Pointer[int]
    units: Pointer[int]
    """None where all stand alone."""
    edges: Pointer[float]
    widths: Pointer[float]
    chars: Pointer[Char]
    baselines: Pointer[float]
    glyphs: Pointer[Glyph]
    anchors: Pointer[int]
    glyph_count: int
    scale: float
    pixel: bool
