"""The README's recording of examples/demo.py, played by a script."""

import sys
from importlib import import_module

import numpy as np
import pygame
from PIL import Image

from glyphfx import Outline, Picture
from tools.pictures import PICTURES, ROOT

FPS, SECONDS, SIZE = 14, 13, (720, 405)
SPACES = 2.5, 4.9
CLICKS = {6.4: (480, 478), 7.4: (660, 478), 9.0: (164, 40), 11.0: (260, 40)}
POINTER = [(0, 0), (1, 0.66), (0.45, 0.68), (0, 1)]


def mouse_at(t):
    """It moves to each click's place in the 0.4 s before a pause of 0.2 s."""
    times, places = [0], [(560, 330)]
    for time, place in CLICKS.items():
        times += time - 0.6, time - 0.2
        places += places[-1], place
    return tuple(np.interp(t, times, axis) for axis in zip(*places, strict=True))


def events(index):
    mouse = mouse_at(index / FPS)
    yield pygame.event.Event(pygame.MOUSEMOTION, pos=mouse)
    if index in [round(time * FPS) for time in SPACES]:
        yield pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE)
    if index in [round(time * FPS) for time in CLICKS]:
        yield pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=mouse, button=pygame.BUTTON_LEFT)


def main():
    sys.path.insert(0, str(ROOT / "examples"))
    demo = import_module("demo")
    game, screen, frames = demo.Game(), pygame.Surface(demo.SIZE), []
    pointer = Picture(demo.art.shape((16, 24), POINTER), layers=[Outline(2)])
    for index in range(FPS * SECONDS):
        for event in events(index):
            game.handle(event)
        game.update(1 / FPS)
        game.draw(screen)
        pointer.draw(screen, game.mouse)
        frame = Image.frombytes("RGB", demo.SIZE, pygame.image.tobytes(screen, "RGB"))
        frames.append(frame.resize(SIZE, Image.Resampling.LANCZOS))
    # The frames are pygame's and not a drawable's, so Pillow writes them.
    options = {"duration": round(1000 / FPS), "loop": 0, "quality": 64, "method": 4, "kmax": 0}
    frames[0].save(PICTURES / "demo.webp", save_all=True, append_images=frames[1:], **options)
