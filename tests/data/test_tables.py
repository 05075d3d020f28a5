import gzip
import unicodedata

import gensim
import numpy as np
import openpyxl
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

import morphvec as mv
from morphvec.data.readers import tables
from morphvec.data.readers.paradigms import read_table

PAIRS = [
    ["Essen", "essen", 3.5],
    ["Maße", "Masse", 0.25],
    ["null", "nan", 10.0],
    ["E-Mail", "1e5", 2.0],
    ["Tür", "None", 1.0],
]


def spelt(separator, decimal="."):
    return "".join(
        separator.join([a, b, str(score).replace(".", decimal)]) + "\n" for a, b, score in PAIRS
    )


@pytest.mark.parametrize(
    "content",
    [
        *(spelt(separator) for separator in ["\t", ",", ", ", ";", ":", " ", "   "]),
        *(spelt(separator, ",") for separator in "\t;: "),
        "word1,word2,score\n" + spelt(","),
        "#WORD1:WORD2:Value:POS1:POS2\n" + spelt(":").replace("\n", ":n:v\n"),
        "My pairs;;\n;;\nWort 1;Wort 2;Bewertung\n" + spelt(";", ",") + ";;\n",
        "Ratings from the spring term\nWord1 Word2 Score\n" + spelt(" "),
        "A title\n\n" + spelt("\t"),
        "\ufeff" + spelt("\t").replace("\n", "\r\n\r\n"),
        spelt("\t").replace("\n", "\r"),
        spelt("\t").replace("\n", "\t7\t7\t6\n"),
        unicodedata.normalize("NFD", spelt(",")),
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\n"
        + "".join(f"{a}\t{b}\tN\t{s}\t4.4\n" for a, b, s in PAIRS),
        "id,score,word1,word2\n"
        + "".join(f'{n},{s},"{a}","{b}"\n' for n, (a, b, s) in enumerate(PAIRS)),
    ],
)
def test_pairs_as_people_save_them(write, content):
    pairs = mv.read_pairs(write("pairs.txt", content))
    assert list(pairs) == ["word1", "word2", "score"]
    assert pairs.to_numpy().tolist() == PAIRS


def test_pairs_in_a_spreadsheet_or_compressed(write, tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Title"],
        [],
        [None, "word1", "word2", "score"],
        *([None, *row] for row in PAIRS),
        [None, True, "x", 1],
    ]:
        book.active.append(row)
    book.save(tmp_path / "pairs.xlsx")
    assert mv.read_pairs(tmp_path / "pairs.xlsx").to_numpy().tolist() == [*PAIRS, ["true", "x", 1]]
    assert (
        mv.read_pairs(write("p.csv.gz", gzip.compress(spelt(",").encode()))).to_numpy().tolist()
        == PAIRS
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,1.5\nc,d\n", "line 2"),
        ("a,b,n/a\nc,d,1.5\ne,f,2.5\n", "line 1"),
        ("a b\nc d 1.5\n", "line 1"),
        ("a,b,1.5\nc,,2.5\n", "line 2"),
        ("a,b,1.5\nc,d,nan\n", "line 2"),
        ("a,b,3,5\nc,d,2\n", "3,5"),
        ("a\tb\tN\t1.5\t2.5\n", "Which is the score"),
        ("word1,word2,x,y\na,b,1.5,2.5\n", "Which is the score"),
        ("a,b,1.5\n#metoo,tag,2.5\n", "line 2.*comment"),
        ("word1,word2,score\n", "no rows"),
        ("", "empty"),
        ('"a\nb",c,1.5\n', "line 1: a quote"),
        ("Tür,b,1.5".encode("cp1252"), "encoding="),
        ("x" * 1_100_000, "line of over"),
    ],
    ids=range(14),
)
def test_doubtful_pairs_are_never_skipped(write, content, message):
    with pytest.raises(mv.MorphvecError, match=message):
        mv.read_pairs(write("pairs.csv", content))


def test_naming_the_score_and_the_limit_on_rows(write, monkeypatch):
    file = write("a.txt", "a\tb\tN\t1.5\t2.5\n" * 3)
    assert mv.read_pairs(file, score=5)["score"].tolist() == [2.5] * 3
    monkeypatch.setattr(tables, "MOST_ROWS", 2)
    with pytest.raises(mv.MorphvecError, match="over 2 rows"):
        mv.read_pairs(file)
    with pytest.raises(mv.MorphvecError, match="cannot be read"):
        mv.read_pairs(file.with_name("missing.txt"))


def test_packaged_ratings():
    assert [len(mv.read_pairs(datapath(name))) for name in ("simlex999.txt", "wordsim353.tsv")] == [
        999,
        353,
    ]


words = st.text("abßÄé-'", min_size=1, max_size=6)


