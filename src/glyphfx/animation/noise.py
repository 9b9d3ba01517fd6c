"""Random numbers that a seed and some keys decide, by SplitMix64. The kernels compute the same."""

import numpy as np

from glyphfx.animation.rest_pose import Column, Values


def start_hash(seed: Values, number: Values) -> Column:
    """64 bits for each pair of whole numbers."""
    return _mix(_mix(_bits(seed, np.int64)) + _bits(number, np.int64))


def add_key(bits: Column, key: Values) -> Column:
    return _mix(bits ^ _bits(np.add(key, 0.0, dtype=float), float))  # adding 0 makes -0 into 0


def uniform(bits: Column) -> Column:
    """Numbers in [0, 1)."""
    return (bits >> 11) * 2.0**-53


def _bits(values: Values, kind: type) -> Column:
    return np.array(values, kind, ndmin=1).view(np.uint64)


def _mix(bits: Column) -> Column:
    bits = bits + 0x9E3779B97F4A7C15
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return bits ^ (bits >> 31)
