"""Sweeps: one measurement over a grid of corpora, sizes, seeds and training parameters."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any

import joblib
import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from morphvec.cache import progress
from morphvec.data.corpora import read_corpus
from morphvec.errors import MorphvecError, check_whole
from morphvec.syncretism.quality import quality
from morphvec.vectors.training import check_options, train_vectors

type Measure = Callable[[KeyedVectors], pd.DataFrame]


def _point(measure: Measure, corpus: str, words: int | None = None, **options: Any) -> pd.DataFrame:
    text = read_corpus(corpus)
    options.setdefault("tagged", True)
    return measure(train_vectors(text.sample(words) if words else text, **options))


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=10)
    except (ImportError, OSError) as error:
        raise MorphvecError(
            f"Cannot use the Dask scheduler at {scheduler}: {error}. "
            "It needs the `dask` extra, and a running cluster."
        ) from error
    with client, joblib.parallel_config(backend="dask"):
        yield


def sweep(measure: Measure = quality, *, scheduler: str | None = None, **grid: Any) -> pd.DataFrame:
    """Train a space for each point of a grid, and measure it. It resumes from the cache.

    Parameters
    ----------
    measure
        A function from a space to a DataFrame. The default is for English: it gives a row each
        for voting's accuracy, WordSim-353 and SimLex-999.
    scheduler
        The address of a Dask cluster to run on, in place of this machine's cores.
    **grid
        One value or a list for each of `corpus` (names or paths), `words` (sample sizes; None for
        all) and the keywords of `train_vectors`. `tagged` is True unless given.

    Returns
    -------
    DataFrame
        A column for each keyword, and then the measure's own.

    Examples
    --------
    >>> def size(space):
    ...     return pd.DataFrame({"keys": [len(space)]})
    >>> list(mv.sweep(size, corpus="brown", words=20_000, min_count=[10, 20]))
    ['corpus', 'words', 'min_count', 'keys']
    """
    if not callable(measure):
        raise MorphvecError("measure must be a function. Name the corpus as in corpus='brown'.")
    grid = {"corpus": "brown"} | grid
    axes = [np.atleast_1d(np.array(values, object)).tolist() for values in grid.values()]
    points = [dict(zip(grid, values, strict=True)) for values in product(*axes)]
    if not points:
        raise MorphvecError("The grid is empty: give each keyword at least one value.")
    for point in points:
        check_options({name: point[name] for name in point if name not in ("corpus", "words")})
        if point.get("words") is not None:
            check_whole("words", point["words"])
    if scheduler is None:
        for corpus in axes[0]:
            read_corpus(corpus)  # once, so that the workers find it cached
    with _backend(scheduler):
        workers = joblib.Parallel(-1, batch_size=1, return_as="generator")
        tables = workers(joblib.delayed(_point)(measure, **point) for point in points)
        parts = [
            table.assign(**point)[[*grid, *table]]
            for point, table in zip(points, progress(tables, "Sweep", len(points)), strict=True)
        ]
    return pd.concat(parts, ignore_index=True)
