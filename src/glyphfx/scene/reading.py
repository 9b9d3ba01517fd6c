"""Making a scene from a file's structure. A cue's keys are the arguments of `Cue`, and of what it shows."""

import io
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from glyphfx.clips import Mask, SoftRect
from glyphfx.cue import CUE_CHECKS, Cue
from glyphfx.drawable import Clip, Drawable
from glyphfx.emitter import Emitter
from glyphfx.errors import StyleError, did_you_mean
from glyphfx.export.framing import frame_size
from glyphfx.files import PathLike, read_bytes
from glyphfx.limits import STYLE_DEPTH
from glyphfx.picture import Picture
from glyphfx.scene import Scene
from glyphfx.scene.folders import ConfinedReader
from glyphfx.scene.structure import SCENE_KEYS, CueStructure, Structure, within
from glyphfx.scene.values import Values, filled, names_in, possible_names, with_defaults
from glyphfx.shape import Shape
from glyphfx.style.color import rgba
from glyphfx.style.files import EMBEDDED_PNG
from glyphfx.style.image import Image, image, names_image
from glyphfx.style.style import Style
from glyphfx.style.value import checked, flag, instance, number, one_or_pair, positive, whole
from glyphfx.text import Text

if TYPE_CHECKING:
    from glyphfx.captions.subtitle import Subtitle

CUE_KEYS = ("start", "end", "pos", "anchor", "scale", "angle", "opacity", "tint", "flash", "clip")
TEXT_KEYS = ("width", "height", "overflow", "seed", "strict", "page")
PATH_KEYS = ("path", "path_offset")
_LOOK = ("fill", "layers", "effects", "tags")
CUE_KINDS = {
    "text": ("style", *TEXT_KEYS, *PATH_KEYS, *Style.__struct_fields__),
    "picture": ("width", "height", *_LOOK, "seed", "pixel", "frames", "fps", "loop"),
    "rect": ("radius", *_LOOK, "seed"),
    "ellipse": (*_LOOK, "seed"),
    "path": ("fill_rule", *_LOOK, "seed"),
    "emitter": (),
    "captions": ("style", "offset", "markup", "time_unit"),
    "scene": (),
}
"""The key that says what a cue shows, and the keys that go with it."""
_SHAPES: dict[str, Callable[..., Shape]] = {"rect": Shape.rect, "ellipse": Shape.ellipse, "path": Shape}
_GRAPHICS = ("picture", *_SHAPES)
_PICTURE_CHECKS = {"seed": whole(), "width": positive, "height": positive}
_PICTURE_CHECKS |= {"frames": one_or_pair(whole(1)), "fps": positive, "loop": flag}
_SYNONYMS = {"color": "fill", "colour": "fill", "image": "picture", "shape": "path"}
_REFUSAL = "the scene's folder; move it in, or allow its folder with --folder (folders= in Python)"
_NAMES_STYLE = re.compile(r"""<(?:style|gradient|font)\s*=\s*["']?([^<>"']+)""", re.IGNORECASE)

Reference = tuple[Literal["image", "subtitles", "style", "font"], Path, str]
"""What a file names, the folder that it is named from, and the name."""


class Scope:
    """What the cues of one scene share. A table inside a scene also sees the styles of that scene."""

    def __init__(self, structure: Structure, given: Values, outer: "Scope | None") -> None:
        self.structure, self.outer = structure, None if structure.file else outer
        self.values = with_defaults(given, structure.defaults)
        self.styles: dict[str, Style] = {}
        self.unfinished: list[str] = []

    def style_names(self) -> list[str]:
        return [*self.structure.styles, *(self.outer.style_names() if self.outer else ())]


