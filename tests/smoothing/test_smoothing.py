from functools import partial

import numpy as np
import pandas as pd
import pytest
from gensim.models import FastText
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import shortest_path
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics.pairwise import cosine_similarity
from threadpoolctl import threadpool_limits

import morphvec as mv
from morphvec import stats
from morphvec.data.corpus import Corpus
from morphvec.notebook import plots
from morphvec.notebook.boxes.families import families as pair_box
from morphvec.smoothing import benchmarks, dense, families, induction, lemmas, schemes, spaces
from morphvec.smoothing.lemmas import lemmatize
from morphvec.smoothing.spaces import Space
from morphvec.smoothing.tasks import BANDS, Task, make_task


def pairs_of(*rows):
    return pd.DataFrame([row.split() for row in rows], columns=["word1", "word2"])


def related(table):
    both = table.merge(table, on="family").query("word_x != word_y")
    return pd.MultiIndex.from_frame(both[["word_x", "word_y"]])


def space_of(vectors, counts=1, kind=sparse.csr_array):
    table = pd.DataFrame(vectors, dtype=np.float32).T
    return Space(pd.Series(counts, table.index), kind(table.to_numpy()))


TOY = {
    "arguably": [1, 0, 0],
    "argue": [0, 0, 2],
    "debatably": [0, 1, 0],
    "debate": [0, 3, 4],
    "lone": [0, 0, 0],
}
FAMILIES = pd.DataFrame(
    {"family": [0, 0, 0, 1, 1, 1], "word": "arguably argue arguer debatably debate lone".split()}
)


@pytest.mark.parametrize("kind", [sparse.csr_array, np.array])
def test_triggers_and_schemes_by_hand(kind):
    asked = pairs_of("arguably debatably", "argue debate", "arguer debate", "argue wug")
    found = schemes.grid(space_of(TOY, kind=kind), FAMILIES, asked)
    smoothed = [
        0.8 / 4,
        0.8,
        8 / np.sqrt(5 * 32),
    ]  # the centroids point along (1, 0, 2) and (0, 4, 4)
    assert list(found)[1:5] == [
        "avgSim, always",
        "maxSim, always",
        "centSim, always",
        "avgSim, if 0",
    ]
    expected = [
        [np.nan, *smoothed * 2],
        [0.8, *smoothed, 0.8, 0.8, 0.8],
        [np.nan, *smoothed * 2],
        [np.nan] * 7,
    ]
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize("kind", [sparse.csr_array, np.array])
def test_a_list_of_unknown_words_is_uncovered(kind):
    assert (
        schemes.grid(space_of(TOY, kind=kind), FAMILIES, pairs_of("wug blick"))
        .isna()
        .all(axis=None)
    )


@given(st.integers(0, 1_000))
def test_the_grid_agrees_with_a_loop(seed):
    rng = np.random.default_rng(seed)
    vectors = dict(
        zip(
            "abcdefgh",
            rng.random((8, 6)) * (rng.random((8, 6)) < 0.3) + np.eye(8, 6)[::-1] + np.eye(8, 6),
            strict=True,
        )
    )
    groups = pd.DataFrame({"family": rng.integers(4, size=9), "word": rng.choice(list(vectors), 9)})
    asked = pd.DataFrame(rng.choice(list(vectors), (5, 2)), columns=["word1", "word2"])
    found = schemes.grid(space_of(vectors), groups, asked).fillna(0)
    for row, two in zip(found.to_numpy(), asked.to_numpy(), strict=True):
        kin = (
            {word, *groups["word"][groups["family"].isin(groups["family"][groups["word"] == word])]}
            for word in two
        )
        a, b = (np.array([vectors[word] for word in words]) for words in kin)
        cosines, centres = cosine_similarity(a, b), cosine_similarity([a.mean(0)], [b.mean(0)])
        assert row[1:4] == pytest.approx([cosines.mean(), cosines.max(), centres[0, 0]], abs=1e-5)


def test_weighting_by_hand():
    counts = sparse.csr_array([[3, 1], [0, 4]])
    ppmi = [[np.log(3 * 8 / (4 * 3)), 0], [0, np.log(4 * 8 / (4 * 5))]]
    np.testing.assert_allclose(spaces.weigh(counts, "ppmi").toarray(), ppmi, rtol=1e-6)
    np.testing.assert_allclose(
        spaces.weigh(counts, "lmi").toarray(), counts.toarray() * ppmi, rtol=1e-6
    )


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    file = tmp_path_factory.mktemp("text") / "a.txt"
    file.write_text(
        "Hunters shot the deer in forests. The grass is green. The hunters are running."
    )
    return lemmatize(mv.parse(mv.read_corpus(file)))


