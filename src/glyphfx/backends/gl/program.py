"""The shaders, compiled."""

import ctypes
from importlib.resources import files

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.errors import MediaError
from glyphfx.native.records import draw_list
from glyphfx.native.records import gl as records
from glyphfx.native.records.atlas import PATTERN_BORDER, RAMP_LENGTH

ALL_FEATURES = 2**31 - 1
SAMPLERS = ("table", "links", "atlas")
"""In the order of their texture units."""
ISOLATED_UNIT = len(SAMPLERS)

STAGES = {
    api.VERTEX_SHADER: ("group.vert",),
    api.FRAGMENT_SHADER: ("table.glsl", "field.glsl", "paint.glsl", "matte.glsl", "clip.glsl", "pixel.glsl"),
}
_TEXELS = (
    "u",
    "v_x",
    "s",
    "t",
    "p",
    "q",
    "topleft",
    "side",
    "matte_count",
)  # a field from each texel of a GLQuad
_CONSTANTS = {
    "RAMP_LENGTH": RAMP_LENGTH,
    "PATTERN_BORDER": PATTERN_BORDER,
    **{
        name: getattr(draw_list, name)
        for name in ("OUTSIDE", "KNOCKOUT", "NESTED", "SOURCE_OVER", "ADDITIVE", "CUTS", "FADES")
    },
    **{name: getattr(draw_list, name) for name in ("BOX", "INVERTED_MASK", "TRANSFORMED_BOX")},
    **{name: value for name, value in vars(records).items() if name.isupper() and type(value) is int},
    **{name.upper(): records.texels_through(name) - 1 for name in _TEXELS},
}


def source(stage: int, features: int, main: str) -> str:
    names = STAGES[stage] + ((main,) if stage == api.FRAGMENT_SHADER else ())
    constants = [
        f"const int {name} = {value};" for name, value in {**_CONSTANTS, "FEATURES": features}.items()
    ]
    parts = [files("glyphfx.backends.gl").joinpath("shaders", name).read_text("utf-8") for name in names]
    interpolated = (
        "smooth" if features & records.MAGNIFIED else "noperspective"
    )  # the latter saves a division
    return "\n".join(["#version 330 core", f"#define INTERPOLATED {interpolated}", *constants, *parts])


class Program:
    """A shader program for frames whose features are among `features`. Making one leaves it bound."""

    def __init__(self, gl: Api, features: int, main: str = "group.frag") -> None:
        self.features = features
        self.name: int = gl.CreateProgram()
        logs, log = [], ctypes.create_string_buffer(4096)
        for stage in STAGES:
            shader = gl.CreateShader(stage)
            gl.ShaderSource(shader, 1, (ctypes.c_char_p * 1)(source(stage, features, main).encode()), None)
            gl.CompileShader(shader)
            gl.GetShaderInfoLog(shader, len(log), None, log)
            logs.append(log.value)
            gl.AttachShader(self.name, shader)
            gl.DeleteShader(shader)  # OpenGL keeps it until the program is deleted
        gl.LinkProgram(self.name)
        gl.GetProgramiv(self.name, api.LINK_STATUS, ctypes.byref(linked := ctypes.c_int()))
        if not linked.value:
            gl.GetProgramInfoLog(self.name, len(log), None, log)
            gl.DeleteProgram(self.name)
            reason = b" ".join([*logs, log.value]).decode(errors="replace").strip()
            raise MediaError(f"the graphics driver refused glyphfx's shaders; try updating it: {reason}")
        gl.UseProgram(self.name)
        for unit, sampler in enumerate((*SAMPLERS, "isolated")):
            gl.Uniform1i(gl.GetUniformLocation(self.name, sampler.encode()), unit)
        self.uniforms: dict[str, int] = {
            name: gl.GetUniformLocation(self.name, name.encode())
            for name in ("matrix", "features", "patches", "origin")
        }
