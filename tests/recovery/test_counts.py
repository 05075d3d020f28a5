import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import morphvec as mv
from morphvec.recovery import count_trials, survey
from morphvec.recovery.totals import accuracy, totals

CELLS = ["N;GEN;SG", "N;ACC;SG", "N;NOM;PL", None]


def readings_of(*tokens):
    rows = [(at, *reading) for at, token in enumerate(tokens) for reading in token.items()]
    return pd.DataFrame(rows, columns=["token", "cell", "probability"])


def corrections_of(cells, random=False, weight=np.nan):
    table = pd.Series(cells, dtype="str").to_frame("cell")
    return table.assign(random=random, weight=weight).astype({"random": bool})


@pytest.fixture(scope="module")
def biased():
    """A text of 4,000 words, and a model that takes half of its genitives for accusatives."""
    rng = np.random.default_rng(0)
    true = rng.choice(4, 4_000, p=[0.15, 0.08, 0.1, 0.67])
    believed = np.where((true == 0) & (rng.random(4_000) < 0.5), 1, true)
    beliefs = [
        {CELLS[0]: 0.85, CELLS[1]: 0.15},
        {CELLS[0]: 0.1, CELLS[1]: 0.9},
        {CELLS[2]: 0.95, None: 0.05},
        {None: 1.0},
    ]
    answers = pd.Series([CELLS[cell] for cell in true], dtype="str")
    corpus = mv.Corpus.from_tokens("text", [f"w{word}" for word in rng.integers(500, size=4_000)])
    return corpus, readings_of(*(beliefs[cell] for cell in believed)), answers


def test_totals_by_hand():
    readings = readings_of(
        {"N;GEN;SG": 0.5, "N;GEN;PL": 0.25, "N;ACC;SG": 0.25},
        {"ADJ;GEN;SG": 0.5, None: 0.5},
        {"V;PST": 1},
        {"N;ACC;SG": 0.9, "N;GEN;SG": 0.1},
    )
    corrections = corrections_of({3: "N;DAT;SG"})
    cases = totals(readings, corrections, ["Case"]).set_index("Case")
    assert cases["tokens"].to_dict() == {"ACC": 0.25, "DAT": 1, "GEN": 1.25}
    assert cases["low"]["DAT"] == 1
    crossed = totals(readings, corrections, ["POS", "case"]).set_index(["POS", "case"])
    assert crossed["tokens"][:, "GEN"].to_dict() == {"ADJ": 0.5, "N": 0.75}
    for by, message in ("Mood", "No cell of this text marks"), ("Kase", "Did you mean 'Case'"):
        with pytest.raises(mv.MorphvecError, match=message):
            totals(readings, corrections, [by])


def test_a_correction_with_two_values_is_counted_under_the_one_in_use():
    readings = readings_of({"N;PRP;SG": 1}, {"N;GEN;SG": 1}, {"N;ACC;SG": 1}, {None: 1}, {None: 1})
    corrections = corrections_of({3: "N;ESS/PRP;SG", 4: "N;ACC/GEN;SG"})
    cases = totals(readings, corrections, ["Case"]).set_index("Case")["tokens"]
    assert cases.to_dict() == {"ACC": 1, "ACC/GEN": 1, "GEN": 1, "PRP": 2}


def test_a_text_that_is_checked_throughout_has_exact_counts(biased):
    _, readings, answers = biased
    table = totals(readings, corrections_of(answers, True, 4_000), ["cell"])
    for column in ("tokens", "low", "high"):
        assert table.set_index("cell")[column].to_dict() == answers.value_counts().to_dict()


def test_a_sample_corrects_the_bias_and_beats_the_sample_alone(biased):
    corpus, readings, answers = biased
    before = count_trials.uncorrected(readings, answers, "Case")
    assert before["tokens"]["GEN"] < before["tokens"]["ACC"]
    after = count_trials.reviewed(corpus, readings, answers, "Case", sheets=30)
    means = after.groupby("Case")[["tokens", "true"]].mean()
    assert means["tokens"].tolist() == pytest.approx(means["true"].tolist(), rel=0.15)
    assert after["held"].mean() >= 0.9
    assert (after["high"] - after["low"]).mean() < 0.8 * after["alone"].mean()


def test_a_case_that_the_model_lacks_is_found_by_the_sample():
    readings = readings_of(*[{"N;NOM;SG": 1}] * 2_000)
    sample = corrections_of(["N;ERG;SG"] * 25 + ["N;NOM;SG"] * 75, True, 2_000)
    ergative = totals(readings, sample, ["Case"]).set_index("Case").loc["ERG"]
    low, high = proportion_confint(25, 100)
    assert ergative.tolist() == pytest.approx([500, 2_000 * low, 2_000 * high], rel=0.2)


def test_accuracy_weighs_each_token_by_its_chance():
    readings = readings_of(
        {"V;PST": 0.6, None: 0.4}, {"V;PST": 1}, {None: 0.7, "V;PST": 0.3}, {None: 1}
    )
    sample = corrections_of(["V;PST", None, "V;PST", None], True, [30, 10, 20, 40])
    assert accuracy(readings, sample, "en")["value"].tolist() == pytest.approx([0.7, 0.6, 0.75])
    equal = survey.weighted_share(pd.Series([True] * 8 + [False] * 2), pd.Series([5.0] * 10))
    assert equal[1:3] == pytest.approx(proportion_confint(8, 10, method="wilson"))


def test_the_round_trip(brown, tmp_path):
    text = brown.sample(8_000)
    model = mv.learn_cells(text, background=None)
    gold = count_trials.gold_answers(text, model.cells.tolist())
    sheet = pd.read_csv(mv.write_review(text, tmp_path / "sheet.csv", model.label_all(text)))
    first = sheet["token"][sheet["guess"] == "V;PST"].iloc[0]
    gold[first] = "V;FUT"
    sheet["correction"] = gold[sheet["token"]].fillna("no cell").to_numpy()
    sheet.to_csv(done := tmp_path / "done.csv")
    tenses = mv.count_cells(text, background=None, corrections=done, by="Tense")
    assert tenses.attrs["accuracy"]["all words"]["n"] == 150
    tenses = tenses.set_index("Tense")
    assert tenses["low"]["FUT"] >= 1
    assert tenses["low"]["PST"] <= gold.str.contains("PST").sum() <= tenses["high"]["PST"]
    listed = mv.count_cells(text, background=None, corrections=done)
    assert list(listed) == ["lexeme", "cell", "tokens", "low", "high", "unambiguous"]
    assert listed.query("cell == 'V;FUT'")["low"].sum() == 1
