import colorsys
import pickle
import warnings
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from glyphfx import (
    Cue,
    GlyphfxWarning,
    MarkupError,
    Outline,
    Scene,
    Shadow,
    Style,
    StyleError,
    Text,
    Typewriter,
    Typing,
    escape,
)
from glyphfx.animation.bound_effect import check_markup
from glyphfx.animation.registry import known_effects
from glyphfx.batch.table import cell_markup
from glyphfx.captions.parsing import parse_cue
from glyphfx.captions.subtitle import Subtitle
from glyphfx.cli import cli
from glyphfx.markup.document import SPRITE
from glyphfx.markup.parser import parse
from glyphfx.markup.values import Placeholders
from glyphfx.scene.file import SceneFile

pytestmark = pytest.mark.filterwarnings("error")

STYLE = Style(
    size=20,
    font=["Inter", "fonts/Title.ttf"],
    styles={"code": Style(font="Mono"), "loud": Style(weight=800)},
    sprites={"coin": np.zeros((2, 2, 4), np.uint8)},
    typing=Typing(cps=10),
)
TAGGED = "glyphfx", "tmp", "bbcode", "renpy", "yarn"


def read(markup, dialect, style=STYLE, **options):
    return parse(markup, style, effects=known_effects(), dialect=dialect, **options)


def field(document, name):
    runs = np.searchsorted(document.starts, range(len(document.text)), "right") - 1
    return [getattr(document.formats[run], name) for run in runs]


def meaning(document):
    effects = [tag._replace(position=0) for tag in document.effects]
    return document._replace(markup="", effects=effects, families=dict(document.families).keys())


