"""Whether a compiled game can ever make a certain call. If not, it need not pay for it."""

from collections.abc import Iterable
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

from sim.engine.compiled.fingerprint import codes_in, of_library
from sim.engine.contract.kernels import Kernel


def _named_by(function: FunctionType, names: set[str]) -> list[Any]:
    """The values that its code can name, with those that it finds in modules."""
    space, modules = function.__globals__, set()
    values = [space[name] for name in names if name in space]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    for value in values:  # it grows meanwhile
        if (
            isinstance(value, ModuleType)
            and value not in modules
            and not of_library(value.__name__)
        ):
            modules.add(value)
            values += [vars(value)[name] for name in names if name in vars(value)]
    return [*values, function.__defaults__]


def _is_harmless(value: Any) -> bool:
    home = getattr(value, "__module__", None) or type(value).__module__
    if isinstance(value, type) and issubclass(value, Enum | tuple | BaseException):
        return True
    if not callable(value) or home.startswith("sim.engine."):
        return True
    return of_library(home) and not type(value).__module__.startswith("numba.")


def may_call(kernels: Iterable[Any], call: Any) -> bool:
    """True also where it cannot tell, as behind a function that is not a kernel."""
    waiting: list[Any] = list(kernels)
    seen = set()
    for value in waiting:  # it grows meanwhile
        if isinstance(value, tuple):
            waiting += value
        elif not isinstance(value, Kernel):
            if not _is_harmless(value):
                return True
        elif value not in seen:
            seen.add(value)
            names = {name for code in codes_in(value.py_func.__code__) for name in code.co_names}
            if value is call or call.__name__ in names:
                return True
            waiting += _named_by(value.py_func, names)
    return False
