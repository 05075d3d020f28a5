"""Deriving words."""

from functools import partial

import pandas as pd

import morphvec as mv
from morphvec.derivation import data, scoring, system, words
from timing import compare, seconds


def whole_system(train: pd.DataFrame, dev: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    questions = pd.concat([test, dev], ignore_index=True)
    gold = questions.pop("derived")[len(test) :]
    spelt = system.rescore(system.seq_search(train, questions, dictionary="large")[0], gold)
    return system.aggregate(spelt, system.dist_search(train, questions)["cosine, filtered"], gold)


def derivation() -> None:
    # Both sides find these loaded.
    words.frequencies("en"), words.frequencies("de"), words.headwords(), words.english_vectors()
    for name in ("nomlex[500]", "cotterell"):
        train, dev, test = data.load(name)
        theirs = seconds(partial(whole_system, train, dev, test))
        ours = seconds(partial(scoring.our_ranking, train, test))
        compare(f"deriving, {name}", ours, "AGGR+FREQ+DICT", theirs)
    german = pd.concat(data.load("unimorph-deu"))
    ours = seconds(partial(mv.DerivationModel("de").fit, german))
    print(f"fitting {len(german):,} German pairs: {ours:.1f} s")


PARTS = [derivation]
