"""gensim's skip-gram: the paper's own algorithm."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from morphvec.cache import cached, progress


@dataclass
class _Sentences:
    """Sentences that gensim can read once for each epoch."""

    ids: np.ndarray
    spans: np.ndarray

    def __iter__(self) -> Iterator[list[int]]:
        for start, end in progress(self.spans.tolist(), "An epoch of gensim"):
            yield self.ids[start:end].tolist()


@cached(1, "gensim")
def gensim_skip_gram(
    ids: np.ndarray, spans: np.ndarray, counts: np.ndarray, settings: dict[str, Any]
) -> tuple[np.ndarray, np.ndarray]:
    """Train with one worker unless asked, since several make the result depend on timing."""
    from gensim.models import Word2Vec

    model = Word2Vec(sg=1, min_count=1, sorted_vocab=0, **{"workers": 1} | settings)
    model.build_vocab_from_freq(dict(enumerate(counts.tolist())))
    model.train(_Sentences(ids, spans), total_words=len(ids), epochs=model.epochs)
    rows = [model.wv.key_to_index[word] for word in range(len(counts))]
    return model.wv.vectors[rows], model.syn1neg[rows]
