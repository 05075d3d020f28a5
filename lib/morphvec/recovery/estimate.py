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
    patterns: pd.DataFrame  # each main pattern's tokens, accuracy and chance

    @property
    def failed(self) -> bool:
        """Whether most tokens' patterns could not be tested, or the learner may be guessing."""
        return not (self.tested >= 0.5 and self.accuracy.low > self.chance)


def _held_out(model: CellModel, corpus: Corpus) -> tuple[pd.DataFrame, np.ndarray]:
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
    return pd.concat(tokens, ignore_index=True), np.concatenate(chances)


def _weighted(sums: np.ndarray, weights: np.ndarray, axis: int = -1) -> np.ndarray:
    return sums.sum(axis) / weights.sum(axis)


def self_test(model: CellModel, corpus: Corpus) -> SelfTest:
    """Estimate the accuracy with no gold: is *ate* taken for a preterit, if it could be *walked*?

    Within a pattern a cell weighs as the tokens that the learner expects of it, and within a
    cell a lexeme weighs as the root of its tokens, so that *be* does not decide.
    """
    corpus = corpus.sample(_MOST_WORDS) if corpus.words > _MOST_WORDS else corpus
    readings = model.quick_readings(corpus).dropna(subset="cell")
    forms = corpus.folded()[readings["token"]].astype("str")
    readings["pattern"] = forms.map(patterns(model.table, forms)).to_numpy()
    sizes = readings.groupby("pattern")["probability"].sum().sort_values(ascending=False)
    main = sizes[sizes.cumsum() - sizes < _MAIN * sizes.sum()]
    tokens, chances = _held_out(model, corpus)
    counts = tokens["cell"].value_counts()
    tests, rows = [pd.DataFrame(columns=["lexeme", "right", "weight"], dtype=float)], []
    for pattern, size in main.items():
        due = readings[readings["pattern"] == pattern].groupby("cell")["probability"].sum()
        due = due[counts.reindex(due.index, fill_value=0) >= _FEWEST]
        accuracy = np.nan
        if len(due) > 1 and due.sum() >= _MOSTLY * size:
            asked = tokens[tokens["cell"].isin(due.index)]
            options = model.state.lexicon.number(pattern)
            answers = np.array(pattern)[chances[np.ix_(asked.index, options)].argmax(axis=1)]
            root = asked.groupby(["cell", "lexeme"])["cell"].transform("size") ** -0.5
            weight = root / root.groupby(asked["cell"]).transform("sum") * asked["cell"].map(due)
            weight *= size / due.sum()
            tests.append(
                asked[["lexeme"]].assign(right=weight * (answers == asked["cell"]), weight=weight)
            )
            accuracy = tests[-1]["right"].sum() / size
        rows.append((pattern, size, accuracy, 1 / len(pattern)))
    table = pd.DataFrame(rows, columns=["pattern", "tokens", "accuracy", "chance"])
    lexemes, tested = pd.concat(tests).groupby("lexeme").sum(), table.dropna()
    overall = stats.resample(_weighted, lexemes["right"], lexemes["weight"], paired=True)
    chance = tested["chance"] @ tested["tokens"] / max(tested["tokens"].sum(), 1e-9)
    return SelfTest(overall, chance, tested["tokens"].sum() / max(sizes.sum(), 1e-9), table)
