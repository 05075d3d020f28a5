"""A test that needs no gold: the learner is asked about tokens whose form gives their cell away."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from morphvec import stats
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import unambiguous
from morphvec.recovery.labelling import CellModel
from morphvec.recovery.learning import learn
from morphvec.recovery.shape import patterns

type HeldOut = tuple[pd.DataFrame, pd.DataFrame]
_FOLDS = 3
_MAIN = 0.9  # the main patterns hold this share of the syncretic tokens
_MOST_WORDS = 300_000
_FEWEST = 5  # unambiguous tokens that can test a cell
_MOSTLY = 0.75  # a pattern is tested if the cells that can be tested hold this share of it


class SelfTest(NamedTuple):
    """The quick learner's accuracy on a text's main patterns, each weighted by its tokens."""

    accuracy: stats.Estimate  # over the patterns that could be tested; n counts lexemes
    chance: float
    tested: float  # those patterns' share of the syncretic tokens

    @property
    def failed(self) -> bool:
        """Whether most tokens' patterns could not be tested, or the learner may be guessing."""
        return not (self.tested >= 0.5 and self.accuracy.low > self.chance)


def _held_out(model: CellModel, corpus: Corpus) -> HeldOut:
    """The unambiguous tokens, and each cell's chance in their contexts.

    The chances come from a learner that has met no token of the same lexeme in this text.
    """
    lexicon, contexts = model.state.lexicon, model.contexts(corpus)
    lexemes = model.table.drop_duplicates("form").set_index("form")["lexeme"].reindex(lexicon.forms)
    lexeme = np.append(pd.factorize(lexemes)[0], -1)
    fold = np.where(lexeme < 0, -1, lexeme % _FOLDS)
    cells = unambiguous(model.table).drop_duplicates("form").set_index("form")["cell"]
    cell = cells.reindex([*lexicon.forms, None]).where(model.state.in_table() > 0.8)
    tokens, chances = [], []
    for number in range(_FOLDS):
        state = learn(model.before, contexts, model.seed, hidden=fold == number)
        places = np.flatnonzero((cell.notna().to_numpy() & (fold == number))[contexts.forms])
        forms = contexts.forms[places]
        tokens.append(pd.DataFrame({"lexeme": lexeme[forms], "cell": cell.to_numpy()[forms]}))
        chances += [
            state.suitability(clues) * state.base for _, clues in state.clues(contexts, places)
        ]
    by_cell = pd.DataFrame(np.concatenate(chances), columns=lexicon.cells)
    return pd.concat(tokens, ignore_index=True), by_cell


def _ask(pattern: tuple[str, ...], due: pd.Series, held_out: HeldOut) -> pd.DataFrame:
    """For the tokens of the cells in `due`: a weight, and as much again if their cell wins.

    A cell weighs as its `due` tokens, and within it a lexeme as the root of its own, so that *be*
    does not decide.
    """
    tokens, chances = held_out
    asked = tokens[tokens["cell"].isin(due.index)]
    right = chances.loc[asked.index, list(pattern)].idxmax(axis=1) == asked["cell"]
    root = asked.groupby(["cell", "lexeme"])["cell"].transform("size") ** -0.5
    weight = root / root.groupby(asked["cell"]).transform("sum") * asked["cell"].map(due)
    return asked.assign(weight=weight, right=weight * right, chance=weight / len(pattern))


def _weighted(values: np.ndarray, weights: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.average(values, axis, weights)


def self_test(model: CellModel, corpus: Corpus) -> SelfTest:
    """Estimate the accuracy with no gold: is *ate* taken for a preterit, if it could be *walked*?"""
    corpus = corpus.sample(_MOST_WORDS) if corpus.words > _MOST_WORDS else corpus
    readings = model.quick_readings(corpus).dropna(subset="cell")
    forms = corpus.folded()[readings["token"]].astype("str")
    readings["pattern"] = forms.map(patterns(model.table, forms)).to_numpy()
    sizes = readings.groupby("pattern")["probability"].sum().sort_values(ascending=False)
    held_out = _held_out(model, corpus)
    counts, tests = held_out[0]["cell"].value_counts(), []
    for pattern, size in sizes[sizes.cumsum() - sizes < _MAIN * sizes.sum()].items():
        due = readings[readings["pattern"] == pattern].groupby("cell")["probability"].sum()
        due = due[counts.reindex(due.index, fill_value=0) >= _FEWEST]
        if len(due) > 1 and due.sum() >= _MOSTLY * size:
            tests.append(_ask(pattern, due * size / due.sum(), held_out))
    if not tests:
        return SelfTest(stats.Estimate(np.nan, np.nan, np.nan, 0), np.nan, 0)
    sums = pd.concat(tests).groupby("lexeme")[["right", "weight", "chance"]].sum()
    accuracy = stats.resample(
        _weighted, sums["right"] / sums["weight"], sums["weight"], paired=True
    )
    tested = sums["weight"].sum()
    return SelfTest(accuracy, sums["chance"].sum() / tested, tested / sizes.sum())
