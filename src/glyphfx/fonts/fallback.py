"""Which installed fonts to try for a character that the style's fonts lack, best first.

The order depends only on the character, the language and what is installed, never on what was drawn
before. One script therefore gets one family throughout.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from glyphfx.fonts.cluster import first_characters, is_covered
from glyphfx.fonts.entry import Entry
from glyphfx.fonts.family import FontQuery, nearest_first
from glyphfx.fonts.installed import Catalog, bundled, installed

# The families that draw Han characters as each language writes them.
_HAN_FORMS = {
    "ja": r"\bjp\b|japan|yu (gothic|mincho)|meiryo|ms p?(gothic|mincho)|hiragino(?!.*(gb|cns))|^ipa|takao",
    "ko": r"\b(kr|k)\b|korea|malgun|apple sd gothic|nanum|gulim|dotum|batang",
    "zh-hans": r"\b(sc|cn|gb)\b|yahei|dengxian|simsun|simhei|wenquanyi",
    "zh-hant": r"\b(tc|tw|cns)\b|jhenghei|mingliu",
    "zh-hk": r"\b(hk|hc)\b|hkscs",
}
_HAN_LANGUAGE_OF_SCRIPT = {"hiragana": "ja", "katakana": "ja", "hangul": "ko", "bopomofo": "zh-hant"}
# The everyday text faces of Linux, Windows and macOS.
_COMMON = re.compile(
    r"noto (sans|color)|source han sans|segoe ui|nirmala|leelawadee|yahei|jhenghei|yu gothic|malgun|ebrima"
    r"|pingfang|hiragino sans|apple sd|apple color|geeza|thonburi|kohinoor|helvetica|arial|^inter$"
    r"|noto (serif|naskh)|source han serif|^times|^georgia$|songti|simsun|mincho|mingliu"
)
_PLAIN = re.compile(r"dejavu|liberation|^free(sans|serif)|droid|roboto|tahoma|verdana|lucida (grande|sans)")
_SPECIAL = re.compile(r"\b(mono|display|math|looped|unjoined|rashi|kufi|nastaliq|unifont)\b")
_HIDDEN = re.compile(r"^\.|last ?resort|adobe blank")  # these claim characters that they do not draw


def candidates(
    text: str, query: FontQuery, language: str | None, color: bool, serif: bool
) -> Iterator[Entry]:
    """The fonts that have all of `text`, at most one from each family."""
    first = text[0]
    if unicodedata.category(first) == "Co":  # a private character means something else in every font
        return
    script = _script(first)
    wide = unicodedata.east_asian_width(first) in "WFH" or script == "hangul"
    han = _han_language(language) or _HAN_LANGUAGE_OF_SCRIPT.get(script, "zh-hans")
    starts = first_characters(text)
    for members in _ranked(installed(), script, han if wide and not color else None, color, serif):
        if likely := [entry for entry in members for start in starts if start in entry.characters]:
            for entry in nearest_first(likely, query):
                if is_covered(text, entry.characters.__contains__):
                    yield entry
                    break


def is_serif(family: str) -> bool:
    name = family.lower()
    return "sans" not in name and bool(re.search("serif|times|georgia|garamond|mincho|song|naskh", name))


def _script(char: str) -> str:
    """A character's name starts with its script, as Noto's families name it; a symbol's does not."""
    if unicodedata.category(char) in ("So", "Sm", "Sk"):
        return ""
    script = re.split("[ -]", unicodedata.name(char, "").lower())[0]
    return "" if script == "latin" else script  # in a family's name, that is a style of serif


def _han_language(language: str | None) -> str | None:
    first, *rest = re.split("[-_.@]", (language or "").lower())
    if first in ("ja", "ko"):
        return first
    if first not in ("zh", "yue", "cmn"):
        return None
    if "hans" in rest:
        return "zh-hans"
    if first == "yue" or "hk" in rest or "mo" in rest:
        return "zh-hk"
    return "zh-hant" if "hant" in rest or "tw" in rest else "zh-hans"


@lru_cache(128)
def _ranked(catalog: Catalog, script: str, han: str | None, color: bool, serif: bool) -> list[list[Entry]]:
    forms = [_HAN_FORMS[each] for each in (han, "zh-hant" if han == "zh-hk" else None) if each]

    def rank(members: list[Entry]) -> tuple[object, ...]:
        name = members[0].family.lower()
        return (
            members[0].has_color != color,
            [not re.search(pattern, name) for pattern in forms],
            bool(_SPECIAL.search(name)),
            not _COMMON.search(name),  # a display face may have a script in its name too
            script not in name.split(),
            is_serif(name) != serif,
            name != "inter",
            not _PLAIN.search(name),
            "cjk" in name,  # their symbols are full-width, and the files are large
            len(name),
            name,
        )

    families = (catalog.families | bundled().families).values()
    return sorted((each for each in families if not _HIDDEN.search(each[0].family.lower())), key=rank)
