"""Holds a picture to the stored one, as closely as two processors agree."""

import numpy as np
from PIL import Image

LEVELS = 3  # processors round differently
STRAYS = 4  # pixels in which a tie, in a repeating paint or the pixel style, may fall the other way


def premultiplied(pixels):
    floats = pixels.astype(float)
    floats[..., :3] *= floats[..., 3:] / 255
    return floats


def distances(expected, got):
    """For each pixel, the levels by which its furthest channel is off."""
    return np.abs(premultiplied(expected) - premultiplied(got)).max(axis=2)


def mismatch(expected, got):
    """How two straight RGBA pictures differ, or None if they pass for the same."""
    if expected.shape != got.shape:
        return f"its shape is {got.shape}, not {expected.shape}"
    off = distances(expected, got)
    count = np.count_nonzero(off > LEVELS)
    return f"{count} pixels are off, by up to {off.max():.0f} levels" if count > STRAYS else None


def side_by_side(expected, got):
    """From the top: expected, got, and their difference, which is red where it is too large."""
    height, width, _ = np.maximum(expected.shape, got.shape).tolist()
    expected, got = (Image.fromarray(each).crop((0, 0, width, height)) for each in (expected, got))
    off = distances(np.asarray(expected), np.asarray(got))[..., None]
    difference = np.select([off > LEVELS, off > 0], [(255, 0, 0, 255), (0, 0, 160, 255)], (0, 0, 0, 255))
    panels = np.vstack([expected, got, difference]).astype(np.uint8)
    ground = Image.new("RGBA", (width, 3 * height), "gray")
    ground.alpha_composite(Image.fromarray(panels))
    return ground.resize((3 * width, 9 * height), Image.Resampling.NEAREST)


def write(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, optimize=True)


def check(got, golden, report, accept):
    """Fail unless `got` matches the file `golden`, and show why in `report`. `accept` stores it instead."""
    report.unlink(missing_ok=True)
    if golden.exists():
        with Image.open(golden) as image:
            expected = np.asarray(image.convert("RGBA"))
        fault = mismatch(expected, got)
    else:
        expected, fault = np.zeros_like(got), "it is missing"
    if fault and accept:
        write(Image.fromarray(got), golden)
    elif fault:
        write(side_by_side(expected, got), report)
        raise AssertionError(
            f"{golden.name}: {fault}. {report} shows expected, got and their difference. "
            "If the new picture is right, run: pytest tests/goldens --accept"
        )
