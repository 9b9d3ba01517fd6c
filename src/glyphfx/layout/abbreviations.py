"""Full stops that end no sentence."""

import re

# These lead on to a name or an example. Those that are also words count only with a capital.
_LEADING = re.compile(
    r"(?:(?i:mrs?|ms|mx|dr|prof|st|mt|capt|cpt|lt|sgt|cpl|pvt|cmdr|messrs|sra|srta|dra|dott|mme|mlle|vs|cf"
    r"|e\.g|i\.e|z\.b|bzw|ул|проф)|Col|Maj|Gen|Adm|Gov|Sen|Rev|Fr|Hr|Sr)\."
)
# These may also end a sentence: "at 5 p.m. sharp", but "at 5 p.m. Be there."
_TRAILING = re.compile(r"(?i:etc|jr|inc|ltd|co|corp|approx|dept|ave|usw|ph\.d|(?:\w\.)+\w)\.")
_NUMBERING = re.compile(r"(?i:no|nr|vol|ch|fig|lvl?|pp?)\.")
_WORD = re.compile(r"(?<![\w.'’])((?:[^\W\d_]{1,6}+\.)++)(?![.\n])(?=[^\w\n]{0,4}+(\w?))")


def is_abbreviation(word: str) -> bool:
    """Whether a word and its full stop are a title, an initial or the like, whatever follows."""
    initial = len(word) == 2 and word[0].isupper() and word[1] == "." and word != "I."
    return initial or bool(_LEADING.fullmatch(word))


def without_abbreviations(text: str) -> str:
    """The text with "_" for each full stop that only marks an abbreviation.

    A small letter after a full stop is no sign of one, since some speakers use no capitals.
    """

    def masked(match: re.Match[str]) -> str:
        word, following = match.groups()
        goes_on = (
            is_abbreviation(word)
            or (_TRAILING.fullmatch(word) and not following.isupper())
            or (following.isdigit() and _NUMBERING.fullmatch(word))
        )
        return word.replace(".", "_") if goes_on else word

    return _WORD.sub(masked, text) if "." in text else text
