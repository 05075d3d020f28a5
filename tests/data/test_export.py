import io
import json
from dataclasses import replace
from pathlib import Path

import conllu
import pandas as pd
import pytest
from udtools import Validator

import morphvec as mv
from morphvec.data.export import is_gold
from morphvec.data.review import read_corrections
from morphvec.notebook.summary import collect, report

RELEASED = Path(__file__).parents[1] / "released"  # written by commit 3a7b16f
TREEBANK = """\
# newdoc id = a
# sent_id = a-1
# text = Zur Tür.
1-2	Zur	_	_	_	_	_	_	_	_
1	Zu	zu	ADP	APPR	_	3	case	_	_
2	der	der	DET	ART	Case=Dat|Number=Sing	3	det	_	_
3	Tür	Tür	NOUN	NN	Case=Dat|Number=Sing	0	root	_	SpaceAfter=No
3.1	geht	gehen	VERB	_	_	_	_	3:dep	_
4	.	.	PUNCT	$.	_	3	punct	_	_

# sent_id = a-2
1	Türen	Tür	NOUN	NN	Case=Nom|Number=Plur	0	root	_	_

"""


def guess(row, cell, **more):
    return pd.DataFrame({"cell": cell, "probability": 0.75, **more}, [row])


def test_a_treebank_keeps_all_but_its_last_field(write, tmp_path):
    corpus = mv.read_corpus(write("de.conllu", TREEBANK), "de")
    assert mv.write_corpus(corpus, tmp_path / "same.conllu").read_text() == TREEBANK
    first = mv.write_corpus(corpus, tmp_path / "1.conllu", guess(2, "N;GEN;SG", lexeme="Tür"))
    notes = "SpaceAfter=No|Cell=N;GEN;SG|Probability=0.750|Lexeme=Tür"
    assert first.read_text() == TREEBANK.replace("SpaceAfter=No", notes)
    again = mv.read_corpus(first, "de")
    assert (again.tokens["cell"][2], again.summary()["tagset"]) == ("N;DAT;SG", "ud")
    second = mv.write_corpus(again, tmp_path / "2.conllu", guess(4, None))
    assert second.read_text() == TREEBANK


def test_a_sample_of_a_treebank_keeps_its_sentences(write, tmp_path):
    corpus = mv.read_corpus(write("de.conllu", TREEBANK), "de")
    samples = {len(part.tokens): part for part in (corpus.sample(1, seed) for seed in range(9))}
    text = mv.write_corpus(samples[1], tmp_path / "1.conllu", guess(0, "N;ACC;PL")).read_text()
    (sentence,) = conllu.parse(text)
    assert (sentence.metadata["sent_id"], sentence[0]["misc"]["Cell"]) == ("a-2", "N;ACC;PL")


def test_conllu_plus_keeps_its_columns(write, tmp_path):
    file = write("a.conllu", "# global.columns = FORM ID UPOS XPOS X:Y\nrowed\t1\tVERB\tVBD\t*\n")
    corpus = mv.read_corpus(file)
    assert corpus.tokens["cell"].tolist() == ["V;PST"]
    assert mv.write_corpus(corpus, tmp_path / "b.conllu", guess(0, "V;PST")).read_text() == (
        "# global.columns = FORM ID UPOS XPOS X:Y MISC\n"
        "rowed\t1\tVERB\tVBD\t*\tCell=V;PST|Probability=0.750\n\n"
    )


def test_a_changed_treebank_and_anothers_labels_are_refused(write, tmp_path):
    corpus = mv.read_corpus(write("de.conllu", TREEBANK), "de")
    with pytest.raises(mv.MorphvecError, match="not those of"):
        mv.write_corpus(corpus, tmp_path / "a.csv", guess(2, "N;GEN;SG", form="Haus"))
    write("de.conllu", TREEBANK.replace("Türen", "Tore"))
    with pytest.raises(mv.MorphvecError, match="has changed"):
        mv.write_corpus(corpus, tmp_path / "a.conllu")
    assert not list(tmp_path.glob("a.*"))