SAME = {
    "bbcode": [
        ("a[b]b[i]c[/i][/b][u]d[/u][s]e", "a<b>b<i>c</i></b><u>d</u><s>e"),
        ("[color=DARK_RED]a[/color][color=green]b[color=6f2]c", "<color=darkred>a</color><#00ff00>b<#6f2>c"),
        ("[bgcolor=Web Gray]a[/bgcolor]b", "<mark=#808080>a</mark>b"),
        ("[font_size=30]a[/font_size]b", "<size=30>a</size>b"),
        ("[font=res://art/title.ttf]a[/font][code]b[/code]", "<font=Title>a</font><font=code>b</font>"),
        (
            '[font n="res://x/Title.otf" s=9 gl=2]a[/font]b',
            "<font=Title><size=9><cspace=2>a</font></size></cspace>b",
        ),
        ("[center]a[/center]\nb[p align=r]c", "<align=center>a</align>\nb\n<align=right>c"),
        ("[indent]a[indent]b", "<margin-left=20>a\n<margin-left=40>b"),
        ('[url={"k": "]"}]a[/url]', '<link=\'{"k": "]"}\'><u>a'),
        ("[url]x.org/a[/url]b", "<link=x.org/a><u>x.org/a</u></link>b"),
        ("[url href=x underline=never]a", "<link=x>a"),
        ("a[img]res://icons/coin.png[/img]b", "a<sprite=coin>b"),
        ("[lb]b[rb][br][char=2665][zwj][shy][rli]", "<noparse>[b]</noparse>\n♥<zwj><shy>\u2067"),
        (
            "[sic] [B] [right away] [hint] [1] {a} x[i+1] [",
            "<noparse>[sic] [B] [right away] [hint] [1] {a} x[i+1] [",
        ),
        ("[bounce a=2]a[/bounce][dissolve]b", "<bounce a=2>a</bounce>{dissolve}b"),
    ],
    "renpy": [
        ("{b}a{i}b{/i}{/b}{u}c{/}{s}d", "<b>a<i>b</i></b><u>c</u><s>d"),
        ("{b}{u}a{plain}b{/plain}c", "<b><u>a</b></u>b<b><u>c"),
        (
            "{size=+10}a{size=*0.51}b{/size}{size=-5}c{/size}{/size}{size=9}d",
            "<size=30>a<size=15>b<size=25>c<size=9>d",
        ),
        ("{alpha=0.5}a{alpha=*0.5}b{alpha=+2}c", "<alpha=0.5>a<alpha=0.25>b<alpha=1>c"),
        ("{color=#f00}a{/color}{k=-.5}b{/k}{space=30}c", "<#f00>a</color><cspace=-.5>b</cspace><space=30>c"),
        ("{a=jump:end}a{/a}b", "<link=jump:end><u>a</u></link>b"),
        ("{font=fonts/Title.ttf}a{/font}{=loud}b{/=loud}c", "<font=Title>a</font><style=loud>b</style>c"),
        ("{axis:weight=200}a{/axis}b", "<font-weight=200>a</font-weight>b"),
        ("{image=gui/coin.png}{alt}a {b}coin{/b}{w}{/alt}{noalt}b{/noalt}{#id}", "<sprite=coin>b"),
        ("a{w}b{w=1.5}c{p}d{p=2}e", "a<waitinput>b<waitfor=1.5>c<waitinput>\nd<waitfor=2>\ne"),
        (
            "{cps=20}a{cps=*2}b{/cps}{/cps}{cps=0}c{/cps}",
            "<speed=2>a<speed=4>b</speed></speed><notype>c</notype>",
        ),
        ("a{w}b{fast}c{w}", "<notype>ab</notype>c<waitinput>"),
        ("a{nw=2}{done} b{b}", "a<?nw=2>"),
        ("a\n{clear}\nb", "a<page>b"),
        ("{{a} [[b] 【【c｜d】 【e】 5%% a|b", "<noparse>{a} [b] 【c｜d】 【e】 5% a|b"),
        ("の{rb}東京{/rb}{rt}とう{b}きょう{/b}{/rt}へ", "の<ruby=とうきょう>東京</ruby>へ"),
        ("の東{rt}とう{/rt}葛\U000e0100{rt}かつ", "の<ruby=とう>東</ruby><ruby=かつ>葛\U000e0100"),
        ("【東｜とう】【京都|きょうと】だ", "<ruby=とう>東</ruby><ruby=きょうと>京都</ruby>だ"),
        ("{wave}a{/wave}{shake a=2}b{/shake}{bounce=3}c", "<wave>a</wave><shake a=2>b</shake><bounce=3>c"),
    ],
    "yarn": [
        ("Oh, [wave]a [bounce]b[/wave][/bounce]c", "Oh, <wave>a <bounce>b</wave></bounce>c"),
        ("[wave a=2][b][color=red]a[/]b", "<wave a=2><b><color=red>a</color></b></wave>b"),
        ('[ size = 12 ]a[ / size ][link="x y"]b', "<size=12>a</size><link='x y'>b"),
        ("a[pause/]b[pause=250/]c[pause=0.5 /]d", "a<waitfor=1>b<waitfor=.25>c<waitfor=.5>d"),
        ("A [sfx=door gain=2/] B[x/] C [x trimwhitespace=false/] D", "A <?sfx=door,gain=2>B<?x> C <?x> D"),
        ("[waitinput/] a[sprite=coin/][br/]", "<waitinput>a<sprite=coin>\n"),
        (r"\[b\] \\ \{a\}\: \n", r"<noparse>[b] \ {a}: \n"),
        ("[nomarkup][b] [[]] \\[[/nomarkup][b]a", "<noparse>[b] [[]] \\[</noparse><b>a"),
        ('[ruby="とう"]東[/ruby][emphasis]京', "<ruby=とう>東</ruby><emphasis>京"),
        ("[dissolve]a", "{dissolve}a"),
    ],
    "tmp": [
        (r"a\nb\\n\u00e9\ud83d\ude00\U0001F600\x<noparse>\n", "a\nb\\né😀😀\\x\\n"),
        ("{0} {fade}a{/} <wave>b", "<noparse>{0} {fade}a{/} </noparse><wave>b"),
        (
            '<color=green>a<color="Yellow">b<color=orange>c<color=purple>d',
            "<#00ff00ff>a<#ffeb04ff>b<#ff8000ff>c<#a020f0ff>d",
        ),
        (
            "<alpha=#80>a<color=red>b<alpha=#40>c</color>d",
            "<alpha=#80>a</alpha><#ff0000ff>b<alpha=#40>c</color></alpha>d",
        ),
        ("<#ff000080>a<alpha=#FF>b", "<#ff0000ff><alpha=#80>a<alpha=1>b"),
        ("<cspace=1>a<cspace=2>b</cspace>c", "<cspace=1>a</cspace><cspace=2>b</cspace>c"),
        ("<margin-left=5><margin right=3>a</margin>b", "<margin left=5 right=3>a</margin>b"),
    ],
    "plain": [("<b>{w}[i]<var=x><noparse>\ud800", escape("<b>{w}[i]<var=x><noparse>\ud800"))],
}