class SceneReader(ConfinedReader):
    """It keeps what it has read, so the same structure is soon made again with other values."""

    def __init__(self, roots: Sequence[Path], encoding: str) -> None:
        super().__init__(roots, _REFUSAL, encoding)
        self.known: dict[Reference, Any] = {}
        """The path or bytes of an image or of subtitles, a file's style, or a font as a style holds it."""
        self.used: set[Reference] = set()
        self._scope: Scope | None = None
        self._inner_scenes: dict[int, Scene] = {}
        self._decoded, self._picture = lru_cache(8)(_decode), lru_cache(8)(Picture)

    def scene(self, structure: Structure, values: Values) -> Scene:
        outer, self._scope = self._scope, Scope(structure, values, self._scope)
        scope = self._scope
        if outer is None:
            self._inner_scenes.clear()
        try:
            with within(structure.file):
                for name in structure.styles:
                    self._scene_style(name, scope)
                settings = filled(structure.settings, scope.values)
                if "background" in settings:
                    with within("background"):
                        settings["background"] = self._background(settings["background"], structure.folder)
                return Scene(cues=self._cues(structure.cues, scope), **settings)
        finally:
            self._scope = outer

    def _background(self, data: Any, folder: Path) -> Any:
        is_color = isinstance(data, str | list | tuple) and not names_image(data)
        return rgba(data) if is_color else self._any_image(data, folder)

    def _inner_scene(self, structure: Structure, values: Values) -> Scene:
        """A file that takes no values is made once, however often it is named."""
        if structure.names or not structure.file:
            return self.scene(structure, values)
        if id(structure) not in self._inner_scenes:
            self._inner_scenes[id(structure)] = self.scene(structure, values)
        return self._inner_scenes[id(structure)]

    def _cues(self, cues: Sequence[CueStructure], scope: Scope) -> list[Cue]:
        return [self._cue(cue, scope) for cue in cues]

    def _cue(self, cue: CueStructure, scope: Scope) -> Cue:
        folder, self._depth, self._count = scope.structure.folder, 0, 0
        with within(cue.place):
            own = cue.table.get("values", {})
            values = scope.values | {name: filled(value, scope.values) for name, value in own.items()}
            table: dict[str, Any] = {}
            for key, data in cue.table.items():
                with within(key):
                    table |= {key: data} if key in ("scene", "values") else filled({key: data}, values)
            table.pop("values", None)
            settings = {key: table.pop(key) for key in CUE_KEYS if key in table}
            kind = _kind(table, CUE_KEYS)
            with within("scene" if cue.scene else None):
                shown = (
                    self._inner_scene(cue.scene, values)
                    if cue.scene
                    else self._drawable(kind, table, folder, values)
                )
            for key, data in settings.items():
                with within(key):
                    value = self._clip(data, folder, values) if key == "clip" else self._keyed(data, folder)
                    settings[key] = CUE_CHECKS[key](value)
            return Cue(shown, **settings)

    def _keyed(self, data: Any, folder: Path) -> Any:
        """A value that may be keys, as a whole or in each half."""
        if isinstance(data, list):
            return [self._value(half, Any, folder) for half in data]
        return self._value(data, Any, folder)

    def _drawable(self, kind: str, table: dict[str, Any], folder: Path, values: Values) -> Drawable:
        content = table.pop(kind)
        if kind == "text":
            return self._text(checked("text", instance(str), content), table, folder, values)
        if kind == "captions":
            style = self._value_at("style", table.pop("style", "caption"), Style, folder)
            with within(kind):
                return self._captions(instance(str)(content), style, table, folder)
        if kind == "emitter":
            with within(kind):
                return self._emitter(instance(dict)(content), folder, values)
        look = self._settings(Style, {key: table.pop(key) for key in _LOOK if key in table}, folder, [])
        options = {key: self._value_at(key, data, Any, folder) for key, data in table.items()}
        if kind == "picture":
            with within(kind):
                pixels = self._any_image(content, folder)
            return self._shared_picture(pixels, look, options)
        with within(kind):
            content = self._keyed(content, folder)
        return _SHAPES[kind](content, **look, **options)

    def _shared_picture(self, pixels: Image, look: dict[str, Any], options: dict[str, Any]) -> Picture:
        """Equal settings give the same picture again, so they are first put in their stored forms."""
        style = Style(**look, pixel=options.pop("pixel", False))
        options = {key: checked(key, _PICTURE_CHECKS[key], value) for key, value in options.items()}
        options |= {"pixel": style.pixel, "effects": style.effects, "tags": style.tags}
        return self._picture(pixels, style.fill if "fill" in look else None, style.layers, **options)

    def _text(self, markup: str, table: dict[str, Any], folder: Path, values: Values) -> Text:
        options = {key: table.pop(key) for key in TEXT_KEYS if key in table}
        options |= {
            key: self._value_at(key, table.pop(key), Any, folder) for key in PATH_KEYS if key in table
        }
        checked("strict", flag, options.get("strict", False))
        style = self._value_at("style", table.pop("style", "default"), Style, folder)
        if "font" in table:
            with within("font"):
                table["font"] = self._fonts(table["font"], folder)
        style = self._override(style, table, folder, []) if table else style
        assert self._scope
        tagged = {name.strip().casefold() for name in _NAMES_STYLE.findall(markup)}
        if names := [name for name in self._scope.style_names() if name.casefold() in tagged]:
            style = style.replace(
                styles={name: self._named_style(name, folder) for name in names} | style.styles
            )
        return self._lay_out(markup, style, values, options)

    def _lay_out(self, markup: str, style: Style, values: Values, options: dict[str, Any]) -> Text:
        with within("text"):
            names = {*names_in(markup, markup=True), *values.keys() & possible_names(markup)}
            # Where one is missing, the error's hint chooses from all of them.
            used = {name: values[name] for name in names} if names <= values.keys() else values
            return Text(markup, style, values=used, **options)

    def _captions(self, name: str, style: Style, options: dict[str, Any], folder: Path) -> Scene:
        """They fill the frame of the scene that they are in."""
        from glyphfx.captions.formats.builder import Reading
        from glyphfx.captions.reading import read_any, read_with, subtitle_text

        assert self._scope
        source = self._remember(("subtitles", folder, name), lambda: self.locate(name, folder))
        text = subtitle_text(source if isinstance(source, bytes) else read_bytes(source), name, self.encoding)
        table = {"captions": source, "style": style, **options}
        offset = checked("offset", number(-1e9, 1e9), options.pop("offset", 0))
        cues = read_with(partial(read_any, text), name, reading := Reading(**options))
        reading.warn(stacklevel=2)
        size = frame_size(filled(self._scope.structure.settings, self._scope.values)["size"])
        scene = self._paged([cue.shifted(offset) for cue in cues], reading.language, style, size)
        scene.captions_cue = table
        return scene

    def _paged(
        self, cues: "list[Subtitle]", language: str | None, style: Style, size: tuple[int, int]
    ) -> Scene:
        from glyphfx.captions.placing import caption_cues

        return Scene(size, caption_cues(cues, language, style, size))

    def _emitter(self, table: dict[str, Any], folder: Path, values: Values) -> Emitter:
        settings = self._settings(Emitter, table, folder, [])
        if "image" in table:
            with within("image"):
                settings["image"] = self._source(table["image"], ("text", *_GRAPHICS), folder, values)
        return Emitter(**settings)

    def _clip(self, data: Any, folder: Path, values: Values) -> Clip:
        if not isinstance(data, dict) or ("box" in data) == ("mask" in data):
            raise StyleError("expected a table with a box or a mask, such as { box = [0, 0, 640, 80] }")
        _check_keys(data, ("box", "softness", "radius") if "box" in data else ("mask", "pos", "invert"))
        settings = {
            key: self._value_at(key, item, Any, folder) for key, item in data.items() if key != "mask"
        }
        if "box" in data:
            return SoftRect(**settings)
        checked("invert", flag, settings.get("invert", False))
        with within("mask"):
            source = self._source(data["mask"], ("text", *_GRAPHICS), folder, values)
        return Mask(source, **settings)

    def _source(self, data: Any, kinds: Sequence[str], folder: Path, values: Values) -> Image | Drawable:
        """Of particles or a mask: an image, or a table such as a cue shows."""
        if not isinstance(data, dict):
            return self._any_image(data, folder)
        if (kind := _kind(data, ())) not in kinds:
            raise StyleError(f"expected one of the keys {', '.join(kinds)}, not {kind!r}")
        return self._drawable(kind, dict(data), folder, values)

    def _any_image(self, data: Any, folder: Path) -> Image:
        """A program can give an image itself as a value."""
        return self._image(data, folder) if isinstance(data, str) else image(data)

    def _named_style(self, name: Any, folder: Path) -> Style:
        scope = None if self._open else self._scope  # a style file knows nothing of the scene
        while scope and isinstance(name, str):
            # A style that is based on its own name extends the preset, or the outer scene's.
            if name in scope.structure.styles and scope.unfinished[-1:] != [name]:
                return self._scene_style(name, scope)
            scope = scope.outer
        try:
            return super()._named_style(name, folder)
        except StyleError:
            others = set(self._scope.style_names() if self._scope and not self._open else ()) - {str(name)}
            if not names_image(name) and (hint := did_you_mean(str(name), others)):
                raise StyleError(f"there is no style {name!r}{hint}") from None
            raise

    def _scene_style(self, name: str, scope: Scope) -> Style:
        if name in scope.unfinished:
            raise StyleError(f"the style {name!r} is based on itself")
        if name not in scope.styles:
            self._depth = self._count = 0
            scope.unfinished.append(name)
            STYLE_DEPTH.check(len(scope.unfinished))
            with within(f"styles: {name}"):
                data = filled(scope.structure.styles[name], scope.values)
                scope.styles[name] = self._value(data, Style, scope.structure.folder)
            scope.unfinished.pop()
        return scope.styles[name]

    def load(self, source: PathLike, folder: Path | None = None) -> Style:
        assert folder
        load = super().load
        style: Style = self._remember(("style", folder, str(source)), lambda: load(source, folder))
        return style

    def _font(self, name: Any, folder: Path) -> Any:
        font = super()._font
        return (
            self._remember(("font", folder, name), lambda: font(name, folder))
            if isinstance(name, str)
            else font(name, folder)
        )

    def _image(self, name: str, folder: Path) -> Image:
        if name.startswith(EMBEDDED_PNG) or self._open:
            return super()._image(name, folder)
        if not name.strip():
            raise StyleError("the image's path is empty")
        return self._read_image(self._remember(("image", folder, name), lambda: self.locate(name, folder)))

    def _read_image(self, source: Path | bytes) -> Image:
        return self._decoded(source)

    def _remember(self, reference: Reference, find: Callable[[], Any]) -> Any:
        if reference not in self.known:
            self.known[reference] = find()
        self.used.add(reference)
        return self.known[reference]


