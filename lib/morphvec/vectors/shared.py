"""Skip-gram in which the pairs of a window share their negative samples.

gensim draws fresh negatives for every (word, context) pair: about 6 x 16 dot products for each
word of the text. Here a word draws one set for its whole window, and each negative counts once
for every pair: about 6 + 15. The expected gradient is the same, but noisier. Three things make
up for that: rare words share less, `Noise` spreads its draws evenly, and a corpus of under 3M
words is learnt in longer steps.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numba import float32, njit
from scipy.special import expit

from morphvec.cache import cached, progress

_WORDS_PER_CALL = 100_000  # Python sees an interrupt between two calls of the kernel
_SIGMOID = expit(np.linspace(-8, 8, 1025)).astype(np.float32)


class Noise(NamedTuple):
    """The negatives. Each word goes round the table with a stride of its own.

    So it meets every other word about as often as it should, which random draws would only do in
    the long run. Words must not share a stride: they would meet the same negatives, and grow alike.
    """

    table: np.ndarray  # words, each repeated in proportion to its chance of being a negative
    places: np.ndarray  # where each word stands, in 2**32ths of the table
    strides: np.ndarray
    sharing: np.ndarray  # the most pairs that one set of a word's negatives may serve


def make_noise(counts: np.ndarray, exponent: float, rng: np.random.Generator) -> Noise:
    shares, length = np.cumsum(counts.astype(float) ** exponent), max(2**16, 64 * len(counts))
    table = np.searchsorted(shares / shares[-1], (np.arange(length) + 0.5) / length)
    strides = np.zeros(len(counts))
    for _ in range(24):  # a continued fraction of small terms is far from any short cycle
        strides = 1 / (rng.integers(1, 5, len(counts)) + strides)
    places = rng.integers(2**32, size=len(counts))
    sharing = np.clip(counts // 50, 3, 14)  # beyond 14, a step would overshoot
    return Noise(table.astype(np.uint32), places, (strides * 2**32).astype(np.int64), sharing)


@njit(fastmath=True, error_model="numpy", inline="always")
def _update(
    vector: np.ndarray,
    contexts: np.ndarray,
    rows: np.ndarray,
    pairs: int,
    weight: float,
    rate: float,
    scratch: np.ndarray,
) -> None:
    """Pull `vector` toward the first `pairs` of the `rows`, and push it from the others."""
    size, step, errors = len(vector), scratch[0], scratch[1]
    for j in range(len(rows)):
        row, dot = rows[j], float32(0)
        for d in range(size):
            dot += vector[d] * contexts[row, d]
        errors[j] = dot
    for j in range(len(rows)):
        place = np.uint32(
            min(max(errors[j], float32(-8)), float32(7.99)) * float32(64) + float32(512.5)
        )
        chance = _SIGMOID[place & 1023]  # the mask keeps even a NaN inside the table
        error = float32(1) - chance if j < pairs else -weight * chance
        errors[j] = rate * error * float32(abs(errors[j]) < 6)  # as gensim, leave the extremes
    step[:size] = 0
    for j in range(len(rows)):
        row, error = rows[j], errors[j]
        for d in range(size):
            step[d] += error * contexts[row, d]
            contexts[row, d] += error * vector[d]
    for d in range(size):
        vector[d] += step[d]


@njit(fastmath=True, error_model="numpy", cache=True)
def learn(
    words: np.ndarray,
    contexts: np.ndarray,
    ids: np.ndarray,
    spans: np.ndarray,
    rates: np.ndarray,
    keep: np.ndarray,
    noise: Noise,
    window: int,
    negative: int,
    rng: np.random.Generator,
) -> None:
    """One pass over the sentences in `spans`, each at its own learning rate."""
    table, places, strides, sharing = noise
    sentence = np.empty((spans[:, 1] - spans[:, 0]).max(), np.uint32)
    rows = np.empty(2 * window * (1 + negative), np.uint32)
    scratch = np.empty((2, max(words.shape[1], len(rows))), np.float32)
    for number in range(len(spans)):
        length = 0
        for word in ids[spans[number, 0] : spans[number, 1]]:
            if rng.random() < keep[word]:  # frequent words are thinned out
                sentence[length] = word
                length += 1
        for centre in range(length if length > 1 else 0):
            word, reach, pairs = sentence[centre], 1 + int(rng.random() * window), 0
            for place in range(max(0, centre - reach), min(length, centre + reach + 1)):
                if place != centre:
                    rows[pairs] = sentence[place]
                    pairs += 1
            sets = 1 + (pairs - 1) // sharing[word]
            end, place = pairs + sets * negative, places[word]
            for j in range(pairs, end):
                place = (place + strides[word]) & (2**32 - 1)
                rows[j] = table[place * len(table) >> 32]
            places[word] = place
            _update(
                words[word],
                contexts,
                rows[:end],
                pairs,
                float32(pairs / sets),
                rates[number],
                scratch,
            )


@cached(1, "numba", "numpy")
def shared_skip_gram(
    ids: np.ndarray, spans: np.ndarray, counts: np.ndarray, settings: dict[str, Any]
) -> tuple[np.ndarray, np.ndarray]:
    """Train on one core. The start, the thinning and the falling rate follow gensim's formulas."""
    rng = np.random.default_rng(settings["seed"])
    size, epochs, alpha = settings["vector_size"], settings["epochs"], settings["alpha"]
    window, negative = settings["window"], settings["negative"]
    words = (rng.random((len(counts), size), np.float32) * 2 - 1) / size
    contexts = np.zeros_like(words)
    ratio = (settings["sample"] or 1) * counts.sum() / counts
    keep, noise = np.sqrt(ratio) + ratio, make_noise(counts, settings["ns_exponent"], rng)
    boost = np.clip((3e6 / len(ids)) ** 0.25, 1, 1.3)  # without it, Brown falls behind gensim
    read = np.cumsum(spans[:, 1] - spans[:, 0])
    calls = np.split(np.arange(len(spans)), 1 + np.flatnonzero(np.diff(read // _WORDS_PER_CALL)))
    for epoch, call in progress(product(range(epochs), calls), "Training", epochs * len(calls)):
        done = (epoch + read[call] / read[-1]) / epochs
        rates = (boost * (alpha + (settings["min_alpha"] - alpha) * done)).astype(np.float32)
        learn(words, contexts, ids, spans[call], rates, keep, noise, window, negative, rng)
    return words, contexts