def test_plain_text_gets_no_features_and_passes_the_validator(write, tmp_path):
    corpus = mv.read_corpus(write("a.txt", "They come here. We rowed."))
    file = mv.write_corpus(corpus, tmp_path / "a.conllu", guess(1, "V;NFIN"))
    assert [word["feats"] for line in conllu.parse(file.read_text()) for word in line] == [None] * 7
    validator = Validator(lang="en", level=1, output=io.StringIO())
    assert validator.validate_files([str(file)]).passed()
    broken = write("b.conllu", file.read_text().rstrip())
    assert not validator.validate_files([str(broken)]).passed()
    again = mv.read_corpus(file)
    assert (again.tokens["cell"][1], is_gold(again)[1]) == ("V;NFIN", False)


def test_gold_and_guess_stay_apart(write, tmp_path):
    corpus = mv.read_corpus(write("a.txt", "We/PRP rowed/VBD and/CC ate/VBD ./.\n"))
    labels = guess(1, "=1+1", lexeme="row")
    table = pd.read_csv(mv.write_corpus(corpus, tmp_path / "a.csv", labels)).fillna("")
    assert table[["cell", "gold"]].to_numpy().tolist()[1::2] == [["'=1+1", "V;PST"], ["", "V;PST"]]
    again = mv.read_corpus(mv.write_corpus(corpus, tmp_path / "a.conllu", labels))
    assert again.tokens["cell"].equals(corpus.tokens["cell"])


def test_a_grown_treebank_and_renumbered_labels_are_refused(write, tmp_path):
    corpus = mv.read_corpus(write("de.conllu", TREEBANK), "de")
    for labels in (guess(2, "N;GEN;SG"), guess(2, "N;GEN;SG", form="Tür")):
        with pytest.raises(mv.MorphvecError, match="reset_index"):
            mv.write_corpus(corpus, tmp_path / "a.csv", labels.reset_index(drop=True))
    with pytest.raises(mv.MorphvecError, match="Token 2 has the probability 'sure'"):
        mv.write_corpus(corpus, tmp_path / "a.csv", guess(2, "N;GEN;SG").assign(probability="sure"))
    write("de.conllu", TREEBANK * 2)
    with pytest.raises(mv.MorphvecError, match="has changed"):
        mv.write_corpus(corpus, tmp_path / "a.conllu")


def test_a_correction_is_marked_and_a_blank_probability_is_one(write, tmp_path):
    corpus = mv.read_corpus(write("a.txt", "We rowed and cut it."))
    labels = pd.DataFrame(
        {"cell": ["V;PST", None], "probability": [None, 1], "source": ["table", "correction"]},
        [1, 3],
    )
    (sentence,) = conllu.parse(mv.write_corpus(corpus, tmp_path / "a.conllu", labels).read_text())
    assert [word["misc"] for word in sentence[1:4]] == [
        {"Cell": "V;PST", "Probability": "1.000", "CellSource": "correction", "GoldCell": "V;PST"},
        None,
        {"CellSource": "correction", "GoldCell": "none"},
    ]
    assert mv.write_corpus(corpus, tmp_path / "a.csv", labels).read_text().splitlines()[:5:2] == [
        "sentence,form,lemma,cell,probability,lexeme,gold,token,before,after,source,tag,tagger",
        "0,rowed,,V;PST,1.000,,V;PST,1,We,and cut it .,correction,,",
        "0,cut,,,1.000,,none,3,We rowed and,it .,correction,,",
    ]
    for name in ("a.conllu", "a.csv"):
        cells = read_corrections(corpus, tmp_path / name)["cell"]
        assert cells.fillna("").to_dict() == {1: "V;PST", 3: ""}


def edit(file):
    """Correct *rowed*, as a user would."""
    if file.suffix == ".csv":
        table = pd.read_csv(file, dtype=str, keep_default_na=False)
        table.loc[table["form"] == "rowed", "gold"] = "V;NFIN"
        table.assign(note="mine").sort_values("form").to_csv(file, sep=";", index=False)
    else:
        text = file.read_text().replace("GoldCell=V;PST|Cell=V;IMP", "Cell=V;IMP")
        file.write_text(text.replace("Lexeme=row", "Lexeme=row|GoldCell=V;NFIN"))
    return file


