"""Helpers for the morphvec notebooks. Each name is imported when it is first used."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Corpus": "corpus",
    "MorphvecError": "errors",
    "read_corpus": "corpora",
    "read_paradigms": "paradigms.tables",
    "read_pairs": "readers.wordlists",
    "read_questions": "readers.wordlists",
    "read_families": "readers.wordlists",
    "read_derivations": "readers.wordlists",
    "read_vectors": "readers.vectors",
    "write_corpus": "export",
    "DerivationModel": "derivation.model",
    "parse": "tagging",
    "learn_cells": "recovery.model",
    "recover_cells": "recovery.model",
    "tag": "tagging",
    "Run": "run",
    "check": "teaching.exercises",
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
