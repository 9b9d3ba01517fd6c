"""The pictures in docs/video.md: the presets, a sweep, and the recipe for keywords."""

import re
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from glyphfx import Style, Text, Transcript
from tools.pictures import PICTURES, ROOT

WIDTH, HEIGHT = 540, 960
ROWS = slice(590, 770)
PRESETS = {
    "caption": ("Watch the last one", 1.4),
    "caption-box": ("It gets so much better", 1.4),
    "caption-glide": ("From here to there", 0.56),
    "caption-glow": ("Nobody saw this", 1.8),
    "caption-clean": ("The view from the top is worth it", 1.4),
    "caption-plain": ("- Is it far from here?\n- <i>Only over the hill.</i>", 1),
}
LYRICS = {"ar": "يأتي الصباح من جديد", "zh": "清晨又一次来临"}


def scenery():
    """A sunset, from bright to dark, with ridges of hills behind the words."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    glow = np.exp(-(((x - 400) / 260) ** 2 + ((y - 630) / 110) ** 2))[..., None]
    pixels = np.array([120, 150, 220]) * (1 - glow) + np.array([255, 236, 190]) * glow
    for depth, color in enumerate([(170, 130, 170), (110, 90, 150), (58, 56, 104)]):
        ridge = 665 + 38 * depth + 22 * np.sin(x / (70 - 12 * depth) + 2 * depth) + 6 * np.sin(x / 19 + depth)
        cover = np.clip(y - ridge, 0, 1)[..., None]
        pixels = pixels * (1 - cover) + np.array(color) * cover
    return pixels.astype(np.uint8)


def tile(transcript, style, time, label=""):
    transcript.scene(style, (WIDTH, HEIGHT)).draw(pixels := scenery(), t=time)
    Text(label, size=15).draw(pixels[ROWS], (10, 6))
    return np.pad(pixels[ROWS], ((2, 2), (2, 2), (0, 0)), constant_values=20)


def save(name, tiles):
    rows = [np.hstack(tiles[first : first + 2]) for first in range(0, len(tiles), 2)]
    Image.fromarray(np.vstack(rows)).save(PICTURES / name, quality=90, method=6)


def recipe(holding):
    """The manual's block that has this text in it."""
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/video.md").read_text("utf-8"), re.DOTALL)
    return next(block for block in blocks if holding in block)


def main():
    with tempfile.TemporaryDirectory() as folder:

        def file(text):
            (path := Path(folder) / "file.txt").write_text(text, "utf-8")
            return path

        def cue(text):
            return Transcript.load(file(f"00:00:00,000 --> 00:00:02,000\n{text}"))

        save("captions.webp", [tile(cue(text), name, time, name) for name, (text, time) in PRESETS.items()])
        songs = [
            Transcript.load(file(f"[la:{code}]\n[00:00]{text}\n[00:02]")) for code, text in LYRICS.items()
        ]
        save("sweep.webp", [tile(song, "caption-karaoke", 0.9) for song in songs])
        style = Style.load(file(recipe("[[captions.keywords]]")))
        save(
            "keywords.webp", [tile(cue(text), style, 0.2) for text in ("Get 30 days free", "We launch today")]
        )