@pytest.mark.parametrize(("dialect", "theirs", "ours"), [(key, *pair) for key in SAME for pair in SAME[key]])
def test_a_line_means_what_its_translation_does(dialect, theirs, ours):
    assert meaning(read(theirs, dialect, strict=True)) == meaning(read(ours, "glyphfx"))


@pytest.mark.parametrize(
    ("dialect", "markup", "text", "named"),
    [
        ("bbcode", "a[table=2][cell]b[/cell][/table]", "ab", r"\[table\]"),
        ("bbcode", "a[font emb=1]b[/font]", "ab", r"the emb of \[font\]"),
        ("bbcode", "a[/ghost]", "a[/ghost]", r"\[/ghost\] is not a tag"),
        ("renpy", "a{shader=jitter:u__jitter=1.0, 3.0}b{/shader}", "ab", "{shader}"),
        ("renpy", "a{art}b{/art}", "a", "{art}"),
        ("renpy", "a{colour=#f00}b{/colour}", "ab", "did you mean 'color'"),
        ("renpy", "a{b", "a{b", "write {{"),
        ("yarn", "a[b c]", "a[b c]", "does not start a marker"),
        ("yarn", "a{$n + 1}", "a{$n + 1}", "no expression"),
        ("tmp", 'a<material="Gold">b</material>', "ab", "<material>"),
        ("tmp", 'a<font="Inter" material="Gold">b</font>', "ab", "the material of <font>"),
    ],
)
def test_what_cannot_be_honoured_is_named(dialect, markup, text, named):
    with pytest.warns(GlyphfxWarning) as caught:
        assert read(markup, dialect).text == text
    with pytest.raises(MarkupError, match=named) as error:
        read(markup, dialect, strict=True)
    assert error.value.column == 2
    assert str(caught[0].message) == str(error.value)


@pytest.mark.parametrize(
    ("dialect", "markup", "message"),
    [
        ("bbcode", "[color=gren]a[/color]", "did you mean 'green'"),
        ("bbcode", "[wave ampl=2]a[/wave]", r"\[wave\]: there is no parameter 'ampl'; did you mean 'amp'"),
        ("bbcode", "[img]../../secret.png[/img]", "'secret' is not among the style's 1 sprites"),
        ("bbcode", "[char=zz]", "hexadecimal"),
        ("bbcode", "[ol type=x]a[/ol]", "the type is"),
        ("renpy", "{size=big}a{/size}", "'big' is not a number"),
        ("renpy", "{rt}a{/rt}", "no text to stand over"),
        ("renpy", "a{/k}", "closes nothing"),
        ("yarn", "[wave size=2]a[/wave]", "the size of wave is not supported"),
        ("yarn", "[plural value=x other=a/]", "'x' is not a number"),
        ("yarn", "[select value=m f=she/]", "no text for 'm'"),
    ],
)
def test_a_fault_is_reported_once(dialect, markup, message):
    _, (fault,) = check_markup(markup, STYLE.replace(dialect=dialect), Placeholders())
    with pytest.raises(MarkupError, match=message):
        raise fault


@pytest.mark.parametrize(
    ("dialect", "markup", "meant"),
    [
        ("glyphfx", "a [b]b[/b]", "bbcode"),
        ("glyphfx", "a {size=+10}b{/size}", "renpy"),
        ("glyphfx", "a{w=0.5} b", "renpy"),
        ("glyphfx", "a [pause=500/]", "yarn"),
        ("tmp", "{$gold} coins", "yarn"),
        ("bbcode", "<b>a</b>", "glyphfx"),
    ],
)
def test_the_right_dialect_is_suggested(dialect, markup, meant):
    with pytest.warns(GlyphfxWarning, match=f'set the dialect "{meant}"') as caught:
        Text(markup, dialect=dialect, strict=True)
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize(
    "markup", ["Press [/] or [b]", "ha [/s]", "{size=2}a{/size}", escape("[b]a[/b]{w}"), "[w/]"]
)
def test_no_dialect_is_suggested_for_what_may_be_meant(markup):
    assert Text(markup).plain


def test_lists_hang_from_their_markers():
    markup = "Do:[ol type=I]\na\nb\nc\nd[ul bullet=-]e[/ul]f[/ol]\nEnd [ol type=a]" + "x\n" * 26 + "y[/ol]"
    text = Text(markup, dialect="bbcode", size=20)
    lines = text.plain.split("\n")
    assert lines[:9] == ["Do:", "I. a", "II. b", "III. c", "IV. d", "- e", "V. f", "End ", "a. x"]
    assert lines[-1] == "aa. y"
    xs = text.animation.layout.chars["x"]
    assert [xs[text.plain.index(part)] for part in ("II", "b", "-", "e", "V. f", "f", "E")] == [
        0,
        30,
        30,
        60,
        0,
        30,
        0,
    ]


