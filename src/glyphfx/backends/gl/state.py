"""Setting OpenGL's state for a draw, and restoring the host's afterwards."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api

_BLEND_FACTORS = api.BLEND_SRC_RGB, api.BLEND_DST_RGB, api.BLEND_SRC_ALPHA, api.BLEND_DST_ALPHA
_CAPABILITIES = {api.BLEND: 1, api.CULL_FACE: 0, api.FRAMEBUFFER_SRGB: 0, api.SAMPLE_ALPHA_TO_COVERAGE: 0}
_OVERLAY_CAPABILITIES = _CAPABILITIES | {api.DEPTH_TEST: 0}


@contextmanager
def drawing_state(gl: Api, textures: Sequence[int], overlay: bool) -> Iterator[None]:
    """Sets premultiplied blending, and binds buffer textures to the first units. An overlay ignores depth.

    The block may bind any program, vertex array and array buffer.
    """
    read = gl.integer
    program, vertices = read(api.CURRENT_PROGRAM), read(api.VERTEX_ARRAY_BINDING)
    buffer, unit = read(api.ARRAY_BUFFER_BINDING), read(api.ACTIVE_TEXTURE)
    factors = [read(name) for name in _BLEND_FACTORS]
    equations = read(api.BLEND_EQUATION_RGB), read(api.BLEND_EQUATION_ALPHA)
    writes_depth, polygons = read(api.DEPTH_WRITEMASK), read(api.POLYGON_MODE)
    wanted = _OVERLAY_CAPABILITIES if overlay else _CAPABILITIES
    flipped = [(name, on) for name, on in wanted.items() if gl.IsEnabled(name) != on]
    bound = []
    try:
        for index, texture in enumerate(textures):
            gl.ActiveTexture(api.TEXTURE0 + index)
            bound.append(read(api.TEXTURE_BINDING_BUFFER))
            gl.BindTexture(api.TEXTURE_BUFFER, texture)
        for name, on in flipped:
            (gl.Enable if on else gl.Disable)(name)
        gl.BlendFuncSeparate(*api.SOURCE_OVER)
        gl.BlendEquationSeparate(api.FUNC_ADD, api.FUNC_ADD)
        gl.DepthMask(0)
        gl.PolygonMode(api.FRONT_AND_BACK, api.FILL)
        yield
    finally:
        gl.PolygonMode(api.FRONT_AND_BACK, polygons)
        gl.DepthMask(writes_depth)
        gl.BlendEquationSeparate(*equations)
        gl.BlendFuncSeparate(*factors)
        for name, on in flipped:
            (gl.Disable if on else gl.Enable)(name)
        for index, texture in enumerate(bound):
            gl.ActiveTexture(api.TEXTURE0 + index)
            gl.BindTexture(api.TEXTURE_BUFFER, texture)
        gl.ActiveTexture(unit)
        gl.BindBuffer(api.ARRAY_BUFFER, buffer)
        gl.BindVertexArray(vertices)
        gl.UseProgram(program)
