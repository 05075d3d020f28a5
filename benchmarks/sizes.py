"""Time and peak memory for one text file. Each runs in a new process, so the peak is its own."""

import os
import resource
import sys
import time
from pathlib import Path

import morphvec as mv


def peak() -> str:
    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB"


def read(folder: str) -> mv.Corpus:
    os.environ["MORPHVEC_DATA"] = folder
    return mv.read_corpus(Path(folder, "corpus"))


def measure_size(folder: str) -> str:
    start = time.perf_counter()
    corpus = read(folder)
    middle = time.perf_counter()
    mv.train_vectors(corpus, epochs=1)
    end = time.perf_counter()
    return f"{len(corpus.tokens):>11,} {middle - start:7.1f} s {end - middle:8.1f} s {peak():>12}"


def measure_loading(folder: str) -> str:
    start = time.perf_counter()
    tokens = len(read(folder).tokens)
    return f"loading {tokens:,} tokens of BNC XML: {time.perf_counter() - start:.1f} s, {peak()}"


def measure_learning(folder: str) -> str:
    corpus, start = read(folder), time.perf_counter()
    mv.recover_cells(corpus, background=None)
    return f"  learning and labelling their cells: {time.perf_counter() - start:.1f} s, {peak()}"
