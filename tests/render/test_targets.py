"""Every kind of target gets the same picture, and nothing outside it is touched."""

import numpy as np
import pygame
import pytest
from pictures import drawn, plain, premultiplied
from PIL import Image

from glyphfx import Canvas, Gradient, MediaError, Outline, Picture, Shadow, StyleError, Text

TEXT = Text(
    "Ag🙂", plain(fill=Gradient(["gold", "red"]), layers=[Shadow((3, 3), 4, "#03f8"), Outline(2, "teal")])
)
SIZE, AT = (83, 50), (4.3, 1.7)
NOISE = np.random.default_rng(0).integers(0, 256, (*SIZE[::-1], 4), np.uint8)
OPAQUE = NOISE | np.array([0, 0, 0, 255], np.uint8)


def over(ground):
    """Pillow's blend of the text's own picture."""
    picture = Image.fromarray(drawn(TEXT, SIZE, AT).astype(np.uint8))
    return np.asarray(Image.alpha_composite(Image.fromarray(ground), picture)).astype(int)


def assert_blended(result, ground):
    channels = result.shape[2]
    full = np.dstack([result, ground[..., channels:]]).astype(int)
    assert np.abs(premultiplied(full) - premultiplied(over(ground))).max() <= 2.5
    untouched = drawn(TEXT, SIZE, AT)[..., 3] == 0
    assert (result[untouched] == ground[untouched, :channels]).all()


@pytest.mark.parametrize(
    "layout",
    [
        lambda a: a.copy(),
        np.asfortranarray,
        lambda a: a[::-1].copy()[::-1],
        lambda a: a[..., ::-1].copy()[..., ::-1],
        lambda a: a.repeat(2, axis=1)[:, ::2],
        lambda a: np.pad(a, ((3, 3), (5, 5), (0, 0)))[3:-3, 5:-5],
    ],
)
@pytest.mark.parametrize(("ground", "channels"), [(NOISE, 4), (OPAQUE, 4), (OPAQUE, 3)])
def test_arrays_of_any_layout(layout, ground, channels):
    target = layout(ground[..., :channels])
    TEXT.draw(target, AT)
    assert_blended(target, ground)


def test_a_premultiplied_array():
    target = np.rint(premultiplied(NOISE.astype(int))).astype(np.uint8)
    with Canvas(target, premultiplied=True) as canvas:
        canvas.draw(TEXT, AT)
    assert np.abs(target - premultiplied(over(NOISE))).max() <= 3


@pytest.mark.parametrize(("ground", "mode"), [(NOISE, "RGBA"), (OPAQUE, "RGB")])
def test_pillow_images(ground, mode):
    image = Image.fromarray(ground[..., : len(mode)])
    TEXT.draw(image, AT)
    assert_blended(np.asarray(image), ground)


