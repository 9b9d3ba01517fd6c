"""An isolation's draws are made in a texture, which is then laid over what is behind it."""

from collections import deque
from collections.abc import Callable, Sequence

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.program import ALL_FEATURES, UNITS, Program
from glyphfx.backends.gl.state import Override
from glyphfx.backends.gl.target import Target
from glyphfx.native.records.draw_list import Isolation
from glyphfx.native.records.gl import PLANED


class Isolator:
    """It keeps a texture of the viewport's size for each depth of nesting that it has met."""

    def __init__(self, gl: Api) -> None:
        self._gl, self.program = gl, Program(gl, "isolation", ALL_FEATURES & ~PLANED)
        self._targets: list[Target] = []
        self._unit = Override(gl)
        self._unit.bind_texture(UNITS["isolated"], api.TEXTURE_2D, 0)

    def draw(
        self,
        isolations: Sequence[Isolation],
        patch_count: int,
        viewport: Sequence[int],
        draw_patches: Callable[[int, int], None],
    ) -> None:
        """The isolations' own patches come after the others."""
        gl, (x, y, width, height) = self._gl, viewport
        pending = deque(
            (patch, each) for patch, each in enumerate(isolations, patch_count) if each.first < each.stop
        )

        def draw_range(first: int, stop: int, depth: int) -> None:
            while pending and pending[0][1].depth == depth:
                patch, isolation = pending.popleft()
                draw_patches(first, isolation.first)
                target = self._target(depth, width, height)
                with target.bound:
                    gl.Viewport(0, 0, width, height)
                    gl.BlendFuncSeparate(*[api.ZERO] * 4)  # clears the pixels that will be read
                    self._draw_patch(patch, 0, (0, 0), margin=1)  # another viewport can round otherwise
                    gl.BlendFuncSeparate(*api.SOURCE_OVER)
                    draw_range(isolation.first, isolation.stop, depth + 1)
                self._draw_patch(patch, target.texture, (0, 0) if depth else (x, y))
                first = isolation.stop
            draw_patches(first, stop)

        with self._unit:
            draw_range(0, patch_count, 0)

    def release(self) -> None:
        for target in self._targets:
            target.release()
        self._gl.DeleteProgram(self.program.name)

    def _target(self, depth: int, width: int, height: int) -> Target:
        if depth == len(self._targets):
            self._targets.append(Target(self._gl, UNITS["isolated"], api.RGBA16))
        if self._targets[depth].size != (width, height):
            self._targets[depth].resize(width, height)
        return self._targets[depth]

    def _draw_patch(self, patch: int, texture: int, origin: tuple[int, int], margin: int = 0) -> None:
        gl = self._gl
        gl.ActiveTexture(api.TEXTURE0 + UNITS["isolated"])
        gl.BindTexture(api.TEXTURE_2D, texture)
        self.program.set(origin=origin, margin=margin)
        gl.UseProgram(self.program.name)
        gl.DrawArrays(api.TRIANGLES, 6 * patch, 6)
