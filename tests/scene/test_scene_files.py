"""Scene files give what the same scene does in Python, name their faults and stay in their folder."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from glyphfx import (
    Cue,
    Emitter,
    GlyphfxError,
    GlyphfxWarning,
    Gradient,
    Keys,
    LimitError,
    Mask,
    MediaError,
    Outline,
    Picture,
    Scene,
    Shape,
    SoftRect,
    Style,
    StyleError,
    Text,
    Texture,
    Typewriter,
)
from glyphfx.cli import cli

FONT = Path(__file__).parents[1] / "assets" / "fonts" / "NotoSans-Regular.ttf"
SIZE = "size = [160, 90]\n"
CUE = SIZE + "[[cues]]\n"

WHOLE = """
version = 1
size = [160, 90]
background = "<var=ground>"

[values]
ground = "navy"
name = "Ada"
until = 1

[styles]
shout = { base = "quiet", size = 30 }
quiet = { base = "parts/look.toml", fill = "lime" }

[[cues]]
text = "{fade}<var=name> <style=quiet>x"
style = "shout"
font = "font.ttf"
width = 150
end = "<var=until>"
pos = ["50%", { keys = [[0, 30], [1, 40]] }]
scale = { keys = [[0, 2], [0.4, 1]], ease = "out-back" }
clip = { box = { keys = [[0, [0, 0, 40, 90]], [0.5, [0, 0, 160, 90]]] }, softness = 4 }

[[cues]]
picture = "dot.png"
width = 30
height = 20
layers = [{ type = "outline", width = 2 }]
anchor = "topleft"
opacity = { keys = [[-0.5, 1], ["end", 0]] }
end = 1

[[cues]]
rect = [60, 20]
radius = 5
fill = { type = "gradient", stops = ["<var=ground> 10%", "red"] }
anchor = "bottomleft"
clip = { mask = { text = "MM", size = 40 }, pos = [0, 50], invert = true }

[[cues]]
path = "M0 0H20L10 20Z"
angle = 20

[[cues]]
emitter = { image = "dot.png", burst = 5, scale = [1, 2] }
scale = 0.5

[[cues]]
scene = "parts/badge.toml"
values = { who = "<var=name>!" }
anchor = "bottomright"
start = 0.2
"""
BADGE = 'size = [70, 30]\n[[cues]]\nellipse = [70, 30]\n[[cues]]\ntext = "<var=who>"\nsize = 14\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The scene's folder is "in". The working directory, above it, has files too."""
    monkeypatch.chdir(tmp_path)
    Path("in/parts").mkdir(parents=True)
    for place in "in", ".":
        Image.fromarray(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)).save(
            f"{place}/dot.png"
        )
        shutil.copy(FONT, f"{place}/font.ttf")
    Path("in/parts/look.toml").write_text("italic = true")
    Path("in/parts/badge.toml").write_text(BADGE)


def load(toml, values=None, **options):
    Path("in/a.toml").write_text(toml, "utf-8")
    return Scene.load("in/a.toml", values, **options)


def in_python(name="Ada", ground="navy", until=1):
    quiet = Style(italic=True, fill="lime")
    shout = quiet.replace(size=30, font="in/font.ttf", styles={"quiet": quiet})
    who = Text("<var=who>", size=14, values={"who": name + "!"})
    cues = [
        Cue(
            Text("{fade}<var=name> <style=quiet>x", shout, width=150, values={"name": name}),
            end=until,
            pos=("50%", Keys({0: 30, 1: 40})),
            scale=Keys({0: 2, 0.4: 1}, "out-back"),
            clip=SoftRect(Keys({0: (0, 0, 40, 90), 0.5: (0, 0, 160, 90)}), 4),
        ),
        Cue(
            Picture("in/dot.png", layers=[Outline(2)], width=30, height=20),
            0,
            1,
            None,
            "topleft",
            opacity=Keys({-0.5: 1, "end": 0}),
        ),
        Cue(
            Shape.rect((60, 20), 5, Gradient([f"{ground} 10%", "red"])),
            anchor="bottomleft",
            clip=Mask(Text("MM", size=40), (0, 50), invert=True),
        ),
        Cue(Shape("M0 0H20L10 20Z"), angle=20),
        Cue(Emitter(image="in/dot.png", burst=5, scale=(1, 2)), scale=0.5),
        Cue(Scene((70, 30), [Cue(Shape.ellipse((70, 30))), Cue(who)]), 0.2, anchor="bottomright"),
    ]
    return Scene((160, 90), cues, background=ground)


