import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

import morphvec as mv
from morphvec.data.corpus import Corpus
from morphvec.smoothing import dense, letters, smoother
from morphvec.smoothing.contexts import Contexts
from morphvec.smoothing.relatives import index_spellings
from morphvec.smoothing.spaces import Space

RNG = np.random.default_rng(0)
STEMS = list({"".join(RNG.choice(list("пткмнсаиоу"), 6)): 0 for _ in range(250)})
CENTRE, SHIFT = RNG.normal(size=(2, 30))
# The suffix -ыл keeps a stem's meaning and shifts it, and -эх only looks like a suffix.
LANGUAGE = {stem + end: RNG.normal(size=30) for stem in STEMS for end in ("", "эх")}
LANGUAGE |= {stem + "ыл": LANGUAGE[stem] + SHIFT for stem in STEMS}
COMPOUNDS = zip(STEMS[::2], STEMS[1::2], strict=False)
LANGUAGE |= {first + last: LANGUAGE[first] + LANGUAGE[last] for first, last in COMPOUNDS}
DERIVED, FALSE, COMPOUND = STEMS[0] + "ыл", STEMS[1] + "эх", STEMS[2] + STEMS[3]
RARE, COMMON = STEMS[4] + "ыл", STEMS[5] + "ыл"


def keyed(vectors, counts=50):
    table = pd.DataFrame(vectors, dtype=np.float32).T
    return Space(pd.Series(counts, table.index), table.to_numpy()).keyed()


def cosine(first, second):
    return np.prod(normalize([first, second]), axis=0).sum()


@pytest.fixture(scope="module")
def given():
    hidden = (DERIVED, FALSE, COMPOUND)
    vectors = keyed({word: 3 * v + CENTRE for word, v in LANGUAGE.items() if word not in hidden})
    vectors[RARE] = vectors[RARE] + 6 * np.random.default_rng(1).normal(size=30)
    vectors.set_vecattr(RARE, "count", 3)
    vectors.set_vecattr(COMMON, "count", 100_000)
    return vectors


@pytest.fixture(scope="module")
def smoothed(given):
    before = given.vectors.copy()
    with pytest.warns(UserWarning, match="2 of 7 words, such as 'zzzzz'"):
        result = mv.smooth(given, [DERIVED, FALSE, COMPOUND, RARE, COMMON, "zzzzz", "", RARE])
    np.testing.assert_array_equal(given.vectors, before)
    return result


def test_an_unseen_word_is_its_relative_shifted(given, smoothed):
    truth = LANGUAGE[DERIVED]
    assert cosine(smoothed[DERIVED] - CENTRE, truth) > 0.85 > cosine(LANGUAGE[STEMS[0]], truth)
    assert cosine(smoothed[COMPOUND] - CENTRE, LANGUAGE[COMPOUND]) > 0.8
    lengths = np.linalg.norm([smoothed[DERIVED], *given.vectors], axis=1)
    assert lengths[1:].min() < lengths[0] < lengths[1:].max()


def test_it_names_the_relatives_and_distrusts_a_false_suffix(smoothed):
    chief = smoothed.relatives.query("weight > 0.25").groupby("word")["relative"].agg(set)
    assert chief[DERIVED] == {STEMS[0]}
    assert {word[:6] for word in chief[COMPOUND]} == {STEMS[2], STEMS[3]}
    assert FALSE not in chief


def test_a_rare_word_is_mended_and_a_common_one_kept(given, smoothed):
    before, after = (cosine(side[RARE] - CENTRE, LANGUAGE[RARE]) for side in (given, smoothed))
    assert after > before + 0.1
    assert np.linalg.norm(smoothed[COMMON] - given[COMMON]) < 0.01 * np.linalg.norm(given[COMMON])


def test_a_word_with_no_evidence_is_left_out(smoothed):
    assert smoothed.left_out == ["zzzzz", ""]
    assert smoothed.index_to_key == [DERIVED, FALSE, COMPOUND, RARE, COMMON]


def test_the_result_is_repeatable_and_owes_nothing_to_the_other_words_asked(given, smoothed):
    np.testing.assert_allclose(mv.smooth(given, [DERIVED])[DERIVED], smoothed[DERIVED], atol=1e-4)


def test_it_learns_once_for_a_space(given, smoothed, monkeypatch):
    def optimiser(*_, **__):
        raise RuntimeError("learning again")

    monkeypatch.setattr("torch.optim.AdamW", optimiser)
    assert len(mv.smooth(given, [STEMS[7]])) == 1
    changed = Space(Space.of(given).counts, given.vectors[::-1]).keyed()
    with pytest.raises(RuntimeError, match="learning again"):
        mv.smooth(changed, [STEMS[7]])


def test_batches_change_nothing(given, smoothed, monkeypatch):
    monkeypatch.setattr(smoother, "_BATCH", 2)
    with pytest.warns(UserWarning):
        again = mv.smooth(given, ["zzzzz", "", *smoothed.index_to_key])
    np.testing.assert_allclose(again.vectors, smoothed.vectors, atol=1e-4)
    assert len(mv.smooth(given, [])) == 0


def test_the_notebooks_ingredients_mix_to_what_smooth_gives(given, smoothed):
    ingredients = dense.ingredients(Space.of(given), pd.Index(smoothed.index_to_key), None)
    np.testing.assert_allclose(ingredients.mixed().vectors, smoothed.vectors, atol=1e-4)
    # With no corpus, contexts say nothing: unseen words stay unknown, and seen ones unmoved.
    alone = ingredients.mixed(["contexts"])
    assert alone.words.tolist() == [RARE, COMMON]
    np.testing.assert_allclose(alone.vectors, given[[RARE, COMMON]], atol=1e-4)


