"""Bringing a picture's levels to 8-bit sRGB, as a browser shows it."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image

_SRGB_GAMMA = 1 / 2.2  # as a PNG states it


def eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow clips deep grey rather than scaling it. Its modes I and F do not say what white is."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    levels = np.asarray(picture)
    if picture.mode == "F":
        white = 1 if np.nanmax(levels, initial=0) < 2 else 255
    else:
        white = 65535 if picture.mode != "I" or levels.max(initial=0) > 255 else 255
    result = Image.fromarray(
        np.rint(np.nan_to_num(levels * np.float32(255 / white)).clip(0, 255)).astype("u1")
    )
    result.info = dict(picture.info)
    if (clear := result.info.pop("transparency", None)) is not None:
        result.putalpha(Image.fromarray(levels != clear))
    return result


def in_srgb(picture: Image.Image) -> Image.Image:
    """By its ICC profile, or a PNG's gamma. One with neither is taken for sRGB already."""
    if profile := picture.info.get("icc_profile"):
        return _by_profile(picture, profile)
    gamma = picture.info.get("gamma")
    if gamma and "srgb" not in picture.info and abs(gamma / _SRGB_GAMMA - 1) > 0.02:
        curve = [round(255 * (level / 255) ** (_SRGB_GAMMA / gamma)) for level in range(256)]
        return picture.convert("RGBA").point([*curve * 3, *range(256)])
    return picture


def _by_profile(picture: Image.Image, profile: bytes) -> Image.Image:
    mode = {"CMYK": "CMYK", "1": "L", "L": "L", "LA": "L"}.get(picture.mode, "RGB")
    if not (transform := _transform(profile, mode)):
        return picture
    rgba = picture.convert("RGBA") if picture.has_transparency_data else None
    result = transform.point((rgba or picture).convert(mode))
    if rgba:
        result.putalpha(rgba.getchannel("A"))
    return result


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str) -> Image.ImagePointHandler | None:
    """None where the profile is sRGB in effect, or is damaged or for another mode. Browsers ignore those."""
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    lattice = np.indices((6, 6, 6), np.uint8).T.reshape(1, -1, 3) * np.uint8(51)
    probe = Image.fromarray(lattice).convert(mode)
    change = np.asarray(transform.point(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