@pytest.mark.parametrize("first", ["a.csv", "a.conllu"])
@pytest.mark.parametrize("second", ["b.csv", "b.conllu"])
@pytest.mark.parametrize("text", ["We rowed -x ate .", "We/PRP rowed/VBD -x/NN ate/VBD ./."])
def test_an_edit_lasts_through_reading_and_writing(write, tmp_path, text, first, second):
    corpus = mv.Corpus.from_tokens(
        "a", [(w.split("/")[0], None, w.partition("/")[2] or None) for w in text.split()]
    )
    labels = pd.concat([guess(1, "V;IMP", lexeme="row"), guess(3, "V;PST", lexeme="eat")])
    edited = edit(mv.write_corpus(corpus, tmp_path / first, labels))
    again = mv.read_corpus(edited)
    assert again.tokens["form"].tolist() == corpus.tokens["form"].tolist()
    assert again.tokens["cell"].dropna().to_dict() == {1: "V;NFIN", 3: "V;PST"}
    assert is_gold(again)[[1, 3]].tolist() == [True, "/" in text]
    last = mv.write_corpus(again, tmp_path / second, labels)
    assert "V;IMP" not in last.read_text() and last.read_text().count("eat") == 1
    for reading in (corpus, again):
        for file in (edited, last):
            assert read_corrections(reading, file)["cell"].to_dict() == {1: "V;NFIN"}


def test_a_fix_that_was_written_with_no_probability_is_read(write):
    line = "1\trowed\t_\t_\t_\t_\t_\t_\t_\tCell=V;PST|Probability=nan|Lexeme=row\n"
    corpus = mv.read_corpus(file := write("a.conllu", line))
    assert read_corrections(corpus, file)["cell"].tolist() == ["V;PST"] and is_gold(corpus).all()


@pytest.mark.parametrize("name", ["a.csv", "a.conllu"])
@pytest.mark.parametrize("labels", [None, guess(1, "V;PST")])
def test_a_taggers_cells_are_never_gold(write, tmp_path, name, labels):
    corpus = replace(mv.read_corpus(write("a.txt", "We/PRP rowed/VBD ./.")), tagger="spacy")
    file = mv.write_corpus(corpus, tmp_path / name, labels)
    assert "spacy" in file.read_text() and "GoldCell" not in file.read_text()
    again = mv.read_corpus(file)
    assert again.tokens["cell"][1] == "V;PST" and not is_gold(again).any()
    assert pd.read_csv(mv.write_corpus(again, tmp_path / "b.csv"))["gold"].isna().all()
    with pytest.warns(UserWarning, match="no corrections"):
        assert read_corrections(corpus, file).empty


@pytest.mark.parametrize("folder", [RELEASED, RELEASED / "27d279a"])
def test_released_exports_read_back_as_guesses(folder):
    first, second = (mv.read_corpus(folder / name) for name in ("cells.conllu", "cells.csv"))
    assert first.tokens.equals(second.tokens) and first.tokens["cell"].count() > 3
    assert not is_gold(second).any()


def test_a_concordance_stays_inside_the_sentence(write):
    corpus = mv.read_corpus(write("a.txt", "We rowed far. They slept."))
    lines = mv.concordance(corpus, [1, 4], width=3)
    assert lines.to_numpy().tolist() == [["We", "rowed", "far ."], ["", "They", "slept ."]]
    assert mv.concordance(corpus, corpus.tokens["form"] == "They").index.tolist() == [4]
    assert mv.concordance(corpus, []).empty
    with pytest.raises(mv.MorphvecError, match="from 0 to 6"):
        mv.concordance(corpus, [7])


def test_what_version_1_wrote_opens_whole(write, tmp_path):
    corpus = mv.read_corpus(RELEASED / "cells.conllu")
    table = pd.read_csv(RELEASED / "cells.csv", keep_default_na=False, na_values=[""])
    for column in ("sentence", "form", "cell"):
        assert corpus.tokens[column].dropna().tolist() == table[column].dropna().tolist()
    assert table["cell"].dropna().tolist() == ["V;PST", "V;V.PTCP;PST", "V;PST", "V;PST"]
    copy = mv.write_corpus(corpus, tmp_path / "copy.conllu")
    assert copy.read_text() == (RELEASED / "cells.conllu").read_text()
    assert mv.read_vectors(RELEASED / "vectors.txt")["null"][0] == pytest.approx(-0.20980018)
    name = "02_single_shift_claims.csv"
    write(f"run/data/results/seminar/{name}", (RELEASED / name).read_text())
    tests = collect(tmp_path / "run", "seminar")
    assert tests["verdict"].tolist() == ["replicated", "not replicated"]
    assert "0.62" in report(tests)
    assert json.loads((RELEASED / "02_single_shift_run.json").read_text())["seeds"] == [0]