@pytest.mark.parametrize("size", ["=40", "=40x20", " height=20", "=center width=40", " width=40 color=red"])
def test_an_image_takes_its_size(size):
    text = Text(f"[img{size}]a.png[/img]", dialect="bbcode", sprites={"a": np.zeros((3, 6, 3), np.uint8)})
    assert text.size[0] == pytest.approx(40)


def test_a_marker_is_not_part_of_its_item():
    assert field(read("[ul][u]a[/u][/ul]", "bbcode"), "underline") == [False, False, True]


def test_outlines_and_font_settings_change_the_look():
    document = read("[outline_color=red]a[outline_size=8]b[/outline_size][otf=liga=0,ss01]c", "bbcode")
    assert field(document, "layers") == [(), (Outline(2, "red"),), ()]
    assert document.formats[-1].look.features == {"liga": 0, "ss01": 1}
    style = Style(layers=[Outline(3), Shadow()])
    document = read("{outlinecolor=#0f0}a{/outlinecolor}{axis:width=125}b", "renpy", style)
    assert field(document, "layers") == [(Outline(3, "#0f0"), Shadow(fill="#0f0")), style.layers]
    assert document.formats[-1].look.axes == {"wdth": 125}


def test_vspace_adds_to_one_line():
    usual, spaced = (Text(each, dialect="renpy").lines for each in ("a\nb\nc", "a{vspace=30}b\nc"))
    assert [b.baseline - a.baseline for a, b in zip(usual, spaced, strict=True)] == pytest.approx(
        [0, 30, 30], abs=0.5
    )


def offsets(text, t):
    return text.pose(t).corners[:, 0] - Text(text.plain).pose().corners[:, 0]


@pytest.mark.parametrize("t", [0, 0.37, 2.9])
def test_godots_effects_follow_its_formulas(t):
    def made(tag):
        return Text(f"[{tag}]Moon Blade", dialect="bbcode")

    x = Text("Moon Blade").pose().corners[:, 0, 0]
    assert offsets(made("wave amp=50 freq=3 connected=1"), t)[:, 1] == pytest.approx(
        5 * np.sin(3 * t + x / 50), abs=1e-3
    )
    circle = 10 * np.column_stack([np.sin(t + x / 50), np.cos(t + x / 50)])
    assert offsets(made("tornado"), t) == pytest.approx(circle, abs=1e-3)
    hues = [colorsys.hsv_to_rgb(0.5 * (2 * t + each / 50) % 1, 0.8, 0.6) for each in x]
    assert made("rainbow freq=0.5 val=0.6 speed=2").pose(t).colors[:, 0, :3] == pytest.approx(
        np.array(hues), abs=5e-3
    )
    there = 1 - abs(t % 2 - 1)
    eased = 2 * there**2 if there < 0.5 else 1 - 2 * (1 - there) ** 2
    assert made("pulse").pose(t).opacity == pytest.approx(1 - eased * (1 - 64 / 255), abs=1e-4)
    tinted = made("pulse color=red ease=1").pose(t).colors[0, 0, :3]
    assert tinted == pytest.approx([1, 1 - there, 1 - there], abs=5e-3)


def test_godots_shake_rests_on_a_circle_for_half_of_each_tick():
    text = Text("[shake rate=10 level=40]Moon", dialect="bbcode")
    first, held, second = (offsets(text, t) for t in (0.06, 0.09, 0.16))
    assert np.hypot(*first.T) == pytest.approx(4, abs=1e-3)
    assert held == pytest.approx(first, abs=1e-3)
    assert offsets(text, 0.125) == pytest.approx((first + second) / 2, abs=1e-3)
    assert np.abs(first - second).max() > 1


def test_godots_fade_counts_characters_from_its_tag():
    document = read("xy[fade start=1 length=4]abc[b]defg[/b][/fade]h", "bbcode")
    assert field(document, "alpha") == [1, 1, 1, 1, 0.75, 0.5, 0.25, 0, 0, 1]