@pytest.mark.parametrize(
    ("flags", "depth", "masks"),
    [
        (pygame.SRCALPHA, 32, (0xFF0000, 0xFF00, 0xFF, 0xFF000000)),
        (pygame.SRCALPHA, 32, (0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
        (pygame.SRCALPHA, 32, (0xFF000000, 0xFF0000, 0xFF00, 0xFF)),
        (0, 32, (0xFF0000, 0xFF00, 0xFF, 0)),
        (0, 24, (0xFF0000, 0xFF00, 0xFF, 0)),
        (0, 24, (0xFF, 0xFF00, 0xFF0000, 0)),
    ],
)
def test_surfaces_of_any_channel_order(flags, depth, masks):
    ground, surface = NOISE if flags else OPAQUE, pygame.Surface(SIZE, flags, depth, masks)
    for (y, x), _ in np.ndenumerate(ground[..., 0]):
        surface.set_at((x, y), ground[y, x].tolist())
    TEXT.draw(surface, pygame.Vector2(AT))
    assert not surface.get_locked()
    assert_blended(
        np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8).reshape(ground.shape), ground
    )


def test_the_display_a_subsurface_and_a_clip_rectangle(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    screen = pygame.display.set_mode(SIZE)
    expected = np.zeros((*SIZE[::-1], 3))
    expected[10:35, 20:47] = drawn(TEXT, SIZE, background=(0, 0, 0, 255))[10:35, 20:47, :3]
    TEXT.draw(screen.subsurface((20, 10, 27, 25)), (-20, -10))
    assert (pygame.surfarray.array3d(screen).swapaxes(0, 1) == expected).all()
    screen.fill("black")
    screen.set_clip((20, 10, 27, 25))
    TEXT.draw(screen)
    assert (pygame.surfarray.array3d(screen).swapaxes(0, 1) == expected).all()
    pygame.display.quit()


def test_a_canvas_that_is_kept_follows_its_surfaces_clip():
    surface = pygame.Surface(SIZE)
    canvas = Canvas(surface)
    surface.set_clip((0, 0, 1, 1))
    canvas.draw(TEXT)
    canvas.flush()
    assert not pygame.surfarray.array3d(surface).any()
    surface.set_clip(None)
    canvas.draw(TEXT)
    canvas.flush()
    assert pygame.surfarray.array3d(surface).any()


def test_a_text_as_an_array_an_image_and_a_surface():
    pixels = TEXT.render()
    assert pixels.shape == (TEXT.ink_box[3], TEXT.ink_box[2], 4)
    assert (np.asarray(TEXT.to_image()) == pixels).all()
    assert pygame.image.tobytes(TEXT.to_surface(), "RGBA") == pixels.tobytes()
    assert TEXT.render(background="navy")[0, 0].tolist() == [0, 0, 128, 255]
    assert not TEXT.render(-1).any()


@pytest.mark.parametrize(
    "anchor",
    [
        "topleft",
        "midtop",
        "topright",
        "midleft",
        "center",
        "midright",
        "bottomleft",
        "midbottom",
        "bottomright",
    ],
)
def test_anchors_are_pygames(anchor):
    text, rect = TEXT.replace(width=100, height=60), pygame.Rect(0, 0, 200, 120)
    setattr(rect, anchor, (200, 120))
    assert text.box((200, 120), anchor=anchor, scale=2) == tuple(rect)
    assert (
        drawn(text, (400, 240), (200, 120), anchor=anchor, scale=2)
        == drawn(text, (400, 240), rect.topleft, scale=2)
    ).all()


def test_nothing_is_drawn_before_the_flush_or_after_an_error():
    frame = np.zeros((50, 50, 4), np.uint8)
    with pytest.raises(ZeroDivisionError), Canvas(frame) as canvas:
        canvas.draw(TEXT)
        assert 1 / 0
    canvas.flush()
    assert not frame.any()


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (np.zeros((4, 4), np.uint8), r"\(4, 4\)"),
        (np.zeros((4, 4, 4)), "float64"),
        (np.broadcast_to(np.uint8(0), (4, 4, 4)), "read-only"),
        (Image.new("P", (4, 4)), "not P"),
        (pygame.Surface((4, 4), depth=16), "not 16"),
        ([[0]], "not list"),
    ],
)
def test_a_bad_target_is_refused_by_name(target, cause):
    with pytest.raises(MediaError, match=cause):
        Canvas(target)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"thing": "Hello"}, "not str"),
        ({"anchor": "centre"}, "did you mean 'center'"),
        ({"pos": (1, 2, 3)}, "pair"),
        ({"scale": "big"}, "big"),
        ({"t": "now"}, "now"),
        ({"fill": "blurple"}, "not a colour"),
        ({"tint": (0.5, 0.5, 0.5)}, "integers"),
    ],
)
def test_a_bad_draw_is_refused_and_spoils_no_other(arguments, cause):
    frame = np.zeros((*SIZE[::-1], 4), np.uint8)
    with Canvas(frame) as canvas:
        with pytest.raises(StyleError, match=cause):
            canvas.draw(**{"thing": TEXT} | arguments)
        canvas.draw(TEXT, AT)
    assert (frame == drawn(TEXT, SIZE, AT)).all()


def test_a_surface_with_an_alpha_mask_but_no_srcalpha_is_opaque():
    """As macOS makes them."""
    text = Text("Neon", "neon", size=24)
    plain, masked = (pygame.Surface(SIZE, 0, 32, (0xFF0000, 0xFF00, 0xFF, a)) for a in (0, 0xFF000000))
    for surface in (plain, masked):
        surface.fill(0)
        text.draw(surface)
    expected = pygame.surfarray.array3d(plain)
    assert expected.any() and (pygame.surfarray.array3d(masked) == expected).all()
    assert (Picture(masked).image.pixels == Picture(plain).image.pixels).all()