@given(
    st.lists(st.tuples(words, words, st.integers(0, 99)), min_size=1, max_size=6),
    st.sampled_from("\t,;: "),
)
def test_pairs_read_back(tmp_path_factory, rows, separator):
    file = tmp_path_factory.mktemp("pairs") / "pairs.csv"
    file.write_text("\n".join(separator.join(map(str, row)) for row in rows), "utf-8")
    assert list(mv.read_pairs(file).itertuples(index=False, name=None)) == rows


@pytest.mark.parametrize(
    "content",
    [
        "big:red:very large:old:2\n",
        "target,a,b,c,answer\nbig,red,very large,old,very large\n",
        "Quiz\nbig;red;very large;old;2;;\n",
    ],
)
def test_questions(write, content):
    questions = mv.read_questions(write("q.txt", content))
    assert questions.to_numpy().tolist() == [
        [0, "big", "red", False],
        [0, "big", "very large", True],
        [0, "big", "old", False],
    ]
    with pytest.raises(mv.MorphvecError, match="line 1.*number 1"):
        mv.read_questions(write("q.txt", "big:red:large:old:0\n"))


@pytest.mark.parametrize(
    "content",
    [
        "Essen_Nn essen_V\nTür_Nf\n",
        "Essen_N%3#essen_V%1\nTür_N%1\n",
        "Essen, essen\nTür,\n",
        "A title\nword\tfamily\nEssen\tx\nessen\tx\nTür\ty\n",
    ],
)
def test_families(write, content):
    assert mv.read_families(write("f.txt", content)).to_numpy().tolist() == [
        [0, "Essen"],
        [0, "essen"],
        [1, "Tür"],
    ]


def test_derivations(write):
    expected = [["null", "ADJ-NOM", "nullity"]]
    for content in ["null,ADJ-NOM,nullity", "Base;Derived;Transformation\nnull;nullity;ADJ-NOM\n"]:
        assert mv.read_derivations(write("d.csv", content)).to_numpy().tolist() == expected
    with pytest.raises(mv.MorphvecError, match="name the columns"):
        mv.read_derivations(write("d.csv", "a,aer,AGENT\nb,ber,AGENT\nc,cer,AGENT\n"))


def test_paradigms_with_semicolons_and_capitals(write):
    assert mv.read_paradigms(write("p.csv", 'Eat;Ate;"V;PST"\n')).to_numpy().tolist() == [
        ["Eat", "V;PST", "ate"]
    ]
    with pytest.raises(mv.MorphvecError, match="in quotes"):
        mv.read_paradigms(write("p.csv", "eat;ate;V;PST\n"))


@pytest.mark.parametrize("name", ["v.txt", "v.txt.gz", "v.bin", "v.bin.gz"])
def test_vectors_that_gensim_wrote(tmp_path, name):
    space = KeyedVectors(3)
    space.add_vectors(["nan", "Maße"], np.arange(6).reshape(2, 3) / 7)
    space.save_word2vec_format(tmp_path / name, binary=".bin" in name)
    again = mv.read_vectors(tmp_path / name)
    assert again.index_to_key == space.index_to_key
    np.testing.assert_array_equal(again.vectors, space.vectors)


def test_vectors_as_people_save_them(write):
    assert mv.read_vectors(write("v.txt", "\ufeffa 1 2 \r\nb 3 4\r\n"))["b"].tolist() == [3, 4]
    for content, message in [
        ("3 2\na 1 2\n", "has 1 vectors"),
        ("a 1 2\nb 3\n", "line 2"),
        ("a nan 1\n", "not numbers"),
    ]:
        with pytest.raises(mv.MorphvecError, match=message):
            mv.read_vectors(write("v.txt", content))


def test_glove_s_words_with_spaces_and_fasttext_s_models(write):
    space = mv.read_vectors(write("v.txt", "to be 1 2\n. . . 3 4\n7 5 6\n"))
    assert (space.index_to_key, space[". . ."].tolist()) == (["to be", ". . .", "7"], [3, 4])
    with pytest.raises(mv.MorphvecError, match="line 2"):
        mv.read_vectors(write("v.txt", "a 1 2\nb 3 4 5\n"))
    with pytest.raises(mv.MorphvecError, match=r"\.vec"):
        mv.read_vectors(write("v.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0"))


