"""`Text.save`, `Text.frames` and Jupyter's display, checked by decoding what was written."""

import base64
import io
import json
import re
import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from glyphfx import Glow, Picture, Text, Texture, Typing, video
from glyphfx.errors import GlyphfxWarning, LimitError, MediaError, StyleError

pytestmark = pytest.mark.filterwarnings("error::glyphfx.errors.GlyphfxWarning")
ANIMATIONS = ["a.gif", "a.apng", "a.webp"]


def visible(frame):
    return np.asarray(frame) * (np.asarray(frame)[..., 3:] > 0)


def played(path):
    """Each frame with its delay in milliseconds."""
    with Image.open(path) as image:
        return [(visible(f.convert("RGBA")), f.info.get("duration")) for f in ImageSequence.Iterator(image)]


def movie(path):
    with av.open(path) as container:
        stream = container.streams.video[0]
        is_vp9 = stream.codec_context.name == "vp9"
        decoder = av.CodecContext.create("libvpx-vp9", "r") if is_vp9 else stream.codec_context
        return [frame for packet in container.demux(stream) for frame in decoder.decode(packet)]


@pytest.mark.parametrize("name", ["a.png", "A.PNG", "a.webp", "a.apng"])
@pytest.mark.parametrize("t", [None, 0.3])
def test_a_still_is_the_render(tmp_path, name, t):
    text = Text("Hi" if t is None else "<wave>Hi", "neon")
    text.save(tmp_path / name, t=t)
    assert np.array_equal([frame for frame, _ in played(tmp_path / name)], [visible(text.render(t))])


def test_png_is_the_still_of_a_moving_text_unless_given_a_length(tmp_path):
    text = Text("<wave>Hi", typing=Typing())
    text.save(tmp_path / "a.png")
    assert np.array_equal(Image.open(tmp_path / "a.png"), text.render())
    text.save(tmp_path / "a.png", duration=1)
    assert sum(delay for _, delay in played(tmp_path / "a.png")) == 1000


@pytest.mark.parametrize("name", ANIMATIONS)
@pytest.mark.parametrize("fps", [24, 30, 50, 60, 144])
def test_delays_add_up_and_none_is_one_that_browsers_stretch(tmp_path, name, fps):
    Text("{fade}" + "abcd " * 4, size=12, typing=Typing(cps=11)).save(tmp_path / name, fps=fps, duration=3)
    delays = [delay for _, delay in played(tmp_path / name)]
    assert sum(delays) == 3000
    assert min(delays) >= {"a.gif": 20, "a.webp": 11, "a.apng": 1}[name]
    assert delays[-1] > 800


def test_frames_are_the_renders_at_each_time(tmp_path):
    text = Text("{size}<shake>Run <wave>now", typing=Typing(cps=20))
    renders = [text.render(index / 20) for index in range(20)]
    assert np.array_equal(list(text.frames(20, 1)), renders)
    text.save(tmp_path / "a.apng", fps=20, duration=1)
    frames = [frame for frame, delay in played(tmp_path / "a.apng") for _ in range(round(delay / 50))]
    assert np.array_equal(frames, [visible(render) for render in renders])
    text.save(tmp_path / "%02d.png", fps=20, duration=1)
    assert np.array_equal([Image.open(path) for path in sorted(tmp_path.glob("??.png"))], renders)


def test_by_default_it_plays_to_its_end_and_holds(tmp_path):
    text = Text("Hello there", typing=Typing(cps=20))
    text.save(tmp_path / "a.webp")
    last, hold = played(tmp_path / "a.webp")[-1]
    assert np.array_equal(last, visible(text.render())) and hold >= 1400


def test_a_loop_has_no_jump(tmp_path):
    Text("<wave>Waving").save(tmp_path / "a.apng", fps=23)
    frames = np.array([frame[..., 3] for frame, _ in played(tmp_path / "a.apng")], int)
    steps = np.abs(frames - np.roll(frames, 1, axis=0)).sum(axis=(1, 2))
    assert 0.7 < steps[0] / steps[1:].mean() < 1.3


