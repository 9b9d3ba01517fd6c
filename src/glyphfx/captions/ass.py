"""ASS and SSA: their text and times, with the codes that a caption style leaves room for."""

import re

from glyphfx.captions.subtitle import CLOCK, Place, Subtitle, SubtitleBuilder, seconds
from glyphfx.errors import MediaError

EVENTS = re.compile(r"^[ \t]*+\[events\]\s*+(?:[a-z]++:|[;\[]|\Z)", re.IGNORECASE | re.MULTILINE)
_USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_BLOCK = re.compile(r"\{([^{}]*+)\}")
_ANIMATION = re.compile(r"\\t\([^()]*+\)")
_CODE = re.compile(
    r"\\(?:(?P<switch>[bius])(?P<on>\d{0,4})|(?P<color>1?c)(?:&?H(?P<bgr>[0-9a-fA-F]{1,8})&?)?"
    r"|an(?P<keypad>[1-9])|a(?P<legacy>\d{1,2})|(?P<reset>r)[^\\]*+)\s*+(?=\\|$)"
)
_KARAOKE = re.compile(r"\\(?:k[fo]?|K)(\d{1,9}(?:\.\d+)?)")
_DRAWING = re.compile(r"\\p(\d)")
_PLACES: tuple[Place, ...] = ("bottom", "middle", "top")


def read(text: str, markup: bool) -> list[Subtitle]:
    subtitles = []
    places: dict[str, Place] = {}
    fields, section = _USUAL_FIELDS.split(","), ""
    for number, line in enumerate(text.split("\n"), 1):
        kind, _, rest = line.strip().partition(":")
        kind = kind.strip().lower()
        if kind.startswith("["):
            fields, section = _USUAL_FIELDS.split(","), kind
        elif kind == "format":
            fields = [name.strip().lower() for name in rest.split(",", 64)]
        elif kind in ("style", "dialogue"):
            row = dict(zip(fields, map(str.strip, rest.split(",", len(fields) - 1)), strict=False))
            if kind == "dialogue":
                subtitles.append(_subtitle(row, places, SubtitleBuilder(markup), f"line {number}"))
            elif re.fullmatch(r"\d{1,2}", alignment := row.get("alignment", "")):
                places[row.get("name", "")] = _place(int(alignment), keypad="+" in section)
    return subtitles


def apply_codes(codes: str, builder: SubtitleBuilder) -> None:
    """Apply the override codes in one pair of braces. SRT files borrow these too."""
    for code in _CODE.finditer(_ANIMATION.sub("", codes)):
        if code["switch"]:
            amount = int(code["on"] or 0)
            builder.switch(code["switch"], amount == 1 or amount > 500)  # \b also takes a weight
        elif code["color"]:
            bgr = code["bgr"] and code["bgr"].zfill(6)
            builder.colors[-1:] = [bgr and f"#{bgr[-2:]}{bgr[-4:-2]}{bgr[-6:-4]}"]
        elif code["reset"]:
            builder.switches, builder.colors = set(), []
        else:
            builder.place = _place(int(code["keypad"] or code["legacy"]), keypad=bool(code["keypad"]))


def _subtitle(
    row: dict[str, str], places: dict[str, Place], builder: SubtitleBuilder, where: str
) -> Subtitle:
    if "text" not in row or not all(re.fullmatch(CLOCK, row.get(key, "")) for key in ("start", "end")):
        raise MediaError(f"{where}: a Dialogue needs the fields of its Format, with times such as 0:00:01.50")
    start = karaoke_time = seconds(row["start"])
    builder.place, drawing = places.get(row.get("style", ""), "bottom"), False
    for index, part in enumerate(_BLOCK.split(row["text"])):
        if index % 2 == 0:
            text = part.replace("\\N", "\n").replace("\\n", " ").replace("\\h", "\xa0")
            builder.write("" if drawing else text)
        elif builder.markup and "\\" not in part:
            builder.write(f"{{{part}}}")  # an appearance such as {pop}, where otherwise it is a comment
        else:
            apply_codes(part, builder)
            drawing = found[-1] != "0" if (found := _DRAWING.findall(part)) else drawing
            for centiseconds in _KARAOKE.findall(part):
                builder.mark(karaoke_time)
                karaoke_time += float(centiseconds) / 100
    if karaoke_time > start:
        builder.mark(karaoke_time)
    return builder.finish(start, seconds(row["end"]), where)


def _place(alignment: int, keypad: bool) -> Place:
    """ASS numbers places as on a keypad. SSA adds 4 for the top and 8 for the middle."""
    if keypad:
        return _PLACES[min(max(alignment - 1, 0) // 3, 2)]
    return "top" if alignment & 4 else "middle" if alignment & 8 else "bottom"
