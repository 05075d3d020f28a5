"""A digest of what a function would do: its code, and all the code and values that it reaches.

It looks at the objects in memory and not at their files, so it describes what would really run,
even in a notebook whose kernel is older than an edit. Comments, docstrings, layout and the module
in which something lives play no part. An installed library counts by its names alone.
"""

import dis
import hashlib
import inspect
import re
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType, UnionType
from typing import Any, NamedTuple, TypeAliasType, get_args, get_origin

_PLAIN = str | bytes | int | float | complex | range | slice | None
_LAYOUT = {"NOP", "EXTENDED_ARG"}  # instructions that come and go with line breaks


@cache
def _is_own(module: str) -> bool:
    """Whether a module is the package's or the reader's, and not an installed library."""
    if module.partition(".")[0] in ("morphvec", "__main__"):
        return True
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or {"site-packages", "dist-packages"} & set(Path(file).parts):
        return False
    return not Path(file).is_relative_to(sysconfig.get_path("stdlib"))


def _spelt(constant: Any) -> str:
    """A set's order differs from one process to the next."""
    return repr(sorted(map(repr, constant)) if isinstance(constant, frozenset | set) else constant)


class _Code(NamedTuple):
    digest: str
    mentions: list[list[str]]  # ["stats", "mean"] for stats.mean
    imports: dict[str, tuple[str, str]]  # for a name that the code imports: the module and member
    strings: list[str]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of the functions inside it too."""
    yield from (step for step in dis.get_instructions(code) if step.opname not in _LAYOUT)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@cache
def _read(code: CodeType) -> _Code:
    lines = [repr(code.co_varnames)]
    mentions: list[list[str]] = []
    imports: dict[str, tuple[str, str]] = {}
    strings = []
    mention: list[str] = []
    module = member = ""
    previous = ""
    for step in _instructions(code):
        operation, value = step.opname, step.argval
        if operation == "LOAD_ATTR":
            mention.append(value)
        else:
            mention = []
        if operation == "IMPORT_NAME":
            module, member, value = value, "", None  # a move changes it
        elif operation == "IMPORT_FROM":
            member = value
        elif operation.startswith("STORE_") and previous.startswith("IMPORT_"):
            imports[value[0] if isinstance(value, tuple) else value] = module, member
        if operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            mentions.append(mention := [value])
        elif "LOAD_FAST" in operation or operation == "LOAD_DEREF":
            for name in value if isinstance(value, tuple) else [value]:
                mention = [name]
                if name in imports or name in code.co_freevars:
                    mentions.append(mention)
        elif operation == "LOAD_CONST" and isinstance(value, str):
            strings.append(value)
        lines.append(f"{operation} {'' if isinstance(value, CodeType) else _spelt(value)}")
        previous = operation
    digest = hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()
    return _Code(digest, mentions, imports, strings)


def _imported(module: str, member: str) -> Any:
    """What an import inside a function gives. A library, which may be slow to load, gives its name."""
    if module.partition(".")[0] != "morphvec":
        return f"{module}.{member}"
    return (
        getattr(__import__(module, fromlist=[member]), member) if member else import_module(module)
    )


def _parts_of_function(function: FunctionType) -> Iterator[Any]:
    code = _read(function.__code__)
    yield from (code.digest, function.__defaults__, function.__kwdefaults__)
    yield from function.__annotations__.values()  # the classes whose methods it may call
    if hasattr(function, "__wrapped__"):
        yield function.__wrapped__
    scope = {name: _imported(*source) for name, source in code.imports.items()}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the name has no value yet
            scope[name] = cell.cell_contents
    for name, *members in code.mentions:
        value = scope[name] if name in scope else function.__globals__.get(name)
        if name == "__file__":  # it reads a file that lies beside its module
            beside = sorted(Path(str(value)).parent.iterdir())
            value = [file for file in beside if file.name in code.strings]
        for member in members:
            if isinstance(value, ModuleType) and _is_own(value.__name__):
                value = getattr(value, member, None)
        yield None if name == "__name__" else value


def _parts_of_class(kind: type) -> Iterator[Any]:
    yield from kind.__bases__
    yield from inspect.get_annotations(kind).values()
    for name, member in sorted(vars(kind).items()):
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc")):
            yield from (name, member)


class Fingerprint:
    """Walks from some values through all that they reach.

    `stand_in` may give a text that takes the place of a value and of all behind it. `contents` gives
    a digest of a table, an array or other data.
    """

    def __init__(
        self, stand_in: Callable[[Any], str | None], contents: Callable[[Any], str]
    ) -> None:
        self._stand_in = stand_in
        self._contents = contents

    def __call__(self, *values: Any) -> str:
        total = hashlib.sha256()
        seen: dict[int, tuple[int, Any]] = {}  # it holds each value, so that no id is used twice
        waiting = list(values)
        while waiting:
            value = waiting.pop()
            if isinstance(value, _PLAIN):
                text = repr(value)
            elif id(value) in seen and not isinstance(value, tuple | frozenset):
                text = f"as number {seen[id(value)][0]}"
            elif (text := self._stand_in(value) or "") == "":
                if not isinstance(value, tuple | frozenset):  # equal ones may or may not be shared
                    seen[id(value)] = len(seen), value
                parts = list(self._parts(value))
                text = f"{type(value).__name__} of {len(parts)}"
                waiting += parts
            total.update(f"{text}\n".encode(errors="replace"))
        return total.hexdigest()

    def _parts(self, value: Any) -> Iterable[Any]:
        """What a value is made of."""
        match value:
            case ModuleType():
                return [] if _is_own(value.__name__) else [value.__name__]
            case FunctionType() if _is_own(value.__globals__.get("__name__", "__main__")):
                return _parts_of_function(value)
            case type() if _is_own(value.__module__):
                return _parts_of_class(value)
            case TypeAliasType():
                return [value.__value__]
            case _ if isinstance(value, UnionType) or get_origin(value):
                return [get_origin(value), *get_args(value)]
            case MethodType():
                return [value.__func__, value.__self__]
            case partial():
                return [value.func, value.args, value.keywords]
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
            case classmethod():
                return [value.__func__]
            case _ if callable(value) and hasattr(value, "__wrapped__"):
                return [value.__wrapped__, getattr(value, "cache_key", None)]
            case type() | FunctionType():
                return [value.__qualname__]
            case re.Pattern():
                return [value.pattern, value.flags]
            case Path():
                return [value.name, value.read_bytes() if value.is_file() else None]
            case set() | frozenset():
                return [_spelt(value)]
            case Mapping():
                return [part for pair in value.items() for part in pair]
            case list() | tuple():
                return [type(value), *value]
            case _ if hasattr(value, "cache_key"):
                return [type(value), value.cache_key]
            case _ if is_dataclass(value):
                return [type(value), *(getattr(value, field.name) for field in fields(value))]
        return [type(value), self._contents(value)]
