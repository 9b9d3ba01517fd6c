"""An isolation's groups are drawn in a texture, which is then laid over what is behind it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.program import ALL_FEATURES, ISOLATED_UNIT, Program
from glyphfx.errors import MediaError
from glyphfx.native.records.draw_list import Isolation


class _Target(NamedTuple):
    framebuffer: int
    viewport: tuple[int, ...]
    color_mask: tuple[int, ...]
    scissored: bool
    texture: int = 0


class Isolator:
    """It keeps a texture of the viewport's size for each depth of nesting that it has met."""

    def __init__(self, gl: Api) -> None:
        self._gl, self.program = gl, Program(gl, ALL_FEATURES, "isolation.frag")
        self._targets: list[_Target] = []

    def draw(self, isolations: Sequence[Isolation], starts: Sequence[int], groups_program: Program) -> None:
        """`starts` has each group's first patch, and then that of the isolations, which have one each."""
        gl, done = self._gl, 0
        opened: list[int] = []

        def draw_groups(stop: int) -> None:
            nonlocal done
            gl.UseProgram(groups_program.name)
            gl.DrawArrays(api.TRIANGLES, 6 * starts[done], 6 * (starts[stop] - starts[done]))
            done = stop

        def finish(depth: int) -> None:
            while len(opened) > depth:
                draw_groups(isolations[number := opened.pop()].stop)
                self._draw_patch(starts[-1] + number, target(len(opened)), target(len(opened) + 1).texture)

        with self._host_kept() as target:
            for number, isolation in enumerate(isolations):
                if isolation.first < isolation.stop:
                    finish(isolation.depth)
                    draw_groups(isolation.first)
                    opened.append(number)
                    gl.BlendFuncSeparate(*[api.ZERO] * 4)  # clears just the pixels that will be read
                    self._draw_patch(starts[-1] + number, target(len(opened)), 0)
                    gl.BlendFuncSeparate(*api.SOURCE_OVER)
            finish(0)
            draw_groups(len(starts) - 1)

    def release(self) -> None:
        self._drop_targets()
        self._gl.DeleteProgram(self.program.name)

    @contextmanager
    def _host_kept(self) -> Iterator[Callable[[int], _Target]]:
        """Gives the target for each depth, where 0 is the host's."""
        gl = self._gl
        gl.ActiveTexture(api.TEXTURE0 + ISOLATED_UNIT)
        host = _Target(
            framebuffer=gl.integer(api.DRAW_FRAMEBUFFER_BINDING),
            viewport=gl.integers(api.VIEWPORT),
            color_mask=gl.integers(api.COLOR_WRITEMASK),
            scissored=gl.IsEnabled(api.SCISSOR_TEST),
            texture=gl.integer(api.TEXTURE_BINDING_2D),
        )
        if self._targets and self._targets[0].viewport[2:] != host.viewport[2:]:
            self._drop_targets()

        def target(depth: int) -> _Target:
            if depth > len(self._targets):
                self._add_target(*host.viewport[2:])
            return self._targets[depth - 1] if depth else host

        try:
            yield target
        finally:
            self._bind(host, host.texture)

    def _draw_patch(self, patch: int, target: _Target, texture: int) -> None:
        """It leaves the target bound."""
        gl = self._gl
        self._bind(target, texture)
        gl.UseProgram(self.program.name)
        gl.Uniform2i(self.program.uniforms["origin"], *target.viewport[:2])
        gl.DrawArrays(api.TRIANGLES, 6 * patch, 6)

    def _bind(self, target: _Target, texture: int) -> None:
        gl = self._gl
        gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, target.framebuffer)
        gl.Viewport(*target.viewport)
        gl.ColorMask(*target.color_mask)
        (gl.Enable if target.scissored else gl.Disable)(api.SCISSOR_TEST)
        gl.BindTexture(api.TEXTURE_2D, texture)

    def _add_target(self, width: int, height: int) -> None:
        gl, unpacked = self._gl, self._gl.integer(api.PIXEL_UNPACK_BUFFER_BINDING)
        target = _Target(
            gl.create("Framebuffers"), (0, 0, width, height), (1,) * 4, False, gl.create("Textures")
        )
        self._targets.append(target)
        self._bind(target, target.texture)
        gl.TexParameteri(api.TEXTURE_2D, api.TEXTURE_MAX_LEVEL, 0)  # so that it is complete under any sampler
        gl.BindBuffer(api.PIXEL_UNPACK_BUFFER, 0)
        gl.TexImage2D(api.TEXTURE_2D, 0, api.RGBA16, width or 1, height or 1, 0, api.RGBA, api.FLOAT, None)
        gl.BindBuffer(api.PIXEL_UNPACK_BUFFER, unpacked)
        gl.FramebufferTexture(api.DRAW_FRAMEBUFFER, api.COLOR_ATTACHMENT0, target.texture, 0)
        if gl.CheckFramebufferStatus(api.DRAW_FRAMEBUFFER) != api.FRAMEBUFFER_COMPLETE:
            self._drop_targets()
            raise MediaError(f"the graphics driver has no room to fade a scene at {width} x {height} px")

    def _drop_targets(self) -> None:
        while self._targets:
            target = self._targets.pop()
            self._gl.delete("Framebuffers", target.framebuffer)
            self._gl.delete("Textures", target.texture)
