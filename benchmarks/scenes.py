"""The scenes: what each one shows, and how glyphfx draws it through its public interface.

Each of `dialogue`, `title`, `swarm` and `particles` returns `draw(canvas, t)`, which works on any canvas.
"""

import math
import random
import string
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glyphfx import Glow, Gradient, Outline, Particles, Picture, Shadow, SoftRect, Style, Text, effect

FONT = str(Path(__file__).parent / "fonts" / "NotoSans-Bold.ttf")
CHINESE_FAMILY = "Noto Sans CJK SC"
BACKGROUND, TOP, BOTTOM, INK = (96, 120, 150), (255, 250, 170), (255, 110, 20), (30, 10, 50)


@dataclass(frozen=True)
class Look:
    frame: tuple[int, int]
    size: int
    outline: int
    sigma: float = 0
    offset: tuple[int, int] = (0, 0)
    shadow: tuple[int, int, int, int] = (0, 0, 0, 200)
    gradient: bool = True

    def style(self, **changes):
        layers = [Outline(self.outline, INK)]
        if self.sigma:
            blur = 2 * self.sigma
            layers.insert(
                0, Shadow(self.offset, blur, self.shadow) if any(self.offset) else Glow(blur, self.shadow)
            )
        fill = Gradient([TOP, BOTTOM]) if self.gradient else TOP
        return Style(**{"font": FONT, "size": self.size, "fill": fill, "layers": layers} | changes)


DIALOGUE = Look((1280, 720), 32, 3, 1, (3, 3))
TITLE = Look((1920, 1080), 160, 8, 6, shadow=(0, 255, 255, 255))
SWARM = Look((1920, 1080), 28, 2, gradient=False)
LABEL = Look((0, 0), 48, 3, 1, (3, 3))
SCORE = Look((1280, 720), 32, 2, gradient=False)

DIALOGUE_TEXT = (
    "Stranger, the basilisk of Quartz Hollow wakes up at midnight!\n"
    "Pack my jagged axe, five dozen flasks of oil and a brave mule;\n"
    "every knight who vexed it was turned to stone. Fetch the key\n"
    "by sunrise (or try to), and our old town will sing about you."
)
DIALOGUE_AT, DIALOGUE_WAVE = (60, 400), (5, 4, 0.45)  # pixels, radians a second, radians a character
TITLE_TEXT, TITLE_AT = "FINAL VICTORY\nAWAITS US", (340, 310)
assert [len("".join(text.split())) for text in (DIALOGUE_TEXT, TITLE_TEXT)] == [200, 20]

_random = random.Random(1)
SWARM_TEXTS = [str(_random.randint(100, 9999)) for _ in range(1000)]
_SWARM_STARTS = np.random.default_rng(1).uniform((60, 120, 0), (1860, 1050, 1), (1000, 3)).T.copy()

PARTICLE_FRAME, PARTICLE_COUNT = (1280, 720), 10_000
_PARTICLE_STARTS = np.random.default_rng(2).uniform(
    (0, 0, -60, -60), (1280, 720, 60, 60), (PARTICLE_COUNT, 4)
)


def title_motion(t, index):
    """Degrees and scale."""
    return 15 * np.sin(2.1 * t + 0.7 * index), 1 + 0.2 * np.sin(2.9 * t + 0.9 * index)


def swarm_motion(t):
    """Arrays of x, y, scale and opacity."""
    x, y, phase = _SWARM_STARTS
    age = phase + 0.731 * t
    age -= np.floor(age)  # the same numbers as `% 1`, which would take as long as all the rest
    return x + 20 * age, y - 80 * age, 1.3 - 0.5 * age, 1 - age * age


def particle_motion(t):
    return (_PARTICLE_STARTS[:, :2] + _PARTICLE_STARTS[:, 2:] * t) % PARTICLE_FRAME


def spark():
    """16 px of straight RGBA, from white through orange to nothing."""
    across = np.linspace(-1, 1, 16)
    heat = np.clip(1 - np.hypot(across, across[:, None]), 0, 1)[..., None]
    return np.rint((255, 90, 20, 0) + heat * (0, 165, 200, 200)).astype(np.uint8)


def label_text(t):
    """40 characters that were never asked for before."""
    chance = random.Random(t)
    words = (
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 8))).title() for _ in range(12)
    )
    return " ".join(words)[:39] + "!"


def score_at(t):
    """A number of five digits that no other frame has."""
    return 10_000 + 137 * round(t * 60) % 90_000


def chinese_lines(t):
    """200 ideographs that no other frame has, for the first 100 frames."""
    first = round(t * 60)
    assert first < 100
    return ["".join(chr(0x4E00 + first + 100 * (25 * row + k)) for k in range(25)) for row in range(8)]


@effect("tumble", kind="running")
def _tumble(chars):
    degrees, scale = title_motion(chars.time, chars.index)
    chars.rotate(degrees)
    chars.scale(scale)


def dialogue(clipped=False, **changes):
    rise, speed, step = DIALOGUE_WAVE
    wave = f"<wave a={rise}px f={speed / math.tau:.4f} w={step / 0.4}>"
    text = Text(wave + DIALOGUE_TEXT, DIALOGUE.style(**{"line_height": 56 / (32 * 1.362)} | changes))
    clip = SoftRect((50, 405, 1060, 215), softness=(40, 24))

    def draw_clipped(canvas, t):
        with canvas.clip(clip):
            canvas.draw(text, DIALOGUE_AT, t=t)

    return draw_clipped if clipped else lambda canvas, t: canvas.draw(text, DIALOGUE_AT, t=t)


def title(**changes):
    text = Text("<tumble>" + TITLE_TEXT, TITLE.style(**{"line_height": 230 / (160 * 1.362)} | changes))
    return lambda canvas, t: canvas.draw(text, TITLE_AT, t=t)


def swarm(one_call=False, **changes):
    style = SWARM.style(**changes)
    texts = [Text(number, style) for number in SWARM_TEXTS]

    def draw(canvas, t):
        for text, x, y, scale, opacity in zip(texts, *np.array(swarm_motion(t)).tolist(), strict=True):
            canvas.draw(text, (x, y), anchor="center", scale=scale, opacity=opacity)

    def draw_many(canvas, t):
        x, y, scale, opacity = swarm_motion(t)
        canvas.draw_many(texts, np.stack([x, y], axis=1), anchor="center", scale=scale, opacity=opacity)

    return draw_many if one_call else draw


def particles():
    picture = Picture(spark())
    return lambda canvas, t: canvas.draw(Particles(picture, particle_motion(t), blend="add"))
