"""The tagger, with a toy encoder and made-up languages."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors import safe_open

import morphvec as mv
from morphvec.data.paradigms.tables import attested
from morphvec.data.sources import SOURCES
from morphvec.notebook.results import PROJECT, read_table
from morphvec.recovery import defaults, evaluation, settings, teachers
from morphvec.recovery.network import neighbours
from morphvec.recovery.tagger import PACKAGED, Tagger
from morphvec.vectors.contextual import Encoder
from morphvec.vectors.tiny import tiny_encoder


@pytest.fixture(scope="module")
def alpha():
    return mv.read_corpus(PROJECT / "data/smoke/alpha.conllu", "qaa")


@pytest.fixture(scope="module")
def taught(alpha):
    encoder = Encoder(tiny_encoder(alpha))
    return encoder, teachers.teach(treebanks=[alpha], encoder=encoder, epochs=150)


@pytest.fixture(autouse=True)
def as_the_default(taught, monkeypatch):
    encoder, tagger = taught
    monkeypatch.setattr(defaults, "MULTILINGUAL", encoder.folder)
    monkeypatch.setattr(defaults, "Tagger", type("Toy", (), {"load": lambda: tagger}))


def test_neighbours_stop_at_the_sentences_ends():
    assert neighbours(torch.tensor([0, 0, 1])).tolist() == [
        [-1, -1, 1, -1],
        [-1, 0, -1, -1],
        [-1] * 4,
    ]


def test_a_cells_chance_is_the_product_of_its_values():
    values = {"UPosTag": ["", "N", "V"], "Case": ["", "ACC", "NOM"], "Voice": ["", "ACT", "PASS"]}
    chances = {"UPosTag": [0.1, 0.5, 0.4], "Case": [0, 0.25, 0.75], "Voice": [0.1, 0.6, 0.3]}
    cells = pd.Index(["", "N;ACC", "N;NOM", "V;PRS", "V;PRS;PASS"])
    result = Tagger({}, values, {}, "").cell_chances(
        {name: np.array([own]) for name, own in chances.items()}, cells, np.ones(5, np.float32)
    )
    # The cell that names no voice stands for the active too.
    np.testing.assert_allclose(result, [[0.1, 0.125, 0.375, 0.28, 0.12]], atol=1e-4)


def test_every_noun_gets_a_cell_with_no_table_and_the_probabilities_are_honest(alpha):
    bare = replace(alpha, tokens=alpha.tokens[["sentence", "form"]], tags=None)
    labels = mv.annotate(bare)
    scored = evaluation.score_all(alpha, labels)
    assert scored["correct"].mean() > 0.95
    assert scored["probability"].mean() == pytest.approx(scored["correct"].mean(), abs=0.05)
    assert labels["lexeme"].isna().all() and set(labels["source"]) == {"guess"}


def test_a_table_is_evidence_and_not_law(alpha, monkeypatch):
    table = attested(alpha)
    lacking = table[~table["cell"].str.contains("ACC")]
    labels = mv.annotate(alpha, lacking)
    accusatives = labels[alpha.tokens["cell"][labels.index].str.contains("ACC", na=False)]
    assert accusatives["cell"].str.contains("ACC").mean() > 0.9
    listed = accusatives[accusatives["form"].str.lower().isin(lacking["form"])]
    assert len(listed) and listed["lexeme"].notna().all() and set(listed["source"]) == {"guess"}
    monkeypatch.setattr(settings, "UNLISTED_CELL", 1e-12)
    assert not mv.annotate(alpha, lacking)["cell"][listed.index].str.contains("ACC").any()


def test_recover_cells_takes_its_answers_from_the_same_model(alpha):
    model = mv.learn_cells(alpha, attested(alpha))
    syncretic = model.label(alpha)["cell"]
    assert model.uses_tagger and len(syncretic)
    assert syncretic.equals(model.label_all(alpha)["cell"][syncretic.index])


def test_a_language_that_it_cannot_read_goes_to_the_quick_learner(alpha):
    stranger = replace(alpha, language="qab")
    table = attested(alpha)
    assert mv.learn_cells(stranger, table).uses_tagger
    unheard_of = table.assign(cell="X" + table["cell"].str.replace(";", ""))
    assert not mv.learn_cells(stranger, unheard_of).uses_tagger


def test_a_saved_tagger_reads_back(taught, tmp_path):
    tagger = taught[1]
    tagger.save(tmp_path / "tagger.safetensors")
    again = Tagger.load(tmp_path / "tagger.safetensors")
    assert again[1:] == tagger[1:] and list(again.values) == list(tagger.values)
    assert all(np.array_equal(again.weights[name], own) for name, own in tagger.weights.items())


def test_the_packaged_tagger_was_taught_by_openly_licensed_treebanks_alone():
    with safe_open(PACKAGED, "numpy") as saved:
        assert saved.metadata()["teachers"].split() == teachers.TEACHERS
    for name in (teacher.partition("-")[0] for teacher in teachers.TEACHERS):
        licence = (SOURCES.get(f"ud-{name}") or SOURCES[name]).licence
        assert "CC BY-SA" in licence and "NC" not in licence
    assert "se" not in Tagger.load().cells


def test_the_packaged_taggers_stated_probabilities_are_near_its_precision():
    details = read_table(PROJECT / "data/results/full/15_a_cell_for_every_word_details.csv")
    own = details[details["method"].str.contains("ours")]
    assert len(own) == 4 and (own["stated probability"] - own["precision"]).abs().max() < 0.05
