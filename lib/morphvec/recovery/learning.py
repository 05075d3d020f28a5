"""The quick learner: one regression from a token's context to its cell, times its form's prior.

A form that fills one cell labels its own context. Any other allows a set of cells, and teaches
that its context goes with one of those. No tag is read.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from morphvec.data.cells import part_of_speech
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.english_words import is_possessive
from morphvec.recovery import regression, settings
from morphvec.recovery.classes import word_classes
from morphvec.recovery.contexts import CONTEXT, Clue, Contexts
from morphvec.recovery.forms import NO_CELL, among, count_forms
from morphvec.recovery.frequencies import Frequencies, markedness
from morphvec.recovery.method import Batch
from morphvec.recovery.priors import Priors
from morphvec.recovery.regression import normalised, reweighed

_WORK = 12_000_000  # the most tokens times cells that are held at once


class Learnt(NamedTuple):
    """What one text has taught."""

    priors: Priors
    classes: pd.DataFrame  # of words
    kinds: Sequence[Clue]  # of clues
    clues: np.ndarray  # those that have weights
    weights: np.ndarray  # a row for each of them, and a column for each feature
    design: np.ndarray  # the features of each cell
    bias: np.ndarray  # of each cell
    forms: pd.Index  # of the training set
    found: csr_array  # for each of them, its tokens in each cell. A last row is empty


class QuickLearner(NamedTuple):
    """A token's answer depends on its own sentence alone."""

    table: pd.DataFrame
    learnt: Learnt

    @property
    def cells(self) -> pd.Index:
        return self.learnt.priors.cells

    @property
    def frequencies(self) -> Frequencies:
        return self.learnt.priors.frequencies

    def scores(self, clues: csr_array) -> np.ndarray:
        """For each token and cell, the logarithm of how much likelier the context makes the cell."""
        return clues @ self.learnt.weights @ self.learnt.design + self.learnt.bias

    def contexts(self, corpus: Corpus) -> Contexts:
        words = corpus.folded()
        priors = self.learnt.priors.of(words.cat.categories, self.table)
        return Contexts(corpus, words, priors, self.cells, self.learnt.classes)

    def read(self, corpus: Corpus, places: np.ndarray) -> Iterator[Batch]:
        learnt = self.learnt
        contexts = self.contexts(corpus)
        found = learnt.found[learnt.forms.get_indexer(contexts.forms)]
        priors = normalised(found + settings.PRIOR_TOKENS * contexts.priors)
        priors = priors.astype(np.float32)
        possessive = is_possessive(corpus.folded()) & (corpus.language == "en")
        # The more words the table lacks, the more of what was learnt rests on guesses.
        trust = min(1, max(0.5, float(learnt.priors.complete) / settings.COMPLETE)) ** 2
        for batch in np.array_split(places, 1 + 20 * len(places) * len(self.cells) // _WORK):
            clues = contexts.clues(batch, learnt.kinds)[:, learnt.clues]
            own = priors[contexts.words[batch]]
            answers = reweighed(own.toarray(), self.scores(clues))
            doubts = normalised(own.power(settings.FLATNESS)).toarray()
            chances = trust * answers + (1 - trust) * doubts
            chances[possessive[batch]] = self.cells == NO_CELL
            yield Batch(batch, chances, clues)


def _training_set(contexts: Contexts, wanted: np.ndarray, most: int, seed: int) -> np.ndarray:
    """The places of the tokens to learn from. Each form is as `wanted` as this says, from 0 to 1."""
    counts = np.bincount(contexts.words, minlength=len(wanted))
    kept = np.sqrt(settings.PLENTY / counts.clip(settings.PLENTY)) * (wanted > 0)
    rng = np.random.default_rng(seed)
    places = np.flatnonzero(rng.random(len(contexts.words)) < kept[contexts.words])
    order = np.argsort(rng.random(len(places)) / wanted[contexts.words[places]])
    return np.sort(places[order[:most]])


def _balance(priors: np.ndarray, scores: np.ndarray, cells: pd.Index) -> np.ndarray:
    """The bias under which a part of speech's tokens divide among its cells as their priors do.

    Without it, a cell with few references takes over the syncretic forms, as nothing holds it back.
    A large text has references enough, and knows its cells' shares better than the priors do.
    """
    strength = max(0, 1 - len(priors) / settings.BALANCED)
    chances = reweighed(priors, scores)
    parts = cells.map(part_of_speech).where(cells != NO_CELL, "none")
    # Markedness is too rough a guess to hold the text to, so only cells that are alike in it compete.
    groups = pd.MultiIndex.from_arrays([parts, markedness(cells)]).factorize()[0]
    due = np.ones(len(cells))
    for group in np.unique(groups):
        own = groups == group
        within = priors[:, own] / priors[:, own].sum(axis=1, keepdims=True).clip(1e-30)
        due[own] += chances[:, own].sum(axis=1) @ within
    bias = np.zeros(len(cells), np.float32)
    for _ in range(15 if strength else 0):
        bias += np.log(due / (reweighed(priors, scores + bias).sum(axis=0) + 1))
    return strength * bias


def _count_cells(form: np.ndarray, priors: csr_array, scores: np.ndarray) -> csr_array:
    """For each form, the expected number of its tokens in each cell. `form` is each token's.

    The tokens are divided by their contexts and their form's prior, and that prior is estimated
    anew from the parts. So *said* turns out to be mostly a preterit.
    """
    of_form = csr_array(
        (np.ones(len(form)), (form, range(len(form)))), (priors.shape[0], len(form))
    )
    suitability = reweighed(1.0, scores)
    found = csr_array(priors.shape)
    for _ in range(5):
        own = found + settings.PRIOR_TOKENS * priors
        found = of_form @ normalised(own[form] * suitability)
    return found


def learn(
    corpus: Corpus,
    table: pd.DataFrame,
    focus: pd.Series,
    seed: int,
    hidden: pd.Series | None = None,
    kinds: Sequence[Clue] = CONTEXT,
) -> Learnt:
    """Learn from raw text and a table: above all from the forms in `focus`, and not from `hidden`."""
    words = corpus.folded()
    forms = words.cat.categories
    priors = Priors.estimate(table, count_forms(words))
    classes = word_classes(words, seed)
    contexts = Contexts(corpus, words, priors.of(forms, table), priors.cells, classes)

    wanted = np.where(among(forms, focus), 1, settings.UNLISTED)
    if hidden is not None:
        wanted[among(forms, hidden)] = 0
    places = _training_set(
        contexts, wanted, min(settings.EXAMPLES, _WORK // len(priors.cells)), seed
    )
    clues = contexts.clues(places, kinds)
    frequent = np.flatnonzero(clues.sum(axis=0) >= 2 + len(places) // 100_000)
    clues = clues[:, frequent]

    # A token allows each cell as far as that cell would be spelt with its form.
    own_priors = contexts.priors[contexts.words[places]]
    base = (own_priors.sum(axis=0) + 1e-3) / max(1, len(places))
    design = regression.design_of(priors.cells, base)
    penalty = settings.PENALTY * np.sqrt(len(places) / settings.EXAMPLES) + 1
    weights = regression.fit(clues, csr_array(own_priors / base), design, base, penalty)

    scores = clues @ weights @ design
    bias = _balance(own_priors.toarray().astype(np.float32), scores, priors.cells)

    used, form = np.unique(contexts.words[places], return_inverse=True)
    found = _count_cells(form, contexts.priors[used], scores + bias)
    found.resize(len(used) + 1, len(priors.cells))
    return Learnt(priors, classes, kinds, frequent, weights, design, bias, forms[used], found)
