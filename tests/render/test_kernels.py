"""The vector kernels against the draw list's formulas, written plainly in NumPy."""

import numpy as np
import pytest
import random_scenes
from scipy import ndimage

from glyphfx import Canvas, Glow, Outline, Plate, Style, Text
from glyphfx.batching.builder import builder, with_draw_list
from glyphfx.canvas import BaseCanvas
from glyphfx.native.records import draw_list as d
from glyphfx.native.records.atlas import PATTERN_BORDER

WIDTH, HEIGHT = SIZE = (150, 140)
Y, X = np.mgrid[:HEIGHT, :WIDTH]


def unpack(color):
    return np.frombuffer(int(color).to_bytes(4, "little"), np.uint8) / 255


def affine(record, name, quad):
    return record[name] + record[name + "_x"] * (X - quad["left"]) + record[name + "_y"] * (Y - quad["top"])


def read(plane, u, v, nearest, mode="grid-constant"):
    """`nearest` is 0, or what is added before rounding down."""
    at = np.floor([v + nearest, u + nearest]) if nearest else [v, u]
    return ndimage.map_coordinates(plane / 255, at, order=1, mode=mode)


def wave(turns):
    centred = turns % 1 - 0.5
    return 8 * centred * (1 - 2 * abs(centred))


def distorted(by, u, v, nearest):
    u, v = np.floor([u + nearest, v + nearest]) if nearest else (u, v)
    s, t, phase, taper = by["s"] + by["s_u"] * u, by["t"] + by["t_v"] * v, by["phase"], by["taper"]
    across = 0.7 * wave(t + 3 / 16 * s + phase) + 0.3 * wave(13 / 8 * t - 11 / 16 * s + 2 * phase)
    down = 0.6 * wave(s + t / 4 + across / 8 + phase)
    down += 0.4 * wave(27 / 16 * s - t / 2 + 3 / 16 * across - 2 * phase)
    weight = 1 + taper * ((by["height"] + by["height_v"] * v).clip(0, 1) ** 3 - 1)
    down += taper * (((down + 1) / 2) ** 2 - down)
    return u + by["sway"] * weight * across, v + by["lift"] * weight * down


