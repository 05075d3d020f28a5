"""Classes of words that keep the same company, as articles do, or prepositions."""

import warnings

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from threadpoolctl import threadpool_limits

from morphvec.recovery import settings

_NEIGHBOURS = 500  # the commonest words, by which the others are described
_MOST_WORDS = 30_000


def word_classes(words: pd.Series, seed: int) -> pd.DataFrame:
    """Words of five tokens or more, clustered by their neighbours, once for each of `CLASSES`."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    codes = words.cat.codes.to_numpy()
    counts = np.bincount(codes)
    order = np.argsort(-counts, kind="stable")
    ranks = np.argsort(order).astype(np.int32)[codes]
    common = order[: np.clip((counts >= 5).sum(), 1, _MOST_WORDS)]
    sides = []
    for word, neighbour in ((ranks[1:], ranks[:-1]), (ranks[:-1], ranks[1:])):
        kept = (word < len(common)) & (neighbour < _NEIGHBOURS)
        ones = np.ones(kept.sum(), np.float32)
        pairs = csr_array((ones, (word[kept], neighbour[kept])), (len(common), _NEIGHBOURS))
        sides.append(normalize(pairs.sqrt()))

    classes = {}
    # K-means would depend on the number of cores, and would warn of words that are alike.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        directions, strengths, _ = randomized_svd(hstack(sides), 50, n_iter=5, random_state=seed)
        points = normalize(directions * strengths)
        for name, number in settings.CLASSES.items():
            model = KMeans(min(number, len(common)), n_init=1, max_iter=20, random_state=seed)
            classes[name] = model.fit_predict(points, sample_weight=np.sqrt(counts[common]))
    return pd.DataFrame(classes, words.cat.categories[common])
