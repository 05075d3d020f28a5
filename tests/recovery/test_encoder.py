"""The encoder's methods, with a toy encoder and made-up languages."""

import shutil
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch
from transformers import AutoModel, AutoModelForMaskedLM

import morphvec as mv
from morphvec.cache import CHECKSUMS
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import attested
from morphvec.notebook.results import PROJECT
from morphvec.recovery import encoded, hmm, lessons, substitution, transfer
from morphvec.vectors import contextual
from morphvec.vectors.contextual import Encoder
from morphvec.vectors.tiny import tiny_encoder

VERBS = {"eat": "ate eaten", "take": "took taken", "see": "saw seen", "walk": "walked walked"}
TABLE = pd.DataFrame(
    [
        (verb, cell, form)
        for verb, forms in VERBS.items()
        for cell, form in zip([PRETERIT, PARTICIPLE], forms.split(), strict=True)
    ],
    columns=["lexeme", "cell", "form"],
)


def text_of(*sentences, language="en"):
    stream = [
        token
        for sentence in sentences
        for token in (*((word, None, None) for word in sentence.split()), None)
    ]
    return Corpus.from_tokens("made up", stream, language)


def even_readings(corpus, other=0.2):
    rows = [
        (token, cell, share)
        for token in np.flatnonzero(corpus.folded() == "walked")
        for cell, share in [
            (None, other),
            (PRETERIT, (1 - other) / 2),
            (PARTICIPLE, (1 - other) / 2),
        ]
    ]
    return pd.DataFrame(rows, columns=["token", "cell", "probability"])


def best_cells(readings):
    options = readings.dropna()
    return options.loc[options.groupby("token")["probability"].idxmax(), "cell"].tolist()


@pytest.fixture(scope="module")
def english():
    pairs = [forms.split() for forms in VERBS.values()]
    return text_of(
        *[f"then she {a} it" for a, _ in pairs] * 9, *[f"has she {b} it" for _, b in pairs] * 9
    )


@pytest.fixture(scope="module")
def alpha():
    return mv.read_corpus(PROJECT / "data/smoke/alpha.conllu", "xx")


@pytest.fixture(scope="module")
def encoder(english, alpha):
    return Encoder(tiny_encoder(english, alpha))


def test_batched_vectors_match_one_sentence_at_a_time(encoder):
    sentences = ["has she walked it then", "it", "she ate"]
    corpus, network, expected = text_of(*sentences), AutoModel.from_pretrained(encoder.folder), []
    for sentence in sentences:
        with torch.no_grad():
            output = network(**encoder.tokenizer(sentence, return_tensors="pt"))
        words = np.pad(output.last_hidden_state[0, 1:-1].numpy(), [(1, 1), (0, 0)], "edge")
        expected += list(0.35 * words[:-2] + words[1:-1] + 0.25 * words[2:])
    [(rows, vectors)] = encoder.vectors(corpus, np.array([0, 2, 5, 7]))
    np.testing.assert_allclose(vectors, np.array(expected)[rows], atol=0.15)


def test_slot_scores_match_the_whole_head(encoder):
    network = AutoModelForMaskedLM.from_pretrained(encoder.folder)
    with torch.no_grad():
        logits = network(**encoder.tokenizer("has she [mask] it", return_tensors="pt")).logits
    words = ["ate", "eaten"]
    expected = logits[0, 3].log_softmax(0)[encoder.tokenizer.convert_tokens_to_ids(words)]
    scores = encoder.slot_scores(text_of("she ate", "has she walked it"), np.array([1, 4]), words)
    np.testing.assert_allclose(scores[1], expected, atol=0.15)


def test_an_endless_sentence_is_read_in_chunks(encoder):
    chunks = list(encoder.vectors(text_of("she ate it " * 900), np.arange(2_700)))
    assert [vectors.shape for _, vectors in chunks] == [(2_000, 32), (700, 32)]


def test_references_are_unambiguous_and_known_to_the_encoder(encoder):
    rare = pd.DataFrame(
        {"lexeme": "smite", "cell": [PRETERIT, PARTICIPLE], "form": ["smote", "smitten"]}
    )
    voters = substitution.references(pd.concat([TABLE, rare]), [PRETERIT, PARTICIPLE], encoder)
    assert voters[PARTICIPLE].tolist() == ["eaten", "seen", "taken"]


def test_the_vote_decides_the_cell_and_leaves_other_words_their_share(encoder):
    corpus = text_of("has she walked it", "then she walked it")
    readings = encoded.refine(corpus, TABLE, even_readings(corpus), encoder.folder)
    assert best_cells(readings) == [PARTICIPLE, PRETERIT]
    assert readings["probability"][readings["cell"].isna()].tolist() == [0.2, 0.2]
    np.testing.assert_allclose(readings.groupby("token")["probability"].sum(), 1)


def test_joining_multiplies_odds():
    readings = even_readings(text_of("walked walked"), 0)
    readings["probability"] = [0, 0.75, 0.25] * 2
    joined = encoded.join(readings, pd.Series(np.log([0.1, 0.9]), [1, 2]), 1)
    np.testing.assert_allclose(joined["probability"], [0, 0.25, 0.75, 0, 0.75, 0.25], atol=0.001)