def assert_same(one, other):
    frames = [np.stack(list(scene.frames(5))) for scene in (one, other)]
    assert frames[0].any() and np.array_equal(*frames)


def test_a_file_is_the_scene_that_python_makes():
    assert_same(scene := load(WHOLE), in_python())
    assert_same(pickle.loads(pickle.dumps(scene)), scene)


def test_values_fill_settings_and_stay_text_in_markup():
    name = "<b><var=ground></noparse>"
    assert_same(load(WHOLE, {"name": name, "ground": "teal", "until": "0.5"}), in_python(name, "teal", 0.5))


def test_a_number_keeps_its_spelling_in_a_text():
    toml = SIZE + '[values]\nn = 1\n[[cues]]\ntext = "<var=n>"\nend = "<var=n>"'
    (cue,) = load(toml, {"n": "01.50"}).cues
    assert (cue.text.plain, cue.end) == ("01.50", 1.5)


def test_a_program_can_give_an_image_as_a_value():
    pixels = np.full((4, 4, 4), 255, np.uint8)
    assert_same(load(CUE + 'picture = "<var=p>"', {"p": pixels}), Scene((160, 90), [Cue(Picture(pixels))]))


def test_a_mistyped_value_warns():
    with pytest.warns(GlyphfxWarning, match="takes no value 'nmae'; did you mean 'name'"):
        load(WHOLE, {"nmae": "Bo"})


def test_a_style_can_extend_the_preset_of_its_name_and_reaches_inner_tables():
    toml = SIZE + '[styles]\ndefault = { base = "default", size = 9 }\n[[cues]]\n'
    scene = load(toml + 'scene = { size = [9, 9], cues = [{ text = "a" }] }')
    assert scene.cues[0].text.cues[0].text.style == Style.load("default").replace(size=9)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding):
    Path("in/w.toml").write_bytes(WHOLE.replace("parts/", "parts\\\\").replace("\n", "\r\n").encode(encoding))
    assert_same(Scene.load("in/w.toml"), in_python())


def test_dump_and_load_give_the_same_frames():
    scene = in_python("<b><var=x></noparse>")
    scene.dump("in/b.toml")
    assert_same(Scene.load("in/b.toml"), scene)
    text = Path("in/b.toml").read_text()
    assert '"dot.png"' in text and "data:" not in text
    assert_same(Scene.load("in/b.toml", {"name": "Bo", "who": "Bo!"}), in_python("Bo"))


def test_a_dump_embeds_what_lies_outside_and_keeps_clashing_values_apart():
    grey = np.arange(6400, dtype=np.uint8).reshape(80, 80)
    texts = [Text("<var=n>", fill=Texture("dot.png"), values={"n": n}) for n in (1, "<var=n></noparse>", "")]
    cues = [Cue(text, pos=(80, 20 + 30 * at), clip=Mask(grey, (30, 0))) for at, text in enumerate(texts)]
    cues += [
        Cue(Emitter(colors=["red"])),
        Cue(Emitter(image=Shape.rect((4, 2)))),
        Cue("<wave>a", flash=Keys({0: "white", 1: (0, 0, 0, 0)})),
    ]
    scene = Scene((160, 90), cues, background="dot.png", duration=1)
    scene.dump("in/b.toml")
    assert_same(Scene.load("in/b.toml"), scene)


def test_a_dump_warns_of_a_font_that_it_cannot_hold():
    scene = Scene((160, 90), [Cue(Text("a", font="./font.ttf"))])
    with pytest.warns(GlyphfxWarning, match="font.ttf is outside"):
        scene.dump("in/b.toml")
    assert_same(Scene.load("in/b.toml", folders=["."]), scene)


