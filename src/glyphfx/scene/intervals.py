"""Finding which of many spans of time hold a moment."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from glyphfx.times import SLACK


class Intervals:
    """A segment tree. A search costs what it finds, and the logarithm of the rest."""

    def __init__(self, spans: Sequence[tuple[float, float]]) -> None:
        self._times = sorted({time for span in spans for time in span})
        self._leaves = len(self._times) + 1  # one before each time, and one after the last
        self._nodes: dict[int, list[int]] = defaultdict(list)
        for number, span in enumerate(spans):
            low, high = (self._leaves + bisect_right(self._times, time) for time in span)
            while low < high:
                if low % 2:
                    self._nodes[low].append(number)
                if high % 2:
                    self._nodes[high - 1].append(number)
                low, high = (low + 1) // 2, high // 2

    def holding(self, t: float) -> list[int]:
        """The numbers of the spans with `start <= t < end`, in order."""
        node = self._leaves + bisect_right(self._times, t + SLACK)
        found: list[int] = []
        while node:
            found += self._nodes.get(node, ())
            node //= 2
        return sorted(found)
