"""The quick learner's readings, made better by a pretrained encoder."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.recovery import lessons, substitution, transfer
from morphvec.vectors.contextual import ENGLISH, MULTILINGUAL, REVISIONS, Encoder

_TAUGHT = Path(__file__).with_name("taught.csv")
_SURE = 0.99  # in a long text, a token that the quick learner is so sure of is left to it
_LEAST = 1_000  # tokens that the encoder is asked about, however sure the quick learner is
# The weights of the vote, the map and the quick learner, as chosen on development texts.
_VOTE, _MAP, _QUICK = 1.2, 0.9, 0.4
_TRUST = (0.63, 0.78, 0.84), (0.28, 0.9, 1.05)  # results of the self-test, and the power at each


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
    return readings.assign(
        probability=joined.reindex(readings.index).fillna(readings["probability"])
    )


def apply_map(
    readings: pd.DataFrame,
    learnt: transfer.FeatureMap,
    lesson: lessons.Lesson,
    more: Iterable[tuple[np.ndarray, np.ndarray]] = (),
) -> pd.DataFrame:
    """The readings as a map judges them, for the lesson's tokens and for `more` rows and vectors.

    The worse the map does in its self-test, the more evenly the probability is shared.
    """
    options, scores = readings.dropna(subset="cell"), []
    for rows, vectors in chain([(lesson.rows, lesson.vectors)], more):
        asked = options[options["token"].isin(rows)]
        column, cells = pd.factorize(asked["cell"])
        judged = learnt.scores(vectors, cells)[np.searchsorted(rows, asked["token"]), column]
        scores.append(pd.Series(judged, asked.index))
    trust = np.interp(transfer.self_test(lesson, learnt), *_TRUST)
    return join(readings, trust * _MAP * pd.concat(scores), trust * _QUICK)


def taught_map(encoder: Encoder) -> transfer.FeatureMap | None:
    """What other languages taught. It holds for one encoder alone, and notebook 14 makes it."""
    fits = encoder.cache_key == REVISIONS[MULTILINGUAL]
    return transfer.FeatureMap.load(_TAUGHT) if fits else None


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
    model, options = Encoder(best if isinstance(encoder, bool) else encoder), doubtful(readings)
    if english and model.fills_slots:
        votes = substitution.vote(corpus, table, options, model)
        return join(readings, _VOTE * votes, _QUICK)

    lesson = lessons.prepare(corpus, table, readings, model, seed)
    learnt = transfer.learn(lesson, taught_map(model))
    others = np.setdiff1d(options["token"], lesson.rows)
    return apply_map(readings, learnt, lesson, model.vectors(corpus, others))