def _decode(source: Path | bytes) -> Image:
    return Image(io.BytesIO(source) if isinstance(source, bytes) else source)


def _kind(table: dict[str, Any], other_keys: Sequence[str]) -> str:
    """What a table shows. All its other keys must go with that."""
    kinds = [kind for kind in CUE_KINDS if kind in table]
    if not kinds:
        _check_keys(table, [*other_keys, *CUE_KINDS, *(key for keys in CUE_KINDS.values() for key in keys)])
        raise StyleError(f"it needs one of the keys {', '.join(CUE_KINDS)}")
    # The first in that order, so that a later kind's name can also be a setting of an earlier one.
    kind, keys = kinds[0], CUE_KINDS[kinds[0]]
    if clashing := [other for other in kinds[1:] if other not in keys]:
        raise StyleError(f"it has both {kind!r} and {clashing[0]!r}; give each its own [[cues]]")
    _check_keys(table, [kind, *other_keys, *keys])
    return kind


def _check_keys(table: dict[str, Any], known: Sequence[str]) -> None:
    for key in table:
        if key not in known:
            meant = _SYNONYMS.get(key, key.lower())
            hint = did_you_mean(meant, known) or f"; the keys here are {', '.join(dict.fromkeys(known))}"
            if key in SCENE_KEYS:  # written at the end of the file, where TOML gives it to the last cue
                hint = f"; the scene's own {key!r} belongs above the first [table]{hint}"
            raise StyleError(f"unknown key {key!r}{hint}")
