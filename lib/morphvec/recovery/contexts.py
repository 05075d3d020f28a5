"""What the learner sees of a token: its neighbours, and never the token itself."""

import warnings

import numpy as np
import pandas as pd
from numba import njit
from scipy.sparse import csr_array, hstack
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from morphvec.data.corpus import fold, map_types
from morphvec.recovery.lexicon import Lexicon

BUCKETS = 2**18  # clues are hashed to this many rows of weights
_WORD, _ENDING, _SHAPE, _PATTERN, _COARSE, _FINE = range(6)
# What is seen, and at which distance.
_NEAR = np.array(
    [(_WORD, offset) for offset in (-4, -3, -2, -1, 1, 2, 3)]
    + [(view, offset) for view in range(_ENDING, _FINE + 1) for offset in (-3, -2, -1, 1, 2)]
)
_FAR = 12  # how far the learner looks for other verbs


def word_classes(text: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Words clustered by their immediate neighbours: into 40 classes, and into 250."""
    words = map_types(text["form"], fold).cat
    counts = np.bincount(words.codes)
    order = np.argsort(-counts, kind="stable")
    ranks, size = (
        np.argsort(order).astype(np.int32)[words.codes.to_numpy()],
        max(1, int((counts >= 5).sum())),
    )
    sides = []
    for word, neighbour in ((ranks[1:], ranks[:-1]), (ranks[:-1], ranks[1:])):
        kept = (word < size) & (neighbour < 500)
        pairs = csr_array(
            (np.ones(kept.sum(), np.float32), (word[kept], neighbour[kept])), (size, 500)
        )
        sides.append(normalize(pairs.sqrt()))
    directions, strengths, _ = randomized_svd(hstack(sides), 50, n_iter=5, random_state=seed)
    points, weights = normalize(directions * strengths), np.sqrt(counts[order[:size]])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # of words alike
        models = (KMeans(min(k, size), n_init=1, max_iter=20, random_state=seed) for k in (40, 250))
        classes = [model.fit_predict(points, sample_weight=weights) + 1 for model in models]
    return pd.DataFrame(np.transpose(classes), words.categories[order[:size]])


def _shape(form: str) -> str:
    first = form[:1]
    return "A" if first.isupper() else "a" if first.isalpha() else "0" if first.isdigit() else "."


def describe_types(text: pd.DataFrame, lexicon: Lexicon, classes: pd.DataFrame) -> np.ndarray:
    """For each distinct form, a number for each way of seeing it. 0 is left for no word at all."""
    types = text["form"].cat.categories.tolist()
    words = [fold(form) for form in types]
    strings = words, [word[-2:] for word in words], [_shape(form) for form in types]
    views = [pd.util.hash_array(np.array(view, object), categorize=False) for view in strings]
    views.append(lexicon.patterns[lexicon.forms.get_indexer(words)])
    views += list(classes.reindex(words, fill_value=0).to_numpy(np.uint64).T + np.uint64(1))
    return np.column_stack(views).astype(np.uint32)


@njit(cache=True)
def _gather(
    views: np.ndarray,
    verbs: np.ndarray,
    codes: np.ndarray,
    sentences: np.ndarray,
    places: np.ndarray,
) -> np.ndarray:
    found = np.zeros((len(places), len(_NEAR) + 8), np.uint32)
    for number, place in enumerate(places):
        row = found[number]
        for column in range(len(_NEAR)):
            other = place + _NEAR[column, 1]
            if 0 <= other < len(codes) and sentences[other] == sentences[place]:
                row[column] = views[codes[other], _NEAR[column, 0]]
        for step, column, end in (
            (-1, len(_NEAR), len(_NEAR) + 4),
            (1, len(_NEAR) + 4, len(_NEAR) + 6),
        ):
            for other in range(place + step, place + step * _FAR, step):
                if (
                    column == end
                    or not 0 <= other < len(codes)
                    or sentences[other] != sentences[place]
                ):
                    break
                if verbs[other]:
                    row[column], row[column + 1] = (
                        views[codes[other], _WORD],
                        views[codes[other], _PATTERN],
                    )
                    column += 2
        row[-2], row[-1] = (
            row[2] * 31 + row[3],
            row[3] * 31 + row[4],
        )  # the words at -2 -1, and -1 +1
        for column in range(len(row)):
            row[column] = ((row[column] * 97 + 40_503 * column) * 2_654_435_761 >> 14) % BUCKETS
    return found


def clues(
    text: pd.DataFrame, views: np.ndarray, verbs: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """A row of hashed clues for the token at each of `places`. `verbs` marks the likely verbs.

    Within the sentence, the clues are the nearby words with their last two letters, their shape,
    their classes and the cells that they could fill; and two verbs before and one after.
    """
    codes = text["form"].cat.codes.to_numpy().astype(np.int32)
    return _gather(views, verbs, codes, text["sentence"].to_numpy().astype(np.int32), places)
