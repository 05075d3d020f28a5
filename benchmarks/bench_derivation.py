"""Deriving words."""

from functools import partial

import pandas as pd

from morphvec.derivation import data, scoring, system, words
from timing import compare, seconds


def whole_system(train: pd.DataFrame, dev: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    questions = pd.concat([test, dev], ignore_index=True)
    gold = questions.pop("derived")[len(test) :]
    spelt = system.rescore(system.spell(train, questions, dictionary=True)[0], gold)
    return system.aggregate(spelt, system.locate(train, questions)["cosine, filtered"], gold)


def derivation() -> None:
    words.frequencies(), words.english_vectors()  # both sides find these loaded
    for name in ("nomlex[500]", "cotterell"):
        train, dev, test = data.load(name)
        theirs = seconds(partial(whole_system, train, dev, test))
        ours = seconds(partial(scoring.our_ranking, train, test))
        compare(f"deriving, {name}", ours, "AGGR+FREQ+DICT", theirs)


PARTS = [derivation]
