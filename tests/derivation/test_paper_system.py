from itertools import product

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from invented_pairs import invented

import morphvec as mv
from morphvec.derivation import data, dist, scoring, search, seq, system

ALPHABET = ["", "a", "b"]
WORDS = ["".join(letters) for size in range(5) for letters in product("ab", repeat=size)]


def toy(seed):
    rng = np.random.default_rng(seed)
    table = {word: rng.dirichlet([0.3, 1, 1]) if len(word) < 4 else np.eye(3)[0] for word in WORDS}
    exact = {
        w: np.prod([table[w[:n]][ALPHABET.index(w[n : n + 1])] for n in range(len(w) + 1)])
        for w in WORDS
    }
    return lambda asked: np.array([table[prefix] for _, prefix in asked]), exact


@given(st.integers(0, 1_000), st.sets(st.sampled_from(WORDS), min_size=1))
def test_shortest_path_agrees_with_brute_force(seed, dictionary):
    model, exact = toy(seed)
    for words, allowed in [(WORDS, None), (dictionary, search.trie(dictionary, ALPHABET))]:
        ranking, _ = search.run(model, ALPHABET, [search.shortest_path(), search.beam(99)], allowed)
        best = sorted(words, key=exact.get, reverse=True)
        assert ranking["derived"].tolist() == [best[0], *best]
        assert np.exp(ranking["score"][0]) == pytest.approx(exact[best[0]])


def test_greedy_search_and_label_bias_by_hand():
    table = {"": [0, 0.6, 0.4], "a": [0.1, 0.5, 0.4], "b": [0.9, 0.1, 0]}

    def run(*searches, **options):
        return search.run(
            lambda asked: np.array([table.get(p, [1, 0, 0]) for _, p in asked]),
            ALPHABET,
            searches,
            **options,
        )

    ranking, states = run(search.beam(1), search.shortest_path())
    assert ranking["derived"].tolist() == ["aa", "b"]
    assert states.groupby("row")["prefix"].agg(list).tolist() == [["", "a", "aa"], ["", "a", "b"]]
    allowed = search.trie(["a", "b"], ALPHABET)
    ranking, states = run(search.shortest_path(), allowed=allowed)
    assert (ranking["derived"][0], np.exp(ranking["score"][0])) == ("b", pytest.approx(0.4 * 0.9))
    assert run(search.shortest_path(), allowed=allowed, renormalize=True)[0]["derived"][0] == "a"


def test_cotterells_files(write):
    source = write(
        "a.src",
        "c o - o p t ((VERB-NOM))\nn a n ((RARE-NOM) (RESULT)) ((VERB-NOM)) \n"
        'g o ((P-OBJ :PVAL ("to")))\nd o ((VERB-NOM)',
    )
    pairs = data.read_spaced(
        source, write("a.trg", "c o - o p t i o n \nn u l l\ng o a l\nd e e d")
    )
    assert pairs.to_numpy().tolist() == [
        ["co-opt", "VERB-NOM", "co-option"],
        ["nan", "RARE-NOM", "null"],
        ["go", "P-OBJ", "goal"],
        ["do", "VERB-NOM", "deed"],
    ]


def test_the_packaged_split():
    nomlex = data.load("nomlex")
    whole = pd.concat(nomlex).set_index(["base", "transformation"])["derived"]
    assert whole.index.is_unique
    assert whole[[("abandon", "VERB-NOM"), ("able", "ADJ-ADV"), ("bake", "SUBJECT")]].tolist() == [
        "abandonment",
        "ably",
        "baker",
    ]
    assert not data.load("nomlex", 1)[2].equals(nomlex[2])


def test_seq_learns_and_does_not_depend_on_its_batch():
    train, test = invented(600, 0), invented(30, 1)
    test.loc[0, "base"] = "pilatpilat"
    network = seq.train(train, epochs=12)

    def spell(rows):
        return search.run(
            network.model(rows), network.alphabet, [search.beam(1) for _ in rows.index]
        )[0]

    ranking = spell(test)
    assert (ranking["derived"] == test["derived"]).mean() > 0.8
    assert spell(test[5:6])["score"][0] == pytest.approx(ranking["score"][5], abs=1e-4)


