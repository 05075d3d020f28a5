import _thread
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from gensim.models import Word2Vec
from scipy.special import expit

import morphvec as mv
from morphvec.cache import data_folder
from morphvec.data.corpus import Corpus
from morphvec.vectors import shared
from morphvec.vectors.simd import padded
from morphvec.vectors.training import Settings, count_words

TRAINERS = ["shared", "gensim"]
QUICK = dict(vector_size=16, epochs=2, min_count=5)


def corpus_of(*sentences):
    return Corpus.from_tokens(
        "toy", (token for words in sentences for token in [*((w, None, None) for w in words), None])
    )


def test_tagged_and_untagged_differ_in_the_marks_alone(brown):
    tagged, untagged = count_words(brown, tagged=True), count_words(brown)
    unmarked = tagged.groupby(tagged.index.str.replace(r"/(PST|PTCP)$", "", regex=True)).sum()
    assert unmarked.to_dict() == untagged.to_dict()
    assert tagged["ate/PST"] == 16
    assert "," not in untagged


def test_the_papers_defaults(brown_space):
    assert brown_space.vector_size == 152
    assert brown_space.expandos["count"].min() == 20
    assert brown_space.get_vecattr("the", "count") == 69_971


@pytest.mark.parametrize("size", [1, 16, 37, 300])
def test_one_step_is_skip_grams_gradient(size):
    rng = np.random.default_rng(0)
    words, contexts = rng.normal(0, 0.4 / size**0.25, (2, 4, size)).astype(np.float32)
    expected_words, expected_contexts = words.copy(), contexts.copy()
    for word, neighbours in enumerate([[1], [0, 2], [1]]):  # the negative is always word 3
        vector, labels = expected_words[word].copy(), np.array([1] * len(neighbours) + [0])
        rows = [*neighbours, 3]
        errors = 0.1 * (labels - expit(expected_contexts[rows] @ vector))
        errors[-1] *= len(neighbours)
        expected_words[word] += errors @ expected_contexts[rows]
        expected_contexts[rows] += np.outer(errors, vector)
    noise = shared.Noise(
        np.array([3], np.uint32), np.zeros(4, int), np.ones(4, int), np.full(4, 14)
    )
    text = np.arange(3, dtype=np.int32), np.array([[0, 3]])
    words, contexts = padded(words), padded(contexts)
    shared.learn(words, contexts, *text, np.float32([0.1]), np.ones(4), noise, 1, 1, rng)
    np.testing.assert_allclose(words["row"][:, :size], expected_words, atol=4e-4)
    np.testing.assert_allclose(contexts["row"][:, :size], expected_contexts, atol=4e-4)
    assert not words["row"][:, size:].any()


@pytest.mark.parametrize("sample", [0, 1e-3, 0.2, 1, 7.5, 300])
def test_words_are_thinned_as_gensim_thins_them(sample):
    counts = np.array([50_000, 4_000, 300, 20])
    model = Word2Vec(sample=sample, min_count=1)
    model.build_vocab_from_freq(dict(zip("abcd", counts.tolist(), strict=True)))
    theirs = model.wv.expandos["sample_int"] / 2**32
    np.testing.assert_allclose(shared.chance_to_keep(counts, sample).clip(max=1), theirs, atol=1e-6)


def test_several_workers_learn_and_never_answer_for_one(brown):
    small = brown.sample(250_000)
    several = mv.train_vectors(small, workers=2, seed=77, **QUICK)
    one = mv.train_vectors(small, seed=77, **QUICK)
    assert "workers" not in Settings().for_trainer()
    assert Settings(workers=2).for_trainer() != Settings().for_trainer()
    cosines = [space.vectors[:300] @ space.vectors[:300].T for space in (several, one)]
    assert np.corrcoef(cosines[0].ravel(), cosines[1].ravel())[0, 1] > 0.95


def test_each_word_meets_negatives_in_proportion():
    noise = shared.make_noise(np.array([10_000, 625, 81, 16]), 0.75, np.random.default_rng(0))
    for place, stride in zip(noise.places, noise.strides, strict=True):
        met = noise.table[(place + stride * np.arange(1_160)) % 2**32 * len(noise.table) >> 32]
        np.testing.assert_allclose(np.bincount(met), [1_000, 125, 27, 8], atol=5)


@pytest.mark.parametrize("trainer", TRAINERS)
def test_the_seed_fixes_the_vectors(brown, trainer, tmp_path):
    """Another process, with an empty cache, one core and another hash seed, agrees exactly."""
    small, options = brown.sample(20_000), QUICK | {"trainer": trainer}
    first, second = mv.train_many([(small, options | {"seed": seed}) for seed in (1, 2)])
    call = f"mv.train_vectors(mv.read_corpus('brown[20000]'), seed=1, **{options})"
    script = f"import morphvec as mv; {call}.save('v')"
    changed = {"MORPHVEC_DATA": str(tmp_path), "PYTHONHASHSEED": "7", "LOKY_MAX_CPU_COUNT": "1"}
    subprocess.run(
        [sys.executable, "-c", script], check=True, cwd=tmp_path, env=os.environ | changed
    )
    again = type(first).load(str(tmp_path / "v"))
    assert again.index_to_key == first.index_to_key
    assert np.array_equal(again.vectors, first.vectors)
    assert not np.allclose(first.vectors, second.vectors)


@pytest.mark.parametrize("trainer", TRAINERS)
@pytest.mark.parametrize("words", [4, 40])
def test_a_long_line_is_trained_to_its_end(trainer, words):
    rng, topics = np.random.default_rng(0), {"a": 10_000, "b": 1_000, "c": 1_000}
    line = [f"{topic}{n}" for topic, size in topics.items() for n in rng.integers(words, size=size)]
    space = mv.train_vectors(corpus_of(line), trainer=trainer, sample=0, **QUICK | {"epochs": 10})
    assert space.similarity("c0", "c1") > space.similarity("c0", "b1") + 0.3


def test_an_interrupt_stops_training(brown, brown_space, request):
    # A job in the background starts with interrupts ignored. A kernel has this handler.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    cached = set(data_folder().glob("cache/shared_skip_gram/*.pkl"))
    timer = threading.Timer(1, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        mv.train_vectors(brown, epochs=500)  # a minute or two, if nothing stopped it
    timer.join()
    assert set(data_folder().glob("cache/shared_skip_gram/*.pkl")) == cached  # so it did not finish


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"windw": 3}, "Did you mean 'window'"),
        ({"window": 0}, "window must be a whole number"),
        ({"epochs": "ten"}, "epochs must be a whole number"),
        ({"alpha": -1}, "alpha must be a number"),
        ({"sample": -1}, "sample must be a share"),
        ({"workers": 0}, "workers must be a whole number"),
        ({"trainer": "gensin"}, "Did you mean 'gensim'"),
        ({}, "too small"),
        ({"tagged": True}, "no tokens tagged"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(mv.MorphvecError, match=message):
        mv.train_vectors(corpus_of(["a", "b"]), **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mv.train_vectors("brown"), "read_corpus"),
        (lambda: mv.train_many(["brown"]), "list of jobs"),
        (lambda: mv.train_many([("brown", {})]), "read_corpus"),
        (lambda: mv.sweep("brown"), "corpus='brown'"),
    ],
)
def test_a_name_in_place_of_a_corpus(call, message):
    with pytest.raises(mv.MorphvecError, match=message):
        call()
