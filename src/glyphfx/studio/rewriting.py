"""Changing a TOML file's values while its comments, order and spelling stay."""

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, Table

from glyphfx.errors import StyleError
from glyphfx.style.files import parse_toml


def rewrite(text: str, table: dict[str, Any]) -> str:
    """TOML that holds `table` and differs from `text` as little as it can."""
    try:
        _update(document := tomlkit.parse(text), parse_toml(text), table)
    except TOMLKitError as error:
        raise StyleError(f"the settings cannot be written as TOML: {error}") from None
    written = tomlkit.dumps(document)
    if not _same(parse_toml(written), table):
        raise StyleError("the settings cannot be written into the file as it is laid out")
    return written


def _update(node: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del node[key]
    for key, value in new.items():
        before: Any = old.get(key)
        if _same(before, value):
            continue
        if isinstance(value, dict) and _is_whole_table(node.get(key)) and _alike(before, value):
            _update(node[key], before, value)
        elif _are_tables(before) and _are_tables(value):
            _update_list(node, key, before, value)
        else:
            if isinstance(before, dict) or _are_tables(before):
                del node[key]  # it may be a [table], whose place is below the plain keys
            node[key] = _inline(value)


def _is_whole_table(item: Any) -> bool:
    """False for a table made of dotted keys or written in pieces, which tomlkit cannot safely edit."""
    return isinstance(item, InlineTable) or (isinstance(item, Table) and not item.is_super_table())


def _update_list(node: Any, key: str, old: list[Any], new: list[Any]) -> None:
    """Update a list of tables, such as layers. One that is only moved or edited keeps its comments."""
    items, spelled_out = list(node[key]), isinstance(node[key], AoT)
    sources = _sources(old, new)
    for value, source in zip(new, sources, strict=True):
        if source is not None:
            _update(items[source], old[source], value)
    if sources == list(range(len(old))):
        return
    fresh = tomlkit.aot() if spelled_out else tomlkit.array().multiline(True)
    for value, source in zip(new, sources, strict=True):
        if source is not None:
            fresh.append(items[source])
        elif spelled_out:
            _update(table := tomlkit.table(), {}, value)
            fresh.append(table)
        else:
            fresh.append(_inline(value))
    node[key] = fresh


def _sources(old: list[Any], new: list[Any]) -> list[int | None]:
    """For each new table, the old one that it came from: its equal, or else the next of its type."""
    sources: list[int | None] = [None] * len(new)
    for matches in _same, _alike:
        for place, value in enumerate(new):
            if sources[place] is None:
                free = (i for i, before in enumerate(old) if i not in sources and matches(before, value))
                sources[place] = next(free, None)
    return sources


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(_are_tables(value))
    return value


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _alike(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return old.get("type") == new.get("type")


def _same(old: Any, new: Any) -> bool:
    """Equal, where 1 is 1.0 but 0 is not false."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_same(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)
