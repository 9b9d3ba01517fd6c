"""Whether a user's function gives the same for the same characters, as far as its bytecode shows.

A trace of it then stands in for it, for as long as the names that it reads keep their values.
"""

import builtins
import dis
import math
from collections.abc import Callable, Mapping
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from glyphfx.animation.graph import Untraceable
from glyphfx.animation.symbols import TRACED_NAMES

_BUILTINS = (
    "abs all any bool divmod enumerate float int len list max min pow range reversed round sum tuple zip"
)
_PURE = {
    *(getattr(builtins, name) for name in _BUILTINS.split()),
    *(getattr(np, name) for name in (*TRACED_NAMES, "array", "arange", "linspace", "int64", "float64")),
    *(each for name, each in vars(math).items() if not name.startswith("_") and callable(each)),
}
_IMPURE = "STORE_GLOBAL", "DELETE_GLOBAL", "IMPORT_NAME", "LOAD_NAME", "LOAD_BUILD_CLASS", "PUSH_EXC_INFO"
_ATTRIBUTES = "LOAD_ATTR", "LOAD_METHOD"
_MISSING = object()


class OutsideNames:
    """The globals and the enclosing variables that a function and its helpers read.

    It raises `Untraceable` unless each is a number, a string, a tuple of those, or a pure function.
    """

    def __init__(self, function: Callable[..., object]) -> None:
        self.has_values = False
        """Some are not functions, and so are likely to be set again."""
        self._readers: list[tuple[Callable[[], Any], Any]] = []
        self._seen: set[FunctionType] = set()
        if not isinstance(function, FunctionType):
            raise Untraceable("an object may keep state")
        self._add_function(function)

    def unchanged(self) -> bool:
        return all(read() is value for read, value in self._readers)

    def _add_function(self, function: FunctionType) -> None:
        if function in self._seen:
            return
        self._seen.add(function)
        if not _immutable((*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())):
            raise Untraceable("a default may keep state")
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        self._add_code(function.__code__, function.__globals__, cells)

    def _add_code(self, code: CodeType, names: Mapping[str, Any], cells: Mapping[str, Any]) -> None:
        steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
        for place, step in enumerate(steps):
            outer = step.opname.endswith("_DEREF") and step.argval in cells
            if step.opname in _IMPURE or (outer and step.opname != "LOAD_DEREF"):
                raise Untraceable("it changes outside state, or handles errors")
            if outer:
                self._add_name(partial(getattr, cells[step.argval], "cell_contents"), steps[place + 1 :])
            elif step.opname == "LOAD_GLOBAL":
                usual = getattr(builtins, step.argval, _MISSING)
                self._add_name(partial(names.get, step.argval, usual), steps[place + 1 :])
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                self._add_code(
                    inner, names, {name: cells[name] for name in inner.co_freevars if name in cells}
                )

    def _add_name(self, read: Callable[[], Any], following: list[dis.Instruction]) -> None:
        self._readers.append((read, value := read()))
        attribute = following[0].argval if following[0].opname in _ATTRIBUTES else None
        if value is np or value is math:
            value = getattr(value, attribute or "", _MISSING)
            if not (_immutable(value) or _is_pure(value)):
                raise Untraceable("it uses a function that may not be pure")
        elif isinstance(value, ModuleType) and attribute:
            self._add_name(partial(vars(value).get, attribute, _MISSING), following[1:])
        elif isinstance(value, FunctionType) and not attribute and not vars(value):
            self._add_function(value)
        elif _immutable(value):
            self.has_values = True
        elif not _is_pure(value):
            raise Untraceable("it reads something that may change")


def _is_pure(value: Any) -> bool:
    return any(value is each for each in _PURE)


def _immutable(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_immutable, value))
    return value is None or type(value) in (bool, int, float, str, np.int64, np.float64)