def test_renpy_interpolates_without_evaluating():
    values = {"who": "mAE {b}", "n": 1234.5, "a.b[0]": 7, "c": "#f00"}
    document = read("[who!cl] [who!uq] [n:,.1f] [n:<7]| [a.b[0]] [who!r]{color=[c]}!", "renpy", values=values)
    assert document.text == "Mae {b} MAE {B} 1,234.5 1234.5 | 7 'mAE {b}'!"
    assert document.formats[-1].fill == "#f00"
    assert read("【[c]｜[n]】", "renpy", values=values).rubies == ((0, 4, "1234.5"),)
    with pytest.raises(MarkupError, match=r"no value was given for 'who\.__class__'"):
        read("[who.__class__]", "renpy", values=values)


def test_renpys_speeds_are_characters_a_second():
    writer = Typewriter(Text("{cps=5}abc{/cps}{fast}{cps=4}def", STYLE, font="Inter", dialect="renpy"))
    times = [event.time for event in writer.update(9) if event.kind == "char"]
    assert np.diff(times) == pytest.approx([0, 0, 0.2, 0.25, 0.25])


@pytest.mark.parametrize(
    ("language", "kind", "classes"),
    [
        (None, "plural", {1: "one", 0: "other", 1.5: "other"}),
        ("pl", "plural", {1: "one", 3: "few", 5: "many", 22: "few"}),
        ("en-GB", "ordinal", {1: "one", 22: "two", 23: "few", 11: "other"}),
    ],
)
def test_yarn_chooses_by_plural_class(language, kind, classes):
    choices = " ".join(f'{name}="% {name}"' for name in ("one", "two", "few", "many", "other"))
    for number, name in classes.items():
        document = read(
            f"A [{kind} value={{$n}} {choices} /] B", "yarn", Style(language=language), values={"n": number}
        )
        assert document.text == f"A {number} {name} B"


def test_yarn_selects_and_fills():
    markup = r'{0} [select value={$g} m="he" f="\"%\" {$x} 5\%" /] {$gold}'
    assert read(markup, "yarn", values={0: "[b]", "g": "f", "x": "%", "$gold": 5}).text == '[b] "f" % 5% 5'
    assert check_markup(markup, Style(dialect="yarn"), Placeholders())[1] == []


def test_yarns_ranges_have_typed_properties():
    text = Text('Mae:  [a=1 b=-2.5 c=true d="3" e=x]b [f]c[/a]d: e', dialect="yarn")
    assert text.ranges == (
        ("character", 0, 6, {"name": "Mae"}),
        ("a", 6, 9, {"a": 1, "b": -2.5, "c": True, "d": "3", "e": "x"}),
        ("f", 8, 13, {}),
    )
    assert Text("{$who} waves", dialect="yarn", values={"who": "Admin: hi"}).ranges == ()
    assert len(Text("[character name=A]B: [/character]c", dialect="yarn").ranges) == 1


PIECES = [
    *'[]{}<>\\/=" :%|｜【】\n#ab1',
    *[
        "<noparse>",
        "</noparse>",
        "</NOPARSE>",
        "<var=v>",
        "<b>",
        "<?e>",
        "<color=",
        "<ruby=r>",
        "<alpha=#80>",
    ],
    *[
        "[b]",
        "[/b]",
        "[color=",
        "[url]",
        "[/url]",
        "[url=",
        "[ul]",
        "[/ul]",
        "[fade]",
        "[wave]",
        "[center]",
        "[lb]",
    ],
    *[
        "{b}",
        "{/b}",
        "{/}",
        "{w}",
        "{rt}",
        "{/rt}",
        "{rb}",
        "{/rb}",
        "{a=",
        "[v]",
        "{fast}",
        "{cps=*2}",
        "{p}",
    ],
    *["[nomarkup]", "[/nomarkup]", "[/]", "[e/]", "{$v}", '[x y="', "[pause/]", "[img]", "[/img]", "{alt}"],
]


@pytest.mark.parametrize("dialect", TAGGED)
def test_escaped_text_and_values_stay_text_whatever_stands_next_to_them(dialect):
    """Hostile text gives the document that harmless text of its length gives."""
    rng = Random(dialect)
    for _ in range(400):
        before, hostile, after = ("".join(rng.choices(PIECES, k=rng.randint(low, 5))) for low in (0, 1, 0))
        hostile = f"({hostile.replace(chr(10), ' ')})"
        before, tame = before.replace("<noparse>", ""), "\u2603" * len(hostile)
        shapes = []
        for text in (hostile, tame):
            found = read(before + escape(text) + after, dialect, values={"v": text}, on_fault=lambda _: None)
            shapes.append(repr(meaning(found)).replace(repr(hostile)[1:-1], tame))
        assert shapes[0] == shapes[1], (before, hostile, after)


