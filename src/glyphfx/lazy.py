"""An attribute that is worked out on first use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`functools.cached_property` without Python 3.11's lock, which is slow and can hang a fork."""

        def __init__(self, make: Callable[[Any], Any]) -> None:
            self.make, self.name, self.__doc__ = make, make.__name__, make.__doc__

        def __get__(self, owner: Any, _: Any = None) -> Any:
            if owner is None:
                return self
            value = owner.__dict__[self.name] = self.make(owner)
            return value


__all__ = ["lazy"]