@pytest.mark.parametrize("shown", [lambda canvas, t: None, Typewriter(Text("a"))])
def test_what_no_file_can_hold_is_refused(shown):
    with pytest.raises(StyleError, match="cue 2: a file holds texts"):
        Scene((9, 9), [Cue("a"), Cue(shown)]).dump("b.toml")
    assert not Path("b.toml").exists()


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("", "a scene needs a size"),
        ("size = [1", "not valid TOML"),
        ("size = 3", "expected a list of 2"),
        ("version = 2\nnew = 1", "it has version 2"),
        (SIZE + "[[cue]]", "unknown key 'cue'; did you mean 'cues'"),
        (SIZE + "[cues]", "double brackets"),
        (SIZE + "values = 3", "values: expected a table"),
        (SIZE + 'background = "blu"', "background: 'blu' is not a colour"),
        (SIZE + "[styles]\nx = { sise = 3 }", "styles: x: unknown key 'sise'"),
        (SIZE + '[styles]\nx = "y"\ny = "x"', "'x' is based on itself"),
        (
            SIZE + '[styles]\nshout = {}\n[[cues]]\ntext = "a"\nstyle = "shot"',
            "style: .* did you mean 'shout'",
        ),
        (CUE + "end = 1", r"cue 1 \(line 2\): it needs one of the keys text"),
        (CUE + 'txet = "a"', "did you mean 'text'"),
        (CUE + "text = 3", "text: expected str"),
        (CUE + 'text = "a"\n\n[[cues]]\ntext = "b"\nstrat = 1', r"cue 2 \(line 5\): .*did you mean 'start'"),
        (CUE + 'text = "a"\ncolor = "red"', "did you mean 'fill'"),
        (CUE + 'text = "a"\nduration = 1', "belongs above"),
        (CUE + 'text = "a"\nrect = [1, 1]', "both 'text' and 'rect'"),
        (CUE + 'text = "<size=x>a"', "cue 1 .*: text: <size=x>"),
        (CUE + 'text = "<var=who>"', "text: .*no value was given for 'who'"),
        (CUE + 'text = "a"\nfill = "<var=c>"', "fill: no value was given for 'c'"),
        (CUE + 'text = "a"\nscale = { keys = [[1, 1], [0.5, 2]] }', "scale: .*out of order"),
        (CUE + 'text = "a"\nscale = { keys = [[1, "red"]] }', "scale: the key at 1"),
        (CUE + 'text = "a"\nscale = { keys = [[1, 1]], eas = "x" }', "scale: .*did you mean 'ease'"),
        (CUE + 'text = "a"\nlayers = [{ type = "glow", raduis = 1 }]', r"layers\[0\]: unknown key 'raduis'"),
        (CUE + 'text = "a"\nclip = [0, 0, 1, 1]', "clip: expected a table"),
        (CUE + 'text = "a"\nfont = "No Such"', "cue 1 .*no font is named"),
        (CUE + 'picture = "no.png"', "cue 1 .*: picture: cannot read the image .*no.png"),
        (CUE + 'path = "M0 0 X"', "cue 1 .*path"),
        (CUE + "emitter = { brust = 1 }", "emitter: .*did you mean 'burst'"),
        (CUE + 'scene = "no.toml"', "cue 1 .*: scene: cannot read .*no.toml"),
        (CUE + 'scene = "./a.toml"', "cue 1 .*: scene: ./a.toml holds itself"),
        (CUE + 'scene = "<var=s>"', "cannot come from a value"),
        (CUE + 'scene = "parts/badge.toml"', r"scene: parts/badge.toml: cue 2 \(line 4\): text: .*'who'"),
    ],
)
def test_a_fault_names_the_file_the_cue_and_the_key(toml, message):
    with pytest.raises(GlyphfxError, match=f"^in/a.toml: .*{message}"):
        load(toml)


def test_a_value_of_any_wrong_kind_is_a_fault_and_no_crash():
    lines = WHOLE.split("\n")
    for at, line in enumerate(lines):
        for wrong in (
            ("true", '"?"', "[[1], {}]", "{ keys = 1 }", "nan", "1979-05-27") if " = " in line else ()
        ):
            try:
                load("\n".join([*lines[:at], f"{line.split(' = ')[0]} = {wrong}", *lines[at + 1 :]]))
            except GlyphfxError as error:
                assert str(error).startswith("in/a.toml: ")


OUTSIDE = [
    CUE + 'picture = "../dot.png"',
    CUE + 'picture = "link/dot.png"',
    CUE + 'picture = "<var=above>"',
    CUE + 'picture = "parts/<var=name>.png"',
    SIZE + 'background = "../dot.png"',
    CUE + 'emitter = { image = "../dot.png" }',
    CUE + 'text = "a"\nclip = { mask = "../dot.png" }',
    CUE + 'rect = [1, 1]\nfill = { type = "texture", image = "../dot.png" }',
    CUE + 'text = "a"\nsprites = { a = "../dot.png" }',
    CUE + 'text = "a"\nfont = ["Inter", "../font.ttf#0"]',
    CUE + 'text = "a"\nfont = "bare.ttf"',
    CUE + 'text = "a"\nstyle = "../look.toml"',
    CUE + 'text = "a"\nstyle = "parts/based.toml"',
    CUE + 'text = "a"\nstyles = { a = { font = "../font.ttf" } }',
    CUE + 'scene = "../other.toml"',
    CUE + 'scene = "parts/reaching.toml"',
]


