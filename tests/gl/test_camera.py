"""High-DPI windows and matrices."""

from functools import partial

import numpy as np
import pytest
from gl.support import GROUND, assert_alike, on_cpu, on_gl
from PIL import Image

from glyphfx import Corners, Gradient, Outline, Picture, Shadow, SoftRect, Style, StyleError, Text
from glyphfx.backends.gl.camera import Camera
from glyphfx.gl import GLCanvas

LOOK = Style(size=24, weight=800, fill=Gradient(["gold", "red"]), layers=[Shadow(blur=3), Outline(2, "navy")])
TO_CLIP = np.array([[2 / 320, 0, 0, -1], [0, -2 / 120, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1]])


def moved(scale=1, degrees=0, x=0, y=0):
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    return TO_CLIP @ [[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, 0], [0, 0, 0, 1]]


def floor(slope):
    """The plane leans away, with its origin at the bottom of the picture. The camera is at y = 1 / slope."""
    return np.array([[2 / 320, 0, 0, 0], [0, -2 / 120 - slope / 2, 0, -0.9], [0, 0, 1, 0], [0, -slope, 0, 1]])


@pytest.mark.parametrize(("scale", "degrees"), [(1, 10), (2, -15), (0.4, 30), (30, 5), (3.3, 90)])
def test_a_camera_shows_what_scaling_and_turning_would(canvas, scale, degrees):
    text = Text("Wavy jig", LOOK)
    canvas.matrix = moved(scale, degrees, 160, 60)
    ours = on_gl(canvas, lambda canvas: canvas.draw(text, (0, 0), anchor="center"))
    turned = on_cpu(
        canvas.size, lambda cpu: cpu.draw(text, (160, 60), anchor="center", scale=scale, angle=degrees)
    )
    assert_alike(ours, turned)


def test_a_new_canvas_has_or_adds_the_features_that_it_needs(form):
    canvas, text = GLCanvas.headless((320, 120), matrix=moved(2)), Text("Wavy jig", LOOK)
    for fill, soft in ("red", 0), (None, 0), (Corners("red", "lime", "blue", "white"), 0), (None, 30):

        def draw(on, scale, fill=fill, soft=soft):
            with on.clip(SoftRect((0, 0, 90 * scale, 60 * scale), soft * scale)):
                on.draw(text, (9 * scale, 9 * scale), scale=scale, angle=1e-3, fill=fill)

        assert_alike(on_gl(canvas, partial(draw, scale=1)), on_cpu(canvas.size, partial(draw, scale=2)))
    canvas.close()


def test_a_camera_does_not_snap_to_steps(canvas):
    canvas.matrix, text, centres = moved(40, 0, 100, -400), Text("l", Style(size=24)), []
    for x in (0, 0.03):
        ink = on_gl(canvas, lambda canvas, x=x: canvas.draw(text, (x, 0)), "black")[60, :, 0]
        centres.append(np.average(np.arange(320), weights=ink))
        assert ((ink > 0) & (ink < 255)).sum() <= 3, "the stem's two edges are sharp"
    assert centres[1] - centres[0] == pytest.approx(0.03 * 40, abs=0.05)


def test_clips_are_in_canvas_units_and_stay_sharp(canvas):
    canvas.matrix = moved(10)
    with canvas.clip(SoftRect((2.05, 0, 20, 12), (0, 0, 10, 0))):
        canvas.draw(Picture(np.full((40, 60, 4), 255, np.uint8)), (-10, -10))
    x = np.arange(320) + 0.5
    expected = np.minimum((x - 20.5 + 0.5).clip(0, 1), ((220.5 - x) / 100).clip(0, 1))
    assert abs(canvas.read()[60, :, 3] - 255 * expected).max() <= 1


def test_a_turned_clip_has_a_smooth_edge(canvas):
    canvas.matrix = moved(1, 5, 20, 20)
    with canvas.clip(SoftRect((0, 0, 400, 400))):
        canvas.draw(Picture(np.full((200, 400, 4), 255, np.uint8)), (-50, -50))
    heights = canvas.read()[:, 40:300, 3].sum(axis=0) / 255
    assert abs(np.diff(heights) + np.tan(np.radians(5))).max() < 0.02


def test_what_the_camera_sees_is_drawn_wherever_it_lies(canvas):
    log = Text("\n".join(f"line {number}" for number in range(500)), LOOK)
    canvas.matrix = moved(1, 3, 5020, -2000)
    ours = on_gl(canvas, lambda canvas: canvas.draw(log, (-4890, 0)))
    at = (5020, -2000) - 4890 * np.array([np.cos(np.radians(3)), np.sin(np.radians(3))])
    assert_alike(ours, on_cpu(canvas.size, lambda cpu: cpu.draw(log, at, angle=3)))


def test_perspective_matches_a_warped_large_picture(canvas):
    """The text runs from behind the camera into the distance."""
    text, fine = Text("\n".join(["HEAVY Wigs"] * 14), LOOK, size=40), 4
    canvas.matrix = matrix = floor(0.01)
    ours = on_gl(canvas, lambda canvas: canvas.draw(text, (-120, -500)))

    flat = on_cpu((300 * fine, 700 * fine), lambda cpu: cpu.draw(text, (30 * fine, 10 * fine), scale=fine))
    from_flat = np.array([[1 / fine, 0, -150], [0, 1 / fine, -510], [0, 0, 1]])
    to_large = np.diag([8, 8, 1]) @ np.linalg.inv(TO_CLIP[np.ix_([0, 1, 3], [0, 1, 3])])
    back = np.linalg.inv(to_large @ matrix[np.ix_([0, 1, 3], [0, 1, 3])] @ from_flat)
    warp = Image.Transform.PERSPECTIVE, (back / back[2, 2]).ravel()[:8], Image.Resampling.BILINEAR
    reference = np.array(
        Image.fromarray(flat).transform((320 * 8, 120 * 8), *warp, fillcolor=GROUND).reduce(8)
    )
    # Against exact area averaging, edges of full contrast differ most.
    assert_alike(ours, reference, mean=6, most=80)


def test_setting_the_matrix_leaves_earlier_draws_where_they_were(canvas):
    text = Text("Hi", LOOK)

    def draw(canvas):
        for x in (20, 200):
            canvas.matrix = moved(2, 10, x, 10)
            canvas.draw(text)

    both = on_cpu(canvas.size, lambda cpu: [cpu.draw(text, (x, 10), scale=2, angle=10) for x in (20, 200)])
    assert_alike(on_gl(canvas, draw), both)


def test_sixteen_numbers_are_in_column_order():
    assert (Camera((1, 1), tuple(floor(0.01).T.ravel())).matrix == floor(0.01)).all()


@pytest.mark.parametrize("matrix", [np.zeros((4, 4)), -TO_CLIP, moved(0), moved(1, 0, 1e20), moved(1e-12)])
def test_a_matrix_that_shows_nothing_draws_nothing(canvas, matrix):
    canvas.matrix = matrix
    canvas.draw(Text("Hi", LOOK), (20, 20))
    assert not canvas.read().any()


@pytest.mark.parametrize("matrix", [np.eye(3), "flat", np.full((4, 4), np.nan), [[1, 2], [3]]])
def test_a_bad_matrix_is_refused(canvas, matrix):
    with pytest.raises(StyleError, match="a matrix is four rows"):
        canvas.matrix = matrix