@pytest.mark.parametrize("page", ["white", "black"])
def test_the_default_gif_is_clean_on_any_page(tmp_path, page):
    text = Text("You found the <color=gold>Moon Blade")
    text.save(tmp_path / "a.gif")
    ((gif, _),), exact = played(tmp_path / "a.gif"), text.render()
    solid = exact[..., 3] >= 128
    assert np.array_equal(gif[..., 3] == 255, solid)
    assert np.abs(gif.astype(int) - exact)[solid][:, :3].max() <= 6
    assert gif[solid & (exact[..., 3] < 255)][:, :3].max() < 60  # the rim is outline, with no light fringe
    text.save(tmp_path / "a.gif", background=page)
    assert np.abs(played(tmp_path / "a.gif")[0][0].astype(int) - text.render(background=page)).max() <= 8


@pytest.mark.parametrize(("markup", "style"), [("Open", "neon"), ("<alpha=40%>ghost", "default")])
def test_a_translucent_gif_keeps_its_alpha(tmp_path, markup, style):
    text = Text(markup, style, size=96, effects="")
    text.save(tmp_path / "a.gif")
    blurred = [
        np.asarray(Image.fromarray(pixels[..., 3]).resize((12, 5), Image.Resampling.BILINEAR), int)
        for pixels in (played(tmp_path / "a.gif")[0][0], text.render())
    ]
    assert np.abs(blurred[0] - blurred[1]).max() <= 6 < blurred[1].mean()


def test_an_odd_mp4_is_padded_with_its_background(tmp_path):
    Text("Hi").save(tmp_path / "a.mp4", frame=(301, 75), background="#2060c0", duration=0.2)
    frames = movie(tmp_path / "a.mp4")
    assert [(f.width, f.height, f.format.name) for f in frames] == [(302, 76, "yuv420p")] * 6
    assert np.abs(frames[0].to_ndarray(format="rgb24")[-1, -1] - [0x20, 0x60, 0xC0]).max() <= 3


@pytest.mark.parametrize("name", ["a.webm", "a.mov"])
@pytest.mark.parametrize("layers", [[], [Glow(12, "gold")]])
def test_webm_and_mov_keep_partial_alpha_and_its_colour(tmp_path, name, layers):
    text = Text("Glow", size=48, fill="gold", layers=layers)
    text.save(tmp_path / name, duration=0.2)
    exact = text.render().astype(int)
    decoded = movie(tmp_path / name)[-1].to_ndarray(format="rgba")[: exact.shape[0], : exact.shape[1]]
    partial = (exact[..., 3] > 20) & (exact[..., 3] < 235)
    assert partial.sum() > 400
    assert np.abs(decoded - exact)[partial][:, 3].mean() < 2
    assert np.abs(decoded - exact)[partial][:, :3].mean(axis=0).max() < 4


@pytest.mark.parametrize("name", ["a.mp4", "a.jpg"])
def test_a_format_without_alpha_says_which_background_it_used(tmp_path, name):
    text = Text("Glow", layers=[Glow(12, "cyan")])
    with pytest.warns(GlyphfxWarning, match="background is black"):
        text.save(tmp_path / name)
    exact = text.render(background="black")[..., :3].astype(int)
    decoded = movie(tmp_path / name)[0].to_ndarray(format="rgb24")[: exact.shape[0], : exact.shape[1]]
    assert np.abs(decoded - exact).mean() < 4


