"""Sprite sheets, with the JSON (hash) of TexturePacker that Phaser, PixiJS and engine importers read."""

import json
import math
from collections.abc import Callable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from glyphfx.export.animation import Animation
from glyphfx.export.pixels import Pixels, bounds, packed
from glyphfx.export.shelves import GAP, Shelves
from glyphfx.files import refuse_foreign, write_together
from glyphfx.limits import PICTURE_AREA

_SIGNATURE = rb'"meta":\s*\{\s*"app":\s*"glyphfx"'


def write_sprite_sheet(path: Path, animation: Animation, encode: Callable[[Pixels], bytes]) -> None:
    """Frames are trimmed to their ink, and equal ones share a sprite."""
    refuse_foreign(path.with_suffix(".json"), _SIGNATURE)
    sprites: dict[bytes, Pixels] = {}
    frames, area = [], 0
    for key, sprite, trim in animation.map(_trim):
        if key not in sprites:
            sprites[key] = sprite
            PICTURE_AREA._replace(what="the sprite sheet's area").check(area := area + sprite.size // 4)
        frames.append((key, trim))
    shelves = _pack_square(list(sprites.values()))
    sheet = shelves.picture(shelves.right, shelves.bottom)
    rects = {key: _rect(x, y, sprites[key]) for key, (_, x, y) in zip(sprites, shelves.places, strict=True)}
    ends = [round(index * 1000 / animation.fps) for index in range(animation.count + 1)]
    entries = {
        f"{path.stem}_{i:04}.png": {"frame": rects[key], **trim, "duration": ends[i + 1] - ends[i]}
        for i, (key, trim) in enumerate(frames)
    }
    meta = {"app": "glyphfx", "version": "1.0", "image": path.name, "format": "RGBA8888", "scale": "1"}
    meta_of_sheet = {"size": _size(sheet), "frameRate": round(animation.fps, 3)}
    atlas = {"frames": entries, "animations": {path.stem: list(entries)}, "meta": meta | meta_of_sheet}
    index = (json.dumps(atlas, indent=1) + "\n").encode()
    write_together([(path.with_suffix(".json"), index), (path, encode(sheet))])


def _pack_square(sprites: Sequence[Pixels]) -> Shelves:
    sizes = [(sprite.shape[1] + GAP, sprite.shape[0] + GAP) for sprite in sprites]
    return Shelves(sprites, GAP + max(math.isqrt(sum(w * h for w, h in sizes)), *(w for w, _ in sizes)))


def _trim(frame: Pixels) -> tuple[bytes, Pixels, dict[str, Any]]:
    """A digest of a frame's ink, the ink, and the JSON that puts it back in place."""
    rows, columns = bounds(packed(frame) >> 24)
    sprite = frame[rows, columns].copy()
    trim = {
        "rotated": False,
        "trimmed": sprite.shape != frame.shape,
        "spriteSourceSize": _rect(columns.start, rows.start, sprite),
        "sourceSize": _size(frame),
    }
    return blake2b(sprite.data, salt=sprite.shape[1].to_bytes(4)).digest(), sprite, trim


def _size(pixels: Pixels) -> dict[str, int]:
    return {"w": pixels.shape[1], "h": pixels.shape[0]}


def _rect(x: int, y: int, pixels: Pixels) -> dict[str, int]:
    return {"x": x, "y": y, **_size(pixels)}
