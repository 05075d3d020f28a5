"""The learner: forms that fill one cell label their contexts, and EM carries that to the rest."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from morphvec.cache import cached, progress
from morphvec.data.corpus import Corpus
from morphvec.errors import MorphvecError
from morphvec.recovery import network
from morphvec.recovery.contexts import clues, describe_types, word_classes
from morphvec.recovery.lexicon import Lexicon

# Chosen on framenet, and on the dev parts of UD English-EWT and French-GSD.
_PLENTY = 150  # a form with more tokens is thinned, so that a few verbs do not teach everything
_OTHER_WORDS = 0.15  # examples of words outside the table, for each example from it
_HOMOGRAPH = 0.2  # the first guess at how a form's use as another word weighs against its cells
_ANCHOR = 20  # tokens of unambiguous forms that let a cell be learnt from them alone
_RATE = 0.005
_FIRST_PASSES, _ROUNDS = 3, 3
_PRIOR_TOKENS = 8  # how many tokens it takes to half convince us of a form's own leaning
_TRUST = 0.75  # the power of a form's leaning, against its context, in the final label
_TEMPERATURE = 1.25  # EM grows too sure of itself; this makes up for it


def _shares(weights: np.ndarray) -> np.ndarray:
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class CellModel:
    """What has been learnt. A reading's probability is its context's chance times its form's leaning."""

    lexicon: Lexicon
    classes: pd.DataFrame
    net: network.Network
    base: np.ndarray  # each cell's share of what the network has learnt from
    leanings: np.ndarray  # for each reading of each form, how much likelier it is than `base` says

    def read(self, text: pd.DataFrame, forms: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The clues of the tokens at `places`."""
        verbs = _shares(self.leanings * self.base[self.lexicon.readings])[:, 0] < 0.5
        return clues(text, describe_types(text, self.lexicon, self.classes), verbs[forms], places)

    def chances(self, found: np.ndarray, forms: np.ndarray) -> np.ndarray:
        """Each reading's chance, from the context alone."""
        return network.predict(self.net, self.lexicon.features, found, forms, self.lexicon.readings)

    def readings(self, corpus: Corpus) -> pd.DataFrame:
        """The probability of each reading of each syncretic token. Another word has no cell."""
        text = corpus.tokens[["sentence", "form"]]
        forms = self.lexicon.look_up(text["form"])
        places = np.flatnonzero(self.lexicon.syncretic[forms])
        own = forms[places]
        weights = self.chances(self.read(text, forms, places), own) * self.leanings[own] ** _TRUST
        shares, cells = _shares(weights ** (1 / _TEMPERATURE)), self.lexicon.readings[own]
        row, column = np.nonzero(cells >= 0)
        names = pd.Series(self.lexicon.cells[cells[row, column]]).replace("", None)
        return pd.DataFrame(
            {"token": places[row], "cell": names, "probability": shares[row, column].astype(float)}
        )

    def label(self, corpus: Corpus) -> pd.DataFrame:
        """Each syncretic token's form, likeliest cell and that cell's probability.

        The probability takes it that the token is one of the table's forms. `homograph` is the
        chance that it is another word of the same spelling.
        """
        text = corpus.tokens[["sentence", "form"]]
        forms = self.lexicon.look_up(text["form"])
        places = np.flatnonzero(self.lexicon.syncretic[forms])
        own = forms[places]
        weights = self.chances(self.read(text, forms, places), own) * self.leanings[own] ** _TRUST
        shares = _shares(weights[:, 1:] ** (1 / _TEMPERATURE))
        cells = self.lexicon.cells[self.lexicon.readings[own, 1 + shares.argmax(axis=1)]]
        labels = {
            "form": text["form"].iloc[places].astype("str"),
            "cell": cells,
            "probability": shares.max(axis=1).astype(float),
        }
        return pd.DataFrame(labels | {"homograph": _shares(weights)[:, 0]})


def _examples(forms: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """The places of the tokens to learn from."""
    counts = np.bincount(forms, minlength=size)
    keep = np.minimum(1, np.sqrt(_PLENTY / np.maximum(counts, 1))).astype(np.float32)
    keep[-1] = _OTHER_WORDS * (keep * counts)[:-1].sum() / max(1, counts[-1])
    return np.flatnonzero(rng.random(len(forms), np.float32) < keep[forms])


def _first_targets(
    lexicon: Lexicon, forms: np.ndarray, shares: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """What the forms alone say: an unambiguous one is an example of its cell.

    A syncretic form waits for the next round, unless one of its cells has no unambiguous forms
    to speak for it. Then it is shared out by frequency, and counts the more the surer that is.
    """
    readings, syncretic = lexicon.readings, lexicon.syncretic
    anchors = np.bincount(
        np.maximum(readings[forms[~syncretic[forms]], 1], 0), minlength=len(lexicon.cells)
    )
    needed = ~syncretic | ((anchors[readings] < _ANCHOR) & (readings > 0)).any(axis=1)
    targets = _shares(weights * shares[readings])
    return (targets * targets.max(axis=1, keepdims=True) ** 4 * needed[:, None])[forms]


def _leanings(
    chances: np.ndarray, forms: np.ndarray, prior: np.ndarray, before: np.ndarray
) -> np.ndarray:
    """Each form's own mix of readings by EM, over the `prior` that the chances already hold."""
    add_up = csr_array(
        (np.ones(len(forms), np.float32), (forms, np.arange(len(forms)))), (len(prior), len(forms))
    )
    mix = expected = _shares(prior * before)
    for _ in range(6):
        mix = _shares(
            add_up @ _shares(chances * (mix / prior)[forms])
            + _PRIOR_TOKENS * expected
            + 1e-6 * (before > 0)
        )
    return mix / prior


def _round(
    model: CellModel,
    found: np.ndarray,
    forms: np.ndarray,
    targets: np.ndarray,
    before: np.ndarray,
    passes: int,
    rng: np.random.Generator,
) -> CellModel:
    """Train the network on `targets`, and then estimate the forms' leanings anew."""
    readings, net = (
        model.lexicon.readings,
        network.Network(*(weights.copy() for weights in model.net)),
    )
    order = np.concatenate(
        [rng.permutation(np.flatnonzero(targets.any(axis=1))) for _ in range(passes)]
    )
    rates = np.linspace(_RATE, 0, len(order), dtype=np.float32)
    network.train(net, model.lexicon.features, found, forms, readings, targets, order, rates, rng)
    mass = np.bincount(np.maximum(readings[forms], 0).ravel(), targets.ravel(), len(model.base))
    mass += 2_000 * model.base  # a short text moves the network little, and so its base too
    model = replace(model, net=net, base=mass / mass.sum())
    prior = _shares(model.base[readings] * (readings >= 0)) + np.float32(1e-30)
    return replace(model, leanings=_leanings(model.chances(found, forms), forms, prior, before))


def _fit(
    text: pd.DataFrame, lexicon: Lexicon, seed: int, gold: np.ndarray | None = None
) -> CellModel:
    """Learn from a text's sentences and forms. `gold` cell numbers make the supervised control."""
    rng, forms = np.random.default_rng(seed), lexicon.look_up(text["form"])
    places = _examples(forms, len(lexicon.readings), rng)
    own = forms[places]
    if not (~lexicon.syncretic[own] & (own < len(lexicon.forms))).any():
        raise MorphvecError(
            "The text has no form that fills just one cell of the paradigms, so there is nothing "
            "to learn from. Check the language and the table, or give a larger text as background."
        )
    shares, weights = lexicon.explain(np.bincount(own, minlength=len(lexicon.readings)))
    net = network.Network.new(lexicon.features.shape[1], rng)
    model = CellModel(lexicon, word_classes(text, seed), net, shares, weights)
    before = weights.copy()
    before[:-1, 0] = _HOMOGRAPH
    for number in progress(range(_ROUNDS), "Learning cells"):
        found = model.read(text, forms, places)
        if number:
            targets = _shares(model.chances(found, own) * model.leanings[own])
        else:
            targets = _first_targets(lexicon, own, shares, weights)
        if gold is not None:
            known = (lexicon.readings[own] == gold[places, None]) & (gold[places, None] > 0)
            targets = np.where(known.any(axis=1, keepdims=True), known, targets)
        model = _round(model, found, own, targets, before, 1 if number else _FIRST_PASSES, rng)
    return model


@cached(1, "numba", "scikit-learn")
def _learn(text: pd.DataFrame, table: pd.DataFrame, seed: int) -> CellModel:
    lexicon = Lexicon.of(table)
    gold = lexicon.cells.get_indexer(text["cell"].astype(object)) if "cell" in text else None
    with threadpool_limits(1):  # k-means would depend on the number of cores
        return _fit(text, lexicon, seed, gold)


def learn_from(
    corpus: Corpus, table: pd.DataFrame, seed: int, supervised: bool = False
) -> CellModel:
    """The cached model of one text. Only the `supervised` control is shown the corpus's cells."""
    text = corpus.tokens[["sentence", "form", "cell"] if supervised else ["sentence", "form"]]
    return _learn(text, table, seed)


def adapt(model: CellModel, corpus: Corpus, seed: int) -> CellModel:
    """Two more rounds on another text. The shorter it is, the less they change."""
    text = corpus.tokens[["sentence", "form"]]
    rng, forms = np.random.default_rng(seed), model.lexicon.look_up(text["form"])
    places = _examples(forms, len(model.leanings), rng)
    own, before = forms[places], model.leanings
    if not len(places):
        return model
    found = model.read(text, forms, places)
    for _ in range(2):
        targets = _shares(model.chances(found, own) * model.leanings[own])
        model = _round(model, found, own, targets, before, 1, rng)
    return model
