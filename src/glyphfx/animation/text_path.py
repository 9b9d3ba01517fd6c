"""A layout's lines, pinned to a path. `kernels/batching/paths.py` bends them along it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphfx.animation.path import Path
from glyphfx.animation.rest_pose import Column, Values
from glyphfx.errors import StyleError
from glyphfx.layout.layout import Layout
from glyphfx.lazy import lazy
from glyphfx.native.library import kernels
from glyphfx.native.memory import Block
from glyphfx.native.record import packer
from glyphfx.native.records.text_path import PackedPath, PathPoint, Station
from glyphfx.style.keys import Keys, value_at

_pack_header = packer(PackedPath)
_SHARES = {"center": 0.5, "right": 1.0}


class TextPath(Block):
    """Its `data` starts with a `PackedPath`. Methods take rows of `stations`, and points as x + iy."""

    def __init__(self, path: Path, layout: Layout, align: str) -> None:
        lines, chars = _line_stations(path, layout, align), layout.chars
        self.path, self.stations = path, np.concatenate([lines[chars["line"]], lines])
        follows = chars["unit"] != np.arange(len(chars))
        self.stations["joined"][: len(chars)] = follows | np.roll(follows, -1)
        start = PackedPath.dtype.itemsize
        header = _pack_header(
            points=start, point_count=len(path.points), stations=start + path.points.nbytes,
            length=path.length, closed=path.closed, angle_range=np.ptp(path.points["angle"]),
        )  # fmt: skip
        super().__init__(bytearray(header + path.points.tobytes() + self.stations.tobytes()))

    @property
    def keys(self) -> list[Keys]:
        return [self.path.offset] if isinstance(self.path.offset, Keys) else []

    @lazy
    def offset_range(self) -> tuple[float, float]:
        """The least and the greatest offset; or those of one lap."""
        offsets = self.keys[0].extremes() if self.keys else [self.path.offset]
        low, high = min(offsets), max(offsets)
        return low, min(high, low + self.path.length) if self.path.closed else high

    def offset_at(self, t: float | None) -> float:
        offset: float = value_at(self.path.offset, t)
        return offset

    def bend(self, corners: NDArray[Any], t: float | None) -> None:
        """Takes all the characters' corners to the path, in place."""
        kernels.bend_chars(self.data, self.offset_at(t), corners, len(corners))

    def distances(self, rows: Values, xs: Values, offset: float) -> Column:
        """How far along the path each x of the layout lies."""
        found = np.array(xs, float)
        stations = np.array(np.broadcast_to(rows, found.shape), np.int64)
        kernels.path_distances(self.data, offset, stations, found, found.size)
        return found

    def points(self, distances: Column) -> tuple[Column, Column]:
        """The path's points, and its angles there."""
        found = np.empty((len(distances), len(PathPoint.dtype.names or ())))
        kernels.path_points(self.data, np.array(distances, float), found, len(found))
        return found[:, 0] + 1j * found[:, 1], found[:, 2]

    def tangents(self, rows: Column, xs: Column, offset: float) -> tuple[Column, Column]:
        """A point `p` of the layout, beside each x, goes to `p * turn + shift`. It gives those two."""
        points, angles = self.points(self.distances(rows, xs, offset))
        turns = np.exp(1j * angles)
        return turns, points - turns * (xs + 1j * self.stations["baseline"][rows])

    def bent(self, row: int, points: Column) -> Column:
        """Points of a character's line, before the text slides."""
        turns, shifts = self.tangents(row, points.real, 0)
        return points * turns + shifts

    def abreast(self, rows: Column, xs: Column, others: Column, offset: float) -> Column:
        """For each x in a line, the x in another line that lies at the same place along the path."""
        station, distances = self.stations[others], self.distances(rows, xs, offset)
        starts = station["distance"] + offset
        turned = self.points(distances)[1] - self.points(starts)[1]
        return station["x"] + distances - starts - station["depth"] * turned


def _line_stations(path: Path, layout: Layout, align: str) -> NDArray[np.void]:
    """A line that is centred in its box is centred on the path, and so for the two ends."""
    stations, width = np.zeros(len(layout.lines), Station.dtype), layout.size[0]
    baselines: dict[int, float] = {}
    for number, line in enumerate(layout.lines):
        (x, _, length, _), baseline = line.box, baselines.setdefault(line.page, line.baseline)
        spare, lap = width - length, path.lap(line.baseline - baseline)
        if path.closed and (length > lap + 1 or lap < 1):
            raise StyleError(
                f"path: line {number + 1} is {length:.0f} px long, and has {max(lap, 0):.0f} px to go round "
                'in; use a longer path, a smaller size or width, or one line with overflow="shrink"'
            )
        share = min(max(round(2 * x / spare) / 2, 0), 1) if abs(spare) > 1 else _SHARES.get(align, 0.0)
        station = stations[number]
        station["x"], station["distance"] = share * width, share * path.length
        station["baseline"], station["depth"] = baseline, line.baseline - baseline
    return stations
