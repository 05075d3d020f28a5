"""A table of paradigms and a text: one spelling, gaps, forms of several words, and Paralex."""

import json
import warnings

import pandas as pd
import pytest

import morphvec as mv
from morphvec.data.paradigms.tables import for_text


def table_of(*forms):
    return pd.DataFrame(
        {"lexeme": "x", "cell": [f"C{n}" for n in range(len(forms))], "form": forms}
    )


@pytest.mark.parametrize(
    ("language", "text", "listed", "expected"),
    [
        ("es", "esta noche canto", "canto cantó está", "canto cantó está"),
        ("el", "ποτε", "πότε ποτέ", "πότε ποτέ"),
        ("ga", "tá fear ann", "fear féar", "fear féar"),
        ("und", "mi tala", "tala talá", "tala talá"),
        ("la", "aqua", "aqua aquā", "aqua aqua"),
        ("ru", "окна", "о́кна окна́", "окна окна"),
        ("und", "ספר", "סֵפֶר", "ספר"),
        ("uk", "м'ята", "мʼята", "мʼята м'ята"),
        ("uz", "o‘g‘il", "oʻgʻil", "oʻgʻil o'g'il"),
        ("fi", "linja‑auto", "linja‑auto", "linja-auto"),
    ],
)
def test_a_table_is_spelt_as_its_text(write, language, text, listed, expected):
    corpus = mv.read_corpus(write("a.txt", text), language)
    assert for_text(table_of(*listed.split()), corpus)["form"].tolist() == expected.split()


def test_a_text_that_was_typed_without_accents_still_matches(write):
    stems = [first + vowel + "nt" for first in "bcdfgl" for vowel in "aeiu"]
    corpus = mv.read_corpus(write("a.txt", " ".join(stem + "o" for stem in stems)), "es")
    spelt = for_text(table_of(*(stem + "ó" for stem in stems)), corpus)
    assert spelt["form"].tolist() == corpus.tokens["form"].tolist()


def test_a_dash_is_a_gap(write):
    file = write("t.tsv", "ko\t—\tV;IMP\nko\t--\tV;PST\nko\tko-ni\tV;PRS\n")
    for source in (file, table_of("-", "ko-ni")):
        assert mv.read_paradigms(source)["form"].tolist() == ["ko-ni"]


def test_forms_of_several_words_are_counted_once(write):
    corpus = mv.read_corpus(write("a.txt", "ma ei tule"), "et")
    with pytest.warns(UserWarning, match="1 of the table's 3 rows.*'ei tule'"):
        table = for_text(table_of("tulen", "ei tule", "tule"), corpus)
    with warnings.catch_warnings(action="error"):
        assert for_text(table, corpus)["form"].tolist() == ["tulen", "tule"]


@pytest.fixture
def package(write):
    head = "form_id,lexeme,cell,phon_form,orth_form\n"
    write("lex/a.csv", head + "1,maja,part.sg,#MISSING#,majaa\n2,maja,odd,m a j,maj\n")
    write("lex/b.csv", head + "3,maja,in,m a j s,majs\n4,maja,du,#DEF#,#DEF#\n")
    cells = 'cell_id,unimorph,ud,POS,comment\npart.sg,N;PRT;SG,,noun,"two\nlines"\n'
    write("lex/c.csv", cells + "in,,Case=Ine,noun,\nodd,,,,\n")
    resources = [{"name": "forms", "path": ["a.csv", "b.csv"]}, {"name": "cells", "path": "c.csv"}]
    return write("lex/lex.package.json", json.dumps({"resources": resources}))


def test_a_paralex_package_or_its_folder(package):
    for source in (package, package.parent):
        rows = mv.read_paradigms(source)[["cell", "form"]].to_numpy().tolist()
        assert rows == [["N;PRT;SG", "majaa"], ["odd", "maj"], ["N;IN+ESS", "majs"]]


def test_a_table_of_forms_finds_its_cells_and_keeps_them_apart(write):
    write("x_cells.csv", "cell_id,unimorph\ngen-1,N;GEN\ngen-2,N;GEN\n")
    forms = write("x_forms.csv", "lexeme,cell,orth_form\nka,gen-1,kan\nka,gen-2,kas\n")
    assert mv.read_paradigms(forms)["cell"].tolist() == ["N;GEN;id=gen_1", "N;GEN;id=gen_2"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "[1]", "no Paralex package"),
        ("a.json", '{"resources": [{"name": "forms", "path": "../a.csv"}]}', "outside its folder"),
        ("a.csv", "lexeme,cell,phon_form\nka,sg,k a\n", "no spellings"),
    ],
)
def test_what_is_no_usable_package(write, name, content, message):
    with pytest.raises(mv.MorphvecError, match=message):
        mv.read_paradigms(write(name, content))
