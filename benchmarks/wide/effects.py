"""Every effect and transition, tags of keyframes, and posing alone."""

import numpy as np

from benchmarks.timing import Rig
from benchmarks.wide.common import paragraph, shown
from glyphfx import Keys, Style, Tag, effect
from glyphfx.animation.pose import TimeSample, pose_all
from glyphfx.animation.registry import catalogue


@effect("traced", kind="running")
def _traced(chars):
    chars.rotate(15 * np.sin(2 * chars.time + chars.index))


@effect("untraced", kind="running")
def _untraced(chars):
    chars.corners[..., 1] += 4 * np.sin(2 * chars.time + chars.index)[:, None]


KEYED = Style(tags={"hop": Tag(y=Keys({0: 0, 0.2: "-0.3em", 0.4: 0}, ["out-quad", "in-quad"]), d=1, w=0.05)})

POSED = {
    "<wave>": "<wave>",
    "words in turn": "{pop per=word order=random stagger=0.002s d=3s}",
    "a Tag": "<hop>",
    "traced @effect": "<traced>",
    "untraced @effect": "<untraced>",
}


def posed(n, tags):
    animation = paragraph(n, tags, KEYED).animation
    return Rig(lambda t: pose_all([TimeSample(animation, t)]))


def pose_of(n):
    return Rig(paragraph(n, "<wave><shake><swing>").pose)


def cases():
    for times in 1, 50:
        count = f"{200 * times:,} characters"
        yield f"{count}: pose() of three effects", lambda n, k=times: pose_of(n * k)
        for name, tags in POSED.items():
            yield f"{count}: posed, {name}", lambda n, k=times, tags=tags: posed(n * k, tags)
    yield "200 characters: words popping in turn", lambda n: shown(paragraph(n, POSED["words in turn"]))
    yield "200 characters: a Tag", lambda n: shown(paragraph(n, "<hop>", KEYED))
    yield (
        "200 characters: overlapping in flight",
        lambda n: shown(paragraph(n, "{size a=-1 d=99s}", "damage")),
    )
    for tag in "<wave>", "<swing>", "<shake>", "<incr>":
        yield f"200 characters: underlined, {tag}", lambda n, tag=tag: shown(paragraph(n, tag + "<u>"))
    yield "1 text with a new tag, posed", lambda n: Rig(lambda t: paragraph(n, f"<wave a={t:.4f}px>").pose(t))
    for known in [each for each in catalogue() if each.built_in and each.kind != "hide"]:
        tags = known.tag if known.kind == "running" else known.tag[:-1] + " d=4s}"
        yield f"effect {known.tag}", lambda n, tags=tags: shown(paragraph(n, tags))
