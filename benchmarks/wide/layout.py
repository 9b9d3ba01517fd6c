"""Making texts from markup in each dialect, and asking where their parts are."""

import pickle
from functools import partial

from benchmarks.timing import Rig
from benchmarks.wide.common import paragraph, prose, shown
from glyphfx import TabStop, Text
from glyphfx.fonts.installed import is_family

DIALECTS = {
    "glyphfx": "<b>Mae</b>: the <color=gold><wave>Moon Blade</wave></color> is yours. ",
    "tmp": "<b>Mae</b>: the <color=#fd0><size=120%>Moon Blade</size></color> is yours. ",
    "plain": "Mae: the <Moon Blade> is yours. ",
    "bbcode": "[b]Mae[/b]: the [color=gold][wave]Moon Blade[/wave][/color] is yours. ",
    "renpy": "{b}Mae{/b}: the {color=#fd0}Moon Blade{/color}{w=0.2} is yours. ",
    "yarn": "[b]Mae[/b]: the [mood=glad][wave]Moon Blade[/wave][/mood] is yours. ",
}
BOXES = {
    "shrunk": {"height": 60, "overflow": "shrink"},
    "cut by an ellipsis": {"height": 60, "overflow": "ellipsis"},
    "in pages": {"height": 60, "overflow": "page"},
    "balanced": {"balance": True},
    "justified": {"align": "justify"},
}
SCRIPTS = {"Arabic": "عدّ حارس المنارة أربعين سفينة ثم جاء الضباب. "}
if is_family("Noto Color Emoji"):
    SCRIPTS["emoji"] = "Well done 🙂🎉 "


def made(markup, **options):
    return Rig(lambda _: Text(markup, width=1800, **options))


def menu(n):
    return made("Potion\t120\n" * 10 * n, tab_stops=[TabStop("100%", "end", ".")])


def scores(n, markup):
    return Rig(lambda t: [Text(markup, values={"n": int(t * 7919) + k}) for k in range(n)])


def copied(text):
    return Rig(lambda _: pickle.loads(pickle.dumps(text)))


def pointed_at(n):
    text = paragraph(n)
    return Rig(lambda t: text.caret(text.index_at(t * 7919 % 1800, t * 613 % text.size[1])))


def cases():
    yield "200 characters: Text()", lambda n: Rig(lambda _: paragraph(n))
    yield "10,000 characters: Text()", lambda n: Rig(lambda _: paragraph(50 * n))
    yield "10,000 characters: Text() of one word", lambda n: Rig(lambda _: paragraph(50 * n, source="word"))
    yield "1 score: Text() with a value", partial(scores, markup="Score <var=n>")
    yield "1 score: Text() with tags", partial(scores, markup="<b>Score</b> <color=gold><var=n></color>")
    for name, markup in DIALECTS.items():
        yield f"1 line: Text() in {name}", lambda n, name=name, line=markup: made(line * n, dialect=name)
    yield "200 characters: index_at() and caret()", pointed_at
    yield "200 characters: Text() and boxes()", lambda n: Rig(lambda _: paragraph(n).boxes(range(50, 150)))
    for name, box in BOXES.items():
        yield f"200 characters: Text() {name}", lambda n, box=box: made(prose(200 * n), **box)
    yield "10 rows: Text() with tab stops and leaders", menu
    for name, source in SCRIPTS.items():
        yield f"200 characters, {name}: Text()", lambda n, s=source: made(prose(200 * n, s))
        yield f"200 characters, {name}: waving", lambda n, s=source: shown(paragraph(n, "<wave>", source=s))
    yield "200 characters: pickled and read again", lambda n: copied(paragraph(n, "<wave>", "gold"))
