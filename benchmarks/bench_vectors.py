"""Training and voting."""

from collections import Counter
from functools import partial

import pandas as pd
from gensim.models import KeyedVectors

import morphvec as mv
from morphvec.syncretism import solvers
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.verbs import choose_references, space_verbs
from timing import compare, seconds


def training() -> None:
    mv.train_vectors(mv.read_corpus("brown[20000]"))  # numba compiles once for each installation
    for name, epochs in (("brown", 10), ("english-13m", 1)):
        train = partial(mv.train_vectors, mv.read_corpus(name), epochs=epochs)
        compare(
            f"training, {name}, epochs={epochs}",
            seconds(train),
            "gensim",
            seconds(partial(train, trainer="gensim")),
        )


def vote_in_a_loop(space: KeyedVectors, verbs: pd.DataFrame, references: pd.DataFrame) -> list[str]:
    shifts = list(
        zip(references["preterit"] + "/PST", references["participle"] + "/PTCP", strict=True)
    )
    winners = []
    for query in verbs["preterit"] + "/PST":
        lists = (space.most_similar([query, b], [a], topn=3) for a, b in shifts)
        winners.append(Counter(word for top in lists for word, _ in top).most_common(1)[0][0])
    return winners


def voting() -> None:
    for name in ("brown", "english-13m"):
        space = mv.train_vectors(mv.read_corpus(name), tagged=True)
        verbs = space_verbs(space)
        task = space, verbs[verbs["syncretic"]], choose_references(verbs)
        ours = seconds(partial(solve, *task, {"voting": solvers.voting}), 3)
        compare(
            f"voting, {name}", ours, "most_similar loop", seconds(partial(vote_in_a_loop, *task), 3)
        )


PARTS = [training, voting]
