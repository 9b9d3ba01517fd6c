"""Styled, animated text for games, images and video."""

from glyphfx.animation.chars import Chars
from glyphfx.animation.progress import Event
from glyphfx.animation.registry import effect
from glyphfx.canvas import Canvas
from glyphfx.clips import Mask, SoftRect
from glyphfx.counter import Counter
from glyphfx.cue import Cue
from glyphfx.emitter import Emitter
from glyphfx.errors import (
    FontError,
    GlyphfxError,
    GlyphfxWarning,
    LimitError,
    MarkupError,
    MediaError,
    StateError,
    StyleError,
)
from glyphfx.markup.syntax import escape
from glyphfx.particles import Particles
from glyphfx.picture import Picture
from glyphfx.scene import Scene
from glyphfx.settings import configure
from glyphfx.shape import Shape
from glyphfx.style.bitmap_font import BitmapFont
from glyphfx.style.captions import Captions, Keyword, WordLook
from glyphfx.style.keys import Keys
from glyphfx.style.layers import (
    Bevel,
    Copies,
    Extrude,
    Face,
    Glow,
    InnerGlow,
    InnerShadow,
    Outline,
    Plate,
    Shadow,
)
from glyphfx.style.paints import Corners, Gradient, NineSlice, Texture
from glyphfx.style.sprites import Sprite
from glyphfx.style.style import Style
from glyphfx.style.tab_stops import TabStop
from glyphfx.style.tags import Tag
from glyphfx.style.typing import Typing
from glyphfx.text import Text
from glyphfx.text_log import TextLog
from glyphfx.transcript import Transcript
from glyphfx.typewriter import Typewriter
from glyphfx.warming import warm_up

__version__ = "0.2.0"

__all__ = [
    "Bevel",
    "BitmapFont",
    "Canvas",
    "Captions",
    "Chars",
    "Copies",
    "Corners",
    "Counter",
    "Cue",
    "Emitter",
    "Event",
    "Extrude",
    "Face",
    "FontError",
    "Glow",
    "GlyphfxError",
    "GlyphfxWarning",
    "Gradient",
    "InnerGlow",
    "InnerShadow",
    "Keys",
    "Keyword",
    "LimitError",
    "MarkupError",
    "Mask",
    "MediaError",
    "NineSlice",
    "Outline",
    "Particles",
    "Picture",
    "Plate",
    "Scene",
    "Shadow",
    "Shape",
    "SoftRect",
    "Sprite",
    "StateError",
    "Style",
    "StyleError",
    "TabStop",
    "Tag",
    "Text",
    "TextLog",
    "Texture",
    "Transcript",
    "Typewriter",
    "Typing",
    "WordLook",
    "configure",
    "effect",
    "escape",
    "warm_up",
]
