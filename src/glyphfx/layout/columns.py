"""Values that hold over runs of characters, as NumPy columns. A single run stays one number."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Column = Any
"""An array, or a number that stands for every row and that NumPy broadcasts."""

EPSILON = 1e-6
"""Lengths this close count as equal, so that a text fits the size it measured."""


def spread(values: Sequence[float], counts: Sequence[int]) -> Column:
    """Each value, `counts` times."""
    if len(values) == 1 or values.count(values[0]) == len(values):
        return values[0]
    return np.array(values).repeat(counts)


def pick(column: Column, rows: Indices) -> Column:
    return column[rows] if isinstance(column, np.ndarray) else column


def is_zero(column: Column) -> bool:
    return not isinstance(column, np.ndarray) and not column


def round_px(values: Column) -> Column:
    """Round to whole pixels. Halves go up, also when sums have left them a hair short."""
    return (values + 0.500001) // 1
