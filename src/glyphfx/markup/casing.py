"""Upper and lower case by language. Python has Unicode's general mapping, and icu4py has none."""

import re
import unicodedata
from functools import lru_cache

CONTEXT = 8
"""Code points on each side of a letter that can decide its case."""

_MARKS = "\u0300-\u036f"
_GREEK_LETTER = re.compile(f"[\u0386\u0388-\u03ce\u1f00-\u1ffc][{_MARKS}]*")
_LETTER = re.compile(f"[^\\W\\d_]|[{_MARKS}]")
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0311\u0342")
_DIAERESIS, _IOTA_BELOW, _DOT = "\u0308", "\u0345", "\u0307"
_ETA_OR = "\N{GREEK CAPITAL LETTER ETA WITH TONOS}"
# The micro sign's capital reads as M. Georgian is written without capitals, and few fonts have them.
_NO_CAPITAL = "[\xb5\u10d0-\u10ff]|(?<![^\\W\\d])\u03bc(?=[A-Za-z\u03a9\u2126])"
_IRISH_PREFIX = "\\b(?:[nth](?=[AEIOUÁÉÍÓÚ])|m(?=B)|g(?=C)|n(?=[DG])|bh(?=F)|b(?=P)|d(?=T)|t(?=S))"
_ABOVE = "\u0300-\u0314"
_TURKIC = "tr", "az", "crh", "gag"
_OHM = "\N{OHM SIGN}"
_SIGMA = "\N{GREEK CAPITAL LETTER SIGMA}"


def upper(text: str, language: str | None, before: str = "") -> str:
    """`before` is the text that this follows, as it was written."""
    if text.isascii() and not language:
        return text.upper()
    return "".join(capitals(before + text, language)[len(before) :])


def capitals(text: str, language: str | None) -> list[str]:
    """What each code point becomes in upper case, which may be several or none."""
    language = _primary(language)
    found = list(map(str.upper, text))
    for pattern, capital in _exceptions(language):
        for match in pattern.finditer(text):
            found[match.start() : match.end()] = capital or match[0]
    _greek(text, found)
    if language == "lt":  # the dot that an accented i keeps in lower case
        for match in re.finditer(f"(?<=[ijį]){_DOT}|(?<=i\u0328){_DOT}", text):
            found[match.start()] = ""
    return found


def lower(text: str, language: str | None) -> str:
    """Capital sigmas stay, for `settled` to choose their form."""
    language = _primary(language)
    if language in _TURKIC:
        text = text.replace(f"I{_DOT}", "i").replace("I", "ı").replace("İ", "i")
    elif language == "lt":
        accented = f"[ÌÍĨ]|(?:I\u0328?|[JĮ])[{_ABOVE}]"
        text = re.sub(accented, lambda match: _dotted(match[0]), text)
    return re.sub(f"[^{_SIGMA}{_OHM}]+", lambda match: match[0].lower(), text)


def settled(text: str, start: int, stop: int, is_upper: bool) -> str:
    """`text[start:stop]`, with the Greek letters that depend on what follows, maybe past a tag."""

    def form(match: re.Match[str]) -> str:
        at = start + match.start()
        before, after = text[max(at - CONTEXT, 0) : at], text[at + 1 : at + CONTEXT]
        if is_upper:
            return "\N{GREEK CAPITAL LETTER ETA}" if after[:1].isalpha() else _ETA_OR
        return (before + _SIGMA + after).lower()[len(before.lower())]

    return re.sub(_ETA_OR if is_upper else _SIGMA, form, text[start:stop])


def _greek(text: str, found: list[str]) -> None:
    """Capitals drop their accents. Where one kept two vowels apart, a diaeresis takes over."""
    accented_end = -1
    for match in _GREEK_LETTER.finditer(text):
        start, end = match.span()
        parts = unicodedata.normalize("NFD", match[0])
        base, marks = parts[0], parts[1:]
        if not base.isalpha() or (base == "μ" and found[start] == base):
            continue
        capital, accented = base.upper(), not _ACCENTS.isdisjoint(marks)
        alone = not _LETTER.search(text[start - 1 : start] + text[end : end + 1])
        if _DIAERESIS in marks or (start == accented_end and capital in "ΙΥ"):
            capital = unicodedata.normalize("NFC", capital + _DIAERESIS)
        elif accented and capital == "Η" and alone and _IOTA_BELOW not in marks:  # the word for "or"
            capital = _ETA_OR
        elif accented and capital in "ΑΕΗΙΟΥΩ":
            accented_end = end
        found[start:end] = [capital + "Ι" * (_IOTA_BELOW in marks), *[""] * (end - start - 1)]


def _dotted(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter) if len(letter) == 1 else letter
    return parts[:-1] + _DOT + parts[-1]


@lru_cache(maxsize=64)
def _exceptions(language: str) -> list[tuple[re.Pattern[str], list[str] | None]]:
    """Letters with a capital of the language's own, or with None where they stay as they are."""
    own: dict[str, tuple[str, list[str] | None]] = dict.fromkeys(_TURKIC, ("i", ["İ"]))
    own |= {"ga": (_IRISH_PREFIX, None), "hy": ("և", ["ԵՎ"])}
    rules = [(_NO_CAPITAL, None), *([own[language]] if language in own else [])]
    return [(re.compile(pattern), capital) for pattern, capital in rules]


@lru_cache(maxsize=64)
def _primary(language: str | None) -> str:
    return re.split("[^a-z]", (language or "").strip().lower())[0]
