"""The paper's classification of untagged forms by their nearest reference, and its split formula."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from scipy.linalg import orthogonal_procrustes
from sklearn.preprocessing import normalize

from morphvec.syncretism.analogies import rows
from morphvec.syncretism.shifts import cosine, ends


def unit(space: KeyedVectors, words: Iterable[str]) -> np.ndarray:
    """The words' vectors, of length 1."""
    return normalize(space.vectors[[space.key_to_index[word] for word in words]])


def classify(untagged: KeyedVectors, forms: pd.Series, references: pd.DataFrame) -> pd.DataFrame:
    """For each form, the nearest of the references' two forms and of the sums of the two."""
    first = references["source"]
    second = references["target"]
    sources = unit(untagged, first)
    targets = unit(untagged, second)
    vectors = np.vstack([sources, targets, normalize(sources + targets)])
    nearest = (unit(untagged, forms) @ vectors.T).argmax(axis=1)
    kind, reference = np.divmod(nearest, len(references))
    names = np.concatenate([first, second, first + "+" + second])
    table = pd.DataFrame({"form": forms, "nearest": names[nearest], "sum": kind == 2})
    return table.assign(reference=references.index[reference])


def alignment(space: KeyedVectors, tagged: KeyedVectors) -> np.ndarray:
    """The rotation that best lays `space` on `tagged` (orthogonal Procrustes).

    It is fitted on shared words whose spelling has no mark in `tagged`, so it has seen none of the
    vectors that it is used to judge.
    """
    marks = tuple(tagged.marks)
    marked = {key.rpartition("/")[0] for key in tagged.index_to_key if key.endswith(marks)}
    shared = [key for key in space.index_to_key if key in tagged and key not in marked]
    shared = [key for key in shared if not key.endswith(marks)]
    return orthogonal_procrustes(unit(space, shared), unit(tagged, shared))[0]


def score_halves(
    halves: Iterable[np.ndarray], tagged: KeyedVectors, lexemes: pd.DataFrame
) -> pd.DataFrame:
    """How well each lexeme's two aligned vectors match its true two.

    `nearest` is the share of the two whose nearest word is their true vector, and `both` says if
    both are so. `error` is 1 less their mean cosine with the true vectors.
    """
    words = normalize(tagged.vectors)
    hits = []
    cosines = []
    for half, true in zip(halves, rows(tagged, lexemes), strict=True):
        hits.append((half @ words.T).argmax(axis=1) == true)
        cosines.append(cosine(half, words[true]))
    scores = {
        "nearest": np.mean(hits, 0),
        "both": np.all(hits, 0),
        "error": 1 - np.mean(cosines, 0),
    }
    return pd.DataFrame(scores, lexemes.index, dtype=float)


def split_scores(
    untagged: KeyedVectors, tagged: KeyedVectors, lexemes: pd.DataFrame, references: pd.DataFrame
) -> pd.DataFrame:
    """`score_halves` for each lexeme under the paper's formula, two variants and two controls."""
    rotation = alignment(untagged, tagged)
    forms = unit(untagged, lexemes["source"])
    shifts = unit(untagged, references["target"]) - unit(untagged, references["source"])
    models = classify(untagged, lexemes["source"], references)["reference"]
    nearest = shifts[references.index.get_indexer(models)]
    words = normalize(np.random.default_rng(0).choice(untagged.vectors, 2 * len(forms)))
    random = normalize(words[::2] - words[1::2]) * np.linalg.norm(nearest, axis=1, keepdims=True)
    splits = {
        "the paper's formula": nearest,
        "with the mean shift (ours)": shifts.mean(axis=0),
        "with half the mean shift (ours)": shifts.mean(axis=0) / 2,
        "with a random shift (control)": random,
        "no split (control)": 0,
    }
    scores = {}
    for name, shift in splits.items():
        halves = (forms - shift) / 2 @ rotation, (forms + shift) / 2 @ rotation
        scores[name] = score_halves(halves, tagged, lexemes)
    return pd.concat(scores, names=["split", "lexeme"]).reset_index()


def space_scores(space: KeyedVectors, tagged: KeyedVectors, lexemes: pd.DataFrame) -> pd.DataFrame:
    """`score_halves` for a space that has two vectors of its own. NaN where it lacks one."""
    keys = lexemes[["source", "target"]] + space.marks
    covered = lexemes[keys.isin(space.index_to_key).all(axis=1)]
    rotation = alignment(space, tagged)
    halves = [half @ rotation for half in ends(space, covered)]
    return score_halves(halves, tagged, covered).reindex(lexemes.index)