@pytest.mark.parametrize(
    ("placing", "pos", "anchor"),
    [
        ({}, (100, 50), "center"),
        ({"pos": ("25%", "80%")}, (50, 80), "center"),
        ({"pos": (10, "20px"), "anchor": "topleft"}, (10, 20), "topleft"),
        ({"anchor": "bottomright"}, (195, 95), "bottomright"),
    ],
)
def test_placing_in_a_frame(tmp_path, placing, pos, anchor):
    text, expected = Text("Hi", size=20), np.zeros((100, 200, 4), np.uint8)
    text.save(tmp_path / "a.png", frame=(200, 100), **placing)
    text.draw(expected, pos, anchor=anchor)
    assert expected.any() and np.array_equal(Image.open(tmp_path / "a.png"), expected)


def test_a_text_that_leaves_its_frame_warns(tmp_path):
    with pytest.warns(GlyphfxWarning, match="outside the 50x50 frame"):
        Text("Much too long").save(tmp_path / "a.png", frame=(50, 50))


def test_an_image_is_the_frame_or_covers_it(tmp_path):
    photo = Image.new("RGB", (300, 100), "red")
    photo.paste("blue", (90, 0, 210, 100))
    photo.save(tmp_path / "photo.png")
    Text("Hi").save(tmp_path / "a.png", background=str(tmp_path / "photo.png"))
    assert Image.open(tmp_path / "a.png").size == (300, 100)
    Text("Hi").save(tmp_path / "a.png", background=photo, frame=(200, 200))
    assert Image.open(tmp_path / "a.png").getpixel((0, 0)) == (0, 0, 255, 255)


def test_an_input_image_is_never_overwritten(tmp_path):
    Image.new("RGB", (90, 90), "red").save(path := tmp_path / "photo.png")
    before = path.read_bytes()
    with pytest.raises(MediaError, match="also an input"):
        Text("Hi").save(path, background=path)
    with pytest.raises(MediaError, match="also an input"):
        Text("Hi", layers=[Glow(fill=Texture(path))]).save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", [*ANIMATIONS, "a.mp4", "a.webm", "a.mov", "%d.png"])
