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
from glyphfx.lazy import lazy

# The families that draw Han characters as each language writes them.
_HAN_FORMS = {
    "ja": r"\bjp\b|japan|yu (gothic|mincho)|meiryo|ms p?(gothic|mincho)|hiragino(?!.*(gb|cns))|^ipa|takao",
    "ko": r"\b(kr|k)\b|korea|malgun|apple sd gothic|nanum|gulim|dotum|batang",
    "zh-hans": r"\b(sc|cn|gb)\b|yahei|dengxian|simsun|simhei|wenquanyi",
    "zh-hant": r"\b(tc|tw|cns)\b|jhenghei|mingliu",
    "zh-hk": r"\b(hk|hc)\b|hkscs",
}
_HAN_LANGUAGE_OF_SCRIPT = {"hiragana": "ja", "katakana": "ja", "hangul": "ko", "bopomofo": "zh-hant"}
_SYMBOLS = "So", "Sm", "Sk"  # the categories whose names give no script
# The everyday text faces of Linux, Windows and macOS.
_COMMON = re.compile(
    r"noto (sans|color)|source han sans|segoe ui|nirmala|leelawadee|yahei|jhenghei|yu gothic|malgun|ebrima"
    r"|pingfang|hiragino sans|apple sd|apple color|geeza|thonburi|kohinoor|helvetica|arial|^inter$"
    r"|noto (serif|naskh)|source han serif|^times|^georgia$|songti|simsun|mincho|mingliu"
)
_PLAIN = re.compile(r"dejavu|liberation|^free(sans|serif)|droid|roboto|tahoma|verdana|lucida (grande|sans)")
_SPECIAL = re.compile(r"\b(mono|display|math|looped|unjoined|rashi|kufi|nastaliq|unifont)\b")
_HIDDEN = re.compile(r"^\.|last ?resort|adobe blank")  # these claim characters that they do not draw


class Fallbacks:
    """The installed fonts, in the orders in which one style tries them."""

    def __init__(self, query: FontQuery, language: str | None, serif: bool) -> None:
        self._query, self._han, self._serif = query, _han_language(language), serif
        self._nearest: dict[Entry, list[Entry]] = {}
        """By a family's first member: all of them, nearest to the query first."""

    def candidates(self, text: str, color: bool) -> Iterator[Entry]:
        """The fonts that have all of `text`, at most one from each family."""
        first = text[0]
        if (category := unicodedata.category(first)) == "Co":  # it means something else in every font
            return
        script = "" if category in _SYMBOLS else _script(first)
        wide = unicodedata.east_asian_width(first) in "WFH" or script == "hangul"
        han = self._han or _HAN_LANGUAGE_OF_SCRIPT.get(script, "zh-hans")
        starts: set[int] = set()
        for family in _ranked(self._catalog, script, han if wide and not color else None, color, self._serif):
            if family[0] not in self._nearest:
                starts = starts or first_characters(text)
                if not any(start in entry.characters for entry in family for start in starts):
                    continue
                self._nearest[family[0]] = nearest_first(family, self._query)
            for entry in self._nearest[family[0]]:
                if is_covered(text, entry.characters.__contains__):
                    yield entry
                    break

    @lazy
    def _catalog(self) -> Catalog:
        return installed()


def is_serif(family: str) -> bool:
    name = family.lower()
    return "sans" not in name and bool(re.search("serif|times|georgia|garamond|mincho|song|naskh", name))


def _script(letter: str) -> str:
    """Its name starts with its script, as Noto's families name it."""
    script = unicodedata.name(letter, "").partition(" ")[0].partition("-")[0].lower()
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
