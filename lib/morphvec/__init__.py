"""Helpers for the morphvec notebooks. Each name is imported when it is first used."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Corpus": "data.corpus",
    "MorphvecError": "errors",
    "read_corpus": "data.corpora",
    "read_paradigms": "data.paradigms.tables",
    "read_pairs": "data.readers.wordlists",
    "read_questions": "data.readers.wordlists",
    "read_families": "data.readers.wordlists",
    "read_derivations": "data.readers.wordlists",
    "read_vectors": "data.readers.vectors",
    "write_corpus": "data.export",
    "write_review": "data.review",
    "DerivationModel": "derivation.model",
    "parse": "data.tagging",
    "annotate": "recovery.model",
    "learn_cells": "recovery.model",
    "recover_cells": "recovery.model",
    "tag": "data.tagging",
    "Run": "notebook.run",
    "check": "notebook.exercises",
    "count_cells": "recovery.counts",
    "concordance": "data.concordance",
    "smooth": "smoothing.smoother",
    "say": "notebook.prose",
    "sweep": "syncretism.sweeps",
    "train_vectors": "vectors.training",
    "train_many": "vectors.training",
}
__version__ = "0.4.0"
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'morphvec' has no attribute {name!r}")
    return getattr(import_module(f"morphvec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
