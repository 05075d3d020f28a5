import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphvec as mv
from morphvec.data.cells import agree, cell_of, features, match
from morphvec.data.paradigms import russian
from morphvec.data.paradigms.tables import coverage, for_text, unambiguous


@pytest.mark.parametrize(
    ("language", "tag", "cell"),
    [
        ("ru", "NOUN Animacy=Inan Case=Gen Gender=Masc Number=Sing", "N;GEN;SG"),
        ("sl", "ADJ Case=Loc Degree=Pos Gender=Fem Number=Dual", "ADJ;ESS;DU;FEM"),
        ("pl", "VERB Gender=Fem Mood=Ind Number=Sing Tense=Past VerbForm=Fin", "V;IND;PST;SG;FEM"),
        ("sv", "VERB Mood=Ind Tense=Pres VerbForm=Fin Voice=Pass", "V;IND;PRS;PASS"),
        ("la", "VERB Aspect=Imp Mood=Ind Number=Plur Person=3 Tense=Past", "V;IND;PST;IPFV;3;PL"),
        ("es", "VERB Aspect=Imp Mood=Ind Tense=Imp", "V;IND;PST;IPFV"),
        ("de", "VERB VerbForm=Part", "V;V.PTCP"),
        ("de", "PRON Case=Acc,Nom Number=Plur Person=3", "PRO;ACC/NOM;3;PL"),
        (
            "fi",
            "NOUN Case=Ine Number=Sing Number[psor]=Plur Person[psor]=1",
            "N;IN+ESS;SG;PSS(1,PL)",
        ),
        ("cs", "ADP Case=Gen", None),
        ("nl", "ADJ Degree=Pos", None),
        ("en", "VERB Mood=Ind Number=Sing Person=3 Tense=Past VerbForm=Fin", "V;PST"),
        ("en", "VERB Tense=Past VerbForm=Part Voice=Pass", "V;V.PTCP;PST"),
        ("en", "NOUN Number=Plur", "N;PL"),
        ("fr", "VERB Mood=Ind Number=Sing Person=3 Tense=Past VerbForm=Fin", "V;IND;PST;3;SG;PFV"),
        ("fr", "VERB Gender=Fem Number=Sing Tense=Past VerbForm=Part", "V;V.PTCP;PST"),
    ],
)
def test_ud_features_become_a_cell(language, tag, cell):
    assert cell_of("UPosTag=" + tag.replace(" ", "|"), language) == cell


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("V;V.PTCP;PST", "V.PTCP;PST", True),
        ("V;V.PTCP;PST", "ptcp.pst", True),
        ("V;V.PTCP;PST", "V;PST", False),
        ("V;V.PTCP;PST", "pst", False),
        ("V;NFIN", "inf", True),
        ("N;DAT;PL", "N;DAT(PL;MASC)", True),
        ("N;DAT;PL", "N;DAT(SG)", False),
        ("N;ESS;SG", "loc.sg", True),
        ("N;ESS;SG", "N;IN+ESS;SG", False),
        ("V;IND;PRS;3;SG", "V;PRS;NOM(3,SG)", True),
        ("V;IND;PRS;3;SG", "prs.3sg", True),
        ("V;IND;PRS;3;SG", "V;PRS;NOM(1,SG);ACC(3,SG)", False),
        ("V;IND;PRS;3;SG", "nom.sg", False),
        ("ADJ;NOM;SG;NEUT", "nom.sg.n", True),
        ("ADJ;NOM;SG;NEUT", "ADJ;MASC+FEM;NOM;SG", False),
        ("ADJ;NOM;SG;FEM", "ADJ;MASC+FEM;NOM;SG", True),
        ("N;NOM;SG;PSS(1,PL)", "N;NOM;SG;PSS1P", True),
        ("N;NOM;SG;PSS(1,PL)", "N;NOM;SG;PSS1S", False),
        ("N;NOM;SG", "ADJ;NOM;SG", False),
        ("N;NOM;SG", "=1+1", False),
    ],
)
def test_labels_agree_by_their_features(first, second, same):
    assert agree(first, second) == agree(second, first) == same


