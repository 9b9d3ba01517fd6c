"""The two usual Unity outlines, over a bitmap font.

Both are at their best: one instanced draw call, with copies made on the GPU and not in a mesh on the CPU.
They are not timed for laying out or animating, and their outlines may cover a neighbour's face.
"""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.graphics.vertexarray import VertexArray
from pyglet.graphics.vertexbuffer import BufferObject

from benchmarks import scenes
from benchmarks.peers.common import CAP_HEIGHT, CENTRE
from benchmarks.timing import Rig

FINE = 8

_VERTEX = """
layout(location = 0) in vec4 box;    // from the pivot
layout(location = 1) in vec4 place;  // the pivot, radians and scale
layout(location = 2) in vec3 cell;   // the box's corner in the atlas, and opacity
out vec2 uv;
out vec4 color;
void main() {
    int copy = gl_VertexID / 6, corner = gl_VertexID % 6;
    vec2 local = mix(box.xy - GROW, box.zw + GROW, vec2(corner & 1, corner == 2 || corner > 3));
    uv = (cell.xy + local - box.xy) / ATLAS;
    color = vec4(mix(TOP, BOTTOM, (local.y - CAP_TOP) / CAP_HEIGHT), cell.z);
    if (copy < COPIES) {
        local += WIDTH * vec2(cos(copy * 0.785398), sin(copy * 0.785398));
        color.rgb = INK;
    }
    vec2 at = place.xy + mat2(cos(place.z), sin(place.z), -sin(place.z), cos(place.z)) * local * place.w;
    gl_Position = vec4(at / FRAME * vec2(2, -2) + vec2(-1, 1), 0, 1);
}"""
_FRAGMENT = """
uniform sampler2D atlas;
in vec2 uv;
in vec4 color;
out vec4 result;
void main() {
    float face = texture(atlas, uv).r;
#if COPIES
    result = vec4(color.rgb, 1) * face * color.a;
#else
    float ring = 0;
    for (int i = 0; i < 12; i++) {
        ring += texture(atlas, uv + WIDTH * vec2(cos(i * 0.523599), sin(i * 0.523599)) / ATLAS).r;
    }
    result = mix(vec4(INK, 1) * min(ring, 1), vec4(color.rgb, 1), face) * color.a;
#endif
}"""


def glyph_mask(char, size, margin):
    """Coverage at `FINE` times the size, its top left from the pen in pixels, and the advance."""
    font = ImageFont.truetype(scenes.FONT, size * FINE)
    left, top, right, bottom = (edge / FINE for edge in font.getbbox(char, anchor="ls"))
    left, top = math.floor(left) - margin, math.floor(top) - margin
    mask = Image.new(
        "L", ((math.ceil(right) + margin - left) * FINE, (math.ceil(bottom) + margin - top) * FINE)
    )
    ImageDraw.Draw(mask).text((-left * FINE, -top * FINE), char, 255, font, anchor="ls")
    return mask, (left, top), font.getlength(char) / FINE


def _atlas(chars, look, gap):
    """The texture, and for each character its box from the pen, its corner in the texture and its advance."""
    masks = {char: glyph_mask(char, look.size, 0) for char in sorted(chars)}
    side, columns = math.ceil(1.3 * look.size) + gap, math.ceil(math.sqrt(len(masks)))
    atlas, glyphs = Image.new("L", (-(-(side * columns + gap) // 4) * 4,) * 2), {}
    for index, (char, (mask, (left, top), advance)) in enumerate(masks.items()):
        small, corner = mask.reduce(FINE), (gap + index % columns * side, gap + index // columns * side)
        atlas.paste(small, corner)
        glyphs[char] = (left, top, left + small.width, top + small.height), corner, advance
    texture = gl.GLuint()
    gl.glGenTextures(1, texture)
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    gl.glTexImage2D(
        gl.GL_TEXTURE_2D, 0, gl.GL_R8, *atlas.size, 0, gl.GL_RED, gl.GL_UNSIGNED_BYTE, atlas.tobytes()
    )
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
    return texture, atlas.width, glyphs


def _program(look, copies, atlas_side):
    def color(rgb):
        return "vec3({}, {}, {}) / 255".format(*rgb)

    constants = {
        "COPIES": copies,
        "GROW": 0.5 if copies else look.outline + 0.5,
        "WIDTH": float(look.outline),
        "ATLAS": float(atlas_side),
        "FRAME": f"vec2{look.frame}",
        "TOP": color(scenes.TOP),
        "BOTTOM": color(scenes.BOTTOM if look.gradient else scenes.TOP),
        "INK": color(scenes.INK),
        "CAP_TOP": (CENTRE - CAP_HEIGHT) * look.size,
        "CAP_HEIGHT": CAP_HEIGHT * look.size,
    }
    head = "#version 330 core\n" + "".join(f"#define {name} ({value})\n" for name, value in constants.items())
    return ShaderProgram(Shader(head + _VERTEX, "vertex"), Shader(head + _FRAGMENT, "fragment"))


def _rig(look, state, copies):
    texts = [text for text, *_ in state(0)]
    texture, side, glyphs = _atlas(set("".join(texts)), look, 2 if copies else 2 * look.outline + 2)
    rows, owners = [], []
    for index, text in enumerate(texts):
        x, y = -sum(glyphs[char][2] for char in text) / 2, CENTRE * look.size
        for box, corner, advance in map(glyphs.get, text):
            rows.append((*np.add(box, (x, y, x, y)), 0, 0, 0, 0, *corner, 0))
            owners.append(index)
            x += advance
    rows = np.array(rows, np.float32)
    program, vertices, buffer = _program(look, copies, side), VertexArray(), BufferObject(rows.nbytes)
    with vertices:
        buffer.bind()
        for location, count in enumerate((4, 4, 3)):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, count, gl.GL_FLOAT, False, rows.strides[0], 16 * location)
            gl.glVertexAttribDivisor(location, 1)

    def prepare(t):
        places = np.array([numbers for _, *numbers in state(t)])[owners]
        rows[:, [4, 5, 6, 7, 10]] = places * (1, 1, math.pi / 180, 1, 1)

    def draw(_):
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
        buffer.set_data(rows.ctypes.data)
        with program, vertices:
            gl.glDrawArraysInstanced(gl.GL_TRIANGLES, 0, 6 * (copies + 1), len(rows))

    return Rig(draw, prepare=prepare)


def eight_copies(look, state):
    return _rig(look, state, 8)


def twelve_samples(look, state):
    return _rig(look, state, 0)
