import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest

import morphvec as mv
from morphvec.data.review import drawing, read_corrections

SENTENCE = ["Dievva", "=SUM(A1)", "007", "čázi", "true", "-ed", "guolli", "."]


@pytest.fixture(scope="module")
def corpus():
    return mv.Corpus.from_tokens("text", [*SENTENCE, None] * 30, "se")


@pytest.fixture(scope="module")
def labels(corpus):
    forms = corpus.tokens["form"][corpus.word_mask()].astype("str")
    return pd.DataFrame(
        {
            "form": forms,
            "cell": forms.map({"čázi": "N;GEN;SG", "guolli": "N;NOM;SG"}),
            "probability": forms.map({"čázi": 0.5, "guolli": 0.8}).fillna(1),
            "source": "guess",
            "alternatives": forms.map({"čázi": "N;ACC;SG | no cell"}),
        }
    )


@pytest.fixture
def sheet(corpus, labels, tmp_path):
    file = mv.write_review(corpus, tmp_path / "review.csv", labels, n=80)
    return pd.read_csv(file, dtype=str, keep_default_na=False)


@pytest.fixture
def read(corpus, tmp_path):
    def read(sheet, name="done.csv", **options):
        save = sheet.to_excel if name.endswith("xlsx") else sheet.to_csv
        save(tmp_path / name, index=False, **options)
        return read_corrections(corpus, tmp_path / name)

    return read


def answer(sheet, typed):
    """A sheet whose first row is answered. That is a teaching row, for *čázi*."""
    return sheet[sheet["part"] == "teaching"].head(1).assign(correction=typed)


def test_a_sheet_has_both_parts_and_is_never_overwritten(corpus, labels, sheet, tmp_path):
    assert sheet["part"].value_counts().to_dict() == {"random": 60, "teaching": 20}
    assert sheet["part"][:40].value_counts().to_dict() == {"random": 30, "teaching": 10}
    assert sheet["token"].is_unique and set(sheet["correction"]) == {""}
    assert set(sheet.query("part == 'teaching'")["form"]) == {"čázi", "guolli"}
    assert "'=SUM(A1)" in set(sheet["form"]) and "." not in set(sheet["form"])
    with pytest.raises(mv.MorphvecError, match="never overwritten"):
        mv.write_review(corpus, tmp_path / "review.csv", labels)


def test_a_workbooks_text_stays_text(corpus, labels, tmp_path):
    file = mv.write_review(corpus, tmp_path / "all.xlsx", labels, n=1000)
    book = openpyxl.load_workbook(file)
    forms = book.active["C"][1:]
    assert len(forms) == corpus.words
    assert {(cell.value, cell.data_type) for cell in forms} == {(w, "s") for w in SENTENCE[:-1]}
    for cell in book.active["F"][1:]:
        cell.value = "Right"
    book.create_sheet("mine", 0).append(["my notes"])
    book.save(file)
    assert read_corrections(corpus, file)["cell"].equals(labels["cell"])


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        ("right", "N;GEN;SG"),
        (" OK ", "N;GEN;SG"),
        ("No cell", ""),
        ("none", ""),
        ("n;acc;sg", "N;ACC;SG"),
        ("PL; in+ess;N", "N;IN+ESS;PL"),
        ("sg dat adj", "ADJ;DAT;SG"),
        ("n.loc.pl", "N;ESS;PL"),
        ("n;case=gen;sg;clitic=kin", "N;GEN;SG;Clitic=Kin"),
        ("pst;v.ptcp", "V;V.PTCP;PST"),
        ("pss(1,sg);n;nom;sg", "N;NOM;SG;PSS(1,SG)"),
    ],
)
def test_what_can_be_typed(sheet, read, typed, cell):
    corrections = read(answer(sheet, typed)).fillna({"cell": ""})
    assert corrections[["cell", "guess", "random"]].values.tolist() == [[cell, "N;GEN;SG", False]]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("N;GENN;SG", "Did you mean GEN"),
        ("wrong", "no feature that we know"),
        ("?", "no feature that we know"),
        ("N;GEN;ACC;SG", "more than one case"),
        ("GEN;SG", "no part of speech"),
        ("N", "no feature but"),
    ],
)
def test_what_cannot_is_refused_by_its_row(sheet, read, typed, cause):
    with pytest.raises(mv.MorphvecError, match=f"row 2: .*{cause}"):
        read(answer(sheet, typed))


