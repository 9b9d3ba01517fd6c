"""What a grapheme cluster needs from a font."""

import re
import unicodedata
from collections.abc import Callable
from typing import Literal

from glyphfx.fonts.face import Face

TEXT_SELECTOR, EMOJI_SELECTOR = "\ufe0e", "\ufe0f"

# Controls, line separators and Unicode's default-ignorable code points: none needs a glyph.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\ufff0-\ufff8\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# HarfBuzz makes these from a font's ordinary space and hyphen.
_SUBSTITUTES = dict.fromkeys(map(chr, [0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]), " ")
_SUBSTITUTES["\u2011"] = "\u2010"
# Characters that are pictures unless told otherwise: Emoji_Presentation, and the keycap and pictographs.
_EMOJI = re.compile(
    "[\u20e3\u231a\u231b\u23e9-\u23ec\u23f0\u23f3\u25fd\u25fe\u2614\u2615\u2648-\u2653\u267f\u2693\u26a1"
    "\u26aa\u26ab\u26bd\u26be\u26c4\u26c5\u26ce\u26d4\u26ea\u26f2\u26f3\u26f5\u26fa\u26fd\u2705\u270a\u270b"
    "\u2728\u274c\u274e\u2753-\u2755\u2757\u2795-\u2797\u27b0\u27bf\u2b1b\u2b1c\u2b50\u2b55"
    "\U0001f004\U0001f0cf\U0001f18e\U0001f191-\U0001f19a\U0001f1e6-\U0001f1ff\U0001f201\U0001f21a\U0001f22f"
    "\U0001f232-\U0001f236\U0001f238-\U0001f23a\U0001f250\U0001f251\U0001f300-\U0001f64f"
    "\U0001f680-\U0001f6ff\U0001f7e0-\U0001f7f0\U0001f90c-\U0001f9ff\U0001fa70-\U0001faff]"
)

Presentation = Literal["plain", "text", "emoji", "color"]


def presentation(cluster: str) -> Presentation:
    """`text` and `color` are asked for by a selector; `emoji` and `plain` are the characters' defaults."""
    if TEXT_SELECTOR in cluster:
        return "text"
    if EMOJI_SELECTOR in cluster:
        return "color"
    return "emoji" if _EMOJI.search(cluster) else "plain"


def visible(cluster: str) -> str:
    return _INVISIBLE.sub("", cluster)


def is_covered(text: str, has: Callable[[int], object]) -> bool:
    """Whether a font that `has` some code points can show the text, composed or taken apart."""
    if len(text) == 1 and ((found := has(ord(text))) or _taken_apart(text) == text):
        return bool(found)

    def shows(char: str) -> bool:
        return bool(has(ord(char))) or all(map(has, map(ord, _taken_apart(char))))

    return all(map(shows, text)) or all(map(shows, unicodedata.normalize("NFC", text)))


def _taken_apart(text: str) -> str:
    parts = unicodedata.normalize("NFD", text)
    return _SUBSTITUTES.get(parts, parts)


def has(face: Face, text: str) -> bool:
    """Whether the face draws the text. Its character map may claim more."""
    return is_covered(text, face.hb.get_nominal_glyph) and not any(map(face.is_blank, text))


def first_characters(text: str) -> set[int]:
    """A quick test: a font with none of these does not cover the text."""
    return {ord(text[0]), ord(unicodedata.normalize("NFC", text)[0]), ord(_taken_apart(text[0])[0])}


def is_joined(cluster: str, face: Face) -> bool:
    """Whether the face draws an emoji sequence as one picture, rather than as its parts in a row."""
    return sum(position.x_advance > 0 for position in face.shaped(cluster).glyph_positions) <= 1
