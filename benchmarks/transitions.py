"""Each transition beside the same text fading, each distortion beside it turning, and two mattes beside Skia.

python -m benchmarks.transitions [name ...]
"""

import sys

from benchmarks import scenes
from benchmarks.ours import on_surface
from benchmarks.peers import skia_mattes
from benchmarks.timing import race, save_picture
from glyphfx import Text
from glyphfx.animation.registry import known_effects

TITLE = "FINAL VICTORY"
SCENES = {
    "title": (scenes.TITLE, TITLE, ""),
    "staggered": (scenes.TITLE, TITLE, "d=0.4s stagger=0.05s"),
    "dialogue": (scenes.DIALOGUE, scenes.DIALOGUE_TEXT, ""),
}
FRAMES = {"frames": 180, "warm": 60}


def share(t):
    """Of a transition: it goes through all but the very ends in each second."""
    return 0.02 + 0.96 * (t % 1)


def rig(tag, look, words, timing):
    text = Text(f"{{{tag} {timing or 'd=1s'}}}{words}", look.style())
    centre = look.frame[0] // 2, look.frame[1] // 2
    return on_surface(look.frame, lambda canvas, t: canvas.draw(text, centre, anchor="center", t=t), share)


def beside_fade(names):
    tags = {name: name for name in known_effects()["appear"]} | {"soft wipe": "wipe soft=30%"}
    print(f"{'':12}" + "".join(f"{scene:>12} ms   x fade" for scene in SCENES))
    for name in names or [name for name in tags if name != "fade"]:
        cells = []
        for scene in SCENES.values():
            times = race({tag: rig(tag, *scene) for tag in ("fade", tags[name])}, **FRAMES)
            cells.append(
                f"{times[tags[name]].median:15.3f}{times[tags[name]].median / times['fade'].median:9.2f}"
            )
        print(f"{name:12}" + "".join(cells))


def beside_turning():
    look = scenes.TITLE

    def running(name):
        text, centre = Text(f"<{name}>{TITLE}", look.style()), (look.frame[0] // 2, look.frame[1] // 2)
        return on_surface(look.frame, lambda canvas, t: canvas.draw(text, centre, anchor="center", t=t))

    times = race({name: running(name) for name in ("rot", "boil", "ripple", "flames")}, **FRAMES)
    for name, timing in times.items():
        print(f"{f'<{name}>':12}{timing.median:15.3f}{timing.median / times['rot'].median:9.2f} x <rot>")


def beside_skia(name):
    rigs = {"glyphfx": rig(name, *SCENES["title"])}
    rigs |= {
        f"Skia {way}": each
        for way, each in skia_mattes.rigs(scenes.TITLE, TITLE, share, name == "burn").items()
    }
    times = race(rigs, **FRAMES)
    for side, timing in times.items():
        save_picture(rigs[side], f"{name}-{side.replace(' ', '-').lower()}")
        print(
            f"{name:10}{side:14}{timing.median:8.3f} ms{timing.median / times['glyphfx'].median:7.2f} x ours"
        )


if __name__ == "__main__":
    beside_fade(sys.argv[1:])
    beside_turning()
    for name in "dissolve", "burn":
        beside_skia(name)
