"""The picture of the presets in docs/styles.md."""

from PIL import Image

from glyphfx import Text
from glyphfx.contact_sheet import contact_sheet
from glyphfx.style.presets import PRESET_NAMES
from tools.pictures import PICTURES


def main():
    names = [name for name in PRESET_NAMES if not name.startswith("caption")]  # those have their own picture
    samples = [Text(name.upper(), name, size=40) for name in names]
    sheet = Image.fromarray(contact_sheet(samples, columns=2)).convert("RGB")
    sheet.save(PICTURES / "presets.webp", quality=92, method=6)
