"""Writing scene files."""

import os
import warnings
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from glyphfx.captions.placing import PlacedPage
from glyphfx.clips import Mask, SoftRect
from glyphfx.cue import Cue
from glyphfx.drawable import Clip
from glyphfx.emitter import Emitter
from glyphfx.errors import GlyphfxWarning, StyleError
from glyphfx.files import PathLike, file_path, write_whole
from glyphfx.geometry import Size
from glyphfx.markup.syntax import escape
from glyphfx.particles import as_picture
from glyphfx.picture import Picture
from glyphfx.scene import Scene
from glyphfx.scene.reading import CUE_KEYS, PATH_KEYS, TEXT_KEYS
from glyphfx.scene.structure import VERSION, within
from glyphfx.scene.values import names_in, possible_names
from glyphfx.shape import Shape
from glyphfx.style.color import color
from glyphfx.style.files import is_relative_font, parse_toml
from glyphfx.style.image import Image
from glyphfx.style.presets import PRESET_NAMES, preset
from glyphfx.style.saving import plain, to_table
from glyphfx.style.style import Style
from glyphfx.text import Text

_CUE, _TEXT = Cue(""), {"overflow": "visible", "seed": 0, "strict": False}
_GRAPHIC: dict[str, Any] = {"layers": (), "effects": "", "tags": {}, "seed": 0}
_SHAPE = {"radius": 0, "fill_rule": "nonzero", "fill": "white"}


def dump_scene(scene: Scene, path: PathLike) -> None:
    if Path(file_path("the output", path)).suffix.lower() != ".toml":
        raise StyleError(f"a scene file's name ends in .toml, unlike {path}")
    writer = _Writer(Path(os.path.realpath(path)).parent)
    with within(f"cannot write {path}"):
        table = {"version": VERSION, **writer.scene(scene)}
        cues = table.pop("cues")
        sections = [
            _section("", table),
            _section("[values]", writer.values),
            *(_section(f"[styles.{name}]", style, True) for name, style in writer.style_tables().items()),
            *(_section("[[cues]]", cue) for cue in cues),
        ]
        parse_toml(text := "\n".join(filter(None, sections)))  # refuses what could not be read again
    write_whole(path, text.encode())
    for file in [f"the font {font}" for font in writer.fonts_outside()] + writer.subtitles_outside:
        message = f"{file} is outside the folder of {path}; move it in, or load that with folders="
        warnings.warn(message, GlyphfxWarning, stacklevel=3)