def test_nearest_words_agree_with_gensim_and_with_csls_written_out():
    rng, space = np.random.default_rng(0), KeyedVectors(8)
    space.add_vectors([f"w{n}" for n in range(300)], rng.normal(size=(300, 8)))
    units, bases = space.get_normed_vectors(), pd.Series(space.index_to_key[:20])
    ranking = dist.nearest(units[:20], bases, space)
    assert ranking["cosine"].query("row == 3")["derived"].tolist() == [
        w for w, _ in space.most_similar("w3", topn=60)
    ]
    cosines = units[:20] @ units.T
    csls = 2 * cosines[3] - np.sort(cosines, axis=0)[-10:].mean(axis=0)
    assert (
        ranking["CSLS"].query("row == 3")["derived"].tolist()
        == [f"w{n}" for n in np.argsort(-csls) if n != 3][:60]
    )
    near = pd.DataFrame({"row": 0, "derived": ["choice", "chooser", "pick"]})
    assert dist.filtered(near, pd.Series(["choose"]))["derived"].tolist() == ["chooser"]


def test_aggregation_learns_whom_to_trust():
    rows = np.arange(40)
    spelt = pd.DataFrame({"row": rows, "rank": 1, "derived": "s", "score": -(rows % 2)})
    located = spelt.assign(derived="d", score=0.5)[:39]
    chosen = system.aggregate(spelt, located, pd.Series(np.where(rows % 2, "d", "s"))[:20])
    assert "".join(chosen["derived"]) == "sd" * 19 + "ss"


def test_scores_by_hand():
    test = pd.DataFrame(
        [("a", "T", "bake"), ("b", "T", "baker"), ("c", "T", "ab"), ("d", "new", "d")],
        columns=data.COLUMNS,
    )
    ranking = pd.DataFrame(
        [(0, 1, "bake"), (1, 1, "maker"), (1, 2, "baker"), (3, 1, "d")],
        columns=["row", "rank", "derived"],
    )
    ranking = scoring.outcomes({"toy": ranking}, test[:1], test)
    assert ranking[["correct", "edit distance", "top 10"]].to_numpy().tolist() == [
        [1, 0, 1],
        [0, 1, 1],
        [0, 2, 0],
        [0, 1, 0],
    ]
    assert ranking["new"].tolist() == [False, True, True, True]


def test_no_base_is_shared():
    pairs = pd.DataFrame({"base": ["кида́ть", "Essen", "бить", "baker"]})
    test = pd.DataFrame({"base": ["кидать", "essen", "bake"]})
    assert data.without_bases(pairs, test)["base"].tolist() == ["бить", "baker"]


def test_pairs_are_a_name_or_a_file(write, monkeypatch):
    pairs = invented(150, 0).drop_duplicates()
    file = write("nomlex", pairs.to_csv(index=False))
    assert sorted(pd.concat(data.load(file))["derived"]) == sorted(pairs["derived"])
    monkeypatch.chdir(file.parent)
    for source, message in [("nomlex", "also of a file"), ("cotterel", "mean 'cotterell'")]:
        with pytest.raises(mv.MorphvecError, match=message):
            data.load(source)


@pytest.mark.parametrize(
    ("language", "invention", "word"), [("en", "arrivation", "arrival"), ("de", "Großung", "Größe")]
)
def test_freq_learns_to_prefer_a_word_that_exists(language, invention, word):
    rows = [(row, *guess) for row in range(300) for guess in [(invention, -1.0), (word, -1.0)]]
    ranking = pd.DataFrame(rows, columns=["row", "derived", "score"])
    for right in word, invention:  # the second shows that the preference is learnt
        rescored = system.rescore(ranking, pd.Series([right] * 200), language=language)
        assert set(rescored.query("rank == 1")["derived"]) == {right}


def test_dist_learns_each_transformations_shift():
    rng, space = np.random.default_rng(0), KeyedVectors(10)
    bases, shifts = rng.normal(size=(120, 10)), {"A": 3 * np.eye(10)[0], "B": -3 * np.eye(10)[1]}
    for suffix, shift in {"": 0, **shifts}.items():
        space.add_vectors([f"w{n}{suffix}" for n in range(120)], bases + shift)
    rows = [(f"w{n}", name, f"w{n}{name}") for n in range(120) for name in shifts]
    pairs = pd.DataFrame([*rows, ("absent", "A", ""), ("w0", "C", "")], columns=data.COLUMNS)
    guesses = dist.predict(pairs[:200], pairs[200:], space)
    nearest = [space.similar_by_vector(guess, 1)[0][0] for guess in guesses[:-2]]
    assert (pairs["derived"][200:-2] == nearest).mean() > 0.9
    assert not guesses[-2:].any()
