"""A dissolve and a burn in skia-python, each in three ways, from cached pictures of the whole title.

The glow only fades, which costs Skia less than following the ink would.
"""

import numpy as np
import skia

from benchmarks.peers.common import FACE, OUTLINE, SHADOW
from benchmarks.peers.with_skia import _rig, _surface, sprite
from glyphfx.atlas.patterns import noise

_EDGE, _HARDNESS = 0.14, 50
_BAND = np.array([(255, 255, 110, 255), (255, 106, 0, 255), (28, 11, 0, 255), (28, 11, 0, 0)])
_SKSL = """
uniform shader ink, noise;
uniform float front;
half4 main(float2 at) {
    half depth = front - noise.eval(at).a;
    half4 color = ink.eval(at);
    %s
    return color * saturate(depth * 50);
}"""
_SKSL_BAND = """half3 along = saturate(depth * (3 / 0.14) - half3(0, 1, 2));
    half3 band = mix(mix(half3(1, 1, 0.43), half3(1, 0.42, 0), along.x), half3(0.11, 0.04, 0), along.y);
    color.rgb = mix(band * color.a, color.rgb, along.z);"""


def _tables(level, burns):
    """For each value of the noise: how much of the ink shows, and the band's straight colour."""
    depth = level * (1 + _EDGE * burns) - np.arange(256) / 255
    band = [np.interp(depth, np.linspace(0, _EDGE, 4), channel) for channel in _BAND.T]
    return (np.clip(depth * _HARDNESS, 0, 1) * 255).astype(np.uint8), np.uint8(band)


def rigs(look, text, level_at, burns):
    """Only drawing is timed: the tables for each level are made beforehand."""
    surface = _surface(*look.frame)
    canvas, (x, y) = surface.getCanvas(), (side // 2 for side in look.frame)
    (glow, glow_x, glow_y), (ink, left, top) = (
        sprite(look, text, each) for each in ([SHADOW], [OUTLINE, FACE])
    )
    box, layer = skia.Rect.MakeWH(ink.width(), ink.height()), _surface(ink.width(), ink.height())
    values = np.tile(noise().repeat(2, axis=0).repeat(2, axis=1), (1, 2))[: ink.height(), : ink.width()]
    values = np.uint8(255 * (0.3 * values + np.linspace(0, 0.7, ink.height())[:, None] if burns else values))
    mask = skia.Image.fromarray(values, colorType=skia.kAlpha_8_ColorType)
    grey = skia.Image.fromarray(np.dstack([values] * 3 + [np.full_like(values, 255)]))
    effect = skia.RuntimeEffect.MakeForShader(_SKSL % (_SKSL_BAND if burns else ""))

    def by_shaders(shown, band, _):
        shader = ink.makeShader()
        if burns:
            # A grey's red becomes its alpha too, so that one table colours all four channels.
            spread = skia.ColorFilters.Matrix([1, 0, 0, 0, 0] * 4)
            table = skia.TableColorFilter.MakeARGB(*(band[k].tolist() for k in (3, 0, 1, 2)))
            colors = grey.makeShader().makeWithColorFilter(table.makeComposed(spread))
            shader = skia.Shaders.Blend(skia.BlendMode.kSrcATop, shader, colors)
        cut = mask.makeShader().makeWithColorFilter(skia.TableColorFilter.Make(shown.tolist()))
        canvas.drawRect(box, skia.Paint(Shader=skia.Shaders.Blend(skia.BlendMode.kDstIn, shader, cut)))

    def by_masks(shown, band, _):
        cut = skia.Image.fromarray(shown.take(values), colorType=skia.kAlpha_8_ColorType, copy=False)
        source = ink
        if burns:
            table = np.vstack([band[2::-1] * (band[3] / 255), band[3]]).T.astype(np.uint8, order="C")
            pixels = table.view(np.uint32).ravel().take(values).view(np.uint8).reshape(*values.shape, 4)
            colors = skia.Image.fromarray(
                pixels, skia.kBGRA_8888_ColorType, skia.kPremul_AlphaType, copy=False
            )
            for image, mode in (ink, skia.BlendMode.kSrc), (colors, skia.BlendMode.kSrcATop):
                layer.getCanvas().drawImage(image, 0, 0, paint=skia.Paint(BlendMode=mode))
            source = layer.makeImageSnapshot()
        canvas.drawImage(cut, 0, 0, paint=skia.Paint(Shader=source.makeShader()))

    def by_sksl(_, __, level):
        builder = skia.RuntimeShaderBuilder(effect)
        builder.setUniform("front", level * (1 + _EDGE * burns))
        builder.setChild("ink", ink.makeShader())
        builder.setChild("noise", mask.makeShader())
        canvas.drawRect(box, skia.Paint(Shader=builder.makeShader()))

    def rig(way):
        def draw(state):
            canvas.resetMatrix()
            canvas.drawImage(glow, x + glow_x, y + glow_y, paint=skia.Paint(Alphaf=state[2]))
            canvas.translate(x + left, y + top)
            way(*state)

        return _rig(surface, draw, lambda t: (*_tables(level_at(t), burns), level_at(t)))

    return {"shaders": rig(by_shaders), "masks": rig(by_masks), "SkSL": rig(by_sksl)}
