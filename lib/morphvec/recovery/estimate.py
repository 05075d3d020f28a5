"""A test that needs no gold: the learner is asked about tokens whose form gives their cell away."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from morphvec import stats
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import unambiguous
from morphvec.recovery.labelling import CellModel
from morphvec.recovery.learning import QuickLearner, learn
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


_UNTESTED = SelfTest(stats.Estimate(np.nan, np.nan, np.nan, 0), np.nan, 0)


def _held_out(model: CellModel, corpus: Corpus) -> HeldOut:
    """The unambiguous tokens, and how well each cell suits their contexts.

    That is said by a quick learner that has met no token of the same lexeme in this text.
    """
    table = model.table
    forms = corpus.folded().astype("str")
    lexeme_of = table.drop_duplicates("form").set_index("form")["lexeme"]
    fold_of = pd.Series(pd.factorize(lexeme_of)[0] % _FOLDS, lexeme_of.index)
    cell_of = unambiguous(table).drop_duplicates("form").set_index("form")["cell"]
    answers = model.label_all(corpus)["cell"].reindex(forms.index)
    cells = forms.map(cell_of).where(lambda cells: cells == answers)  # and so no homographs
    tokens = []
    suitabilities = []
    for fold in range(_FOLDS):
        hidden = fold_of.index[fold_of == fold].to_series()
        learnt = learn(corpus, table, table["form"], model.seed, hidden)
        learner = QuickLearner(table, learnt)
        places = np.flatnonzero(cells.notna() & (forms.map(fold_of) == fold))
        scores = learner.scores(learner.contexts(corpus).clues(places)[:, learnt.clues])
        suitabilities.append(pd.DataFrame(scores, columns=learner.cells))
        tokens.append(pd.DataFrame({"lexeme": forms[places].map(lexeme_of), "cell": cells[places]}))
    return pd.concat(tokens, ignore_index=True), pd.concat(suitabilities, ignore_index=True)


def _ask(pattern: tuple[str, ...], due: pd.Series, held_out: HeldOut) -> pd.DataFrame:
    """For the tokens of the cells in `due`: a weight, and as much again if their cell wins.

    A cell weighs as its `due` tokens, and within it a lexeme as the root of its own, so that *be*
    does not decide.
    """
    tokens, suitabilities = held_out
    asked = tokens[tokens["cell"].isin(due.index)]
    right = suitabilities.loc[asked.index, list(pattern)].idxmax(axis=1) == asked["cell"]
    root = asked.groupby(["cell", "lexeme"])["cell"].transform("size") ** -0.5
    weight = root / root.groupby(asked["cell"]).transform("sum") * asked["cell"].map(due)
    return asked.assign(weight=weight, right=weight * right, chance=weight / len(pattern))


def _weighted(values: np.ndarray, weights: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.average(values, axis, weights)


def self_test(model: CellModel, corpus: Corpus) -> SelfTest:
    """Estimate the accuracy with no gold: is *ate* taken for a preterit, if it could be *walked*?"""
    corpus = corpus.sample(_MOST_WORDS) if corpus.words > _MOST_WORDS else corpus
    if model.table.empty:
        return _UNTESTED
    readings = model.readings(corpus).dropna(subset="cell")
    forms = corpus.folded()[readings["token"]].astype("str")
    readings["pattern"] = forms.map(patterns(model.table, forms)).to_numpy()
    sizes = readings.groupby("pattern")["probability"].sum().sort_values(ascending=False)
    held_out = _held_out(model, corpus)
    counts = held_out[0]["cell"].value_counts()
    tests = []
    for pattern, size in sizes[sizes.cumsum() - sizes < _MAIN * sizes.sum()].items():
        due = readings[readings["pattern"] == pattern].groupby("cell")["probability"].sum()
        due = due[due.index.isin(pattern) & (counts.reindex(due.index, fill_value=0) >= _FEWEST)]
        if len(due) > 1 and due.sum() >= _MOSTLY * size:
            tests.append(_ask(pattern, due * size / due.sum(), held_out))
    if not tests:
        return _UNTESTED
    sums = pd.concat(tests).groupby("lexeme")[["right", "weight", "chance"]].sum()
    accuracy = stats.resample(
        _weighted, sums["right"] / sums["weight"], sums["weight"], paired=True
    )
    tested = sums["weight"].sum()
    return SelfTest(accuracy, sums["chance"].sum() / tested, tested / sizes.sum())
