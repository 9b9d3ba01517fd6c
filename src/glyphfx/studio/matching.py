"""Comparing two versions of plain data."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any


def same(old: Any, new: Any) -> bool:
    """Equal, where 1 is 1.0 but 0 is not false."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(same(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(same, old, new))
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)


def _type(item: Any) -> Any:
    return item.get("type", "") if isinstance(item, dict) else None


def sources(old: list[Any], new: list[Any], kind: Callable[[Any], Any] = _type) -> list[int | None]:
    """For each new item, the old one that it came from: its equal, or else the most like it of its kind."""
    head = _equal_run(old, new)
    tail = _equal_run(old[head:][::-1], new[head:][::-1])
    free, places = range(head, len(old) - tail), range(head, len(new) - tail)
    pairs = [(place, i) for place in places for i in free if kind(old[i]) == kind(new[place])]
    pairs.sort(key=lambda pair: (-_likeness(old[pair[1]], new[pair[0]]), abs(pair[0] - pair[1])))
    found: dict[int, int] = {}
    for place, i in pairs:
        if place not in found and i not in found.values():
            found[place] = i
    return [*range(head), *map(found.get, places), *range(len(old) - tail, len(old))]


def respell(written: Any, old: Any, new: Any) -> Any:
    """`new`, spelled as `written` wherever it equals `old`, which is what `written` was read as.

    So a file keeps the defaults that it spells out, and its own way to write a colour or a path.
    """
    if same(old, new):
        return written
    if all(isinstance(each, dict) for each in (written, old, new)) and _type(old) == _type(new):
        kept = {key: value for key, value in written.items() if key in new or key not in old}
        changed = [key for key in new if key not in old or not same(old[key], new[key])]
        return kept | {key: respell(written.get(key), old.get(key), new[key]) for key in changed}
    if all(isinstance(each, list) for each in (written, old, new)) and len(written) == len(old):
        pairs = zip(sources(old, new), new, strict=True)
        return [item if i is None else respell(written[i], old[i], item) for i, item in pairs]
    return new


def _equal_run(old: list[Any], new: list[Any]) -> int:
    return sum(takewhile(bool, map(same, old, new)))


def _likeness(old: Any, new: Any) -> float:
    """From 0 to 1, which is for equals."""
    if same(old, new):
        return 1
    if isinstance(old, dict) and isinstance(new, dict):
        return sum(_likeness(old[key], new[key]) for key in old.keys() & new.keys()) / len(old | new)
    if isinstance(old, list) and isinstance(new, list):
        return sum(map(_likeness, old, new)) / max(len(old), len(new))
    if isinstance(old, str) and isinstance(new, str):  # a gradient's stop keeps its colour or its place
        return len({*old.split()} & {*new.split()}) / (len({*old.split(), *new.split()}) + 1)
    return 0
