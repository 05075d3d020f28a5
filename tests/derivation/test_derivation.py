import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

import morphvec as mv
from morphvec.derivation import data, dist, scoring, search, seq, system
from morphvec.derivation.rules import Rule, align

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
        found, _ = search.run(model, ALPHABET, [search.shortest_path(), search.beam(99)], allowed)
        best = sorted(words, key=exact.get, reverse=True)
        assert found["derived"].tolist() == [best[0], *best]
        assert np.exp(found["score"][0]) == pytest.approx(exact[best[0]])


def test_greedy_search_and_label_bias_by_hand():
    table = {"": [0, 0.6, 0.4], "a": [0.1, 0.5, 0.4], "b": [0.9, 0.1, 0]}

    def run(*searches, **options):
        return search.run(
            lambda asked: np.array([table.get(p, [1, 0, 0]) for _, p in asked]),
            ALPHABET,
            searches,
            **options,
        )

    found, states = run(search.beam(1), search.shortest_path())
    assert found["derived"].tolist() == ["aa", "b"]
    assert states.groupby("row")["prefix"].agg(list).tolist() == [["", "a", "aa"], ["", "a", "b"]]
    allowed = search.trie(["a", "b"], ALPHABET)
    found, states = run(search.shortest_path(), allowed=allowed)
    assert (found["derived"][0], states["lost"].round(9).tolist()) == ("b", [0, 0.9, 0.1])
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


@pytest.fixture(scope="module")
def nomlex():
    return data.load("nomlex")


def test_the_packaged_split(nomlex):
    whole = pd.concat(nomlex).set_index(["base", "transformation"])["derived"]
    assert whole.index.is_unique
    assert whole[[("abandon", "VERB-NOM"), ("able", "ADJ-ADV"), ("bake", "SUBJECT")]].tolist() == [
        "abandonment",
        "ably",
        "baker",
    ]
    assert not data.load("nomlex", 1)[2].equals(nomlex[2])


def test_rules_by_hand():
    assert align("able", "inability") == Rule("", "in", "le", "ility")
    assert align("run", "runner").apply("plod") == "plodder"
    assert align("happy", "unhappy").apply("kind") == "unkind"


@given(*[st.text("abel", min_size=1, max_size=7)] * 2)
def test_a_rule_remakes_its_pair(base, derived):
    assert align(base, derived).apply(base) == derived


def invented(count, seed):
    """A prefix whose nasal assimilates, and a suffix that takes the place of a final vowel."""
    rng = np.random.default_rng(seed)
    bases = [
        "".join(rng.choice(list(letters)) for letters in ["ptk", "aiu", "lrsn", "aiu", "tsa"])
        for _ in range(count)
    ]
    rows = [(base, "NOT", ("om" if base[0] == "p" else "on") + base) for base in bases[::2]]
    rows += [(base, "DOER", base.removesuffix("a") + "ek") for base in bases[1::2]]
    return pd.DataFrame(rows, columns=data.COLUMNS)


@pytest.fixture(scope="module")
def small_model():
    return mv.DerivationModel(None).fit(invented(48, 0))


def test_any_transformations_from_a_few_dozen_pairs(small_model):
    test = invented(60, 1).set_axis([7] * 60)
    answers = pickle.loads(pickle.dumps(small_model)).predict(test.drop(columns="derived"))
    assert answers.index.equals(test.index)
    assert answers.tolist() == test["derived"].tolist()


def test_a_taught_exception_is_remembered():
    train = pd.concat(
        [invented(48, 0), pd.DataFrame([("go", "DOER", "wender")], columns=data.COLUMNS)]
    )
    assert mv.DerivationModel(None).fit(train).predict(train).tolist() == train["derived"].tolist()


def test_one_rule_for_all():
    train = invented(48, 0).assign(transformation="RE", derived=lambda pairs: "re" + pairs["base"])
    assert mv.DerivationModel(None).fit(train).predict(train[:1].assign(base="wug")).tolist() == [
        "rewug"
    ]


def test_unknown_transformations_get_one_message(small_model):
    test = pd.DataFrame({"base": "pilat", "transformation": ["X", "NOT", "Y"]})
    with pytest.warns(UserWarning, match="X, Y. The known ones are DOER, NOT") as caught:
        answers = small_model.predict(test)
    assert (answers.fillna("").tolist(), len(caught)) == (["", "ompilat", ""], 1)
    with pytest.warns(UserWarning):
        assert small_model.predict(test[:1]).isna().all()
    assert small_model.predict(test[:0]).empty


def test_bad_tables(small_model):
    for call, message in [
        (lambda: mv.DerivationModel(None).predict(invented(2, 0)), "fit first"),
        (lambda: mv.DerivationModel(None).fit(invented(4, 0)), "too few"),
        (lambda: small_model.predict(invented(2, 0).assign(base=np.nan)), "Row 0: base"),
        (lambda: small_model.predict(invented(2, 0)[["base"]]), "columns"),
    ]:
        with pytest.raises(mv.MorphvecError, match=message):
            call()


def test_english(nomlex):
    train, dev, _ = nomlex
    model = mv.DerivationModel().fit(train[:800])
    assert (model.predict(dev) == dev["derived"]).mean() > 0.85
    ranked = model.rank(
        pd.DataFrame({"base": "wug", "transformation": ["SUBJECT", "ADJ-ADV"]}), 100
    )
    assert ranked.query("rank == 1")["derived"].tolist() == ["wugger", "wugly"]
    assert ranked.groupby("row")["score"].sum().tolist() == pytest.approx([1, 1])


def test_seq_learns_and_does_not_depend_on_its_batch():
    train, test = invented(600, 0), invented(30, 1)
    test.loc[0, "base"] = "pilatpilat"
    network = seq.train.__wrapped__(train, epochs=12)

    def spell(rows):
        return search.run(
            network.model(rows), network.alphabet, [search.beam(1) for _ in rows.index]
        )[0]

    found = spell(test)
    assert (found["derived"] == test["derived"]).mean() > 0.8
    assert spell(test[5:6])["score"][0] == pytest.approx(found["score"][5], abs=1e-4)


def test_nearest_words_agree_with_gensim_and_with_csls_written_out():
    rng, space = np.random.default_rng(0), KeyedVectors(8)
    space.add_vectors([f"w{n}" for n in range(300)], rng.normal(size=(300, 8)))
    units, bases = space.get_normed_vectors(), pd.Series(space.index_to_key[:20])
    found = dist.nearest(units[:20], bases, space)
    assert found["cosine"].query("row == 3")["derived"].tolist() == [
        w for w, _ in space.most_similar("w3", topn=60)
    ]
    cosines = units[:20] @ units.T
    csls = 2 * cosines[3] - np.sort(cosines, axis=0)[-10:].mean(axis=0)
    assert (
        found["CSLS"].query("row == 3")["derived"].tolist()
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
    found = scoring.outcomes({"toy": ranking}, test[:1], test)
    assert found[["correct", "edit distance", "top 10"]].to_numpy().tolist() == [
        [1, 0, 1],
        [0, 1, 1],
        [0, 2, 0],
        [0, 1, 0],
    ]