def test_english_links(english):
    found = set(spaces.links(english).itertuples(index=False, name=None))
    assert {
        ("hunter", "nsubj", "shoot"),
        ("deer", "dobj", "shoot"),
        ("grass", "nsubj", "green"),
    } <= found
    assert ("forest", "in") in {link[:2] for link in found}
    bag = Space(english.counts, spaces.window_counts(english))
    bag = bag.similarity(pairs_of("deer forest", "deer grass"))
    assert np.isnan(bag).tolist() == [False, True]
    looked_up = english.look_up(["Hunters", "shooting", "the", "wug"])
    assert looked_up.fillna("").tolist() == ["hunter", "shoot", "", "wug"]


def test_german_keeps_capitals_and_joins_particles(write):
    corpus = mv.read_corpus(
        write("a.txt", "Wir essen heute Brot. Der Gast lehnt das Essen ab."), "de"
    )
    text = lemmatize(mv.parse(corpus))
    assert {"essen", "Essen", "ablehnen"} <= set(text.words)
    assert ("Essen", "oa", "ablehnen") in set(spaces.links(text).itertuples(index=False, name=None))


def test_thinning_touches_only_the_chosen_words(brown):
    text = lemmatize(brown)
    chosen = text.words[100:200]
    thin = text.thin(chosen)
    assert thin.counts.drop(chosen).equals(text.counts.drop(chosen))
    assert set(thin.counts[thin.counts != text.counts]) == {0, 3, 10, 30}


def test_a_shuffled_text_keeps_only_the_frequencies(english):
    shuffled = english.shuffle()
    assert sorted(shuffled.ids) == sorted(english.ids) and (shuffled.ids != english.ids).any()
    np.testing.assert_array_equal(shuffled.ids < 0, english.ids < 0)


def test_synonym_choice_by_hand(write, english):
    lines = [
        "deer:the forest:green grass:hunter:2",
        "deer:grass:forest:wug:1",
        "wug:grass:forest:deer:1",
    ]
    task = make_task("toy", mv.read_questions(write("q.txt", "\n".join(lines))), english)
    assert task.pairs["word2"].fillna("").tolist()[:5] == ["", "forest", "green", "grass", "hunter"]
    scores = [np.nan, 0.5, 0.1, 0.6, 0.2, -0.3, -0.3, np.nan, np.nan, np.nan, np.nan]
    answers = task.answers(pd.DataFrame({"model": scores}))["model"]
    np.testing.assert_array_equal(
        answers, [1, 0.5, np.nan]
    )  # a phrase's best word, a tie, uncovered
    assert task.score(answers).draws[0] == 0.75
    assert task.score(task.filled(answers)).draws[0] == pytest.approx((1 + 0.5 + 1 / 3) / 3)
    with pytest.raises(mv.MorphvecError, match="No model covers more than 2 of the 3"):
        task.table(answers.to_frame())


def test_correlations_agree_with_scipy():
    rng = np.random.default_rng(0)
    gold = rng.random(60)
    answers = pd.DataFrame({"a": gold + rng.random(60), "b": rng.random(60)})
    answers.loc[:9, "a"] = answers.loc[50:, "b"] = np.nan
    task = Task(
        "toy",
        pd.DataFrame({"score": gold, "frequency": 5, "word1": "a", "word2": "b"}),
        pd.DataFrame(),
    )
    table, filled = task.table(answers), answers.fillna(answers.mean())
    assert table.loc["a", "coverage"] == pytest.approx(50 / 60)
    assert table.loc["a", "Pearson, covered"] == pytest.approx(
        pearsonr(answers["a"][10:], gold[10:])[0]
    )
    assert table.loc["a", "Spearman, covered"] == pytest.approx(
        spearmanr(answers["a"][10:], gold[10:])[0]
    )
    assert task.score(answers["a"]).draws[0] == pytest.approx(table.loc["a", "Pearson, covered"])

    def difference(a, b, y, axis=-1):
        return pearsonr(a, y, axis=axis)[0] - pearsonr(b, y, axis=axis)[0]

    expected = stats.resample(difference, filled["a"], filled["b"], gold, paired=True)
    assert task.gain(answers["a"], answers["b"]) == pytest.approx(expected)


