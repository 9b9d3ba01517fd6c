"""Joining the page's changes to the settings with those that were made to the file meanwhile."""

from typing import Any, Literal

import msgspec

from glyphfx.scene.reading import CUE_KINDS
from glyphfx.studio.matching import same, sources
from glyphfx.studio.toml_file import Table

_KINDS = (*CUE_KINDS, "box", "mask", "keys")
"""The keys that say what a table with no `type` is."""


class Merge(msgspec.Struct):
    """Two versions that both came from `before`. Where both changed one value, it is that of `winner`."""

    before: Table
    mine: Table
    theirs: Table
    winner: Literal["mine", "theirs"]

    def result(self) -> Table:
        return self._table(self.before, self.mine, self.theirs)

    def _value(self, before: Any, mine: Any, theirs: Any) -> Any:
        """None stands for a value that is absent. A pair, a gradient's stops and keys are each one value."""
        versions = before, mine, theirs
        if same(before, mine) or same(before, theirs) or same(mine, theirs):
            return self._whole(*versions)
        if all(each is None or _is_list_of_tables(each) for each in versions):
            return self._list(*(each or [] for each in versions)) or None
        if isinstance(mine, dict) and isinstance(theirs, dict) and isinstance(before, dict | None):
            kinds = {_kind(each) for each in versions if each is not None}
            if len(kinds) == 1 and kinds != {"keys"}:
                return self._table(before or {}, mine, theirs)
        return self._whole(*versions)

    def _whole(self, before: Any, mine: Any, theirs: Any) -> Any:
        if same(before, theirs) or same(mine, theirs):
            return mine
        return theirs if same(before, mine) or self.winner == "theirs" else mine

    def _table(self, before: Table, mine: Table, theirs: Table) -> Table:
        merged = {key: self._value(before.get(key), mine.get(key), theirs.get(key)) for key in mine | theirs}
        return {key: value for key, value in merged.items() if value is not None}

    def _list(self, before: list[Table], mine: list[Table], theirs: list[Table]) -> list[Table]:
        old, ours, others = dict(enumerate(before)), *_numbered(before, mine, theirs)
        shared = old.keys() & ours.keys() & others.keys()
        orders = [[number for number in each if number in shared] for each in (old, ours, others)]
        order = _woven(*((ours, others) if self._whole(*orders) == orders[1] else (others, ours)))
        items = (self._value(old.get(number), ours.get(number), others.get(number)) for number in order)
        return [item for item in items if item is not None]


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) and "keys" not in item for item in value)


def _kind(table: Table) -> str:
    return str(table.get("type") or next((kind for kind in _KINDS if kind in table), ""))


def _numbered(before: list[Table], *versions: list[Table]) -> list[dict[int, Table]]:
    """Each version's items by their old indices. New ones get higher numbers, which equal items share."""
    added: dict[int, Table] = {}
    numbered: list[dict[int, Table]] = []
    for version in versions:
        items: dict[int, Table] = {}
        for number, item in zip(sources(before, version, _kind), version, strict=True):
            if number is None:
                equals = (each for each in added if each not in items and same(added[each], item))
                added[number := next(equals, len(before) + len(added))] = item
            items[number] = item
        numbered.append(items)
    return numbered


def _woven(lead: dict[int, Table], other: dict[int, Table]) -> list[int]:
    """The numbers in `lead`'s order. Each that only `other` has follows the one that it follows there."""
    order, place = list(lead), 0
    for number in other:
        if number not in lead:
            order.insert(place, number)
        place = order.index(number) + 1
    return order
