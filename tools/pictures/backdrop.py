"""Draws examples/harbour.jpg, which stands for a video in the cookbook. It is the reel's sunset."""

from glyphfx import Scene
from tools.pictures import ROOT

SHOT, SCENERY_CUES = 2, 5


def main():
    shot = Scene.load(ROOT / "examples/reel.toml").cues[SHOT].text
    sunset = Scene(shot.size, shot.cues[:SCENERY_CUES]).to_image()
    Scene((640, 360), [], background=sunset).save(ROOT / "examples/harbour.jpg", quality=92)
