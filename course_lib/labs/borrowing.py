"""Notices when a function that should be written from scratch calls a ready-made one."""

import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

READY_MADE = (
    *(f"course_lib.{name}" for name in ("linear", "trees", "ensembles", "bayes", "svm")),
    *(f"course_lib.{name}" for name in ("evaluation", "labs.definitions", "labs.problems")),
    *(f"sklearn.{name}" for name in ("linear_model", "tree", "ensemble", "naive_bayes", "svm")),
    "sklearn.metrics",
)


class Watch:
    """`banned` and `allowed` are dotted names of packages, classes or functions, as imported.

    Whatever an allowed function calls is allowed too.
    """

    def __init__(self, banned: Sequence[str], allowed: Sequence[str]) -> None:
        self.banned = banned
        self.allowed = [*allowed, "importlib"]  # importing a module is not using it
        self.borrowed = ""
        self._harmless: dict[int, CodeType] = {}  # by id, since code is slow to hash

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if not self.banned:  # watching would only slow it down
            return function(*arguments)
        before = sys.getprofile()
        sys.setprofile(self._notice)
        try:
            return function(*arguments)
        finally:
            sys.setprofile(before)

    def read(self, function: Any) -> None:
        """Look for compiled functions, such as SciPy's `expit`, whose calls cannot be watched."""
        last_names = {name.rpartition(".")[2]: name for name in self.banned}
        for value in _mentioned(function, set()):
            if isinstance(value, np.ufunc) and value.__name__ in last_names:
                self.borrowed = last_names[value.__name__]

    def _notice(self, frame: FrameType, event: str, _: Any) -> None:
        if event != "call" or self.borrowed or id(frame.f_code) in self._harmless:
            return
        if not _among(frame, self.banned):
            self._harmless[id(frame.f_code)] = frame.f_code
        elif not any(_among(caller, self.allowed) for caller in _callers(frame)):
            package = frame.f_globals["__name__"].partition(".")[0]
            owner = frame.f_locals.get("self")
            name = frame.f_code.co_name if owner is None else type(owner).__name__
            self.borrowed = f"{name} from {package}"


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None and frame.f_code is not Watch.call.__code__:
        yield frame
        frame = frame.f_back


def _among(frame: FrameType, names: Sequence[str]) -> bool:
    module = f"{frame.f_globals.get('__name__')}."
    own_name = frame.f_code.co_qualname.partition(".")[0]
    for name in names:
        package, _, last = name.rpartition(".")
        if module.startswith(f"{name}.") or (own_name == last and module.startswith(f"{package}.")):
            return True
    return False


def _mentioned(function: Any, seen: set[Any]) -> Iterator[Any]:
    """The function, and what it names, following the notebook's other functions."""
    yield function
    if not isinstance(function, FunctionType) or function in seen:
        return
    seen.add(function)
    names = _names(function.__code__)
    for name in names:
        value = function.__globals__.get(name, sys.modules.get(name))
        if isinstance(value, ModuleType):
            inner = [sys.modules.get(f"{value.__name__}.{part}") for part in names]
            modules = [value, *filter(None, inner)]
            yield from (vars(module).get(part) for module in modules for part in names)
        elif getattr(value, "__globals__", function.__globals__) is function.__globals__:
            yield from _mentioned(value, seen)


def _names(code: CodeType) -> set[str]:
    inner = [_names(part) for part in code.co_consts if isinstance(part, CodeType)]
    return set(code.co_names).union(*inner)
