"""gensim's FastText, which builds a rare word's vector from its letter sequences."""

from gensim.models import FastText
from gensim.models.fasttext import FastTextKeyedVectors

from morphvec.cache import cached


@cached(1, "gensim")
def train_fasttext(lines: str, seed: int, window: float, sample: float) -> FastTextKeyedVectors:
    """Skip-gram at our size, window and thinning, and otherwise with gensim's defaults."""
    passages = [line.split() for line in lines.split("\n")]
    settings = {"vector_size": 152, "window": int(window), "sample": sample, "seed": seed}
    return FastText(passages, sg=1, workers=1, **settings).wv
