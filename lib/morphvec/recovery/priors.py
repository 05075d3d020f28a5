"""What the counts of forms say before any context is read."""

from math import prod

import numpy as np
import pandas as pd
from scipy.special import betainc

from morphvec.data.cells import features
from morphvec.recovery.lexicon import FIRST_CELL, NOUN, OTHER, Lexicon, shares

# A cell with one of these features is taken to be so much rarer, until the text says more.
_MARKED = {"PL": 0.5, "DU": 0.03, "1": 0.3, "2": 0.1, "SBJV": 0.05, "IMP": 0.1, "VOC": 0.03}
_MARKED |= {"DAT": 0.5, "INS": 0.5, "NEUT": 0.6, "CMPR": 0.1, "SPRL": 0.1}
_DOUBT = 2  # how much that guess weighs against the counts of forms, which are a weak guide
_LIKENESS = 2  # how closely lexemes keep to their cells' usual shares: a beta's concentration
_HOMOGRAPH = 0.02  # the odds that a form of unsurprising frequency is another word
_NOUN_ODDS = 1.0  # the odds that a form is a noun, if there is a noun of its spelling


def markedness(cells: pd.Index) -> np.ndarray:
    """For each cell of a lexicon, its frequency as guessed from its features."""
    named = (sorted(features(cell)) for cell in cells[FIRST_CELL:])
    return np.array(
        [1] * FIRST_CELL + [prod(_MARKED.get(part, 1) for part in own) for own in named]
    )


def _divide_counts(
    lexicon: Lexicon, counts: np.ndarray, variant: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's part of its form's tokens, and the part of its lexeme's that it is due.

    An entry is expected as often as its lexeme's frequency times its cell's. A form's tokens are
    divided in that proportion, and the two frequencies are estimated anew from the parts.
    """
    lexeme, reading = lexicon.entries
    form, cell = lexicon.form[reading], lexicon.cell[reading]
    guess = markedness(lexicon.cells)[cell] * variant
    sizes, usual = np.ones(len(lexeme)), guess
    for _ in range(10):
        parts = shares(sizes * usual, form)
        tokens = np.bincount(lexeme, parts * counts[form]) + 0.1
        sizes = (tokens / np.bincount(lexeme, usual))[lexeme]
        damping = (tokens**-0.5)[lexeme]  # or a few frequent lexemes would decide
        seen = np.bincount(cell, damping * parts * counts[form])
        expected = np.bincount(cell, damping * sizes * guess)
        doubt = _DOUBT * expected + 1
        usual = guess * ((seen + doubt) / (expected + doubt))[cell]
    return parts, shares(usual, lexeme)


def _plausibility(
    lexicon: Lexicon, counts: np.ndarray, parts: np.ndarray, due: np.ndarray
) -> np.ndarray:
    """For each form, the chance that a lexeme would give it as many of its tokens as it seems to.

    Dutch *niet* ("not") is frequent, while the other forms of *nieten* ("to staple") never occur.
    """
    lexeme, form = lexicon.entries[0], lexicon.form[lexicon.entries[1]]
    pair, tokens = pd.factorize(lexeme * len(counts) + form)[0], parts * counts[form]
    taken = np.bincount(pair, tokens)[pair] / (np.bincount(lexeme, tokens)[lexeme] + 1)
    due = np.bincount(pair, due)[pair].clip(max=0.999)
    chances = betainc(_LIKENESS * (1 - due), _LIKENESS * due, 1 - taken)
    return np.bincount(form, parts * chances, len(counts)) + 1e-6


def from_counts(lexicon: Lexicon, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each reading: its share of its form's tokens, its likeliest lexeme, and its variant's share.

    Variants are the forms of one lexeme in one cell, such as *burned* and *burnt*.
    """
    lexeme, reading = lexicon.entries
    slot = pd.factorize(lexeme * len(lexicon.cells) + lexicon.cell[reading])[0]
    variant = shares(counts[lexicon.form[reading]] + 0.5, slot)
    parts, due = _divide_counts(lexicon, counts, variant)
    odds = np.bincount(reading, parts, len(lexicon.form))
    odds[lexicon.cell == OTHER] = _HOMOGRAPH / _plausibility(lexicon, counts, parts, due)
    if NOUN in lexicon.cell:  # then a past form is a verb or a noun: *tired* stays a participle
        past = lexicon.number(
            cell for cell in lexicon.cells[FIRST_CELL:] if "PST" in features(cell)
        )
        past_forms = lexicon.form[np.isin(lexicon.cell, past)]
        odds[(lexicon.cell == OTHER) & np.isin(lexicon.form, past_forms)] = 0
        odds[lexicon.cell == NOUN] = _NOUN_ODDS
    likeliest = pd.Series(parts).groupby(reading).idxmax()
    lexemes, variants = -1 - lexicon.cell, np.ones(len(odds))
    lexemes[likeliest.index], variants[likeliest.index] = lexeme[likeliest], variant[likeliest]
    return shares(odds, lexicon.form), lexemes, variants
