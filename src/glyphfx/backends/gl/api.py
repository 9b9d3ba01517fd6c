"""The part of OpenGL 3.3 that glyphfx uses, as plain C functions.

PyOpenGL finds them, but its wrappers would cost more than all the rest of a small frame.
"""

import ctypes
from collections.abc import Callable
from typing import Any

VERSION, RENDERER = 0x1F02, 0x1F01
VIEWPORT, POLYGON_MODE, DEPTH_WRITEMASK = 0x0BA2, 0x0B40, 0x0B72
CULL_FACE, DEPTH_TEST, BLEND, FRAMEBUFFER_SRGB = 0x0B44, 0x0B71, 0x0BE2, 0x8DB9
SAMPLE_ALPHA_TO_COVERAGE, FRONT_AND_BACK, FILL = 0x809E, 0x0408, 0x1B02
MULTISAMPLE, POLYGON_SMOOTH, COLOR_LOGIC_OP = 0x809D, 0x0B41, 0x0BF2
BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA = 0x80C9, 0x80C8, 0x80CB, 0x80CA
BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA, FUNC_ADD = 0x8009, 0x883D, 0x8006
ZERO, ONE, ONE_MINUS_SRC_ALPHA = 0, 1, 0x0303
SOURCE_OVER = (ONE, ONE_MINUS_SRC_ALPHA) * 2
CURRENT_PROGRAM, VERTEX_ARRAY_BINDING, TRIANGLES = 0x8B8D, 0x85B5, 4
VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS = 0x8B31, 0x8B30, 0x8B82
ARRAY_BUFFER, ARRAY_BUFFER_BINDING = 0x8892, 0x8894
STREAM_DRAW, DYNAMIC_DRAW = 0x88E0, 0x88E8
TEXTURE0, ACTIVE_TEXTURE = 0x84C0, 0x84E0
TEXTURE_BUFFER, TEXTURE_BINDING_BUFFER, MAX_TEXTURE_BUFFER_SIZE = 0x8C2A, 0x8C2C, 0x8C2B
RG32I, RGBA8, RGBA16, RGBA32I, RGBA, FLOAT = 0x823B, 0x8058, 0x805B, 0x8D82, 0x1908, 0x1406
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT0, COLOR_BUFFER_BIT = 0x8D40, 0x8D41, 0x8CE0, 0x4000
FRAMEBUFFER_COMPLETE, MAX_RENDERBUFFER_SIZE = 0x8CD5, 0x84E8
DRAW_FRAMEBUFFER, DRAW_FRAMEBUFFER_BINDING, SCISSOR_TEST, COLOR_WRITEMASK = 0x8CA9, 0x8CA6, 0x0C11, 0x0C23
TEXTURE_2D, TEXTURE_BINDING_2D, TEXTURE_MAX_LEVEL = 0x0DE1, 0x8069, 0x813D
PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING, UNPACK_ALIGNMENT = 0x88EC, 0x88EF, 0x0CF5
UNPACK_LAYOUT = 0x0CF2, 0x0CF3, 0x0CF4, 0x806D, 0x806E  # a row's length, what is skipped, an image's height
TEXTURE_2D_ARRAY, TEXTURE_BINDING_2D_ARRAY, SAMPLER_BINDING = 0x8C1A, 0x8C1D, 0x8919
TEXTURE_MIN_FILTER, LINEAR, MAX_TEXTURE_SIZE, MAX_ARRAY_TEXTURE_LAYERS = 0x2801, 0x2601, 0x0D33, 0x88FF
TEXTURE_WRAPS, MIRRORED_REPEAT = (0x2802, 0x2803), 0x8370
R8, RED, UNSIGNED_BYTE, UNSIGNED_SHORT = 0x8229, 0x1903, 0x1401, 0x1403
ELEMENT_ARRAY_BUFFER, STATIC_DRAW, PRIMITIVE_RESTART = 0x8893, 0x88E4, 0x8F9D
SRC_ALPHA_SATURATE, SCISSOR_BOX, COLOR = 0x0308, 0x0C10, 0x1800
CLIP_ORIGIN, CLIP_DEPTH_MODE, LOWER_LEFT, NEGATIVE_ONE_TO_ONE = 0x935C, 0x935D, 0x8CA1, 0x935E
CONTEXT_PROFILE_MASK, CORE_PROFILE, ALPHA_TEST, POLYGON_STIPPLE = 0x9126, 1, 0x0BC0, 0x0B42
POINTS, PROGRAM_POINT_SIZE, POINT_SMOOTH = 0, 0x8642, 0x0B10
TEXTURE_MAG_FILTER, NEAREST, RGBA_INTEGER, INT = 0x2800, 0x2600, 0x8D99, 0x1404
NUM_EXTENSIONS, EXTENSIONS = 0x821D, 0x1F03
MAP_TO_WRITE = 0x02
MAP_TO_APPEND = MAP_TO_WRITE | 0x04 | 0x20  # invalidate the range, and do not synchronise
TEXTURE_BINDINGS = {
    TEXTURE_BUFFER: TEXTURE_BINDING_BUFFER,
    TEXTURE_2D: TEXTURE_BINDING_2D,
    TEXTURE_2D_ARRAY: TEXTURE_BINDING_2D_ARRAY,
}