def test_an_interrupted_save_changes_nothing(tmp_path, name):
    def interrupt(done, total):
        if done > total * 0.7:
            raise KeyboardInterrupt

    (tmp_path / name.replace("%d", "0")).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        Text("<wave>Hi").save(tmp_path / name, background="black", duration=0.5, progress=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", [*ANIMATIONS, "a.png", "a.mp4", "a.webm", "a.mov"])
@pytest.mark.parametrize("markup", ["", "<wave>  "])
def test_empty_text(tmp_path, name, markup):
    Text(markup).save(tmp_path / name, background="red")
    if name in ("a.mp4", "a.webm", "a.mov"):
        assert movie(tmp_path / name)
    else:
        assert (played(tmp_path / name)[0][0] == (255, 0, 0, 255)).all()


@pytest.mark.parametrize(
    ("name", "arguments", "error", "message"),
    [
        ("a.giff", {}, MediaError, "did you mean '.gif'"),
        ("a.gif", {"fps": 0}, StyleError, "fps"),
        ("a.gif", {"duration": float("nan")}, StyleError, "duration"),
        ("a.gif", {"duration": 1e9}, LimitError, "export's length"),
        ("a.apng", {"duration": 2e4, "fps": 999}, LimitError, "frames"),
        ("a.png", {"frame": (1e5, 1e5)}, LimitError, "picture"),
        ("a.mp4", {"frame": (20_000, 64)}, LimitError, "video's side"),
        ("a.webp", {"frame": (20_000, 64)}, LimitError, "WebP picture's side"),
        ("a.png", {"frame": (0, 5)}, StyleError, "frame"),
        ("a.png", {"pos": (1, 2)}, StyleError, "give frame"),
        ("a.png", {"frame": (99, 99), "pos": ("left", 2)}, StyleError, "'left'"),
        ("a.png", {"frame": (99, 99), "anchor": "centre"}, StyleError, "did you mean 'center'"),
        ("a.png", {"background": "blak"}, StyleError, "did you mean 'black'"),
        ("a.png", {"background": "no.jpg"}, MediaError, r"no\.jpg"),
        ("a.jpg", {"duration": 1}, MediaError, "one frame"),
        ("a.gif", {"sheet": True}, MediaError, "PNG, WebP or JPEG"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(tmp_path, name, arguments, error, message):
    with pytest.raises(error, match=message):
        Text("<wave>Hi").save(tmp_path / name, **arguments)
    assert not list(tmp_path.iterdir())


def test_sheet(tmp_path):
    text = Text("<bounce>+25")
    text.save(tmp_path / "hit.png", sheet=True, fps=10, duration=1)
    entry = json.loads((tmp_path / "hit.json").read_text())["frames"]["hit_0003.png"]
    (x, y, w, h), (left, top, _, _) = entry["frame"].values(), entry["spriteSourceSize"].values()
    sprite = np.asarray(Image.open(tmp_path / "hit.png"))[y : y + h, x : x + w]
    assert np.array_equal(sprite, text.render(0.3)[top : top + h, left : left + w])


@pytest.mark.parametrize("name", [*ANIMATIONS, "a.mp4"])
def test_frames_are_streamed(tmp_path, name):
    text, arguments = Text("<wave>Hi"), {"frame": (256, 256), "background": "black", "fps": 25}
    text.save(tmp_path / name, duration=1, **arguments)
    tracemalloc.start()
    text.save(tmp_path / name, duration=10, **arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250 * 256 * 256 * 4 / 2  # half of what holding the frames would take


def test_jupyter_shows_a_still_or_an_animation():
    assert Text("Hi")._repr_html_() is None
    text = Text('<wave>"a" <3')
    assert np.array_equal(Image.open(io.BytesIO(text._repr_png_())), text.render())
    alt, data = re.fullmatch(
        '<img alt="([^"<]*)" src="data:image/webp;base64,(.*)">', text._repr_html_()
    ).groups()
    assert alt == "&quot;a&quot; &lt;3"
    assert len(played(io.BytesIO(base64.b64decode(data)))) > 10


def test_the_moviepy_example_in_the_docs():
    moviepy = pytest.importorskip("moviepy")
    page = (Path(__file__).parents[2] / "docs/export.md").read_text("utf-8")
    exec(re.search(r"## MoviePy.*?```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    title = names["title"]
    film = moviepy.CompositeVideoClip(
        [moviepy.ColorClip(names["clip"].size, (0, 0, 200), duration=3), names["clip"]]
    )
    assert (
        np.abs(film.get_frame(1.5) - title.render(1.5, background=(0, 0, 200))[..., :3].astype(int)).max()
        <= 2
    )


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("100%done.png", "100%done.png"),
        ("5%día.png", "5%día.png"),
        ("%2d_.png", "00_.png"),
        ("%02dx.png", "00x.png"),
    ],
)
def test_a_percent_sign_before_a_word_is_part_of_the_name(tmp_path, name, written):
    Text("Hi").save(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [written]


@pytest.mark.parametrize(
    ("path", "cause"), [(io.BytesIO(), "not BytesIO"), (None, "not NoneType"), ("a\0.png", "NUL")]
)
def test_an_output_that_is_no_path_is_named(path, cause):
    with pytest.raises(MediaError, match=cause):
        Text("Hi").save(path)
    with pytest.raises(MediaError, match=cause):
        video.overlay(None, [], path)


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.webp", "a.apng", "a.mov", "f/%02d.png"])
def test_a_picture_is_saved_as_a_text_is(tmp_path, name):
    Picture(np.full((6, 8, 3), 200, np.uint8)).save(tmp_path / name, duration=0.1)
    assert any(path.is_file() and path.stat().st_size for path in tmp_path.rglob("*"))


def test_a_pictures_own_file_is_not_overwritten(tmp_path):
    Text("a").save(path := tmp_path / "a.png")
    with pytest.raises(MediaError, match="also an input"):
        Picture(path, "red").save(path)