@pytest.mark.parametrize("dialect", [*TAGGED, "plain"])
def test_escape_shows_any_text(dialect):
    rng = Random(3)
    for _ in range(200):
        text = "".join(rng.choices(PIECES, k=8))
        assert read(escape(text, dialect), dialect, strict=True).text == text


@pytest.mark.parametrize("dialect", TAGGED[1:])
def test_any_markup_is_drawn_or_refused_by_name(dialect):
    rng, made = Random(dialect), 0
    for _ in range(150):
        with suppress(MarkupError), warnings.catch_warnings(action="ignore"):
            text = Text("".join(rng.choices(PIECES, k=8)), dialect=dialect, values=Placeholders(), width=90)
            Typewriter(text).update(1)
            made += 1
    assert made > 60


def test_a_dialect_survives_files_and_pickling(tmp_path):
    text = Text(
        "{b}[who]{/b}{image=coin}", STYLE, font="Inter", styles={}, dialect="renpy", values={"who": "Mae"}
    )
    assert pickle.loads(pickle.dumps(text)).plain == "Mae" + SPRITE
    Style(dialect="yarn").save(tmp_path / "yarn.toml")
    assert Text("[b]a", tmp_path / "yarn.toml").plain == "a"
    Scene((99, 99), [Cue(Text("[wave]{$who}", dialect="yarn", values={"who": "Mae"}))]).dump(
        tmp_path / "a.toml"
    )
    assert Scene.load(tmp_path / "a.toml").cues[0].text.plain == "Mae"
    (tmp_path / "b.toml").write_text('size = [9, 9]\n[[cues]]\ntext = "{i}[who!u]"\ndialect = "renpy"')
    assert Scene.load(tmp_path / "b.toml", values={"who": "x"}).cues[0].text.plain == "X"
    assert "who" in SceneFile(tmp_path / "b.toml", (), "utf-8").structure.names


@pytest.mark.parametrize("dialect", [*TAGGED, "plain"])
def test_a_tables_cell_is_unescaped_once(dialect):
    assert read(cell_markup(r"a\nb\\n\\\\ \u005b", dialect), dialect).text == "a\nb\\n\\\\ ["


def test_captions_keep_their_own_tags():
    cue = Subtitle(0, 1, "[b]a {w}")
    assert parse_cue(cue, Style(dialect="plain"), uppercase=True)[0].text == "[B]A {W}"


def test_a_batch_fills_a_scenes_dialects_from_its_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cues = {"yarn": "[b]{$who}", "renpy": "[n:,]", "bbcode": "[i]a"}
    tables = (f'[[cues]]\ntext = "{text}"\ndialect = "{dialect}"\n' for dialect, text in cues.items())
    Path("a.toml").write_text("size = [99, 40]\n" + "".join(tables))
    Path("rows.csv").write_text("id,who,n\n1,Mae,12000\n")
    result = CliRunner().invoke(cli, ["batch", "rows.csv", "--scene", "a.toml", "-o", "{id}.png"])
    assert result.output == "1 written\n"
    Scene.load("a.toml", values={"who": "Mae", "n": 12000}).save("expected.png")
    assert np.array_equal(Image.open("1.png"), Image.open("expected.png"))


def test_an_unknown_dialect_is_refused():
    with pytest.raises(StyleError, match="did you mean 'renpy'"):
        Text("a", dialect="ren'py")
    with pytest.raises(StyleError, match="did you mean 'bbcode'"):
        escape("a", "bbcod")


@pytest.mark.parametrize(
    ("markup", "dialect"),
    [
        ("[wave size=2 f=3]a[/wave]", "yarn"),
        ("[swing size=2 f=3]a", "bbcode"),
        ("{wave size=2 f=3}a", "renpy"),
    ],
)
def test_a_parameter_of_a_games_own_effect_is_left_out(markup, dialect):
    with pytest.warns(GlyphfxWarning, match=r"the size of \w+ is not supported, and is left out; it takes a"):
        document = parse(markup, Style(dialect=dialect), effects=known_effects())
    assert [tag.arguments for tag in document.effects] == [(("f", "=", "3"),)]
    with pytest.raises(MarkupError, match="the size of"):
        Text(markup, dialect=dialect, strict=True)