_TYPES: dict[str, Any] = {
    "v": None,
    "b": ctypes.c_ubyte,
    "i": ctypes.c_int,
    "u": ctypes.c_uint,
    "f": ctypes.c_float,
    "z": ctypes.c_ssize_t,
    "p": ctypes.c_void_p,
    "s": ctypes.c_char_p,
}

# Letters of `_TYPES`: the result's type, then the parameters'.
SIGNATURES = {
    "ActiveTexture": "vu",
    "AttachShader": "vuu",
    "BindBuffer": "vuu",
    "BindFramebuffer": "vuu",
    "BindRenderbuffer": "vuu",
    "BindTexture": "vuu",
    "BlendFuncSeparate": "vuuuu",
    "BufferData": "vuzpu",
    "CheckFramebufferStatus": "uu",
    "Clear": "vu",
    "ClearBufferfv": "vuip",
    "ClearColor": "vffff",
    "CompileShader": "vu",
    "CreateProgram": "u",
    "CreateShader": "uu",
    "DeleteBuffers": "vip",
    "DeleteFramebuffers": "vip",
    "DeleteProgram": "vu",
    "DeleteShader": "vu",
    "DeleteTextures": "vip",
    "DeleteVertexArrays": "vip",
    "Disable": "vu",
    "DrawArrays": "vuii",
    "DrawBuffers": "vip",
    "DrawElementsInstanced": "vuiupi",
    "Enable": "vu",
    "EnableVertexAttribArray": "vu",
    "FramebufferRenderbuffer": "vuuuu",
    "FramebufferTexture": "vuuui",
    "FramebufferTextureLayer": "vuuuii",
    "GenBuffers": "vip",
    "GenFramebuffers": "vip",
    "GenRenderbuffers": "vip",
    "GenTextures": "vip",
    "GenVertexArrays": "vip",
    "GetIntegerv": "vup",
    "GetProgramInfoLog": "vuipp",
    "GetProgramiv": "vuup",
    "GetShaderInfoLog": "vuipp",
    "GetString": "su",
    "GetStringi": "suu",
    "GetUniformLocation": "ius",
    "LinkProgram": "vu",
    "MapBufferRange": "puzzu",
    "ReadPixels": "viiiiuup",
    "RenderbufferStorage": "vuuii",
    "Scissor": "viiii",
    "ShaderSource": "vuipp",
    "TexBuffer": "vuuu",
    "TexImage2D": "vuiiiiiuup",
    "TexImage3D": "vuiiiiiiuup",
    "TexParameteri": "vuui",
    "TexSubImage3D": "vuiiiiiiiuup",
    "Uniform1i": "vii",
    "Uniform2i": "viii",
    "UniformMatrix4fv": "viibp",
    "UnmapBuffer": "bu",
    "UseProgram": "vu",
    "VertexAttribDivisor": "vuu",
    "VertexAttribPointer": "vuiubip",
    "Viewport": "viiii",
}


class Api:
    """`gl.Enable` is `glEnable`, at the address that `find` gives for that name."""

    def __init__(self, find: Callable[[str], int]) -> None:
        self._find = find
        self._integers = (ctypes.c_int * 4)()

    def __getattr__(self, name: str) -> Any:
        prototype = ctypes.CFUNCTYPE(*(_TYPES[letter] for letter in SIGNATURES[name]))
        function = self.__dict__[name] = prototype(self.address(name))
        return function

    def address(self, name: str) -> int:
        return self._find("gl" + name)

    def integer(self, name: int) -> int:
        self.GetIntegerv(name, self._integers)
        return self._integers[0]

    def has_extension(self, name: bytes) -> bool:
        return any(self.GetStringi(EXTENSIONS, each) == name for each in range(self.integer(NUM_EXTENSIONS)))

    def is_core(self) -> bool:
        return bool(self.integer(CONTEXT_PROFILE_MASK) & CORE_PROFILE)

    def create(self, kind: str) -> int:
        """A new object, of a kind such as "Buffers"."""
        getattr(self, "Gen" + kind)(1, self._integers)
        return self._integers[0]

    def delete(self, kind: str, name: int) -> None:
        getattr(self, "Delete" + kind)(1, (ctypes.c_uint * 1)(name))
