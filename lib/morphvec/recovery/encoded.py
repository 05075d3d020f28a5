"""The quick learner's readings, made better by a pretrained encoder."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.recovery import lessons, substitution, transfer
from morphvec.vectors.contextual import ENGLISH, MULTILINGUAL, REVISIONS, Encoder

TAUGHT = Path(__file__).with_name("taught.csv")  # what other languages taught of MULTILINGUAL
_SURE = 0.97  # in a long text, a token that the quick learner is so sure of is left to it
_LEAST = 300  # tokens that the encoder is asked about, however sure the quick learner is
_VOTE, _QUICK = 1.2, 0.5  # the weights of the two, as chosen on EWT's dev part and some of Brown
_MAP = 1.1, 0.1


def _shares(options: pd.DataFrame) -> pd.Series:
    """Each cell's probability, given that its token is a form of the table."""
    weights = options["probability"] + 1e-12
    return weights / weights.groupby(options["token"]).transform("sum")


def doubtful(readings: pd.DataFrame) -> pd.DataFrame:
    """The readings with a cell, for those tokens where the encoder might change the answer."""
    options = readings.dropna(subset="cell")
    wrong = options["probability"] * (1 - _shares(options))  # that it is a form, in another cell
    doubt = wrong.groupby(options["token"]).sum() / 2
    asked = (doubt > 1 - _SURE) | (doubt.rank(method="first", ascending=False) <= _LEAST)
    return options[options["token"].map(asked)]


def join(readings: pd.DataFrame, scores: pd.Series, quick: float) -> pd.DataFrame:
    """The readings, with some tokens' cells weighed by `scores` and by a power of what they had.

    The probability that a token is another word of the same spelling stays as it was.
    """
    options = readings.loc[scores.index]
    tokens = options["token"]
    scores = scores + quick * np.log(_shares(options) + 1e-4)
    weights = np.exp(scores - scores.groupby(tokens).transform("max"))
    listed = options["probability"].groupby(tokens).transform("sum")
    joined = listed * _shares(options.assign(probability=weights))
    return readings.assign(probability=joined.reindex(readings.index).fillna(readings["probability"]))


def apply_map(
    readings: pd.DataFrame, learnt: transfer.FeatureMap, rows: np.ndarray, vectors: np.ndarray
) -> pd.DataFrame:
    """The readings, with those of the tokens in `rows` judged from their `vectors`."""
    options = readings[readings["token"].isin(rows)].dropna(subset="cell")
    column, cells = pd.factorize(options["cell"])
    scores = learnt.scores(vectors, cells)[np.searchsorted(rows, options["token"]), column]
    return join(readings, pd.Series(_MAP[0] * scores, options.index), _MAP[1])


def refine(
    corpus: Corpus,
    table: pd.DataFrame,
    readings: pd.DataFrame,
    encoder: bool | str | os.PathLike[str],
    seed: int = 0,
) -> pd.DataFrame:
    """The same readings with better probabilities. `encoder` is True, a model's name or a folder.

    In English, references vote on each doubtful token. Elsewhere, and with a model that cannot
    fill a slot, a map from vectors to features is learnt on the text.
    """
    if readings.empty:
        return readings
    english = corpus.language == "en" and table["form"].isin(["eaten", "taken"]).any()
    best = ENGLISH if english else MULTILINGUAL
    model, options = Encoder(best if encoder is True else encoder), doubtful(readings)
    if english and model.fills_slots:
        votes = substitution.vote(corpus, table, options, model)
        return join(readings, _VOTE * votes, _QUICK)

    lesson = lessons.prepare(corpus, table, readings, model, seed)
    known = model.cache_key == REVISIONS[MULTILINGUAL]
    learnt = transfer.learn(lesson, transfer.FeatureMap.load(TAUGHT) if known else None)
    others = np.setdiff1d(options["token"], lesson.rows)
    done = 0
    readings = apply_map(readings, learnt, lesson.rows, lesson.vectors)
    for vectors in model.vectors(corpus, others):
        readings = apply_map(readings, learnt, others[done : done + len(vectors)], vectors)
        done += len(vectors)
    return readings