def test_contexts_place_a_word_that_has_no_relative():
    rng = np.random.default_rng(0)
    topics = rng.normal(size=(5, 20))
    words = np.array([stem + end for stem in STEMS[:100] for end in ("", "ыл")])
    topic = rng.integers(5, size=len(words))
    vectors = keyed(dict(zip(words, topics[topic] + rng.normal(0, 0.3, (200, 20)), strict=True)))
    sentences = [[*rng.choice(words[topic == turn % 5], 8)] for turn in range(800)]
    sentences[0].append("Wug")
    stream = (token for line in sentences for token in (*((w, None, None) for w in line), None))
    result = mv.smooth(vectors, corpus=Corpus.from_tokens("toy", stream))
    assert result.index_to_key == [*words, "wug"]
    assert cosine(result["wug"], topics[0]) > 0.8


def test_contexts_by_hand():
    space = Space(pd.Series(1, ["a", "b", "c"]), np.eye(3, dtype=np.float32))
    forms = pd.Series(list("axbcxy"), dtype="category")
    contexts = Contexts(space, forms, np.array([0, 0, 0, 1, 2, 2]))
    sums, tokens = contexts.around(pd.Index(["x", "c", "b"]))
    np.testing.assert_allclose(sums, [[0.5**0.5, 0.5**0.5, 0], [0] * 3, [1, 0, 0]], rtol=1e-6)
    assert tokens.tolist() == [1, 0, 1]
    # So short a text teaches no correction, and one token makes an estimate a third as long.
    np.testing.assert_allclose(contexts.estimate(pd.Index(["x", "c", "b"])), sums / 3, rtol=1e-6)


def test_contexts_learn_how_a_word_differs_from_its_neighbours():
    """Nouns lie on one axis and their adjectives on another, so a plain sum would be an adjective."""
    nouns, adjectives = ([f"{kind}{number}" for number in range(20)] for kind in "na")
    vectors = np.repeat(np.eye(2, dtype=np.float32), 20, axis=0)
    pairs = [*zip(adjectives, nouns, strict=True)] * 60 + [("a0", "wug")]
    forms = pd.Series(np.ravel(pairs), dtype="category")
    space = Space(pd.Series(60, nouns + adjectives), vectors)
    contexts = Contexts(space, forms, np.arange(len(forms)) // 2)
    assert cosine(contexts.estimate(pd.Index(["wug"]))[0], [1, 0]) > 0.99


def test_spelling_proposes_stems_and_parts():
    spellings = index_spellings(pd.Series(5, ["Haus", "Tür", "Häuser", "Baum"]))
    pairs = spellings.propose(pd.Index(["Haustür", "Haus"]))
    relatives = spellings.words[pairs["row2"]].to_series().groupby(pairs["row"].to_numpy()).agg(set)
    assert relatives.tolist() == [{"Haus", "Tür", "Häuser"}, {"Häuser"}]


def test_counts_that_gensim_made_up_are_not_believed(tmp_path):
    vectors = keyed({"a": [1, 0], "b": [0, 1], "blank": [0, 0], "c": [1, 1]}, [7, 90, 5, 2])
    assert smoother._counts(vectors).to_dict() == {"b": 90, "a": 7, "c": 2}
    vectors.save_word2vec_format(tmp_path / "v.txt")
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    assert smoother._counts(loaded).to_dict() == {"b": 400, "a": 200, "c": 100}


def test_bad_input(given):
    foreign = Corpus.from_tokens("foreign", [("oui", None, None)])
    for arguments, message in [
        (["vectors.txt"], "must be a KeyedVectors"),
        ([given, "word"], "list of strings"),
        ([given, ["word", None]], "list of strings"),
        ([given, None, "corpus.txt"], "must be a Corpus"),
        ([given, None, foreign], "No word of foreign"),
        ([KeyedVectors(3)], "must hold some words"),
        ([keyed({"a": [np.nan]})], "not numbers"),
        ([keyed({"a": [0.0]})], "all 0"),
        ([keyed({"cat": [1, 0], "dog": [0, 1]})], "Too few"),
    ]:
        with pytest.raises(mv.MorphvecError, match=message):
            mv.smooth(*arguments)


def test_ridge_agrees_with_scikit_learn():
    words, vectors = pd.Index(list(LANGUAGE)), np.array(list(LANGUAGE.values()), np.float32)
    sequences = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 6)).fit(words[:-20])
    model = Ridge(letters.PENALTY, fit_intercept=False, solver="cholesky")
    model.fit(sequences.transform(words[:-20]), vectors[:-20])
    expected = model.predict(sequences.transform(words[-20:]))
    ours = letters.from_letters(words[:-20], vectors[:-20], words[-20:])
    assert np.linalg.norm(ours - expected) < 0.05 * np.linalg.norm(expected)

    penalties = np.random.default_rng(0).uniform(0.5, 10, len(words) - 20)
    model.set_params(alpha=1).fit(sequences.transform(words[:-20]), vectors[:-20], 1 / penalties)
    expected = model.predict(sequences.transform(words[-20:]))
    ours = letters.fit_letters(words[:-20], vectors[:-20], penalties)(words[-20:])
    assert np.linalg.norm(ours - expected) < 0.05 * np.linalg.norm(expected)


def test_the_control_counts_shared_letters_and_nothing_else():
    pairs = pd.DataFrame({"word1": ["kindness", "kindness"], "word2": ["goodness", "charity"]})
    space = letters.shared_letters(pd.Index(["kindness", "goodness", "charity"]))
    alike, unlike = space.similarity(pairs)
    assert 0 < alike < 1 and np.isnan(unlike)