@pytest.mark.parametrize(
    ("read", "content", "expected"),
    [
        (mv.read_pairs, "value,word2,score,word1\n1,b,7.5,a\n", [["a", "b", 7.5]]),
        (mv.read_families, "word,Family ID\nrow,7\nrower,7\n", [[0, "row"], [0, "rower"]]),
        (mv.read_families, "family familiar\n", [[0, "family"], [0, "familiar"]]),
        (
            mv.read_questions,
            "answer,question,target,pos,choice2,choice1\n2,1,wet,ADJ,damp,dry\n",
            [[0, "wet", "dry", False], [0, "wet", "damp", True]],
        ),
        (mv.read_derivations, "tie\tuntie\tV:V\tun-\n", [["tie", "un-", "untie"]]),
        (mv.read_derivations, "base,derived,affix\nrow,rower,-er\n", [["row", "-er", "rower"]]),
        (read_table, "tag,form,lemma\npst,rowed,row\n", [["row", "pst", "rowed"]]),
        (read_table, "Boot\tBoote\tnom.pl\n", [["Boot", "nom.pl", "Boote"]]),
        (read_table, "\nrow out\trowed out\tV;PST\n", [["row out", "V;PST", "rowed out"]]),
        (read_table, "oar\toars\tN|PL\toar|s\n", [["oar", "N;PL", "oars"]]),
        (read_table, "form\tforms\tN;PL\n", [["form", "N;PL", "forms"]]),
        (
            read_table,
            "form_id,lexeme,cell,phon_form,orth_form\n1,oar,pl,ɔ z,oars\n2,oar,du,#DEF#,#DEF#\n",
            [["oar", "pl", "oars"]],
        ),
    ],
)
def test_a_table_is_read_by_its_headings_or_as_it_is_published(write, read, content, expected):
    assert read(write("t.csv", content)).to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (mv.read_pairs, "word1,word2,score\na,b,7,25\n", "line 2.*too many"),
        (mv.read_pairs, "a,b,7.5\nc,d,6,5\n", "3,5"),
        (mv.read_pairs, "word1,word2,frequency\na,b,3\n", "Which is the score"),
        (mv.read_pairs, "score,word1,other\n1,a,b\n", "word1, word2, score"),
        (mv.read_families, "7,row\n7,rower\n", "family, word"),
        (mv.read_families, "word,family\n#NAME?,7\nrow,7\n", "line 2"),
        (mv.read_families, "root,word\nrow,rower\n", "family, word"),
        (mv.read_questions, "1,wet,dry,damp,2\n", "header names target"),
        (mv.read_derivations, "Basis,Typ,Ableitung\nrudern,AGENT,Ruderer\n", "base, transf"),
        (read_table, "ספר\tN;PL\tספרים\n", "lexeme, cell, form"),
        (read_table, "row,past,rowed\n", "lexeme, cell, form"),
        (read_table, "V;PST,row,rowed\n", "lexeme, cell, form"),
        (read_table, "rowed,row,V;PST\nrows,row,V;PRS\n", "lexeme, cell, form"),
        (read_table, "verb,1sg,2sg\nremo,remo,remas\nvoco,voco,vocas\n", "a row for each form"),
        (read_table, "Verb,Wortform,Merkmal\ngehen,ging,V;PST\n", "lexeme, cell, form"),
        (read_table, "lexeme,cell,phon_form\noar,pl,ɔ z\n", "lexeme, cell, form"),
        (read_table, "row,rowed,V;NOM(1,SG)\n", "in quotes"),
    ],
)
def test_a_table_that_is_only_partly_understood_is_refused(write, read, content, message):
    with pytest.raises(mv.MorphvecError, match=message):
        read(write("t.csv", content))


@pytest.mark.parametrize("read", [mv.read_pairs, mv.read_families, mv.read_vectors, mv.read_corpus])
def test_what_is_no_path_is_refused(read):
    with pytest.raises(mv.MorphvecError, match="path"):
        read(["a", "b"])


def test_a_column_for_each_rater_is_averaged(write):
    file = write("a.csv", "word1;word2;Rater 1;Rater 2;Rater 3\noar;boat;1;2,5;4\noar;sky;;1;2\n")
    assert mv.read_pairs(file)["score"].tolist() == [2.5, 1.5]


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_vectors_keys_are_composed_and_may_be_cut(write, name):
    value = np.float32(1).tobytes() if name == "v.bin" else b"1"

    def file(*words):
        return write(
            name, b"%d 1\n" % len(words) + b"".join(w + b" " + value + b"\n" for w in words)
        )

    space = mv.read_vectors(file("cafe\u0301".encode(), "лес".encode()[:-1]))
    assert space.index_to_key == ["café", "ле\ufffd"]
    with pytest.raises(mv.MorphvecError, match="(line 2|word 1).*encoding="):
        mv.read_vectors(file("café".encode("cp1252")))


def test_the_advice_on_a_gensim_model_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gensim.models.Word2Vec([["oar", "boat"]], vector_size=2, min_count=1).save("a.model")
    with pytest.raises(mv.MorphvecError) as refusal:
        mv.read_vectors("a.model")
    steps = str(refusal.value).partition("vectors: ")[2].rstrip(".").replace(", and then", ";")
    exec(steps, {"gensim": gensim, "path": "a.model"})
    assert set(mv.read_vectors("vectors.txt").index_to_key) == {"oar", "boat"}