class _Writer:
    """Texts share the top scene's values and styles. An image that its folder lacks is embedded."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.values: dict[str, str] = {}
        self.subtitles_outside: list[str] = []
        self._presets = {preset(name): name for name in PRESET_NAMES}
        self._styles: dict[Style, str] = {}

    def scene(self, scene: Scene) -> dict[str, Any]:
        background = scene.background
        settings = {
            "size": scene.size,
            "duration": scene.given_duration,
            "background": color(background) if isinstance(background, tuple) else background,
        }
        if scene.captions_cue:
            cues = [self._captions(scene.captions_cue)]
        else:
            cues = [self._cue(cue, count, scene.size) for count, cue in enumerate(scene.cues, 1)]
        return {**self._plain(_without(settings)), "cues": cues}

    def style_tables(self) -> dict[str, Any]:
        return self._plain({name: style for style, name in self._styles.items()})

    def fonts_outside(self) -> list[str]:
        styles = list(self._styles)
        for style in styles:
            styles.extend(style.styles.values())
        files = {font for style in styles for font in style.fonts if is_relative_font(font, Path())}
        return sorted(
            font for font in files if not Path(font).expanduser().resolve().is_relative_to(self._folder)
        )

    def _cue(self, cue: Cue, count: int, frame: Size) -> dict[str, Any]:
        with within(f"cue {count}"):
            settings = {key: getattr(cue, key) for key in CUE_KEYS if getattr(cue, key) != getattr(_CUE, key)}
            if cue.clip:
                settings["clip"] = self._clip(cue.clip)
            if isinstance(inner := cue.content, Scene) and inner.captions_cue and inner.size == frame:
                return self._captions(inner.captions_cue) | self._plain(settings)
            return self._shown(inner) | self._plain(settings)

    def _shown(self, shown: object) -> dict[str, Any]:
        if isinstance(shown, Scene):
            return {"scene": self.scene(shown)}
        if isinstance(shown, Text):
            return self._text(shown)
        if isinstance(shown, Picture):
            look = {"picture": shown.image, "fill": shown.fill, "layers": shown.layers, **shown.options}
            return self._plain(_without(look, pixel=False, frames=1, fps=10, loop=True, **_GRAPHIC))
        if isinstance(shown, Shape):
            look = {**shown.geometry, "fill": shown.fill, "layers": shown.layers, **shown.options}
            content = look.pop("path" if shown.kind == "path" else "size")
            return self._plain({shown.kind: content, **_without(look, **_SHAPE, **_GRAPHIC)})
        if isinstance(shown, Emitter):
            table = to_table(shown, self._folder)
            particle = table.pop("image")
            return {
                "emitter": table
                if particle is as_picture(None)
                else {"image": self._shown(particle), **table}
            }
        if isinstance(shown, PlacedPage):
            raise StyleError(
                "captions stay in a file of their own; save the transcript, load that, and use all its scene"
            )
        raise StyleError(f"a file holds texts, pictures, shapes, emitters and scenes, not {shown!r}")

    def _captions(self, table: dict[str, Any]) -> dict[str, Any]:
        if (file := table["captions"].resolve()).is_relative_to(self._folder):
            file = file.relative_to(self._folder)
        else:
            self.subtitles_outside.append(str(file))
        named = {"captions": file.as_posix(), "style": self._style_name(table["style"])}
        named |= {key: value for key, value in sorted(table.items()) if key not in named}
        return _without(named, style="caption", offset=0, markup=False)

    def _style_name(self, style: Style) -> str:
        return self._presets.get(style) or self._styles.setdefault(style, f"style{len(self._styles) + 1}")

    def _text(self, text: Text) -> dict[str, Any]:
        options, name = text.options, self._style_name(text.style)
        given = {str(key): str(value) for key, value in (options["values"] or {}).items()}
        names = *names_in(text.markup, markup=True), *possible_names(text.markup)
        used = {key: given[key] for key in names if key in given}
        own = {key: value for key, value in used.items() if self.values.setdefault(key, value) != value}
        table = {
            "text": text.markup,
            "style": name,
            **{key: np.asarray(options[key]).item() for key in TEXT_KEYS},
            **self._plain(_without({key: options.get(key) for key in PATH_KEYS})),
            "values": {key: escape(value) if "<" in value else value for key, value in own.items()},
        }
        return _without(table, style="default", values={}, **_TEXT)

    def _clip(self, clip: Clip) -> dict[str, Any]:
        if isinstance(clip, SoftRect):
            table = {"box": clip.box, "softness": clip.softness, "radius": clip.radius}
            return _without(table, softness=(0, 0, 0, 0), radius=0)
        if not isinstance(clip, Mask):
            raise StyleError(f"a file holds a SoftRect or a Mask, not {clip!r}")
        source = clip.source if isinstance(clip.source, Image) else self._shown(clip.source)
        return _without({"mask": source, "pos": clip.pos, "invert": clip.invert}, pos=(0, 0), invert=False)

    def _plain(self, table: dict[str, Any]) -> dict[str, Any]:
        return dict(plain(table, self._folder, confined=True))


def _section(header: str, table: dict[str, Any], even_empty: bool = False) -> str:
    """A line for each key. TOML writers give a line to each number in a list, which no one could edit."""
    lines = [header, *(_pair(key, value) for key, value in table.items())]
    return "".join(f"{line}\n" for line in lines if line) if table or even_empty else ""


def _pair(key: str, value: Any) -> str:
    return f"{_scalar_pair(key, 0).removesuffix(' = 0')} = {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(map(_pair, value, value.values()))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return _scalar_pair("_", value).removeprefix("_ = ")


def _scalar_pair(key: str, value: Any) -> str:
    return msgspec.toml.encode({key: value}).decode().removesuffix("\n")


def _without(table: dict[str, Any], **defaults: Any) -> dict[str, Any]:
    """Without None, and without the settings that have their defaults."""
    return {key: value for key, value in table.items() if value is not None and value != defaults.get(key)}
