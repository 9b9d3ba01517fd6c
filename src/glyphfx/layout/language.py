"""What a language tag, or the text itself, says about the writing."""

import re
from functools import lru_cache

_RIGHT_TO_LEFT = set("ar arc ckb dv fa he iw ks nqo ps sd syr ug ur yi".split())  # noqa: SIM905
_RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "aran", "hebr", "mand", "nkoo", "rohg", "syrc", "thaa"}
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
_HANGUL = re.compile("[\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]")


def language_of(text: str, declared: str | None) -> str | None:
    """The declared language; without one, kana or hangul decide the forms of Han characters."""
    if declared or text.isascii():
        return declared
    return "ja" if _KANA.search(text) else "ko" if _HANGUL.search(text) else None


@lru_cache(maxsize=64)
def subtags(language: str | None) -> tuple[str, ...]:
    """("pt", "br") for "pt-BR" or "pt_BR.UTF-8"; ("und",) for no language."""
    tag = re.split("[^a-z0-9_-]", (language or "").strip().lower())[0]
    return tuple(re.findall("[a-z0-9]+", tag)) or ("und",)


@lru_cache(maxsize=64)
def is_right_to_left(language: str) -> bool:
    primary, *rest = subtags(language)
    if rest and len(rest[0]) == 4:
        return rest[0] in _RIGHT_TO_LEFT_SCRIPTS
    return primary in _RIGHT_TO_LEFT
