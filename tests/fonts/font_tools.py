"""What the font tests share."""

from pathlib import Path

import numpy as np
import uharfbuzz as hb
from PIL import Image, ImageDraw

from glyphfx.fonts.stack import font_stack
from glyphfx.native.records.atlas import CLOSE, CUBIC, LINE, MOVE, QUAD

ASSETS = Path(__file__).parent.parent / "assets" / "fonts"


def stack(*fonts, weight=400, italic=False, axes=None, system_fonts=True, language=None):
    return font_stack(tuple(map(str, fonts or ["Inter"])), weight, italic, axes or {}, system_fonts, language)


def face(*fonts, **options):
    return stack(*fonts, **options).primary


def glyph(face, char):
    return face.hb.get_nominal_glyph(ord(char))


def shaped(face, text):
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(face.hb, buffer)
    return [info.codepoint for info in buffer.glyph_infos]


def polygons(contours):
    """Each contour as a closed run of points, its curves cut fine."""
    points, found = iter(contours.points.astype(float)), []
    for verb in contours.verbs:
        if verb == MOVE:
            found.append([next(points)])
        elif verb != CLOSE:
            curve = np.array(
                [found[-1][-1], *(next(points) for _ in range({LINE: 1, QUAD: 2, CUBIC: 3}[verb]))]
            )
            t = np.linspace(0, 1, 2 if verb == LINE else 17)[1:, None, None]
            while curve.shape[-2] > 1:
                curve = curve[..., :-1, :] * (1 - t) + curve[..., 1:, :] * t
            found[-1].extend(curve[:, 0])
    assert next(points, None) is None
    return [np.array([*each, each[0]]) for each in found]


def signed_area(polygon):
    x, y = polygon.T
    return (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def area(contours):
    """In square em. Overlapping parts would count twice."""
    return abs(sum(map(signed_area, polygons(contours))))


def filled(contours, size):
    """The non-zero fill, with the origin at (size / 2, 1.5 * size)."""
    winding = np.zeros((2 * size, 2 * size), int)
    for polygon in polygons(contours):
        image = Image.new("1", winding.shape)
        ImageDraw.Draw(image).polygon([*map(tuple, (polygon + np.array([0.5, 1.5])) * size)], fill=1)
        winding += np.array(image) * int(np.sign(signed_area(polygon)))
    return winding != 0
