"""The learner: EM around a logistic regression from a token's clues to its cell.

A form that fills one cell labels its own context. A syncretic form's token is divided among its
cells as the regression and the form's prior divide it, and then teaches in its turn.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from morphvec.cache import progress
from morphvec.data.cells import features
from morphvec.data.corpus import Corpus
from morphvec.recovery import priors
from morphvec.recovery.contexts import Contexts
from morphvec.recovery.lexicon import FIRST_CELL, Lexicon, shares
from morphvec.recovery.twins import compare_cells

_PLENTY = 150  # a form with more tokens is thinned, so that a few verbs do not teach everything
_OTHER_WORDS = 0.2  # examples of words outside the table, for each example from it
_WORK = 12_000_000  # the most examples, times the number of features
_COMMON_CELLS = 12  # so many cells have weights of their own, beside those of their features
_BATCH = 15_000
_PENALTY = 110  # on the square of each weight's change in a round
_PRIOR_TOKENS = 8  # so many tokens move a form's prior half way to their own mix
_ROUNDS = 3


class State(NamedTuple):
    """What has been learnt. A reading's probability is its prior times its cell's suitability."""

    lexicon: Lexicon
    classes: pd.DataFrame
    prior: np.ndarray  # each reading's share of its form's tokens
    lexeme: np.ndarray  # each reading's likeliest
    variant: np.ndarray  # each reading's share of its lexeme's tokens in that cell
    shown: np.ndarray  # for each two cells, the share of tokens that show them apart
    twin: np.ndarray  # of each cell
    base: np.ndarray  # each cell's share of the examples
    bias: np.ndarray  # of each cell
    features: np.ndarray  # a row for each cell, with a 1 for each feature that it has
    known: np.ndarray  # the clues that have weights, in rising order
    weights: np.ndarray  # a row for each known clue, and a column for each feature

    def without_weights(self) -> "State":
        """The same priors and classes, and nothing about contexts."""
        return self._replace(known=self.known[:0], weights=self.weights[:0], bias=0 * self.bias)

    def in_table(self) -> np.ndarray:
        """For each form, the share of its tokens that are no other word."""
        return np.bincount(self.lexicon.form, self.prior * (self.lexicon.cell >= FIRST_CELL))

    def clues(
        self, contexts: Contexts, places: np.ndarray
    ) -> Iterator[tuple[np.ndarray, csr_array]]:
        """Batches of `places`, each with its tokens' clues."""
        landmarks = np.flatnonzero((self.in_table() > 0.5)[contexts.forms])
        for batch in np.array_split(places, 1 + len(places) // _BATCH):
            yield batch, contexts.clues(batch, landmarks)

    def suitability(self, clues: csr_array) -> np.ndarray:
        """For each token and cell, how many times likelier the context makes the cell."""
        return np.exp(clues[:, self.known] @ self.weights @ self.features.T + self.bias)

    def even_prior(self) -> np.ndarray:
        """The prior if a form divided a lexeme's tokens among its cells as the whole text does."""
        group = pd.factorize(self.lexeme * len(self.prior) + self.lexicon.form)[0]
        usual = shares(self.base[self.lexicon.cell] * self.variant, group)
        return np.bincount(group, self.prior)[group] * usual


def _examples(lexicon: Lexicon, counts: np.ndarray) -> np.ndarray:
    """For each form, the share of its tokens that are learnt from."""
    listed = lexicon.cell_counts() > 0
    kept = np.sqrt(_PLENTY / counts.clip(_PLENTY))
    kept[~listed] = min(
        1, _OTHER_WORDS * (kept * counts)[listed].sum() / (counts[~listed].sum() + 1)
    )
    return kept


def _features(cells: pd.Index, base: np.ndarray) -> np.ndarray:
    """Which features each cell has. A common cell, or a reading outside the table, is its own too."""
    own = {*range(FIRST_CELL), *np.argsort(-base, kind="stable")[:_COMMON_CELLS]}
    named = [sorted(features(cell)) for cell in cells[FIRST_CELL:]]
    lists = [
        [*names, *[cell] * (cell in own)] for cell, names in enumerate([[]] * FIRST_CELL + named)
    ]
    pairs = pd.Series(lists).explode().dropna()
    return csr_array(
        (np.ones(len(pairs), np.float32), (pairs.index, pairs.factorize()[0]))
    ).toarray()


def begin(corpus: Corpus, lexicon: Lexicon, seed: int) -> State:
    """What is known before any context is read: priors from counts, and classes of words."""
    from morphvec.recovery.classes import word_classes

    words = corpus.folded()
    counts = np.bincount(lexicon.look_up(words), minlength=len(lexicon.forms) + 1)
    prior, lexeme, variant = priors.from_counts(lexicon, counts)
    shown, twin = compare_cells(lexicon, prior * counts[lexicon.form])
    examples = prior * (counts * _examples(lexicon, counts))[lexicon.form]
    mass = np.bincount(lexicon.cell, examples) + 0.01 * priors.markedness(lexicon.cells)
    has = _features(lexicon.cells, mass)
    untrained = np.zeros(len(has), np.float32), has, np.zeros(0, int), has[:0]
    classes = word_classes(words, seed)
    state = State(
        lexicon, classes, prior, lexeme, variant, shown, twin, mass / mass.sum(), *untrained
    )
    return state._replace(prior=state.even_prior())


def _regress(state: State, batches: list[tuple[np.ndarray, csr_array]], prior: np.ndarray) -> State:
    """Fit the weights to batches of forms and clues, by gradient descent with momentum."""
    lexicon = state.lexicon
    seen = sum(clues.sum(axis=0) for _, clues in batches)
    active = np.flatnonzero(seen >= 2 + len(batches) // 8)
    lessons = [
        (*lexicon.readings(forms), clues[:, active], clues[:, state.known] @ state.weights)
        for forms, clues in batches
    ]
    penalty = _PENALTY / len(batches)
    rates = (0.7 / (10 + penalty + 7 * seen[active, None] / len(batches))).astype(np.float32)
    change, speed = np.zeros((2, len(active), state.features.shape[1]), np.float32)
    steps = 10 + len(batches)
    for step in progress(range(steps), "Learning cells"):
        token, reading, clues, earlier = lessons[step % len(lessons)]
        suitability = np.exp((earlier + clues @ change) @ state.features.T + state.bias)
        errors = suitability * state.base.astype(np.float32)
        errors /= errors.sum(axis=1, keepdims=True)
        cell = lexicon.cell[reading]
        errors[token, cell] -= shares(prior[reading] * suitability[token, cell], token)
        speed *= 0.8
        speed += rates * (clues.T @ (errors @ state.features) + penalty * change)
        change -= speed * min(1, 2 * (1 - step / steps))  # smaller steps at the end
    known = np.union1d(state.known, active)
    weights = np.zeros((len(known), change.shape[1]), np.float32)
    weights[known.searchsorted(state.known)] = state.weights
    weights[known.searchsorted(active)] += change
    return state._replace(known=known, weights=weights)


def _recount(state: State, batches: list[tuple[np.ndarray, csr_array]], first: State) -> State:
    """Estimate the cells' shares and each form's prior anew, starting from those of `first`."""
    lexicon, suitabilities = state.lexicon, []
    for forms, clues in batches:
        token, reading = lexicon.readings(forms)
        suitabilities.append(state.suitability(clues)[token, lexicon.cell[reading]])
    suitability = np.concatenate(suitabilities)
    token, reading = lexicon.readings(np.concatenate([forms for forms, _ in batches]))

    def tokens(prior: np.ndarray) -> np.ndarray:
        return np.bincount(reading, shares(prior[reading] * suitability, token), len(prior))

    mass = np.bincount(lexicon.cell, tokens(state.even_prior())) + 2_000 * first.base
    base = mass / mass.sum()
    suitability *= (state.base / base)[lexicon.cell[reading]]
    usual = shares(first.prior * (base / first.base)[lexicon.cell], lexicon.form)
    prior = shares(state.prior * (base / state.base)[lexicon.cell], lexicon.form)
    for _ in range(3):
        prior = shares(tokens(prior) + _PRIOR_TOKENS * usual, lexicon.form)
    bias = state.bias + np.log(state.base / base, dtype=np.float32)
    return state._replace(prior=prior, base=base, bias=bias)


def learn(first: State, contexts: Contexts, seed: int, hidden: np.ndarray | None = None) -> State:
    """Go on learning from a text, less the `hidden` forms. The shorter it is, the less changes."""
    state, rng, forms = first, np.random.default_rng(seed), contexts.forms
    counts = np.bincount(forms, minlength=len(first.lexicon.forms) + 1)
    kept = _examples(first.lexicon, counts) * (1 if hidden is None else ~hidden)
    places = np.flatnonzero(rng.random(len(forms), np.float32) < kept.astype(np.float32)[forms])
    places = rng.permutation(places)[: _WORK // first.features.shape[1]]
    for _ in range(_ROUNDS if len(places) >= 50 else 0):
        batches = [(forms[batch], clues) for batch, clues in state.clues(contexts, places)]
        # Without a background to hold them, forms' own priors would turn the cells into classes of
        # lexemes, so the regression is then fitted without them.
        prior = state.prior if len(first.known) else state.even_prior()
        state = _recount(_regress(state, batches, prior), batches, first)
    return state
