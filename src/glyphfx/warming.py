"""What a first frame would otherwise wait for."""

import gc

from glyphfx.backends.cpu import renderer
from glyphfx.fonts.installed import installed
from glyphfx.fonts.stack import font_stack
from glyphfx.layout.segmentation import char_flags, split_graphemes
from glyphfx.style.value import checked, instance
from glyphfx.text import Text


def warm_up(characters: str = "\N{GRINNING FACE}\N{CJK UNIFIED IDEOGRAPH-4E00}") -> None:
    """Load what a first frame would wait for, with the fonts for `characters`. Safe on a loading thread."""
    from PIL import Image

    characters = checked("characters", instance(str), characters)
    Image.preinit()  # its readers, for pictures and colour emoji
    installed()
    for weight in 400, 700:
        font_stack(("Inter",), weight, False, {}, system_fonts=True, language=None).preload(characters)
    # The default font, and what finds scripts, directions and line breaks beyond English.
    Text("{fade}<wave>A \N{CYRILLIC CAPITAL LETTER ZHE}", width=1, direction="rtl").render(1)
    char_flags(split_graphemes("".join(2 * char for char in characters)), words=True)  # their dictionaries
    renderer.preload()
    gc.collect()  # imports leave a full collection due, which would take most of some early frame
