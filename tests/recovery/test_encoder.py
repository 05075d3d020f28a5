"""The encoder's methods, with a toy encoder and made-up languages."""

import shutil
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from transformers import AutoModel, AutoModelForMaskedLM

import morphvec as mv
from morphvec.cache import CHECKSUMS
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import attested
from morphvec.notebook.results import PROJECT
from morphvec.recovery import hmm, references, settings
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
    return mv.read_corpus(PROJECT / "data/smoke/alpha.conllu", "und")


@pytest.fixture(scope="module")
def encoder(english, alpha):
    return Encoder(tiny_encoder(english, alpha))


def test_batched_vectors_match_one_sentence_at_a_time(encoder):
    sentences = ["has she walked it then", "it", "she ate", "she took"]
    network = AutoModel.from_pretrained(encoder.folder)
    expected = []
    for sentence in sentences:
        with torch.no_grad():
            output = network(**encoder.tokenizer(sentence, return_tensors="pt"))
        expected += list(np.tile(output.last_hidden_state[0, 1:-1].numpy(), 2))
    [(rows, vectors)] = encoder.vectors(text_of(*sentences))
    assert rows.tolist() == list(range(10))
    np.testing.assert_allclose(vectors, expected, atol=0.01)


def test_an_endless_sentence_is_read_in_chunks(encoder):
    chunks = list(encoder.vectors(text_of("she ate it " * 2_000)))
    assert [vectors.shape for _, vectors in chunks] == [(5_040, 64), (960, 64)]


def test_the_vote_decides_the_cell(english, encoder):
    corpus = text_of("has she walked it", "then she walked it")
    learner = mv.learn_cells(english, TABLE, None, encoder=None).method
    blind = learner._replace(learnt=learner.learnt._replace(weights=0 * learner.learnt.weights))
    [batch] = references.Voting(blind, TABLE, encoder).read(corpus, np.array([2, 6]))
    assert learner.cells[batch.chances.argmax(axis=1)].tolist() == [PARTICIPLE, PRETERIT]
    np.testing.assert_allclose(batch.chances.sum(axis=1), 1, rtol=1e-5)


def test_joining_multiplies_odds_and_keeps_the_total(monkeypatch):
    monkeypatch.setattr(settings, "VOTE", 1)
    monkeypatch.setattr(settings, "QUICK", 1)
    joined = references.join(np.array([[0.6, 0.2]]), np.log([[0.1, 0.9]]))
    np.testing.assert_allclose(joined, [[0.2, 0.6]], atol=0.001)


def test_another_encoder_recovers_case_without_tags(alpha, encoder):
    bare = replace(alpha, tokens=alpha.tokens[["sentence", "form"]])
    labels = mv.recover_cells(bare, attested(alpha), encoder=encoder.folder)
    assert np.mean(labels["cell"] == alpha.tokens["cell"][labels.index].astype("str")) > 0.9


def saved(network, encoder, folder):
    network.save_pretrained(folder)
    encoder.tokenizer.save_pretrained(folder)
    return Encoder(folder)


SIZES = {"vocab_size": 1_100, "hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}


def test_eight_bits_stay_close_and_do_not_depend_on_the_other_sentences(encoder, tmp_path):
    torch.manual_seed(0)
    config = transformers.RobertaConfig(num_hidden_layers=3, initializer_range=0.2, **SIZES)
    quick = saved(transformers.RobertaModel(config), encoder, tmp_path)
    text = text_of("has she walked it", "then she ate it")
    [(_, rounded)] = quick.vectors(text)
    [(_, exact)] = Encoder(tmp_path, exact=True).vectors(text)
    assert 0 < np.abs(rounded - exact).mean() < 0.05 * np.abs(exact).mean()
    [(_, alone)] = quick.vectors(text_of("has she walked it"))
    np.testing.assert_allclose(alone, rounded[:4], atol=0.02)


def test_a_model_with_no_trained_head_does_not_vote(encoder, tmp_path):
    config = transformers.ElectraConfig(num_hidden_layers=1, embedding_size=32, **SIZES)
    assert encoder.fills_slots
    assert not saved(transformers.ElectraForPreTraining(config), encoder, tmp_path).fills_slots


def test_a_model_that_cannot_be_cut_is_run_whole_or_explained(encoder, tmp_path):
    config = transformers.LongformerConfig(num_hidden_layers=6, attention_window=[4] * 6, **SIZES)
    longformer = saved(transformers.LongformerModel(config), encoder, tmp_path / "a")
    assert next(longformer.vectors(text_of("she ate it")))[1].shape == (3, 64)
    config = transformers.T5Config(d_model=8, d_ff=8, num_layers=1, num_heads=1, vocab_size=1_100)
    with pytest.raises(mv.MorphvecError, match="cannot serve as an encoder"):
        next(saved(transformers.T5Model(config), encoder, tmp_path / "b").vectors(text_of("it")))


def test_weights_with_no_tokeniser_are_completed_or_refused(encoder, tmp_path, monkeypatch):
    partial = shutil.copytree(encoder.folder, tmp_path / "partial")
    (partial / "tokenizer.json").unlink()
    with pytest.raises(mv.MorphvecError, match="no encoder's tokeniser"):
        Encoder(partial)

    def hub(name, local_files_only=False, **wanted):
        return partial if local_files_only else encoder.folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    assert Encoder("made/whole").folder == encoder.folder


def test_the_device_is_the_processor_unless_the_user_names_another(encoder, monkeypatch):
    assert encoder.device == "cpu"
    monkeypatch.setenv("MORPHVEC_DEVICE", "abacus")
    with pytest.raises(mv.MorphvecError, match="MORPHVEC_DEVICE is 'abacus'"):
        next(Encoder(encoder.folder).vectors(text_of("she ate")))


def test_slot_scores_match_the_whole_head(encoder):
    network = AutoModelForMaskedLM.from_pretrained(encoder.folder)
    with torch.no_grad():
        logits = network(**encoder.tokenizer("has she [mask] it", return_tensors="pt")).logits
    words = ["ate", "eaten"]
    expected = logits[0, 3].log_softmax(0)[encoder.tokenizer.convert_tokens_to_ids(words)]
    scores = encoder.slot_scores(text_of("she ate", "has she walked it"), np.array([1, 4]), words)
    np.testing.assert_allclose(scores[1], expected, atol=1e-4)


def test_references_are_unambiguous_and_known_to_the_encoder(encoder):
    rare = pd.DataFrame(
        {"lexeme": "smite", "cell": [PRETERIT, PARTICIPLE], "form": ["smote", "smitten"]}
    )
    voters = references.references(pd.concat([TABLE, rare]), [PRETERIT, PARTICIPLE], encoder)
    assert voters[PARTICIPLE].tolist() == ["eaten", "seen", "taken"]


def test_a_folder_is_keyed_and_recorded_by_its_contents(encoder, tmp_path):
    copy = shutil.copytree(encoder.folder, tmp_path / "mine")
    assert Encoder(copy).revision == encoder.revision == CHECKSUMS["mine"]
    (copy / "config.json").write_text((copy / "config.json").read_text() + " ")
    assert Encoder(copy).cache_key != encoder.cache_key


def test_a_kept_encoder_needs_no_hub_and_a_missing_one_is_explained(encoder, tmp_path, monkeypatch):
    def offline(*args, **kwargs):
        raise OSError

    snapshot = shutil.copytree(encoder.folder, tmp_path / "abc123")
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *args, **kwargs: snapshot)
    Encoder("made/up").keep()
    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    assert Encoder("made/up").revision == "abc123" == CHECKSUMS["made/up"]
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
