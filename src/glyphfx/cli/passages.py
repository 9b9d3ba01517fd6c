"""The strings of markup in JSON, CSV, PO and Yarn files, and where each of their characters stands."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from glyphfx.batch.table import CELL_ESCAPE, cell_markup, find_columns
from glyphfx.errors import MarkupError, MediaError, did_you_mean
from glyphfx.style.style import Dialect

_QUOTED = r'"(?:\\.|[^"\\])*+"'
_JSON_TOKEN = re.compile(rf"({_QUOTED})(\s*+:)?|[][{{}}]", re.DOTALL)
_JSON_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_SPACES = re.compile(r"\s*")

_PO_FIELDS = ("msgid", "msgstr")
_PO_STRING = r'"(?:\\.|[^"\\\n])*+"'
_PO_ITEM = re.compile(
    rf"\s++|#.*|(msgctxt|msgid|msgstr)(?:_plural|\[\d+\])?\s*+({_PO_STRING}(?:\s*+{_PO_STRING})*+)|(?P<bad>.+)"
)
_PO_ESCAPE = re.compile(r'"\s*+"|\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))')
_PO_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))

_YARN_EXPRESSION = rf"\{{(?:{_QUOTED}|[^{{}}\"])*+\}}"
_YARN_LINE = re.compile(rf"\s*+(?:[-=]>\s*+)?((?:\\.|{_YARN_EXPRESSION}|(?!//|<<)[^#])*+)")
_YARN_ESCAPE = re.compile(rf"\\.|(?P<variable>\{{\s*+\$\w++\s*+\}})|{_YARN_EXPRESSION}")


class Passage(NamedTuple):
    markup: str
    locate: Callable[[int], int]
    """From a position in the markup to one in the file."""


Passages = Iterator[Passage | MarkupError]
"""With the faults of the file's own syntax, whose positions are in the file."""


def verbatim(text: str, start: int, stop: int) -> Passage:
    return Passage(text[start:stop], lambda position: start + position)


def lines(text: str) -> Iterator[Passage]:
    return (verbatim(text, *line.span()) for line in re.finditer(".+", text))


def json_passages(text: str, fields: Collection[str]) -> Passages:
    """Every string but the keys, or with `fields` those that lie under such a key. JSON Lines works too."""
    if fault := _json_fault(text):
        yield fault
        return
    keys, seen = [""], set()
    for token in _JSON_TOKEN.finditer(text):
        if token[2]:
            keys[-1] = json.loads(token[1], strict=False)
            seen.add(keys[-1])
        elif not token[1]:
            keys = [*keys, ""] if token[0] in "[{" else keys[:-1]
        elif not fields or any(key in fields for key in keys):
            string = verbatim(text, token.start() + 1, token.end() - 1)
            yield _unescaped(string, _JSON_ESCAPE, lambda escape: json.loads(f'"{escape[0]}"'))
    _check_fields(fields, seen)


def _json_fault(text: str) -> MarkupError | None:
    decoder, at = json.JSONDecoder(strict=False, parse_int=str), 0
    try:
        while (spaces := _SPACES.match(text, at)) and spaces.end() < len(text):
            at = decoder.raw_decode(text, spaces.end())[1]
    except json.JSONDecodeError as error:
        return MarkupError(f"this is not JSON: {error.msg}", text, error.pos)
    except RecursionError:
        return MarkupError("its lists and objects are nested too deeply", text, at)
    return None


def csv_passages(text: str, fields: Collection[str], dialect: Dialect) -> Passages:
    """Every cell, or with `fields` those below such a header. Each is read as `batch --markup` reads it."""
    at, separator, header_row, places = find_columns(text, fields)
    ends, pad = re.escape(separator), " " if separator == "\t" else " \t"
    cells = re.compile(
        rf'[{pad}]*+(?:"((?:[^"]|"")*+)"[{pad}]*+(?![^{ends}\n])|([^{ends}\n]*+))(.?)', re.DOTALL
    )
    row, column = 1, 0
    for cell in cells.finditer(text, at):
        if cell[2] and cell[2].startswith('"'):
            reason = 'a quote is unclosed or out of place; inside a quoted cell, write " as ""'
            yield MarkupError(reason, text, cell.start(2))
        elif not fields or (row > header_row and column in places):
            passage = verbatim(text, *cell.span(2 if cell[1] is None else 1))
            if cell[1]:
                passage = _unescaped(passage, re.compile('""'), lambda _: '"')
            yield _unescaped(passage, CELL_ESCAPE, lambda escape: cell_markup(escape[0], dialect))
        row, column = (row + 1, 0) if cell[3] == "\n" else (row, column + 1)


def po_passages(text: str, fields: Collection[str]) -> Passages:
    """The messages and their translations, with their plurals; but not the header, contexts or comments."""
    _check_fields(fields, _PO_FIELDS)
    is_header = False
    for item in _PO_ITEM.finditer(text):
        if item["bad"]:
            reason = 'this is not part of a PO entry; a string is in quotes on one line, with \\" for a quote'
            yield MarkupError(reason, text, item.start())
        elif item[1]:
            passage = _unescaped(
                verbatim(text, item.start(2) + 1, item.end(2) - 1), _PO_ESCAPE, _po_character
            )
            is_header = is_header if item[1] == "msgstr" else not passage.markup
            if item[1] in (fields or _PO_FIELDS) and not is_header:
                yield passage


def _po_character(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups("")
    return (
        chr(int(octal, 8) if octal else int(hexadecimal, 16))
        if octal or hexadecimal
        else _PO_CONTROLS.get(letter, letter)
    )


def yarn_passages(text: str) -> Passages:
    """A script's lines and options, without its headers, commands, hashtags and comments."""
    in_body = not re.search(r"^[ \t]*+---", text, re.MULTILINE)  # lines with no node around them
    for line in re.finditer(".+", text):
        if line[0].lstrip().startswith("===" if in_body else "---"):
            in_body = not in_body
        elif in_body and (said := _YARN_LINE.match(text, *line.span())) and said[1]:
            passage = verbatim(text, said.start(1), said.start(1) + len(said[1].rstrip()))
            yield _unescaped(passage, _YARN_ESCAPE, _yarn_compiled)


def _yarn_compiled(found: re.Match[str]) -> str:
    """Yarn evaluates an expression before it reads markup, so each stands as a value of its own."""
    if found[0].startswith("{") and not found["variable"]:
        return f"{{{found.start()}}}"
    return found[0][1] if found[0] in ("\\#", "\\/") else found[0]


def _check_fields(fields: Collection[str], known: Collection[str]) -> None:
    for field in fields:
        if field not in known:
            raise MediaError(f"there is no field {field!r}{did_you_mean(field, known)}")


def _unescaped(passage: Passage, escapes: re.Pattern[str], read: Callable[[re.Match[str]], str]) -> Passage:
    def locate(position: int) -> int:
        for escape in escapes.finditer(passage.markup):
            if position < escape.start() + len(text := read(escape)):
                return passage.locate(position if text == escape[0] else min(position, escape.start()))
            position += len(escape[0]) - len(text)
        return passage.locate(position)

    return Passage(escapes.sub(read, passage.markup), locate)
