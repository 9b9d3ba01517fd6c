"""The one object that says how a text looks."""

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, cast, get_args

from glyphfx.errors import StyleError
from glyphfx.files import PathLike
from glyphfx.lazy import lazy
from glyphfx.limits import FONT_SIZE, LAYERS
from glyphfx.style.bitmap_font import BitmapFont
from glyphfx.style.captions import Captions
from glyphfx.style.image import images_in
from glyphfx.style.keys import keyed
from glyphfx.style.layers import Layer
from glyphfx.style.paints import Paint, own_paint
from glyphfx.style.presets import PRESET_NAMES, preset
from glyphfx.style.sprites import Sprite, sprite_or_image
from glyphfx.style.tab_stops import TabStop, tab_stop
from glyphfx.style.tags import Tag, named_tags
from glyphfx.style.tracks import map_keys
from glyphfx.style.typing import Typing
from glyphfx.style.units import Length, extent, length
from glyphfx.style.value import Value, each, flag, instance, number, one_of, optional, positive, table, whole

Align = Literal["start", "end", "left", "center", "right", "justify"]
VerticalAlign = Literal["top", "middle", "bottom"]
Direction = Literal["auto", "ltr", "rtl"]
Writing = Literal["horizontal", "vertical"]
Dialect = Literal["glyphfx", "tmp", "bbcode", "renpy", "yarn", "plain"]
FONT_SETTINGS = "Style.weight", "Style.axes", "Style.letter_spacing"
"""Those that can have keys and that move letters."""

T = TypeVar("T")
_MOST_KEPT = 256
_SCALARS = frozenset((int, float, bool, str, type(None)))

if TYPE_CHECKING:
    FontName = PathLike
    SpriteLike = Any
else:
    FontName = str
    SpriteLike = Sprite  # in a style file, a table or an image's path
Font = str | BitmapFont
"""A family's name, a path or a grid."""
BMFONT_SUFFIXES = (".fnt", ".xml")


class Style(Value, frozen=True, kw_only=True):
    """How a text looks. `Style()` is plain white Inter."""

    font: FontName | BitmapFont | Sequence[FontName | BitmapFont] = "Inter"
    size: float = 32
    weight: float = 400
    synthetic_bold: bool = True
    italic: bool = False
    features: Mapping[str, int] = {}
    axes: Mapping[str, float] = {}
    system_fonts: bool = True

    fill: Paint = "white"
    layers: Sequence[Layer] = ()
    pixel: bool = False

    align: Align = "start"
    valign: VerticalAlign = "top"
    line_height: float = 1
    letter_spacing: Length = 0
    tab_stops: Sequence[TabStop | float | str] = ()
    hanging_indent: Length | None = None
    balance: bool = False
    min_size: float | None = None
    language: str | None = None
    direction: Direction = "auto"
    writing: Writing = "horizontal"

    dialect: Dialect = "glyphfx"
    effects: str = ""
    tags: Mapping[str, Tag] = {}
    intensity: float = 1
    typing: Typing | None = None
    captions: Captions | None = None

    sprites: Mapping[str, SpriteLike] = {}
    styles: Mapping[str, "Style"] = {}

    def __post_init__(self) -> None:
        self._check(
            font=_fonts,
            size=positive,
            weight=keyed(number(1, 1000)),
            synthetic_bold=flag,
            italic=flag,
            features=table(lambda value: int(value if isinstance(value, bool) else whole()(value))),
            axes=table(keyed(number())),
            system_fonts=flag,
            fill=own_paint,
            layers=each(instance(*get_args(Layer))),
            pixel=flag,
            align=one_of(Align),
            valign=one_of(VerticalAlign),
            line_height=positive,
            letter_spacing=keyed(length),
            tab_stops=each(tab_stop),
            hanging_indent=optional(extent),
            balance=flag,
            min_size=optional(number(1, FONT_SIZE.most)),
            language=optional(instance(str)),
            direction=one_of(Direction),
            writing=one_of(Writing),
            dialect=one_of(Dialect),
            effects=instance(str),
            tags=named_tags,
            intensity=number(0),
            typing=optional(instance(Typing)),
            captions=optional(instance(Captions)),
            sprites=table(sprite_or_image),
            styles=table(as_style),
        )
        FONT_SIZE.check(self.size)
        LAYERS.check(len(self.layers))

    def replace(self, **changes: Any) -> Self:
        """A changed copy. A new `weight` turns `synthetic_bold` on, unless that is given."""
        return super().replace(**{"synthetic_bold": True} | changes if "weight" in changes else changes)

    @property
    def fonts(self) -> tuple[Font, ...]:
        """Family names, paths and grids, in fallback order."""
        font: Any = self.font
        return font if isinstance(font, tuple) else (font,)

    @lazy
    def vertical(self) -> bool:
        return self.writing == "vertical"

    @lazy
    def has_bitmap_font(self) -> bool:
        """Whether the first of its fonts is one."""
        return isinstance(first := self.fonts[0], BitmapFont) or first.lower().endswith(BMFONT_SUFFIXES)

    @lazy
    def resolved(self) -> dict[Any, Any]:
        """What has been worked out from it, by `keep`."""
        return {}

    @staticmethod
    def load(source: PathLike, encoding: str = "utf-8") -> "Style":
        """A preset by its name, or the style in a TOML file."""
        from glyphfx.style.files import StyleReader

        return StyleReader(encoding).load(source)

    def save(self, path: PathLike) -> None:
        """Write a TOML file that `load` reads back as an equal style."""
        from glyphfx.style.saving import save_style

        save_style(self, path)


