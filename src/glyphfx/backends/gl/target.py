"""Textures to draw in."""

import ctypes

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.backends.gl.state import Override, unpacking_state
from glyphfx.errors import MediaError


class Target:
    """It is drawn in under `bound`, and read on a texture unit."""

    _kind = api.TEXTURE_2D

    def __init__(self, gl: Api, unit: int, texel: int) -> None:
        self._gl, self._unit, self._texel = gl, unit, texel
        self._framebuffer, self.texture = gl.create("Framebuffers"), gl.create("Textures")
        self.size = 0, 0
        self.bound = bound = Override(gl)
        bound.keep(
            "BindFramebuffer",
            api.DRAW_FRAMEBUFFER,
            reads=[api.DRAW_FRAMEBUFFER_BINDING],
            to=[self._framebuffer],
        )
        bound.keep("Viewport", reads=[api.VIEWPORT])
        bound.keep("ColorMask", reads=[api.COLOR_WRITEMASK], to=[1] * 4)
        bound.switch(api.SCISSOR_TEST, False)

    def resize(self, width: int, height: int) -> None:
        """It leaves the texture bound to its unit."""
        gl, self.size = self._gl, (0, 0)
        gl.ActiveTexture(api.TEXTURE0 + self._unit)
        gl.BindTexture(self._kind, self.texture)
        gl.TexParameteri(self._kind, api.TEXTURE_MAX_LEVEL, 0)  # so that it is complete under any sampler
        with unpacking_state(gl), self.bound:
            self._attach(width or 1, height or 1)
            if gl.CheckFramebufferStatus(api.DRAW_FRAMEBUFFER) != api.FRAMEBUFFER_COMPLETE:
                raise MediaError(f"the graphics driver has no room for a texture of {width} x {height} px")
        self.size = width, height

    def release(self) -> None:
        self._gl.delete("Framebuffers", self._framebuffer)
        self._gl.delete("Textures", self.texture)

    def _attach(self, width: int, height: int) -> None:
        self._gl.TexImage2D(self._kind, 0, self._texel, width, height, 0, api.RGBA, api.FLOAT, None)
        self._gl.FramebufferTexture(api.DRAW_FRAMEBUFFER, api.COLOR_ATTACHMENT0, self.texture, 0)


class LayeredTarget(Target):
    """Layers of whole numbers, one for each of a shader's outputs."""

    _kind = api.TEXTURE_2D_ARRAY

    def __init__(self, gl: Api, unit: int, layers: int) -> None:
        super().__init__(gl, unit, api.RGBA32I)
        self._layers = layers

    def _attach(self, width: int, height: int) -> None:
        gl, layers = self._gl, self._layers
        for name in api.TEXTURE_MIN_FILTER, api.TEXTURE_MAG_FILTER:  # with any other, it would be incomplete
            gl.TexParameteri(self._kind, name, api.NEAREST)
        gl.TexImage3D(self._kind, 0, self._texel, width, height, layers, 0, api.RGBA_INTEGER, api.INT, None)
        attachments = range(api.COLOR_ATTACHMENT0, api.COLOR_ATTACHMENT0 + layers)
        for layer, attachment in enumerate(attachments):
            gl.FramebufferTextureLayer(api.DRAW_FRAMEBUFFER, attachment, self.texture, 0, layer)
        gl.DrawBuffers(layers, (ctypes.c_uint * layers)(*attachments))


def side_for(length: int) -> int:
    """Of a target that has to grow."""
    return 1 << (length - 1).bit_length()
