"""Typewriters, their saved state, and logs."""

import json
from functools import partial

from benchmarks.ours import on_surface
from benchmarks.timing import Rig
from benchmarks.wide.common import PROSE, SIZE, paragraph, prose
from glyphfx import (
    SoftRect,
    Style,
    Text,
    TextLog,
    Typewriter,
)
from glyphfx.fonts.installed import is_family

CHINESE = "很久以前，山脚下住着一位老铁匠。他每天清晨点燃炉火，为远方的旅人打造宝剑。"


def typewriter(n, source=PROSE):
    line = Typewriter(paragraph(n, f"<speed={n * 2}>{{fade}}{{size}}", "dialogue", source))

    def draw(canvas, _):
        line.update(1 / 60)
        canvas.draw(line, (20, 20))

    return on_surface(SIZE, draw)


def log(n, effects):
    text = Text(effects + "\n".join(f"{k}: {prose(40)}" for k in range(1000 * n)), size=20)
    clip = SoftRect((0, 0, 700, 400), (0, 24))

    def draw(canvas, t):
        with canvas.clip(clip):
            canvas.draw(text, (10, -5000 - 300 * t), t=t)

    return on_surface(SIZE, draw)


def text_log(count, adds, draws):
    """It stays at its length, since each new line drops the oldest."""
    chat = TextLog(Style(size=20), 700, 400, limit=count)

    def add(t):
        chat.add(
            "<color=gold><var=who></color>: <var=said>", {"who": f"Player {t * 60:.0f}", "said": PROSE[:40]}
        )

    def draw(canvas, t):
        add(t) if adds else setattr(chat, "scroll", 300 * t)
        canvas.draw(chat, (10, 10))

    for number in range(count):
        add(number)
    return on_surface(SIZE, draw) if draws else Rig(add)


def saved_and_restored(n):
    text = paragraph(n, "{fade}", "dialogue")
    line = Typewriter(text)
    line.update(2)
    return Rig(lambda _: Typewriter(text).restore(json.loads(json.dumps(line.state()))))


def sought(n):
    line = Typewriter(paragraph(n, "{fade}", "dialogue"))
    return Rig(lambda t: line.seek(round(t * 60) % 200 * n))


def cases():
    yield "200 characters: Typewriter", typewriter
    if is_family("Noto Sans CJK SC"):
        yield "200 Chinese characters: Typewriter", partial(typewriter, source=CHINESE)
    yield (
        "200 characters: a new Typewriter",
        lambda n: Rig(lambda _: Typewriter(paragraph(n, "{fade}")).update(1)),
    )
    yield "200 characters: state() and restore()", saved_and_restored
    yield "200 characters: seek()", sought
    yield "1,000-line log", partial(log, effects="")
    yield "1,000-line log, waving", partial(log, effects="<wave>")
    for count in 50, 500:
        yield f"TextLog of {count:,} lines: add()", lambda n, c=count: text_log(c * n, adds=True, draws=False)
    yield "TextLog of 500 lines: add() and draw", lambda n: text_log(500 * n, adds=True, draws=True)
    yield "TextLog of 500 lines: scrolling", lambda n: text_log(500 * n, adds=False, draws=True)
