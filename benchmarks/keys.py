"""What keys cost: a 96 px glowing title with each kind of key, beside the same title standing still.

python -m benchmarks.keys
"""

import glyphfx
from benchmarks.ours import on_surface
from benchmarks.timing import race
from glyphfx import Glow, Gradient, Keys, Outline, Shape, Text
from glyphfx.batching.builder import builder

SIZE = (1280, 360)
LOOP = 2.03  # seconds; not a whole number of frames, so that no frame comes round again


def swinging(low, high):
    return Keys({0: low, LOOP / 2: high}, "in-out-sine", "mirror")


def title(width=6, strength=1, radius=24, color="orange", **changes):
    layers = [Glow(radius, color, strength=strength), Outline(width, "brown")]
    return Text("Quest Complete!", **{"size": 96, "weight": 600, "layers": layers} | changes)


THINGS = {
    "still": title,
    "outline width": lambda: title(width=swinging(2, 10)),
    "weight": lambda: title(weight=swinging(300, 900)),
    "letter spacing": lambda: title(letter_spacing=swinging(0, 12)),
    "glow strength": lambda: title(strength=swinging(0.5, 2)),
    "glow radius": lambda: title(radius=swinging(16, 32)),
    "glow colour": lambda: title(color=swinging("orange", "cyan")),
    "gradient shift": lambda: title(fill=Gradient(["gold", "white"], 90, shift=swinging(-1, 1))),
    "a bar's size": lambda: Shape.rect((swinging(100, 1000), 110), 12),
}


def rig(thing):
    return on_surface(SIZE, lambda canvas, t: canvas.draw(thing, (640, 180), t=t, anchor="center"))


def main():
    glyphfx.configure(threads=1)
    still, frames = rig(title()), round(LOOP * 60)
    print(
        f"{'keys on':18}{'first loop, ms':>16}{'later, ms':>11}{'of still':>10}{'atlas, MB':>11}{'growth':>8}"
    )
    for name, make in THINGS.items():
        keyed, empty = rig(make()), builder.atlas.used
        first = race({name: keyed}, frames // 2, warm=0, rounds=1)[name]
        race({name: keyed}, frames, warm=0, rounds=1)
        baked = builder.atlas.used
        times = race({"keyed": keyed, "still": still}, 10 * frames, warm=0, rounds=10)
        later, ratio = times["keyed"].median, times["keyed"].median / times["still"].median
        sizes = f"{(baked - empty) / 1e6:11.1f}{(builder.atlas.used - baked) / 1e6:8.1f}"
        print(f"{name:18}{first.median:16.2f}{later:11.2f}{ratio:10.2f}{sizes}", flush=True)


if __name__ == "__main__":
    main()
