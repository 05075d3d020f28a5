from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms import french
from morphvec.data.sources import Download
from morphvec.recovery import constructions, evaluation, shape
from morphvec.recovery.lexicon import Lexicon
from morphvec.recovery.model import retag

PAST = [PRETERIT, PARTICIPLE]
CUES = {"A": "ka", "B": "lo", "C": "mu"}


@pytest.fixture(scope="module")
def invented():
    """A language where a particle gives the cell. Verbs 0-7 have three forms; 8 has two, 9 one."""
    endings = [*["abc"] * 8, "aac", "aaa"]
    rows = [
        (f"v{n}", cell, f"v{n}{end}")
        for n, ends in enumerate(endings)
        for cell, end in zip(CUES, ends, strict=True)
    ]
    table, rng = pd.DataFrame(rows, columns=["lexeme", "cell", "form"]), np.random.default_rng(0)
    said = table.sample(3_000, replace=True, random_state=0)
    words = (
        [f"n{rng.integers(30)}", CUES[verb.cell], verb.form, "."] for verb in said.itertuples()
    )
    corpus = Corpus.from_tokens(
        "invented", (t for line in words for t in [*((w, None, None) for w in line), None]), "xx"
    )
    return corpus, table, said["cell"].set_axis(np.arange(3_000) * 4 + 2)


def test_two_way_and_three_way_syncretism_in_any_language(invented):
    corpus, table, truth = invented
    found = mv.recover_cells(corpus, table)
    assert list(found) == ["form", "cell", "probability"]
    assert found.index.equals(corpus.tokens.index[corpus.tokens["form"].isin(["v8a", "v9a"])])
    assert (found["cell"] == truth[found.index]).all()
    assert found["probability"].between(0.8, 1).all()


def test_english_does_not_teach_another_languages_table(invented):
    corpus, table, _ = invented
    unnamed = replace(corpus, language="en")
    pd.testing.assert_frame_equal(mv.recover_cells(unnamed, table), mv.recover_cells(corpus, table))


def test_the_estimate_is_chance_when_contexts_say_nothing(invented):
    corpus, table, _ = invented
    assert evaluation.estimate_accuracy(corpus, table, ["A", "B"]).value > 0.99
    forms = corpus.tokens["form"].where(~corpus.tokens["form"].isin(CUES.values()), "ka")
    blind = replace(corpus, tokens=corpus.tokens.assign(form=forms))
    assert evaluation.estimate_accuracy(blind, table, ["A", "B"]).value == pytest.approx(
        0.5, abs=0.06
    )


def test_one_page_gets_a_sound_answer(brown, write):
    page = mv.read_corpus(
        write("a.txt", "She walked home. She has walked home. It was cut by him. They will cut it.")
    )
    found = mv.recover_cells(page, background=brown)
    assert found["form"].tolist() == ["walked", "walked", "cut", "cut"]
    assert found["cell"].tolist() == [PRETERIT, PARTICIPLE, PARTICIPLE, "V;NFIN"]
    assert mv.recover_cells(mv.read_corpus(write("b.txt", "Hello !")), background=brown).empty


def test_brown_alone_is_accurate_and_calibrated(brown):
    scored = evaluation.score(
        brown, mv.recover_cells(brown, background=None), mv.read_paradigms("en"), PAST
    )
    assert scored["correct"].mean() > evaluation.commonest(scored, "form").mean() + 0.1
    assert scored["probability"].mean() == pytest.approx(scored["correct"].mean(), abs=0.04)


def test_tags_and_lemmas_are_never_read(brown, tmp_path, monkeypatch):
    text = brown.sample(30_000)
    expected = mv.recover_cells(text, background=None)
    monkeypatch.setenv("MORPHVEC_DATA", str(tmp_path))
    bare = replace(text, tokens=text.tokens[["sentence", "form"]], tags=None)
    pd.testing.assert_frame_equal(mv.recover_cells(bare, background=None), expected)


def test_nothing_to_learn_from(write):
    with pytest.raises(mv.MorphvecError, match="nothing to learn from"):
        mv.recover_cells(mv.read_corpus(write("a.txt", "She thought so.")), background=None)
    with pytest.raises(mv.MorphvecError, match="no paradigms for 'de'.*UniMorph"):
        mv.recover_cells(mv.read_corpus(write("a.txt", "Sie ging."), "de"))


TABLE = pd.DataFrame(
    [
        ("eat", PRETERIT, "ate"),
        ("eat", PARTICIPLE, "eaten"),
        ("walk", PRETERIT, "walked"),
        ("walk", PARTICIPLE, "walked"),
    ],
    columns=["lexeme", "cell", "form"],
)


def brown_like(line):
    return Corpus.from_tokens(
        "", [(word, None, tag) for word, tag in (item.split("/") for item in line.split())]
    )


