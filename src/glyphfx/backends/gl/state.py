"""Setting OpenGL's state for a while, and restoring what was there."""

from collections.abc import Sequence

import numpy as np

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.native.library import kernels
from glyphfx.native.record import packer
from glyphfx.native.records.gl import Call

_pack_call, _CALL_SIZE = packer(Call), Call.dtype.itemsize


class Override:
    """A context manager for some settings. A kernel makes the calls at each end of its block."""

    def __init__(self, gl: Api) -> None:
        self._gl, self._used = gl, 1
        self.values = np.ones(512, np.int32).data
        """The calls' arguments, and what they read."""
        self._entry = self._exit = memoryview(bytearray())

    def keep(self, function: str, *fixed: int, reads: Sequence[int], to: Sequence[int] | None = None) -> int:
        """Adds a setting that `function` makes from `fixed` and from what `reads` names.

        Without `to`, it is only restored. Returns where among the values it is saved.
        """
        leading, saved = self._add_values(fixed), [self._read(name) for name in reads]
        places = saved if len(saved) > 1 else range(saved[0], saved[0] + 4)
        if to is not None:
            self._entry = _joined(self._entry, self._call(function, [*leading, *self._add_values(to)]))
        self._exit = _joined(self._call(function, [*leading, *places]), self._exit)
        return saved[0]

    def switch(self, capability: int, on: bool | None) -> None:
        name, saved = self._add_values([capability]), self._read(capability)
        if on is not None:
            self._entry = _joined(self._entry, self._call("Enable" if on else "Disable", name))
        self._exit = _joined(self._call("Enable", name, otherwise="Disable", test=saved), self._exit)

    def bind_texture(self, unit: int, kind: int, texture: int) -> None:
        """It changes the active unit, which `drawing_state` restores."""
        activate = self._call("ActiveTexture", self._add_values([api.TEXTURE0 + unit]))
        self._entry = _joined(self._entry, activate)
        self.keep("BindTexture", kind, reads=[api.TEXTURE_BINDINGS[kind]], to=[texture])
        if kind == api.TEXTURE_2D_ARRAY:  # these are filtered, so a sampler of the host's would matter
            self.keep("BindSampler", unit, reads=[api.SAMPLER_BINDING], to=[0])
        self._exit = _joined(activate, self._exit)

    def __enter__(self) -> None:
        kernels.make_calls(self._entry, len(self._entry) // _CALL_SIZE, self.values)

    def __exit__(self, *_: object) -> None:
        kernels.make_calls(self._exit, len(self._exit) // _CALL_SIZE, self.values)

    def _read(self, name: int) -> int:
        places = self._add_values([name, 0, 0, 0, 0])
        self._entry = _joined(self._entry, self._call("GetIntegerv", places[:2], reads=True))
        return places[1]

    def _add_values(self, values: Sequence[int]) -> range:
        places = range(self._used, self._used + len(values))
        for place, value in zip(places, values, strict=True):
            self.values[place] = value
        self._used = places.stop
        return places

    def _call(
        self, function: str, places: Sequence[int], otherwise: str = "", test: int = 0, reads: bool = False
    ) -> bytes:
        (a, b, c, d, *_), find = [*places, 0, 0, 0], self._gl.address
        return _pack_call(
            function=find(function),
            otherwise=find(otherwise or function),
            test=test,
            a=a,
            b=b,
            c=c,
            d=d,
            reads=reads,
        )


def _joined(*calls: bytes | memoryview) -> memoryview:
    return memoryview(bytearray().join(calls))


def keep_blending(state: Override, factors: Sequence[int]) -> None:
    names = api.BLEND_SRC_RGB, api.BLEND_DST_RGB, api.BLEND_SRC_ALPHA, api.BLEND_DST_ALPHA
    state.keep("BlendFuncSeparate", reads=names, to=factors)


def keep_clip_control(gl: Api, state: Override) -> None:
    if gl.has_extension(b"GL_ARB_clip_control"):
        names = api.CLIP_ORIGIN, api.CLIP_DEPTH_MODE
        state.keep("ClipControl", reads=names, to=[api.LOWER_LEFT, api.NEGATIVE_ONE_TO_ONE])


def drawing_state(gl: Api, vertex_array: int) -> Override:
    """Premultiplied blending. The block may change the program, the array buffer and the depth test."""
    state = Override(gl)
    state.keep("UseProgram", reads=[api.CURRENT_PROGRAM])
    state.keep("ActiveTexture", reads=[api.ACTIVE_TEXTURE])
    state.keep("BindVertexArray", reads=[api.VERTEX_ARRAY_BINDING], to=[vertex_array])
    state.keep("BindBuffer", api.ARRAY_BUFFER, reads=[api.ARRAY_BUFFER_BINDING])
    keep_blending(state, api.SOURCE_OVER)
    equations = api.BLEND_EQUATION_RGB, api.BLEND_EQUATION_ALPHA
    state.keep("BlendEquationSeparate", reads=equations, to=[api.FUNC_ADD] * 2)
    state.keep("DepthMask", reads=[api.DEPTH_WRITEMASK], to=[0])
    state.keep("PolygonMode", api.FRONT_AND_BACK, reads=[api.POLYGON_MODE], to=[api.FILL])
    state.switch(api.BLEND, True)
    state.switch(api.DEPTH_TEST, None)
    state.switch(api.PRIMITIVE_RESTART, False)  # before OpenGL 4.5, it also cuts draws that have no indices
    for capability in api.CULL_FACE, api.FRAMEBUFFER_SRGB, api.SAMPLE_ALPHA_TO_COVERAGE:
        state.switch(capability, False)
    # A patch covers whole pixels, by their centres. Samples would reach past what an isolation cleared.
    for capability in api.MULTISAMPLE, api.POLYGON_SMOOTH, api.COLOR_LOGIC_OP:
        state.switch(capability, False)
    if not gl.is_core():
        for capability in api.ALPHA_TEST, api.POLYGON_STIPPLE:
            state.switch(capability, False)
    return state


def enable_first_attribute(gl: Api, buffer: int) -> None:
    """No shader reads it, but a compatibility profile need draw nothing without it."""
    gl.BindBuffer(api.ARRAY_BUFFER, buffer)
    gl.VertexAttribPointer(0, 1, api.FLOAT, False, 0, None)
    gl.VertexAttribDivisor(0, 2**30)  # so that every vertex has the buffer's first word
    gl.EnableVertexAttribArray(0)


def unpacking_state(gl: Api) -> Override:
    """For textures that come from plain arrays."""
    state = Override(gl)
    state.keep("BindBuffer", api.PIXEL_UNPACK_BUFFER, reads=[api.PIXEL_UNPACK_BUFFER_BINDING], to=[0])
    for name in api.UNPACK_ALIGNMENT, *api.UNPACK_LAYOUT:
        state.keep("PixelStorei", name, reads=[name], to=[name == api.UNPACK_ALIGNMENT])
    return state