def as_style(style: Style | PathLike) -> Style:
    """A style itself, a preset by its name, or the style in a TOML file."""
    if isinstance(style, Style):
        return style
    if isinstance(style, str) and style in PRESET_NAMES:
        return preset(style)
    if not isinstance(style, str | os.PathLike):
        raise StyleError(f"a style is a Style, a preset's name or a TOML file's path, not {style!r}")
    return Style.load(style)


def with_changes(style: Style, changes: dict[str, Any]) -> Style:
    """As `replace`. Equal changes give the same style again, with all that it has resolved."""
    try:
        changed = style.resolved.get(key := _as_key(changes))
    except (TypeError, RecursionError):  # `replace` takes other things, or names the fault
        return style.replace(**changes)
    if changed:
        return cast(Style, changed)
    changed = style.replace(**changes)
    # A preset lasts for good, so it keeps no image alive, and no style that a file may since have changed.
    if "styles" in changes or any(images_in(tuple(getattr(changed, name) for name in changes))):
        return changed
    return keep(style, key, changed)


def _as_key(value: Any) -> Hashable:
    """Types are part of it, since True equals 1 but is no size."""
    kind: Any = type(value)
    if kind in _SCALARS or isinstance(value, Value):
        return kind, value
    if kind is dict:
        return kind, *value, *map(_as_key, value.values())
    if kind is list or kind is tuple:
        return tuple(map(_as_key, value))
    raise TypeError(kind)


def keep(style: Style, key: Hashable, value: T) -> T:
    """Adds to its `resolved`, which stays small."""
    if len(style.resolved) >= _MOST_KEPT:
        style.resolved.clear()
    style.resolved[key] = value
    return value


def with_still_fonts(style: Style) -> Style:
    """What can be laid out: its font settings have no keys."""
    if not style.has_keys:
        return style
    return map_keys(style, lambda setting, keys: keys.at(None) if setting in FONT_SETTINGS else keys)


def _fonts(value: Any) -> Any:
    return each(_font)(value) if value and isinstance(value, list | tuple) else _font(value)


def _font(value: Any) -> Font:
    return value if isinstance(value, BitmapFont) else str(instance(str, os.PathLike, BitmapFont)(value))