def test_seeds_are_scored_apart_and_then_averaged():
    task = Task(
        "toy", pairs_of("a b", "c d", "e f", "g h").assign(score=[1, 2, 3, 4]), pd.DataFrame()
    )
    # Their r is 0.8 and 0.6. The r of their mean cosines would be an ensemble's, 0.99.
    seeds = pd.DataFrame({0: [1.0, 3, 2, 4], 1: [2.0, 1, 4, 3]})
    score = task.mean_score("ours", seeds)
    assert (score.name, score.draws[0], score.n) == ("ours", pytest.approx(0.7), 4)


def test_a_score_names_the_pair_that_it_hangs_on():
    items = pairs_of("a b", "c d", "e f", "g h", "Demut demütig").assign(score=[1, 2, 3, 4, 2.5])
    score = Task("toy", items, pd.DataFrame()).score(pd.Series([0.01, 0.02, 0.03, 0.04, 1]))
    assert score.influence().idxmax() == "Demut / demütig"
    assert score.without("Demut / demütig").estimate.value == pytest.approx(1)


def test_weighted_centres_by_hand():
    kin = pd.DataFrame(
        {
            "word": ["arguably", "arguably", "debate", "other"],
            "member": ["arguably", "argue", "debate", "argue"],
            "weight": [1, 0.5, 1, 1],
        }
    )
    found = schemes.centres(space_of(TOY), kin, pairs_of("arguably debate", "arguably wug"))
    np.testing.assert_allclose(found, [4 / (5 * 2**0.5), np.nan], rtol=1e-6)  # (1, 0, 1), (0, 3, 4)


@given(st.integers(0, 1_000))
def test_distances_agree_with_scipy(seed):
    ends = np.random.default_rng(seed).integers(10, size=(2, 9))
    links = pd.DataFrame(ends.T.astype(str), columns=["word1", "word2"])
    graph = sparse.csr_array((np.ones(9), tuple(ends)), (10, 10))
    expected = shortest_path(graph, directed=False, unweighted=True)[:4]
    found = np.full((4, 10), np.inf)
    for word, member, steps in families.distances(links, pd.Index(list("0123"))).to_numpy():
        found[int(word), int(member)] = steps
    np.testing.assert_array_equal(found, expected)


def test_agreement_by_hand():
    gold = pd.DataFrame({"family": [0, 0, 0, 0, 1, 1], "word": list("abcxde")})
    ours = pd.DataFrame({"family": [7, 7, 7, 7, 7], "word": list("abdyz")})
    found = families.agreement(ours, gold, pd.Index(list("abcdey")))  # the corpus lacks x and z
    assert found.index.tolist() == list("abcde")
    np.testing.assert_allclose(found["precision"], [1 / 3, 1 / 3, np.nan, 0, np.nan])
    np.testing.assert_allclose(found["recall"], [1 / 2, 1 / 2, 0, 0, 0])


def test_the_rules_link_attested_words_of_the_right_class():
    classes = {
        "NOUN": "Haus Häuschen Sklave Sklavin Wanderung Produktion Ohr Öhrchen Bild Wagen Kindlich",
        "VERB": "wandern auswandern produzieren versklaven",
        "ADJ": "häuslich unhäuslich sklavisch gewandert",
    }
    classes = pd.Series({word: kind for kind, words in classes.items() for word in words.split()})
    classes["Kind"] = "NOUN"
    found = induction.derivations(classes)
    assert set(found["word1"] + " " + found["word2"]) == {
        *("Haus Häuschen", "Haus häuslich", "häuslich unhäuslich"),
        *("Sklave Sklavin", "Sklave sklavisch", "Sklave versklaven"),
        *("wandern Wanderung", "wandern auswandern", "wandern gewandert"),
    }


def test_word_classes_leave_out_names_and_guess_unseen_words(write):
    corpus = mv.read_corpus(write("a.txt", "Angela Merkel kauft heute frisches Brot."), "de")
    classes = induction.word_classes(
        lemmatize(mv.parse(corpus)), ["Brot", "Wug", "wugeln", "wugig"]
    )
    assert "Merkel" not in classes and classes.index.is_unique
    expected = {"kaufen": "VERB", "Brot": "NOUN", "Wug": "NOUN", "wugeln": "VERB", "wugig": "ADJ"}
    assert classes[list(expected)].to_dict() == expected


def test_random_families_have_the_same_sizes():
    wordnet = families.load("wordnet", "en")
    assert ("argue", "argument") in related(wordnet)
    words = pd.Index(wordnet["word"][::2])
    shuffled = families.shuffle(wordnet, words)
    assert shuffled["family"].equals(wordnet["family"])
    assert shuffled["word"].isin(words).equals(wordnet["word"].isin(words))
    assert related(shuffled).isin(related(wordnet)).mean() < 0.3


