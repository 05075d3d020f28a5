"""Helpers for the morphvec notebooks. Each name is imported when it is first used."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Corpus": "corpus",
    "MorphvecError": "errors",
    "read_corpus": "corpora",
    "read_paradigms": "paradigms.tables",
    "learn_cells": "recovery.model",
    "recover_cells": "recovery.model",
    "tag": "tagging",
    "Run": "run",
    "say": "prose",
    "sweep": "sweeps",
    "train_vectors": "vectors",
    "train_many": "vectors",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'morphvec' has no attribute {name!r}")
    return getattr(import_module(f"morphvec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
