"""Training and voting."""

from collections import Counter
from functools import partial

import pandas as pd
from gensim.models import KeyedVectors

import morphvec as mv
from morphvec.syncretism import solvers
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.setting import prepare
from timing import compare, seconds


def training() -> None:
    mv.train_vectors(mv.read_corpus("brown[20000]"))  # numba compiles once for each installation
    for name, epochs, workers in (("brown", 5, 1), ("brown", 5, 2), ("english-13m", 1, 1)):
        train = partial(mv.train_vectors, mv.read_corpus(name), epochs=epochs, workers=workers)
        task = f"training, {name}, epochs={epochs}, workers={workers}"
        compare(task, seconds(train), "gensim", seconds(partial(train, trainer="gensim")))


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


PARTS = [training, voting]