class Reference(BaseCanvas):
    """Its picture is premultiplied floats."""

    def __init__(self, ground, half):
        super().__init__()
        self.picture, self.half = ground, half

    def _view(self):
        return 0, 0, WIDTH, HEIGHT

    def _render(self, recording):
        self.clips = np.frombuffer(recording.clips, d.PackedClip.dtype)
        with_draw_list(recording, self.draw_all)

    def draw_all(self, draw_list):
        for group in builder.groups.array[: draw_list.group_count]:
            ink = self.group(group) * (group["opacity"] / 255 * self.factor(group["clip"]))[..., None]
            self.picture = np.minimum(ink + self.picture * (1 - ink[..., 3:]), 1)

    def texels(self, number):
        field = builder.atlas.fields.array[number]
        return field, builder.atlas.texels.array[field["offset"] : field["offset"] + field["size"]]

    def coverage(self, quad):
        field, data = self.texels(quad["field"])
        shape = field["planes"], field["height"], field["width"]
        planes, fine = data[: 2 * np.prod(shape) : 2].reshape(shape), quad["sampling"] == d.SUPERSAMPLED
        total = np.zeros((len(planes), HEIGHT, WIDTH))
        offsets = [(x, y) for x in (-0.25, 0.25) for y in (-0.25, 0.25)] if fine else [(0, 0)]
        for x, y in offsets:
            u, v = (affine(quad, n, quad) + x * quad[n + "_x"] + y * quad[n + "_y"] for n in "uv")
            nearest = self.half * (quad["sampling"] == d.NEAREST)
            if quad["distortion"] >= 0:
                u, v = distorted(builder.distortions.array[quad["distortion"]], u, v, nearest)
            values = np.array([read(plane, u, v, nearest) for plane in planes])
            total += np.clip((values - quad["threshold"]) * quad["gain"] * (1 + fine) + 0.5, 0, 1) / len(
                offsets
            )
        inside = (quad["left"] <= X) & (quad["right"] > X) & (quad["top"] <= Y) & (quad["bottom"] > Y)
        return total * (inside & (affine(quad, "side", quad) > 0))

    def paint(self, quad):
        color = np.tile(unpack(quad["color"]), (HEIGHT, WIDTH, 1))
        if quad["paint"] < 0:
            return color
        instance = builder.paints.array[quad["paint"]]
        p, q = (np.clip(affine(instance, name, quad), 0, 1)[..., None] for name in "pq")
        a, b, c, e = (unpack(instance[name]) for name in ("topleft", "topright", "bottomright", "bottomleft"))
        color *= (a * (1 - p) + b * p) * (1 - q) + (e * (1 - p) + c * p) * q
        if instance["kind"] == d.SOLID:
            return color
        field, data = self.texels(instance["field"])
        image, s, t = (
            data.reshape(field["height"], -1, 4),
            affine(instance, "s", quad),
            affine(instance, "t", quad),
        )
        unit = (lambda at: at % 1) if instance["repeats"] else (lambda at: np.clip(at, 0, 1))
        if instance["kind"] == d.IMAGE:
            u, v = unit(s) * (field["width"] - 2) + 0.5, unit(t) * (field["height"] - 2) + 0.5
        else:
            u, v = (
                unit((np.hypot(s, t) if instance["kind"] == d.RADIAL else s) + instance["shift"]) * 1023,
                0 * s,
            )
        nearest = self.half * (instance["sampling"] == d.NEAREST)
        return color * np.dstack([read(image[..., k], u, v, nearest, "nearest") for k in range(4)])

    def mattes(self, quad, planes, paint):
        """Changes the planes and the paint, and returns what multiplies the opacity."""
        (first, count), opacity = divmod(quad["mattes"], d.MATTE_ROWS), 1
        for matte in builder.mattes.array[first : first + count]:
            x, y = (affine(matte, name, quad) for name in "xy")
            x, y = np.floor([x, y]) + 0.5 if matte["snaps"] else (x, y)
            value = np.clip(matte["ramp"] + matte["ramp_x"] * x + matte["ramp_y"] * y, 0, matte["ramp_most"])
            if matte["field"] >= 0:
                field, data = self.texels(matte["field"])
                pattern = data[: 2 * field["height"] * field["width"] : 2].reshape(field["height"], -1)
                s, t = matte["s"] + matte["s_x"] * x, matte["t"] + matte["t_y"] * y
                s, t = np.mod([s, t], 1) if matte["repeats"] else np.clip([s, t], 0, 1)
                u, v = s * (field["width"] - PATTERN_BORDER), t * (field["height"] - PATTERN_BORDER)
                value += matte["weight"] * read(pattern, u, v, 0)
            depth = matte["front"] - value
            shown = np.clip(depth / matte["softness"], 0, 1)
            planes *= shown if matte["mode"] == d.CUTS else 1
            opacity = opacity * (shown if matte["mode"] == d.FADES else 1)
            depth -= matte["softness"] * (matte["mode"] != 0)
            if matte["edge"]:
                stops = [unpack(matte[f"color_{k}"]) for k in range(3)]
                stops = np.array([*(each * (*[each[3]] * 3, 1) for each in stops), np.zeros(4)])
                band = np.array([np.interp(3 * depth / matte["edge"], range(4), each) for each in stops.T])
                band *= 1 if matte["mode"] else shown
                if len(planes) > 1:
                    planes[1:] = planes[1:] * (1 - band[3]) + band[:3] * planes[0]
                else:
                    paint[..., :3] = paint[..., :3] * (1 - band[3, ..., None]) + np.dstack(band[:3])
        return opacity

    def group(self, group):
        picture, cut, filled = np.zeros((HEIGHT, WIDTH, 4)), 0, 0
        for layer in builder.passes.array[group["first"] : group["stop"]]:
            flags, above, merged = layer["flags"], picture[..., 3].copy(), 0
            for quad in builder.quads.array[layer["first"] : layer["stop"]]:
                planes, paint = self.coverage(quad), self.paint(quad)
                shown = self.mattes(quad, planes, paint)
                (coverage, *colors), knockout = planes, quad["knockout"] / 255 * np.minimum(8 * shown, 1)
                opacity, alpha = quad["opacity"] / 255 * shown, paint[..., 3]
                hole = np.maximum(opacity * cut - filled, 0) if flags & d.OUTSIDE else 0
                room = np.maximum(opacity - above - hole, 0)
                free = np.maximum(room - merged, 0)
                if flags & (d.SOURCE_OVER | d.ADDITIVE):
                    room = free = (
                        opacity if flags & d.ADDITIVE else np.minimum(room, opacity * (1 - picture[..., 3]))
                    )
                if colors:
                    share = coverage * free * alpha
                    added = np.dstack([*(paint[..., k] * colors[k] * free * alpha for k in range(3)), share])
                else:
                    wanted = (
                        np.maximum(coverage * opacity - above, 0) if flags & d.NESTED else coverage * room
                    )
                    wanted = wanted if quad["knockout"] else coverage * opacity
                    share = np.minimum(np.maximum(wanted - merged * quad["unites"], 0), free)
                    added = np.dstack([paint[..., :3], np.ones_like(alpha)]) * (share * alpha)[..., None]
                merged = merged + share
                picture = np.minimum(picture + added * (1, 1, 1, not flags & d.ADDITIVE), 1)
                if flags & d.KNOCKOUT:
                    join = np.maximum if quad["unites"] else np.add
                    rise = np.minimum(join(cut, coverage * knockout * (1 - cut if colors else 1)), 1) - cut
                    if flags & d.NESTED:
                        cut, filled = cut + rise, filled + np.minimum(rise * opacity, above)
                    else:
                        cut, filled = cut + rise, filled + rise * np.minimum(opacity, above)
                    filled = np.minimum(filled + (added[..., 3] if quad["knockout"] else share), 1)
        return picture

    def factor(self, index):
        if index < 0:
            return np.ones((HEIGHT, WIDTH))
        clip = self.clips[index]
        if clip["kind"] != d.BOX:
            mask = self.coverage(builder.quads.array[clip["quad"]])[0] if clip["quad"] >= 0 else 0
            return np.abs((clip["kind"] == d.INVERTED_MASK) - mask) * self.factor(clip["parent"])
        away = (
            X + 0.5 - clip["left"],
            Y + 0.5 - clip["top"],
            clip["right"] - X - 0.5,
            clip["bottom"] - Y - 0.5,
        )
        sides = list(zip(away, [clip["soft_" + s] for s in ("left", "top", "right", "bottom")], strict=True))
        for (x, soft_x), (y, soft_y) in [(a, b) for a in sides[::2] for b in sides[1::2] if clip["radius"]]:
            dx, dy = np.maximum(clip["radius"] - x, 1e-9), np.maximum(clip["radius"] - y, 1e-9)
            arc = np.where(np.minimum(dx, dy) > 1e-9, clip["radius"] - np.hypot(dx, dy), np.inf)
            sides.append((arc, (soft_x * dx**2 + soft_y * dy**2) / (dx**2 + dy**2)))
        ramps = [(far + np.maximum(1 - soft, 0) / 2) / np.maximum(soft, 1) for far, soft in sides]
        return np.clip(np.min(ramps, axis=0), 0, 1) * self.factor(clip["parent"])


