"""Skip-gram in which the pairs of a window share their negative samples.

gensim draws fresh negatives for every (word, context) pair: about 6 x 16 dot products for each
word of the text. Here a word draws one set for its whole window, and each negative counts once
for every pair: about 6 + 15. The expected gradient is the same, but noisier. Four things make
up for that: rare words share less, `Noise` spreads its draws evenly, each epoch reads the sentences
in a new order, and a corpus of under 3M words is learnt in longer steps.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numba import float32, njit, uint64
from scipy.special import expit

from morphvec.cache import cached, progress
from morphvec.vectors.simd import add_scaled, dot, load, padded, store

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
    shares = np.cumsum(counts.astype(float) ** exponent)
    length = max(2**16, 16 * len(counts))
    table = np.searchsorted(shares / shares[-1], (np.arange(length) + 0.5) / length)
    strides = np.zeros(len(counts))
    for _ in range(24):  # a continued fraction of small terms is far from any short cycle
        strides = 1 / (rng.integers(1, 5, len(counts)) + strides)
    places = rng.integers(2**32, size=len(counts))
    sharing = np.clip(counts // 50, 3, 14)  # beyond 14, a step would overshoot
    table = table.astype(np.uint16 if len(counts) < 2**16 else np.uint32)  # small, to stay in cache
    return Noise(table, places, (strides * 2**32).astype(np.int64), sharing)


@njit(fastmath=True, error_model="numpy", inline="always")
def _error(score: Any, is_context: bool, weight: Any) -> Any:
    """The label less the predicted chance. A negative counts `weight` times."""
    place = np.uint32(min(max(score, float32(-8)), float32(7.99)) * float32(64) + float32(512.5))
    chance = _SIGMOID[place & 1023]  # the mask keeps even a NaN inside the table
    error = float32(1) - chance if is_context else -weight * chance
    return error * float32(abs(score) < 6)  # as gensim, leave the extremes


@njit(fastmath=True, error_model="numpy", nogil=True, cache=True)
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
    """One pass over the sentences in `spans`, each at its own learning rate.

    `words` and `contexts` are `padded`. An unsigned index spares numba's test for a negative one.
    """
    table, places, strides, sharing = noise
    sentence = np.empty((spans[:, 1] - spans[:, 0]).max(), np.uint32)
    rows = np.empty(2 * window * (1 + negative), np.uint32)  # the contexts, then the negatives
    steps = np.empty(len(rows), np.float32)
    for number in range(len(spans)):
        length = 0
        rate = rates[number]
        for word in ids[spans[number, 0] : spans[number, 1]]:
            sentence[uint64(length)] = word
            length += rng.random() < keep[word]  # frequent words are thinned out
        for centre in range(length if length > 1 else 0):
            # Gather the word's contexts.
            word = sentence[centre]
            pairs = 0
            left = 1 + int(rng.random() * window)
            right = window + 1 - left  # as likely as in gensim, but all windows are equally wide
            for place in range(max(0, centre - left), min(length, centre + right + 1)):
                rows[uint64(pairs)] = sentence[uint64(place)]
                pairs += place != centre

            # Draw its negatives.
            sets = 1 + (pairs - 1) // sharing[word]
            end = pairs + sets * negative
            weight = float32(pairs / sets)
            place = places[word]
            stride = strides[word]
            for j in range(pairs, end):
                place = (place + stride) & (2**32 - 1)
                rows[uint64(j)] = table[uint64(place * len(table) >> 32)]
            places[word] = place

            # Pull the word and its contexts together, and push the negatives away.
            vector = moved = load(words, word)
            for j in range(end):
                steps[j] = dot(vector, load(contexts, rows[j]))
            for j in range(end):
                steps[j] = rate * _error(steps[j], j < pairs, weight)
            for j in range(end):
                context = load(contexts, rows[j])
                moved = add_scaled(moved, steps[j], context)
                store(contexts, rows[j], add_scaled(context, steps[j], vector))
            store(words, word, moved)


def chance_to_keep(counts: np.ndarray, sample: float) -> np.ndarray:
    """gensim's thinning. `sample` is a share of the text, or from 1 up a count; 0 keeps all."""
    threshold = (sample or 1) * counts.sum() if sample < 1 else int(sample * (3 + 5**0.5) / 2)
    return np.sqrt(threshold / counts) + threshold / counts


@cached(2, "numba", "numpy")
def shared_skip_gram(
    ids: np.ndarray, spans: np.ndarray, counts: np.ndarray, settings: dict[str, Any]
) -> tuple[np.ndarray, np.ndarray]:
    """Train from gensim's start, at its falling rate. Workers share the vectors, without locks."""
    rng = np.random.default_rng(settings["seed"])
    size = settings["vector_size"]
    epochs = settings["epochs"]
    alpha = settings["alpha"]
    window = settings["window"]
    negative = settings["negative"]
    start = (rng.random((len(counts), size), np.float32) * 2 - 1) / size
    words = padded(start)
    contexts = padded(np.zeros_like(start))
    keep = chance_to_keep(counts, settings["sample"])
    noise = make_noise(counts, settings["ns_exponent"], rng)
    boost = np.clip((3e6 / len(ids)) ** 0.25, 1, 1.3)  # without it, Brown falls behind gensim
    lengths = spans[:, 1] - spans[:, 0]
    parts = 1 + min(len(ids) // _WORDS_PER_CALL, len(spans) - 1)

    def learn_part(sentences: np.ndarray, rates: np.ndarray, rng: np.random.Generator) -> None:
        learn(words, contexts, ids, spans[sentences], rates, keep, noise, window, negative, rng)

    with ThreadPoolExecutor(settings.get("workers", 1)) as workers:
        for epoch in progress(range(epochs), "Training"):
            order = rng.permutation(len(spans))
            done = (epoch + np.cumsum(lengths[order]) / len(ids)) / epochs
            rates = (boost * (alpha + (settings["min_alpha"] - alpha) * done)).astype(np.float32)
            batches = np.array_split(order, parts)
            list(workers.map(learn_part, batches, np.array_split(rates, parts), rng.spawn(parts)))
    return words["row"][:, :size].copy(), contexts["row"][:, :size].copy()


def one_step(vector: np.ndarray, contexts: np.ndarray, rate: float) -> list[np.ndarray]:
    """What `learn` makes of one word, and of the `contexts` of one neighbour and one negative."""
    zero = np.zeros_like(vector)
    words = padded(np.array([vector, zero]))
    rows = padded(np.array([zero, *contexts]))
    ones = np.ones(2, np.int64)
    noise = Noise(np.array([2], np.uint16), ones.copy(), ones, ones)
    text = np.arange(2, dtype=np.int32), np.array([[0, 2]]), np.array([rate], np.float32)
    learn(words, rows, *text, np.ones(2), noise, 1, 1, np.random.default_rng(0))
    return [words["row"][0, : len(vector)], rows["row"][1:, : len(vector)]]