@given(st.permutations("V IND PST IPFV PASS 3 SG".split()))
def test_order_and_notation_do_not_matter(parts):
    assert features(";".join(parts)) == features(".".join(parts).lower()) == set(parts)


def test_a_gold_label_means_its_nearest_cells():
    cells = ["V;IND;PRS;1;SG", "V;IND;PRS;3;SG", "V;SBJV;PRS;SG", "V;IMP;SG", "V;NFIN"]
    assert match("V;PRS;SG", cells) == cells[:2]
    assert match("ADJ;NOM;SG", ["ADJ;NOM;SG;CMPR", "ADJ;NOM;SG;MASC"]) == ["ADJ;NOM;SG;MASC"]
    assert match("N;SG", cells) == []
    assert match("V;PRS", ["V;NFIN", "V;PST"], "en") == ["V;NFIN"]


@pytest.mark.parametrize(
    ("text", "listed", "expected"),
    [
        ("rosa et mensa", "rosa rosā mēnsā", "rosa rosa mensa"),
        ("čas in cas in hiša", "čás híša", "čas hiša"),
        ("pes in volk", "pə̀s vôłk", "pes volk"),
        ("był byl łąka", "był łąka mąka", "był łąka mąka"),
        ("sūnus ir sūnų", "sūnùs sū́nų", "sūnus sūnų"),
        ("мой ежик и ёж", "мо́й ёжик ёж", "мой ежик еж ёж"),
        ("hablo y habló", "hablo habló", "hablo habló"),
    ],
)
def test_only_marks_that_the_text_leaves_out_are_dropped(write, text, listed, expected):
    table = pd.DataFrame({"lexeme": "x", "cell": listed.split(), "form": listed.split()})
    spelt = for_text(table, mv.read_corpus(write("a.txt", text), "xx"))
    assert spelt["form"].tolist() == expected.split()


def test_a_treebank_attests_paradigms(write):
    words = [
        ("Voda", "voda", "Case=Nom"),
        ("vody", "voda", "Case=Gen"),
        ("vody", "voda", "Case=Acc"),
    ]
    words += [("vdoa", "voda", "Case=Nom|Typo=Yes"), ("a", "a", "_")]
    lines = (
        f"{n}\t{w}\t{lemma}\tNOUN\t_\t{f}\t0\t_\t_\t_\n" for n, (w, lemma, f) in enumerate(words, 1)
    )
    file = write("cs.conllu", "".join(lines))
    table = mv.read_paradigms(file)
    assert sorted(table["cell"] + " " + table["form"]) == ["N;ACC vody", "N;GEN vody", "N;NOM voda"]
    assert unambiguous(table)["form"].tolist() == ["voda"]
    assert coverage(table, mv.read_corpus(file, "cs")) == 3 / 5


def test_opencorporas_tags_become_cells():
    assert russian._cell("NOUN,inan,femn sing,loct") == "N;ESS;SG"
    assert russian._cell("VERB,perf,tran femn,sing,past,indc") == "V;IND;PST;SG;FEM"
    assert russian._cell("NOUN,inan,masc,Fixd,Abbr sing,gent") is None


def test_the_english_table_invents_no_prefixed_forms():
    forms = set(mv.read_paradigms("en")["form"])
    assert {"interleaved", "underlay", "unwound", "overhung"} <= forms
    assert forms.isdisjoint({"interleft", "underlied", "overlied", "unwinded", "overhanged"})


def test_a_unimorph_row_with_no_form_is_a_gap(write):
    file = write("xyz", "beware\tbeware\tV;NFIN\nbeware\t\tV;PST\n")
    assert mv.read_paradigms(file)["cell"].tolist() == ["V;NFIN"]


def treebank(write, *words):
    lines = (
        f"{n}\tw{n}\tw\t{word.split()[0]}\t_\t{'|'.join(word.split()[1:])}\t0\t_\t_\t_\n"
        for n, word in enumerate(words, 1)
    )
    return write("a.conllu", "".join(lines))


