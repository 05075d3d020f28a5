"""Training and voting."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import pandas as pd
from gensim.models import KeyedVectors

import morphvec as mv
from morphvec.syncretism import solvers
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.setting import prepare
from timing import compare, seconds


def _train(name: str, clock: Callable[[], float] = time.process_time, **settings: int) -> None:
    mv.train_vectors(mv.read_corpus("brown[20000]"))  # numba compiles once for each installation
    train = partial(mv.train_vectors, mv.read_corpus(name), **settings)
    ours, theirs = (
        seconds(partial(train, trainer=each), 1, clock) for each in ("shared", "gensim")
    )
    compare(f"training, {name}, {settings}", ours, "gensim", theirs)


def training() -> None:
    _train("brown", epochs=5)
    _train("english-13m", epochs=1)


def two_workers() -> None:
    """By the wall clock, so the machine must be idle."""
    _train("brown", time.perf_counter, epochs=5, workers=2)


def vote_in_a_loop(space: KeyedVectors, verbs: pd.DataFrame, references: pd.DataFrame) -> list[str]:
    shifts = list(zip(references["source"] + "/PST", references["target"] + "/PTCP", strict=True))
    winners = []
    for query in verbs["source"] + "/PST":
        lists = (space.most_similar([query, b], [a], topn=3) for a, b in shifts)
        winners.append(Counter(word for top in lists for word, _ in top).most_common(1)[0][0])
    return winners


def voting() -> None:
    for name in ("brown", "english-13m"):
        (setting,) = prepare([name], [0], {})
        task = setting.tagged[0], setting.syncretic, setting.references
        ours = seconds(partial(solve, *task, {"voting": solvers.voting}), 3)
        compare(
            f"voting, {name}", ours, "most_similar loop", seconds(partial(vote_in_a_loop, *task), 3)
        )


PARTS = [training, two_workers, voting]