@pytest.mark.parametrize("seed", range(24))
def test_the_kernels_follow_the_formulas(seed):
    assert_follows(random_scenes.scene(seed, SIZE, draws=2))


@pytest.mark.parametrize(
    "tags",
    [
        "{burn}",
        "{burn angle=20}{rise d=1s}",
        "{dissolve soft=30%}{fade d=1s}",
        "<shine delay=0s>{wipe angle=140}",
    ],
)
@pytest.mark.parametrize("angle", [0, 20])
def test_mattes_follow_the_formulas(tags, angle):
    icon = np.full((9, 9, 4), (0, 90, 250, 200), np.uint8)
    text = Text(tags + "A<sprite=0>g", "gold", size=48, sprites={"icon": icon})
    assert_follows(lambda canvas: canvas.draw(text, (20, 30), t=0.35, angle=angle))


@pytest.mark.parametrize(
    ("tags", "fill", "layers"),
    [
        ("", "white", [Plate("navy", 6, 8, border=2)]),
        ("", "white", [Plate("#0000ff60", 6, 8, border=3, border_fill="#ff000090")]),
        ("", "white", [Plate("navy", 6, 8)]),
        ("<size=40><incr a=90%><u>", "white", [Outline(2, "red")]),
        ("{fade d=1s stagger=0.04s}<size=40><incr a=90%><u>", "#ffffff90", [Outline(2, "red")]),
    ],
)
def test_triangles_that_unite_follow_the_formulas(tags, fill, layers):
    text = Text(tags + "Round the bend", size=20, fill=fill, layers=layers, path="M0 0 a50 50 0 1 1 60 70")
    assert_follows(lambda canvas: canvas.draw(text, (-4.3, 50), t=0.7))
    quads = builder.quads.array[: builder.passes.array[builder.groups.array[0]["stop"] - 1]["stop"]]
    assert np.count_nonzero(quads["unites"] * quads["side_x"]) > 20


@pytest.mark.parametrize(
    ("angle", "scale"), [(45, 0.71), (45, 0.70), (135, 1), (-90, 0.51), (200, (1, -0.8)), (7, 2.7)]
)
def test_turned_text_follows_the_formulas_on_both_sides_of_the_largest_window(angle, scale):
    text = Text("g.W", Style(size=80, layers=[Glow(2, "white"), Outline(3, "red")]))
    assert_follows(lambda canvas: canvas.draw(text, (75, 70), anchor="center", angle=angle, scale=scale))


def assert_follows(draw):
    frame = np.tile(np.array([40, 90, 20, 160], np.uint8), (HEIGHT, WIDTH, 1))
    references = [Reference(frame / 255, half) for half in (0.499, 0.501)]  # a tie can fall either way
    for canvas in (*references, Canvas(frame, premultiplied=True)):
        draw(canvas)
        canvas.flush()
    errors = np.min([np.abs(frame - each.picture * 255).max(axis=2) for each in references], axis=0)
    assert errors.mean() < 1
    assert np.count_nonzero(errors > 8) <= 5  # and so can the seam of a repeating paint


@pytest.mark.parametrize("strength", [3, 5, 10])
@pytest.mark.parametrize("blur", [12, 24])
def test_a_turned_glow_follows_the_formulas_where_it_saturates(blur, strength):
    text = Text("Ag", Style(size=70, layers=[Glow(blur, "white", strength=strength)]))
    frame = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    reference = Reference(frame / 255, 0.5)
    for canvas in (reference, Canvas(frame, premultiplied=True)):
        canvas.draw(text, (75, 70), anchor="center", angle=20)
        canvas.flush()
    assert np.abs(frame - reference.picture * 255).max() < 9