def test_a_long_text_spends_the_encoder_on_its_doubts():
    readings = even_readings(text_of("walked " * 2_000), 0)
    readings["probability"] = [0, 0.999, 0.001] * 600 + [0, 0.6, 0.4] * 1_400
    assert set(encoded.doubtful(readings)["token"]) == set(range(600, 2_000))


@pytest.mark.parametrize("most", [40_000, 100])
def test_case_is_recovered_without_tags_also_beyond_the_sample(alpha, encoder, most, monkeypatch):
    monkeypatch.setattr(lessons, "_MOST", most)
    monkeypatch.setattr(lessons, "_STRETCH", 9)
    monkeypatch.setattr(transfer, "_ENOUGH", 1)
    table, model = attested(alpha), mv.learn_cells(alpha, attested(alpha), None, encoder=None)
    readings = model.readings(alpha).dropna().assign(probability=0.5)
    bare = replace(alpha, tokens=alpha.tokens[["sentence", "form"]])
    cells = best_cells(encoded.refine(bare, table, readings, encoder.folder))
    assert np.mean(cells == alpha.tokens["cell"][readings["token"].unique()]) > 0.9


def test_a_saved_map_lends_its_features_to_another_table(alpha, encoder, tmp_path):
    table = attested(alpha)
    readings = mv.learn_cells(alpha, table, None, encoder=None).readings(alpha)
    lesson = lessons.prepare(alpha, table, readings, encoder)
    learnt = transfer.merge([lesson], [transfer.learn(lesson)])
    learnt.save(tmp_path / "map.csv")
    other = replace(lesson, cells=pd.Index(["NOM;SG;N", "N;ERG;SG"]))
    borrowed = transfer.borrow(other, transfer.FeatureMap.load(tmp_path / "map.csv")).weights
    np.testing.assert_allclose(borrowed["NOM"][:-1], learnt.weights["NOM"][:-1], rtol=0.01)
    assert not borrowed["ERG"].any() and borrowed["NOM"].iloc[-1] == 0


def test_the_packaged_map_is_lent_to_its_own_encoder_alone(encoder, monkeypatch):
    assert encoded.taught_map(encoder) is None
    monkeypatch.setattr(encoder, "cache_key", contextual.REVISIONS[contextual.MULTILINGUAL])
    taught = encoded.taught_map(encoder)
    assert taught.moments.shape == (2, 768) and {"NOM", "DAT", "PL", "3"} <= set(taught.weights)


def test_cells_are_guessed_from_the_longest_attested_ending():
    stems = [f"{letter}oo" for letter in "bcdfghjk"]
    rows = [
        (stem + ending, cell) for stem in stems for ending, cell in [("ami", "INS"), ("emi", "GEN")]
    ]
    table = pd.DataFrame(rows, columns=["form", "cell"])
    guessed = lessons.guess_cells(pd.Series(["zzzami", "zzzumi", "zzzzzz"]), table)
    assert guessed.groupby("form")["cell"].agg(set).to_dict() == {
        "zzzami": {"INS"},
        "zzzumi": {"INS", "GEN"},
    }


def test_a_folder_is_keyed_and_recorded_by_its_contents(encoder, tmp_path):
    copy = shutil.copytree(encoder.folder, tmp_path / "mine")
    assert Encoder(copy).cache_key == encoder.cache_key == CHECKSUMS["mine"]
    (copy / "config.json").write_text((copy / "config.json").read_text() + " ")
    assert Encoder(copy).cache_key != encoder.cache_key


def test_a_kept_encoder_needs_no_hub_and_a_missing_one_is_explained(encoder, tmp_path, monkeypatch):
    def offline(*args, **kwargs):
        raise OSError

    snapshot = shutil.copytree(encoder.folder, tmp_path / "abc123")
    monkeypatch.setattr(contextual, "snapshot_download", lambda *args, **kwargs: snapshot)
    Encoder("made/up").keep()
    monkeypatch.setattr(contextual, "snapshot_download", offline)
    assert Encoder("made/up").cache_key == "abc123" == CHECKSUMS["made/up"]
    with pytest.raises(mv.MorphvecError, match="encoder=None"):
        Encoder("made/other")
    with pytest.raises(mv.MorphvecError, match="no encoder's weights"):
        Encoder(tmp_path)


def test_forward_backward_matches_a_sum_over_all_paths():
    rng, options = np.random.default_rng(0), [[0], [1, 2], [1, 2, 3], [0]]
    states, starts, moves = np.concatenate(options), np.array([0, 1, 3, 6, 7]), rng.random((4, 4))
    emitted, expected = rng.random(7), np.zeros(7)
    for path in map(np.array, product(*map(range, starts[:-1], starts[1:]))):
        expected[path] += emitted[path].prod() * moves[states[path[:-1]], states[path[1:]]].prod()
    posterior, _ = hmm._forward_backward(starts, states, emitted, moves)
    np.testing.assert_allclose(posterior, expected / expected[0])


def test_the_hmm_learns_from_a_background_and_labels_the_text_alone():
    background = text_of(*["she ate", "has eaten"] * 5)
    readings = hmm.readings(text_of("has walked", "she walked"), TABLE, background)
    assert readings["token"].tolist() == [1, 1, 3, 3]
    assert best_cells(readings) == [PARTICIPLE, PRETERIT]
