"""Decorators that make Python functions into machine code."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: dict[str, Any] = {}
OUTLINED: list[Any] = []
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}
_NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _Routine(CPUDispatcher):  # type: ignore[misc]
    """It takes numbers at full width, or Numba would compile it again for each literal and each width."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, args)), {k: _widened(v) for k, v in kws.items()})


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.Tuple([_widened(member) for member in kind])
    wide = {types.Boolean: types.boolean, types.Integer: types.int64, types.Float: types.float64}
    return next((to for family, to in wide.items() if isinstance(kind, family)), kind)


def routine(function: Function, forceinline: bool = False) -> Function:
    """A function that kernels call. LLVM decides whether to merge it into them."""
    options = {"forceinline": forceinline}  # left out, it would be its first caller's
    return cast(Function, _Routine(function, targetoptions=_OPTIONS | _NO_WRAPPERS | options))


def inline(function: Function) -> Function:
    """A routine that is always merged into its callers, for inner loops."""
    return routine(function, forceinline=True)


def outlined(function: Function) -> Function:
    """A routine that is never merged into its callers, so that its loops have the registers to themselves."""
    OUTLINED.append(compiled := routine(function))
    return compiled


def kernel(function: Function) -> Function:
    """A function that Python calls. It needs a line in `glyphfx.native.signatures`."""
    KERNELS[function.__name__] = compiled = inline(function)
    return compiled


def instruction(emit: Callable[..., Any], result: Any, *parameters: Any) -> Any:
    """A function of fixed Numba types whose body is `emit(builder, *arguments)`, in LLVM IR."""
    return generic(len(parameters), lambda *_: (result(*parameters), emit))


def generic(parameters: int | list[str], resolve: Callable[..., tuple[Any, Callable[..., Any]]]) -> Any:
    """A function whose types follow its arguments': `resolve` gives its signature and its `emit`."""

    def typed(_: Any, *kinds: Any, **named: Any) -> Any:
        signature, emit = resolve(*kinds, **named)

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            value = emit(builder, *arguments)
            if isinstance(value, list):
                return context.make_tuple(builder, signature.return_type, value)
            return context.get_dummy_value() if signature.return_type is types.void else value

        return signature, generate

    names = [f"a{number}" for number in range(parameters)] if isinstance(parameters, int) else parameters
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    typed.__signature__ = inspect.Signature([inspect.Parameter(n, kind) for n in ["_", *names]])  # type: ignore[attr-defined]
    return intrinsic(typed)


leading_zeros: Callable[[int], int] = instruction(
    lambda builder, number: builder.ctlz(number, cgutils.false_bit), types.int64, types.int64
)


def _keep_apart(builder: Any) -> None:
    builder.call(
        cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.VoidType(), []), "llvm.sideeffect"),
        [],
    )


keep_apart: Callable[[], None] = instruction(_keep_apart, types.void)
"""It does nothing, but LLVM cannot merge the code before it with another branch's."""
