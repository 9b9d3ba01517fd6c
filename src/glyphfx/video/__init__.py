"""Captions and titles on video. It needs the [video] extra."""

from glyphfx.cue import Cue
from glyphfx.video.captioning import captions
from glyphfx.video.titles import overlay

__all__ = ["Cue", "captions", "overlay"]
