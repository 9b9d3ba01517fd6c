"""The shaders, compiled."""

import ctypes
from importlib.resources import files

from glyphfx.backends.gl import api
from glyphfx.backends.gl.api import Api
from glyphfx.errors import MediaError
from glyphfx.native.records import cells, draw_list, resident, vertex_code
from glyphfx.native.records import gl as records
from glyphfx.native.records.animation import Op
from glyphfx.native.records.atlas import PATTERN_BORDER, RAMP_LENGTH
from glyphfx.native.records.glyph_batch import DEFORMATION_STEPS, STAND_INS

Uniform = int | tuple[int, int] | bytes
"""The last is a matrix."""
ALL_FEATURES = records.POSED - 1
"""That patches can have."""
UNITS = {
    "table": 0,
    "links": 1,
    "isolated": 2,
    "store": 3,
    "colors": 4,
    "fields": 5,
    "scratch": 6,
    "poses": 7,
}
"""Each sampler's texture unit."""

_FIELD, _MERGE = ("point.glsl", "samples.glsl", "field.glsl"), ("paint.glsl", "matte.glsl", "merge.glsl")
_PIXEL, _RESIDENT = (*_FIELD, "pixel.glsl", "clip.glsl"), ("random.glsl", "effects.glsl", "resident.glsl")
_SOURCES = {
    "patches": (("patches.vert",), (*_PIXEL, *_MERGE, "tiles.glsl", "patches.frag")),
    "isolation": (("patches.vert",), (*_PIXEL, "isolation.frag")),
    "planes": ((*_RESIDENT, "samples.glsl", "planes.vert"), ("samples.glsl", "planes.frag")),
    "poses": ((*_RESIDENT, "posed.glsl", "poses.vert"), ("poses.frag",)),
    "cells": (("posed.glsl", "cells.vert"), (*_FIELD, *_MERGE, "posed.glsl", "lifts.glsl", "cells.frag")),
    "pixels": (("patches.vert",), ("point.glsl", "pixel.glsl", "pixels.frag")),
}
"""Each program's vertex and fragment shaders."""
_UNIFORMS = "matrix", "viewport", "features", "patches", "origin", "margin", "chunks", "snaps", "straight"
_TEXELS = "u", "v_x", "s", "t", "p", "q", "topleft", "side", "matte_count"
"""A field from each texel of a `GLQuad`."""
_CONSTANTS = {
    "RAMP_LENGTH": RAMP_LENGTH,
    "PATTERN_BORDER": PATTERN_BORDER,
    "DEFORMATION_STEPS": DEFORMATION_STEPS,
    "STAND_INS": STAND_INS,
    **{
        name: value
        for module in (draw_list, resident, cells, vertex_code, records)
        for name, value in vars(module).items()
        if name.isupper() and type(value) in (int, float) and abs(value) < 2**31
    },
    **{name.upper(): records.texels_through(name) - 1 for name in _TEXELS},
    **{
        f"{prefix}_{name.upper()}": getattr(kind, name).offset // resident.TEXEL
        for prefix, kind in (
            ("DRAW", resident.GLDraw),
            ("QUAD", resident.ResidentQuad),
            ("STREAMED", resident.StreamedQuad),
            ("GRID", cells.Grid),
            ("POSED", cells.PosedQuad),
        )
        for name in kind.kinds
    },
    **{f"OP_{op.name}": op.value for op in Op},
}


def source(names: tuple[str, ...], features: int) -> str:
    constants = [
        f"const {type(value).__name__} {name} = {value};"
        for name, value in {**_CONSTANTS, "FEATURES": features}.items()
    ]
    folder = files("glyphfx.backends.gl").joinpath("shaders")
    parts = [folder.joinpath(name).read_text("utf-8") for name in ("common.glsl", *names)]
    interpolated = "smooth" if features & records.OBLIQUE else "noperspective"  # which saves a division
    return "\n".join(["#version 330 core", f"#define INTERPOLATED {interpolated}", *constants, *parts])


class Program:
    """A shader program for frames whose features are among `features`. Making one leaves it bound."""

    def __init__(self, gl: Api, kind: str, features: int = 0, quads: str = "table") -> None:
        """`quads` names the sampler that has them."""
        self._gl, self.features = gl, features
        self.name: int = gl.CreateProgram()
        logs, log = [], ctypes.create_string_buffer(4096)
        for stage, names in zip((api.VERTEX_SHADER, api.FRAGMENT_SHADER), _SOURCES[kind], strict=True):
            shader = gl.CreateShader(stage)
            gl.ShaderSource(shader, 1, (ctypes.c_char_p * 1)(source(names, features).encode()), None)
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
        for sampler, unit in (UNITS | {"quads": UNITS[quads]}).items():
            gl.Uniform1i(gl.GetUniformLocation(self.name, sampler.encode()), unit)
        self._values: dict[str, Uniform] = {}
        self._locations: dict[str, int] = {
            name: gl.GetUniformLocation(self.name, name.encode()) for name in _UNIFORMS
        }

    def prime(self, mode: int = api.TRIANGLES) -> None:
        """Many drivers finish compiling at the first draw. With a table of zeros, this one is empty."""
        self._gl.UseProgram(self.name)
        self._gl.DrawArrays(mode, 4, 3)  # past the one quad of a chunk of zeros

    def set(self, **values: Uniform) -> None:
        """Sets those uniforms that differ from last time, which are seldom any. It may bind the program."""
        if values == self._values:
            return
        gl, before, self._values = self._gl, self._values, {}
        gl.UseProgram(self.name)
        for name, value in values.items():
            if value == before.get(name):
                continue
            if isinstance(value, int):
                gl.Uniform1i(self._locations[name], value)
            elif isinstance(value, tuple):
                gl.Uniform2i(self._locations[name], *value)
            else:
                gl.UniformMatrix4fv(self._locations[name], 1, 0, value)
        self._values = values
