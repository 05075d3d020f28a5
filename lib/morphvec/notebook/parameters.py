"""Which of a notebook's variables are its parameters."""

import ast
import os
import re
from collections.abc import Mapping
from typing import Any

from morphvec.errors import check_whole, unknown

_PLAIN = str | int | float | list | tuple | dict | range | os.PathLike | None
# Whole-number parameters and their ranges, checked before any long work.
_COUNTS = {
    "seed": (0,),
    "k": (1, 1_000),
    "near": (1,),
    "forms": (10,),
    "bins": (3, 100),
    "fewest": (1,),
    "min_count": (1,),
}
_CHOICES = {"export": ["conllu", "csv"], "weighting": ["ppmi", "lmi"]}


def assigned(cell: str) -> dict[str, str]:
    """The names that a cell assigns, each with the code of its value."""
    try:
        statements = ast.parse(re.sub(r"(?m)^[%!].*", "", cell)).body  # less IPython's own lines
    except SyntaxError:
        return {}
    values: dict[str, str] = {}
    for statement in statements:
        match statement:
            case ast.Assign(targets=targets, value=value):
                names = [target.id for target in targets if isinstance(target, ast.Name)]
                values |= dict.fromkeys(names, ast.unparse(value))
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                values[name] = ast.unparse(value)
    return values


def _names(history: list[str]) -> list[str]:
    """What was assigned before `Run` was first called, or beside that when a cell was run again."""
    names: dict[str, str] = {}
    started = False
    for cell in history:
        before, call, _ = cell.partition("Run(")
        new = assigned(before.rpartition("\n")[0] if call else cell)
        if not started or new.keys() & names.keys():
            names |= new
        started = started or bool(call)
    return list(names)


def find(values: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters among a notebook's `globals()`, checked. In other mappings, all plain values."""
    names = _names(values["In"]) if "In" in values else values  # IPython keeps the cells in `In`
    public = [name for name in names if name in values and not name.startswith(("_", "PAPERMILL_"))]
    given = {name: values[name] for name in public if isinstance(values[name], _PLAIN)}
    for name, value in given.items():
        if name in _COUNTS:
            check_whole(name, value, *_COUNTS[name])
        elif name in _CHOICES and value not in _CHOICES[name]:
            raise unknown(name, value, _CHOICES[name])
    return given
