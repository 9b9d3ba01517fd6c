"""The kernels that Python calls. The build checks that its own signatures are these."""

from typing import Protocol

from glyphfx.native.memory import Memory
from glyphfx.native.records.cpu import Bands, MaskCache, PixelBuffer, Scratch
from glyphfx.native.records.draw_list import Bounds, DrawList
from glyphfx.native.records.frame import Frame
from glyphfx.native.records.gl import GLTable


# fmt: off
class Kernels(Protocol):
    """Each is described where it is written, in the folder of `kernels/` named above it."""

    # atlas
    def flatten(
        self, verbs: Memory, verb_count: int, points: Memory, fineness: float, out: Memory
    ) -> int: ...
    def distances(
        self, segments: Memory, count: int, scale: float, band: float,
        grid: Memory, left: int, top: int, width: int, height: int,
    ) -> None: ...
    def unite(
        self, out: Memory, width: int, height: int,
        grid: Memory, grid_width: int, x: int, y: int, dx: float, dy: float, grow: float, first: bool,
    ) -> None: ...
    def cover(self, grid: Memory, factor: int, out: Memory, width: int, height: int) -> None: ...
    def blur(self, grids: Memory, width: int, height: int, weights: Memory, radius: int) -> None: ...
    def trim(self, grid: Memory, width: int, height: int, least: float, ink: Bounds) -> None: ...
    def store_field(
        self, values: Memory, width: int, height: int, gain: float, bias: float, texels: Memory, offset: int
    ) -> None: ...
    def index_fields(self, index: Memory, size: int, fields: Memory, first: int, stop: int) -> None: ...

    # batching
    def measure_ink(self, tables: Memory) -> None: ...
    def build_draw_list(self, frame: Frame, out: DrawList) -> None: ...

    # cpu
    def bin_quads(self, draw_list: DrawList, cache: MaskCache, scratch: Scratch, bands: Bands) -> int: ...
    def draw_bands(
        self, draw_list: DrawList, cache: MaskCache, bands: Bands, target: PixelBuffer, scratch: Scratch
    ) -> None: ...

    # gl
    def pack_table(self, draw_list: DrawList, table: GLTable) -> bool: ...

    # video
    def blend_plane(
        self, plane: Memory, pitch: int, depth: int, rgba: Memory, stride: int,
        width: int, height: int, weights: Memory, spare: Memory,
    ) -> None: ...
    def halve(self, rgba: Memory, half: Memory, width: int, height: int, rows: int) -> None: ...
# fmt: on


SIGNATURES = {name: each.__annotations__ for name, each in vars(Kernels).items() if not name.startswith("_")}