def test_generated_questions(brown):
    counts, wordnet = lemmatize(brown).counts, families.load("wordnet", "en")
    questions = benchmarks.generate_questions(counts, wordnet, each=50)
    assert questions.groupby("question")["correct"].agg(
        ["size", "sum"]
    ).drop_duplicates().to_numpy().tolist() == [[4, 1]]
    asked = pd.MultiIndex.from_frame(questions[["target", "candidate"]])
    assert not asked.isin(related(wordnet)).any()
    senses = benchmarks.wordnet.read()[0][["synset", "word"]].rename(columns={"synset": "family"})
    assert asked.isin(related(senses)).tolist() == questions["correct"].tolist()
    assert stats.band(questions["target"].map(counts), BANDS).value_counts().min() > 4 * 40


def test_two_words_never_become_one_lemma(english):
    listed = pairs_of("hunters hunter", "hunters deer", "Deer deer").assign(score=1)
    asked = make_task("toy", listed, english).pairs.to_numpy().tolist()
    assert asked == [["hunters", "hunter"], ["hunter", "deer"], ["deer", "deer"]]


def test_invented_german_lemmas_give_way():
    rows = [
        "Weibchen NOUN Weibch",
        "Tische NOUN Tisch",
        "Tische NOUN Tis",
        "Tisch NOUN Tisch",
        "heutige ADJ heutig",
    ]
    tokens = pd.DataFrame(map(str.split, rows), columns=["form", "pos", "lemma"], dtype="category")
    assert lemmas._attested(tokens).tolist() == ["Weibchen", "Tisch", "Tisch", "Tisch", "heutig"]


def test_the_finish_is_learnt_on_the_vocabulary_alone():
    vectors = np.random.default_rng(0).normal(3, 1, (60, 5)).astype(np.float32)
    vectors[-1] = vectors[49]
    counts = pd.Series([*[8] * 25, *[3] * 25, *[0] * 10])
    finished = dense.finish(counts, vectors, 50)
    np.testing.assert_allclose(
        finished[:50], dense.finish(counts[:50], vectors[:50], 50), atol=1e-5
    )
    np.testing.assert_allclose(finished[-1], finished[49], atol=1e-5)
    assert np.linalg.norm(finished[:50].mean(axis=0)) < 0.2


def test_the_finish_is_the_same_on_any_number_of_cores():
    vectors = np.random.default_rng(0).normal(size=(20_000, 152)).astype(np.float32)
    counts, finished = pd.Series(np.arange(len(vectors), 0, -1)), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            finished.append(dense.finish(counts, vectors, len(vectors)))
    np.testing.assert_array_equal(*finished)


def test_fasttext_gets_our_vocabulary_and_settings(brown, monkeypatch):
    text, calls = lemmatize(brown.sample(3_000)), []

    def small(passages, **settings):
        calls.append((sum(map(len, passages)), settings))
        return FastText(passages, bucket=1_000, **settings)

    def ours(corpus, **settings):
        calls.append((len(corpus.tokens), settings | {"sg": 1, "workers": 1}))
        return mv.train_vectors(corpus, **settings)

    monkeypatch.setattr(dense, "FastText", small)
    monkeypatch.setattr(dense, "train_vectors", ours)
    space, rivals = dense.skip_gram(text), dense.fasttext(text, pd.Index(["wugs"]))
    assert calls[0] == calls[1]
    assert all(set(rival.words) == {*space.words, "wugs"} for rival in rivals.values())


def test_the_pair_box(english):
    plots.use_theme()
    lexicon = pd.DataFrame({"family": [0, 0, 1], "word": ["hunter", "huntable", "wuggish"]})
    space = Space(english.counts, spaces.syntactic_counts(english))
    box = partial(pair_box, english, space, lexicon)
    axes = box("huntably", "Forests")
    assert axes.get_ylabel().startswith("the family of huntably, guessed")
    assert [label.get_text() for label in axes.get_yticklabels()] == ["huntably (0)", "hunter (2)"]
    assert axes.get_xlabel().startswith("the family of forest\n")
    for word, reason in {
        "the": "only nouns, verbs",
        "red deer": "one word",
        "wuggish": "not in the corpus, and no word of its family",
        "gras": "not in the corpus, and the lexicon has no family for it. Try 'grass'",
    }.items():
        with pytest.raises(mv.MorphvecError, match=reason):
            box("deer", word)


def test_no_parser_for_a_language():
    with pytest.raises(mv.MorphvecError, match="for English and German"):
        mv.parse(Corpus.from_tokens("", [("oui", None, None)], "fr"))
