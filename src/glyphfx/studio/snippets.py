"""A preview as Python and as a command line."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import fields

import glyphfx
from glyphfx.studio.style_request import StyleRequest
from glyphfx.style.files import EMBEDDED_PNG, is_font_path
from glyphfx.style.image import Image
from glyphfx.style.saving import plain, to_table
from glyphfx.style.style import Style
from glyphfx.style.value import Value

_LINE = 88


def python(request: StyleRequest, scripts: Sequence[str], output: str) -> str:
    """A program that needs no style file. Its paths start from the working directory."""
    writer = _Writer()
    style = writer.source(request.style, "")
    options = {"width": request.state.width, "values": request.values}
    arguments = [_string(request.state.markup), "style"]
    arguments += [f"{name}={writer.source(value, '    ')}" for name, value in options.items() if value]
    setup = _setup(scripts, writer)
    text = _wrap("Text(", arguments, ")", "")
    lines = [f"style = {style}", f"text = {text}", f"text.save({_string(output)})", ""]
    return "\n".join([*writer.import_lines(), "", *setup, *lines])


def command(
    request: StyleRequest,
    scripts: Sequence[str],
    style_file: str,
    encoding: str,
    output: str,
    powershell: bool = os.name == "nt",
) -> str:
    """A `glyphfx render` command. It reads the style from the file, as that is saved."""
    words = ["--style", style_file, *_options(output, encoding, scripts, request.values)]
    words += ["--width", f"{request.state.width:.10g}"] if request.state.width else []
    markup = request.state.markup
    words = [*words, "--", markup] if markup.startswith("-") else [markup, *words]
    return _render(words, powershell)


class SceneUse(NamedTuple):
    """How a scene file is drawn, as that is saved."""

    file: str
    values: dict[str, str]
    folders: list[str]
    encoding: str
    scripts: Sequence[str]
    output: str

    def python(self) -> str:
        writer = _Writer("Scene")
        setup, encoding = _setup(self.scripts, writer), self.encoding != "utf-8" and self.encoding
        options = {"values": self.values, "folders": self.folders, "encoding": encoding}
        named = [f"{name}={writer.source(value, '    ')}" for name, value in options.items() if value]
        scene = _wrap("Scene.load(", [_string(self.file), *named], ")", "")
        lines = [f"scene = {scene}", f"scene.save({_string(self.output)})", ""]
        return "\n".join([*writer.import_lines(), "", *setup, *lines])

    def command(self, powershell: bool = os.name == "nt") -> str:
        folders = [word for folder in self.folders for word in ("--folder", folder)]
        options = _options(self.output, self.encoding, self.scripts, self.values)
        return _render(["--scene", self.file, *options, *folders], powershell)


def _options(output: str, encoding: str, scripts: Sequence[str], values: dict[str, str]) -> list[str]:
    pairs = [("-o", output), *([("--encoding", encoding)] if encoding != "utf-8" else [])]
    pairs += [("--effects", script) for script in scripts]
    pairs += [("--var", f"{name}={value}") for name, value in values.items()]
    return [word for pair in pairs for word in pair]


def _setup(scripts: Sequence[str], writer: "_Writer") -> list[str]:
    """The lines that run the user's files of effects."""
    if scripts:
        writer.imports |= {"runpy": {"run_path"}, "site": {"addsitedir"}}
    folders = dict.fromkeys(str(Path(script).parent) for script in scripts)
    lines = [f"addsitedir({_string(folder)})" for folder in folders]
    return lines + [f"run_path({_string(script)})" for script in scripts]


def _render(words: list[str], powershell: bool) -> str:
    return " ".join(map(_powershell if powershell else shlex.quote, ["glyphfx", "render", *words]))


def _powershell(word: str) -> str:
    """Quote a word for PowerShell, which treats curly quotes as straight ones."""
    return word if re.fullmatch(r"-{0,2}[a-z]+", word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


class _Writer:
    def __init__(self, subject: str = "Text") -> None:
        self.imports = {"glyphfx": {subject}}

    def import_lines(self) -> list[str]:
        modules = sorted(self.imports.items())
        return [f"from {module} import {', '.join(sorted(names))}" for module, names in modules]

    def source(self, value: Any, indent: str) -> str:
        inner = indent + "    "
        if isinstance(value, Value):
            return _wrap(f"{self._name(type(value))}(", self._arguments(value, inner), ")", indent)
        if isinstance(value, Image):
            return self._image(plain(value, Path.cwd()))
        if isinstance(value, Mapping):
            items = [f"{_string(key)}: {self.source(item, inner)}" for key, item in value.items()]
            return _wrap("{", items, "}", indent)
        if isinstance(value, tuple | list):
            pair = len(value) == 2 and not any(isinstance(item, Value) for item in value)
            opening, closing = "()" if pair else "[]"
            return _wrap(opening, [self.source(item, inner) for item in value], closing, indent)
        return _string(value) if isinstance(value, str) else repr(value)

    def _arguments(self, value: Value, indent: str) -> list[str]:
        table = to_table(value, Path.cwd())
        settings = {field.name: getattr(value, field.name) for field in fields(value) if field.name in table}
        if isinstance(value, Style) and any(map(is_font_path, value.fonts)):
            named = zip(
                value.fonts, table["font"] if isinstance(value.font, tuple) else [table["font"]], strict=True
            )
            fonts = [name if isinstance(font, str) else font for font, name in named]
            settings["font"] = fonts if isinstance(value.font, tuple) else fonts[0]
        return [f"{name}={self.source(setting, indent)}" for name, setting in settings.items()]

    def _name(self, kind: type) -> str:
        module = "glyphfx" if kind.__name__ in glyphfx.__all__ else kind.__module__
        self.imports.setdefault(module, set()).add(kind.__name__)
        return kind.__name__

    def _image(self, name: str) -> str:
        if not name.startswith(EMBEDDED_PNG):
            return _string(name)
        self.imports |= {"base64": {"b64decode"}, "io": {"BytesIO"}}
        return f"BytesIO(b64decode({_string(name.removeprefix(EMBEDDED_PNG))}))"


def _wrap(opening: str, items: list[str], closing: str, indent: str) -> str:
    line = opening + ", ".join(items) + closing
    if len(indent + line) <= _LINE and "\n" not in line:
        return line
    return "\n".join([opening, *(f"{indent}    {item}," for item in items), indent + closing])


def _string(text: str) -> str:
    return repr(text) if '"' in text or "'" in text else f'"{repr(text)[1:-1]}"'