def test_a_tables_own_features_are_understood(corpus):
    typed = pd.DataFrame({"cell": ["sg;loud;n", None]}, [3, 4])
    cells = read_corrections(corpus, typed, ["N;LOUD;SG"])["cell"]
    assert cells.fillna("").to_dict() == {3: "N;LOUD;SG", 4: ""}
    with pytest.raises(mv.MorphvecError, match="token 3"):
        read_corrections(corpus, typed.reset_index(names="token"))


def test_a_sheet_survives_what_people_do_to_it(sheet, read, corpus, tmp_path):
    sheet["correction"] = np.where(sheet["form"] == "čázi", "N;ACC;SG", "right")
    clean = read(sheet)
    assert (len(clean), clean["random"].sum()) == (80, 60)
    used = sheet.sort_values("form").replace({"form": {"007": "7", "true": "TRUE"}})
    used = used.assign(notes="two\nlines; and, more")[["notes", *reversed(list(sheet))]]
    assert read(used, sep=";").equals(clean)
    assert read(used, encoding="cp1252", errors="replace").equals(clean)
    assert read(used.rename(columns=str.title), "done.xlsx", startrow=2, startcol=1).equals(clean)
    halves = [tmp_path / "1.csv", tmp_path / "2.csv"]
    sheet.assign(correction=sheet["correction"][:40]).to_csv(halves[0])
    sheet[40:].to_csv(halves[1])
    top = read_corrections(corpus, halves[0])
    assert (len(top), top["random"].sum()) == (40, 30)
    assert read_corrections(corpus, halves).equals(clean)
    assert read_corrections(corpus, clean).equals(clean)


def test_answering_only_the_wrong_rows_makes_no_sample(sheet, read):
    sheet["correction"] = np.where(sheet["form"] == "guolli", "N;ACC;SG", "")
    with pytest.warns(UserWarning, match="not as a sample"):
        corrections = read(sheet)
    assert len(corrections) > 10 and corrections["random"].sum() < 3
    assert drawing.usable_draws({*range(1, 5), *range(6, 21), 40}) == 20


def test_another_text_and_a_torn_sheet_are_refused(sheet, read, tmp_path):
    read(sheet.assign(correction="right"))
    other = mv.Corpus.from_tokens("other", [*SENTENCE[::-1], None] * 30, "se")
    with pytest.raises(mv.MorphvecError, match="row 2 does not fit other"):
        read_corrections(other, tmp_path / "done.csv")
    with pytest.raises(mv.MorphvecError, match="sort all its columns"):
        read(sheet.assign(token=sorted(sheet["token"])))
    with pytest.raises(mv.MorphvecError, match="row 2: the guess is not"):
        read(answer(sheet, "").assign(guess="N;ACC;SG"))
    with pytest.raises(mv.MorphvecError, match="needs the columns correction, token"):
        read(sheet.drop(columns="correction"))
    with pytest.warns(UserWarning, match="holds no corrections"):
        assert read(sheet).empty


def test_a_later_sheet_skips_what_is_corrected_and_has_the_last_word(corpus, labels, tmp_path):
    done = labels.assign(source=np.where(labels.index < 200, "correction", "guess"))
    assert pd.read_csv(mv.write_review(corpus, tmp_path / "2.csv", done))["token"].min() == 200
    first, second = (pd.DataFrame({"cell": [cell]}, [3]) for cell in ("N;ACC;SG", "N;GEN;SG"))
    with pytest.warns(UserWarning, match="token 3"):
        assert read_corrections(corpus, [first, second])["cell"].tolist() == ["N;GEN;SG"]
    with warnings.catch_warnings(action="error"):
        assert len(read_corrections(corpus, [first, first])) == 1


def test_labels_of_some_words_give_no_sample(corpus, labels, tmp_path):
    file = mv.write_review(corpus, tmp_path / "nouns.csv", labels.dropna(subset="cell"), n=20)
    assert pd.read_csv(file)["part"].tolist() == ["teaching"] * 20


def test_the_weights_undo_the_chances(labels):
    rng = np.random.default_rng(0)
    samples = pd.concat(drawing.random_sample(labels, 10, rng) for _ in range(400))
    forms = labels["form"][samples.index]
    assert (forms == "čázi").sum() > 4 * (forms == "true").sum()
    estimated = samples["weight"].groupby(forms.to_numpy()).sum() / len(samples)
    assert estimated.to_numpy() == pytest.approx(30, rel=0.2)