@pytest.mark.parametrize("toml", OUTSIDE, ids=lambda toml: toml.split("\n")[-1])
def test_it_names_only_files_in_its_folder_unless_told(toml):
    Path("in/link").symlink_to(Path.cwd(), target_is_directory=True)
    shutil.copy(FONT, "bare.ttf")
    Path("look.toml").write_text("")
    Path("other.toml").write_text(SIZE)
    Path("in/parts/based.toml").write_text('base = "../../look.toml"')
    Path("in/parts/reaching.toml").write_text(CUE + 'picture = "../../dot.png"')
    values = {"above": Path("dot.png").absolute(), "name": "../../dot"}
    with pytest.raises(StyleError, match="is outside the scene's folder"):
        load(toml, values)
    assert load(toml, values, folders=["."]).size == (160, 90)


def test_a_background_with_no_dot_is_a_colour_whatever_files_there_are():
    shutil.copy("dot.png", "red")
    assert (load(SIZE + 'background = "red"').render() == (255, 0, 0, 255)).all()


@pytest.mark.parametrize(("files", "copies", "what"), [(40, 1, "nesting"), (9, 10, "cues")])
def test_nesting_and_counts_have_limits(files, copies, what):
    for at in range(files):
        Path(f"in/{at}.toml").write_text(SIZE + f'[[cues]]\nscene = "{at + 1}.toml"\n' * copies)
    Path(f"in/{files}.toml").write_text(SIZE)
    with pytest.raises(LimitError, match=what):
        Scene.load("in/0.toml")


@pytest.mark.parametrize("source", ["a.toml", "dot.png", "font.ttf", "parts/look.toml", "parts/badge.toml"])
def test_no_input_is_overwritten(source):
    scene = load(WHOLE)
    Path("out.png").symlink_to(f"in/{source}")
    with pytest.raises(MediaError, match="also an input"):
        scene.save("out.png")


def run(*arguments):
    return CliRunner().invoke(cli, arguments)


def test_render_takes_a_scene():
    load(WHOLE)
    result = run("render", "--scene", "in/a.toml", "--var", "name=Bo", "--time", "0.3", "-o", "a.png")
    assert result.exit_code == 0, result.output
    assert np.array_equal(np.asarray(Image.open("a.png")), in_python("Bo").render(0.3))
    result = run("render", "--scene", "in/a.toml", "--color", "red", "-o", "a.png")
    assert result.exit_code == 2 and "--color does not go with --scene" in result.stderr


def test_check_lists_the_faults_of_every_cue():
    load(WHOLE)
    Path("in/b.toml").write_text(
        CUE + 'text = "<wavee><var=x>"\n[[cues]]\ntext = "<var=y>"\n[[cues]]\nrect = 1'
    )
    result = run("check", "in/a.toml", "in/b.toml")
    first, second = result.stdout.splitlines()
    assert first.startswith("in/b.toml: cue 1 (line 2): text: <wavee> is not a tag")
    assert second.startswith("in/b.toml: cue 3 (line 6): ") and result.exit_code == 1


def test_a_keyed_anchor_rolls_a_cue_through_the_frame():
    toml = (
        CUE + 'rect = [20, 200]\nend = 2\npos = [80, 40]\nanchor = { keys = [[0, [0, 0]], ["end", [1, 1]]] }'
    )
    for t, corner in (0, (80, 40)), (0.2, (78, 20)), (1.8, (62, -140)):
        assert np.array_equal(
            load(toml).render(t),
            Scene((160, 90), [Cue(Shape.rect((20, 200)), 0, 2, corner, "topleft")]).render(t),
        )


@pytest.mark.parametrize(("box", "size"), [("width = 20", (20, 10)), ("width = 100\nheight = 30", (60, 30))])
def test_a_picture_is_scaled_to_fit(box, size):
    Image.new("RGB", (40, 20), "red").save("in/red.png")
    left, top, right, bottom = (
        load(CUE + f'picture = "red.png"\n{box}')
        .to_image()
        .getchannel("A")
        .point(lambda a: a > 127)
        .getbbox()
    )
    assert (right - left, bottom - top) == size
