"""Caches are bounded in bytes, and what is huge is cheap or is refused first."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest

import glyphfx
from glyphfx import (
    Bevel,
    BitmapFont,
    Canvas,
    Copies,
    Cue,
    Glow,
    InnerGlow,
    InnerShadow,
    LimitError,
    Mask,
    Outline,
    Particles,
    Picture,
    Scene,
    Shadow,
    Text,
    Texture,
)  # fmt: skip
from glyphfx.atlas import baker
from glyphfx.batching import builder
from glyphfx.settings import settings
from glyphfx.style.image import Image


def masked(canvas, image):
    with canvas.clip(Mask(Picture(image))):
        canvas.draw(Text("a"))


def two_moving(canvas, image):
    for word in "ab":
        canvas.draw(Text(f"<wave>{word}", fill=Texture(image)), t=1)


def grid_font(image):
    return BitmapFont(image, "aA", 16)


USES = {
    "a draw's fill": lambda canvas, image: canvas.draw(Text("a"), fill=Texture(image)),
    "a style's fill": lambda canvas, image: canvas.draw(Text("a", fill=Texture(image))),
    "a layer's fill": lambda canvas, image: canvas.draw(Text("a", layers=[Outline(2, Texture(image))])),
    "a sprite": lambda canvas, image: canvas.draw(Text("<sprite=a>", sprites={"a": image})),
    "a bitmap font": lambda canvas, image: canvas.draw(Text("<smallcaps>a", font=grid_font(image))),
    "a picture": lambda canvas, image: canvas.draw(Picture(image)),
    "particles": lambda canvas, image: canvas.draw(Particles(image, [(0, 0)])),
    "a mask": masked,
    "moving texts": two_moving,
    "a scene": lambda canvas, image: canvas.draw(Scene((9, 9), [Cue(Text("a", fill=Texture(image)))]), t=0),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_dropped_images_are_freed_beyond_a_budget(use, monkeypatch):
    monkeypatch.setattr(settings, "cache_bytes", settings.cache_bytes)
    glyphfx.configure(cache_bytes=2 << 20)
    images = [Image(np.dstack([np.eye(256, dtype=np.uint8) * level] * 3)) for level in range(1, 13)]
    alive = [weakref.ref(image) for image in images]
    while images:
        with Canvas(np.zeros((40, 40, 4), np.uint8)) as canvas:
            use(canvas, images.pop())
    gc.collect()
    assert sum(image().pixels.nbytes for image in alive if image()) <= settings.cache_bytes // 4


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "layer",
    [
        Glow(400),
        Bevel(200),
        InnerShadow(offset=(300, 300)),
        InnerGlow(100),
        Outline(300),
        Shadow(blur=200),
        Copies(distance=400),
    ],
    ids=lambda layer: type(layer).__name__,
)
def test_a_huge_layer_takes_no_more_memory_on_small_text_than_on_large(layer, monkeypatch):
    monkeypatch.setattr(baker, "_KEPT_MEMORY", 0)
    frame = np.zeros((50, 50, 4), np.uint8)
    builder.builder.reset()  # so that the atlas has room, and need not grow
    Text("a").draw(frame)
    large, small = (
        peak_bytes(lambda size=size: Text("e", size=size, layers=[layer]).draw(frame)) for size in (128, 16)
    )
    assert small <= large


@pytest.mark.parametrize("baked", [False, True])
def test_too_many_shapes_are_refused_before_room_is_made_for_them(baked, monkeypatch):
    monkeypatch.setattr(builder, "FRAME_SHAPES", builder.FRAME_SHAPES._replace(most=50_000))
    builder.builder.reset()
    frame = np.zeros((20, 20, 4), np.uint8)

    def flush(in_view, out_of_view=0, draws=1):
        sparks = Particles(None, [(9, 9)] * in_view + [(900, 9)] * out_of_view)
        with Canvas(frame) as canvas:
            for _ in range(draws):
                canvas.draw(sparks)

    for draws in (1, 1000):
        flush(int(baked))
        with pytest.raises(LimitError, match="shapes in view"):
            flush(50_000 // draws + 1, draws=draws)
        assert builder.builder.quads.capacity < 1000
    flush(50_000, out_of_view=9000)
    assert frame[9, 9, 3] == 255


def test_an_inner_shadow_moved_far_off_is_as_clean_as_one_moved_just_clear():
    near, far = (
        Text("Hamburg", size=16, layers=[InnerShadow(offset=(length, length), fill="red")]).render()
        for length in (30, 700)
    )
    assert (near == far).all()