def test_an_unknown_feature_stays_as_written_and_is_counted(write):
    words = [
        "NOUN Case=Dis",
        "VERB Mood=Ind Person[lo]=1 Person[io]=2",
        "PRON Case=Nom PronType=Dem",
    ]
    corpus = mv.read_corpus(treebank(write, *words), "ab")
    cells = ["N;Case=Dis", "V;IND;DAT(2);Person[lo]=1", "PRO;NOM"]
    assert corpus.tokens["cell"].tolist() == cells
    assert corpus.summary()["features kept as written"] == "2, such as Case=Dis, Person[lo]=1"
    assert corpus.summary()["features in no cell"] == "1, such as PronType"
    assert not agree("N;Case=Dis;SG", "N;NOM;SG")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("NOUN Case=Loc", "NOUN Case=Ess"),
        ("NOUN Case=All", "NOUN Case=Lat"),
        ("VERB VerbForm=Ger", "VERB VerbForm=Sup"),
        ("VERB Aspect=Imp Tense=Imp", "VERB Aspect=Imp Tense=Past"),
        ("VERB Person[erg]=2 Polite[erg]=Infm", "VERB Person[erg]=2"),
        ("NOUN Case=Nom Person=1", "NOUN Case=Nom Person=3"),
    ],
)
def test_cells_that_a_treebank_keeps_apart_stay_apart(write, first, second):
    cells = mv.read_corpus(treebank(write, first, second), "kk").tokens["cell"].tolist()
    assert [match(cell, cells) for cell in cells] == [cells[:1], cells[1:]]


def test_nested_brackets_keep_the_possessor_apart():
    assert features("N;DAT(PL;PSS(1,SG))") == {"N", "DAT", "PL", "PSS:1", "PSS:SG"}
    assert features("N;DAT(PSS(1,PL);SG)") == features("N;DAT;SG;PSS1P")


@pytest.mark.parametrize(
    ("language", "tag", "right", "wrong"),
    [
        ("tr", "NOUN Case=Dat Number=Sing", "N;DAT;SG", "N;DAT;SG;PSS3S"),
        ("fi", "NOUN Case=Ess Number=Sing", "N;FRML;SG", "N;IN+ESS;SG"),
        ("et", "NOUN Case=Ess Number=Sing", "N;ESS;SG", "N;IN+ESS;SG"),
        ("se", "NOUN Case=Loc Number=Sing", "N;PRP;SG", "N;FRML;SG"),
        ("fi", "VERB Number=Sing Person=0", "V;PRS;3;SG", "V;PRS;1;SG"),
        ("hu", "VERB Definite=Def Mood=Imp", "V;SBJV;ACC(DEF)", "V;SBJV;ACC(INDF)"),
        ("eu", "VERB Person[abs]=1 Person[dat]=2", "V;ARGABS1;ARGIO2", "V;ARGABS2;ARGIO1"),
        ("sv", "ADJ Case=Nom Degree=Cmp", "ADJ;COMPV;DEF", "ADJ;SPRL;DEF"),
    ],
)
def test_a_treebanks_cell_finds_its_tables(language, tag, right, wrong):
    gold = cell_of("UPosTag=" + tag.replace(" ", "|"), language)
    assert match(gold, [wrong, right], language) == [right]


def test_a_data_frame_is_tidied_as_a_file_is(write):
    rows = [["go ", "V;PST", " went"], ["go", "V;PST ", "went"], ["go", "V;NFIN", "go"]]
    file = write("t.tsv", "".join(f"{lexeme}\t{form}\t{cell}\n" for lexeme, cell, form in rows))
    frame = pd.DataFrame(rows, columns=["lexeme", "cell", "form"])
    pd.testing.assert_frame_equal(mv.read_paradigms(frame), mv.read_paradigms(file))
    assert len(mv.read_paradigms(frame)) == 2
