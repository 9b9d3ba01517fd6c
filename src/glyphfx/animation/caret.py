"""Where typing has got to."""

from unicodedata import bidirectional

from glyphfx.layout.layout import Layout
from glyphfx.markup.document import Document

_RUNS_LEFTWARD = {"R": True, "AL": True, "L": False, "EN": False, "AN": False}


def caret(document: Document, layout: Layout, page_first: int, shown: int) -> tuple[float, float]:
    """On the baseline, after the page's last typed character; after a line break, before the next."""
    chars, text = layout.chars, document.text
    if not len(chars):
        return layout.lines[0].box[0], layout.lines[0].baseline
    after = shown > page_first and not (shown < len(chars) and text[chars["offset"][shown - 1]] == "\n")
    index = min(shown - after, len(chars) - 1)
    char = chars[index]
    line = layout.lines[char["line"]]
    leftward = _RUNS_LEFTWARD.get(bidirectional(text[char["offset"] : char["offset"] + 1] or " "))
    if leftward is None:  # a space or a mark of punctuation runs the way that it lies from its neighbour
        before = max(index - 1, line.first)
        leftward = before + 1 < line.stop and chars["x"][before + 1] < chars["x"][before]
    return float(char["x"] + char["w"] * (after != leftward)), line.baseline