def test_hiding_leaves_no_trace_of_the_contrast():
    text, table, truth = evaluation.hide(
        brown_like("Ate/vbd eaten/vbn walked/vbd"), TABLE, ["eat"], PAST
    )
    assert text.tokens["form"].tolist() == ["eat~", "eat~", "walked"]
    assert truth.to_dict() == {0: PRETERIT, 1: PARTICIPLE}
    assert evaluation.patterns(table).to_dict() == dict.fromkeys(
        ["eat~", "walked"], " | ".join(PAST)
    )


def test_scoring_and_retagging_by_hand():
    text = brown_like("ate/vbd walked/vbd walked/vbn walked/vbn walked/jj")
    labels = pd.DataFrame({"cell": PRETERIT, "homograph": [0, 0, 0, 0.9]}, [1, 2, 3, 4])
    scored = evaluation.score(text, labels, TABLE)
    assert scored["correct"].tolist() == [True, False, False]
    assert evaluation.commonest(scored, "form").tolist() == [False, True, True]
    assert retag(text, labels, TABLE).tokens["cell"].isin([PRETERIT]).tolist() == [True] * 4 + [
        False
    ]


def test_constructions():
    text = brown_like(
        "he/pps x/vbd has/hvz never/rb x/vbn was/bedz x/vbn the/at x/vbn man/nn x/vbn and/cc x/vbn"
    )
    found = constructions.constructions(text, text.tokens.query("form == 'x'").index)
    assert found.tolist() == [
        "preterit",
        "perfect",
        "passive",
        "adjectival",
        "reduced relative",
        "other participle",
    ]


def test_the_commoner_lexeme_explains_a_shared_form():
    table = pd.DataFrame(
        [
            ("see", "PST", "saw"),
            ("see", "PRS", "see"),
            ("saw", "PRS", "saw"),
            ("saw", "PST", "sawed"),
        ],
        columns=list(TABLE),
    )
    lexicon = Lexicon.of(table)
    _, weights = lexicon.explain(np.array([1_000, 10, 1_000, 0]))  # saw, sawed, see
    assert dict(zip(lexicon.cells[lexicon.readings[0]], weights[0], strict=True)) == pytest.approx(
        {"": 0, "PRS": 0.01, "PST": 1}, abs=0.005
    )


def test_the_shape_of_a_paradigm(invented):
    table = invented[1]
    table = pd.concat([table, table.query("cell == 'C'").assign(cell="D")])
    pairs = shape.pairs(shape.sharing(table))
    assert pairs.loc[("C", "D")].tolist() == [1, "systematic"]
    assert pairs.loc[("A", "B")].tolist() == [0.2, "accidental"]
    assert shape.anchors(table, pd.Series({"v0a": 5}))[["forms", "tokens"]].T.to_dict("list") == {
        "A": [8, 5],
        "B": [8, 0],
        "C": [0, 0],
        "D": [0, 0],
    }


def test_verbiste_templates(write, monkeypatch):
    present = "".join(
        f"<p><i>{ending}</i></p>" for ending in ["s", "s", "t", "sons", "tes", "sent"]
    )
    moods = f"<Indicatif><présent>{present}</présent></Indicatif>"
    moods += (
        "<Imperatif><imperatif-présent><p/><p/><p><i>tes</i></p></imperatif-présent></Imperatif>"
    )
    files = [
        write("c.xml", f'<c><template name="di:re">{moods}</template></c>'),
        write("v.xml", "<l><v><i>redire</i><t>di:re</t></v></l>"),
    ]
    monkeypatch.setattr(Download, "files", lambda self: files)
    found = evaluation.patterns(french.paradigms.__wrapped__())
    assert found["redis"] == "V;IND;PRS;1;SG | V;IND;PRS;2;SG"
    assert found["redites"] == "V;IND;PRS;2;PL | V;POS;IMP;2;PL"


@pytest.mark.parametrize(
    "content",
    [
        "eat\tate\tV;PST\n\nnull\tnan\tV;PST\n",
        "\ufeff# a comment\r\neat\t ate\tV;PST\r\n\t\t\r\nnull\tnan\tV;PST",
        'Lexeme,Cell,Form,Note\neat,"V;PST",ate,x\nnull,V;PST,nan,\n',
    ],
)
def test_a_users_table(write, content):
    table = mv.read_paradigms(write("t.tsv", content))
    assert table.to_numpy().tolist() == [["eat", PRETERIT, "ate"], ["null", PRETERIT, "nan"]]


@pytest.mark.parametrize("content", ["eat\tate\tV;PST\neat\teaten\n", "\neat\tV;PST\tate\n"])
def test_a_bad_table_names_its_line(write, content):
    with pytest.raises(mv.MorphvecError, match="line 2"):
        mv.read_paradigms(write("t.tsv", content))
