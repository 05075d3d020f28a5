from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import morphvec as mv
from morphvec.data import corpora
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpus import Corpus
from morphvec.data.fetching import Download
from morphvec.data.paradigms import french
from morphvec.notebook.boxes.cells import cells as box
from morphvec.recovery import defaults, estimate, evaluation, settings, shape, splitting

PAST = [PRETERIT, PARTICIPLE]
CUES = {"A": "ka", "B": "lo", "C": "mu"}


def paradigms(rows):
    return pd.DataFrame(rows, columns=["lexeme", "cell", "form"])


def speak(table, cues, size=3_000):
    """A text in which a particle gives the cell of the next word, and those words' true cells."""
    said, rng = table.sample(size, replace=True, random_state=0), np.random.default_rng(0)
    lines = ([f"n{rng.integers(30)}", cues[row.cell], row.form, "."] for row in said.itertuples())
    stream = (token for line in lines for token in [*((word, None, None) for word in line), None])
    return Corpus.from_tokens("invented", stream, "und"), said.set_axis(np.arange(size) * 4 + 2)


@pytest.fixture(scope="module")
def invented():
    """Verbs 0 to 7 have three forms; verb 8 has two, and verb 9 has one."""
    table = paradigms(
        (f"v{number}", cell, f"v{number}{ending}")
        for number, endings in enumerate([*["abc"] * 8, "aac", "aaa"])
        for cell, ending in zip(CUES, endings, strict=True)
    )
    return table, *speak(table, CUES)


@pytest.fixture(scope="module")
def english(brown):
    return mv.learn_cells(brown, background=None)


def test_two_way_and_three_way_syncretism_in_any_language(invented):
    table, corpus, truth = invented
    labels = mv.recover_cells(corpus, table, encoder=None)
    assert list(labels) == ["form", "cell", "probability", "lexeme"]
    assert labels.index.equals(truth.index[truth["form"].isin(["v8a", "v9a"])])
    assert labels[["cell", "lexeme"]].equals(truth.loc[labels.index, ["cell", "lexeme"]])
    assert labels["probability"].between(0.8, 1).all()


def test_readings_cover_each_cell_and_add_up(invented):
    table, corpus, _ = invented
    readings = mv.learn_cells(corpus, table, encoder=None).readings("n1 lo v9a. n2 ka v8a.")
    assert readings["token"].tolist() == [2] * 4 + [6] * 3
    assert readings["cell"].fillna("").tolist() == ["", "A", "B", "C", "", "A", "B"]
    assert readings.groupby("token")["probability"].sum().tolist() == pytest.approx([1, 1])


def test_cells_that_nothing_tells_apart_share_the_probability_and_are_named(invented):
    table = pd.concat([invented[0], invented[0].query("cell == 'C'").assign(cell="=D`")])
    corpus, truth = speak(table, CUES | {"=D`": "ni"})
    with pytest.warns(UserWarning, match="tells (C from =D`|=D` from C)"):
        labels = mv.recover_cells(corpus, table, encoder=None)
    twins = labels[labels["form"].str.endswith("c")]
    assert twins["probability"].tolist() == pytest.approx([0.5] * len(twins))
    assert (labels["cell"] == "A")[truth["cell"][labels.index] == "A"].all()
    test = estimate.self_test(mv.learn_cells(corpus, table, encoder=None), corpus)
    assert test.failed and test.tested < 0.2


def test_a_feature_that_one_tense_shows_is_borrowed_by_another():
    endings = {"V;FUT;1": "ai", "V;FUT;3": "a", "V;COND;1": "ais", "V;COND;3": "ais"}
    table = paradigms(
        (f"v{n}", cell, f"v{n}{end}") for n in range(9) for cell, end in endings.items()
    )
    corpus, truth = speak(table, {cell: "je" if cell[-1] == "1" else "il" for cell in endings})
    labels = mv.recover_cells(corpus, table, encoder=None)
    assert labels["cell"].equals(truth["cell"][labels.index])


def test_a_frequent_word_that_a_rare_lexeme_happens_to_spell_gets_no_cell(invented):
    table, corpus, _ = invented
    stapling = paradigms([("staple", "A", "n3"), ("staple", "B", "n3"), ("staple", "C", "n3c")])
    labels = mv.recover_cells(corpus, pd.concat([table, stapling]), encoder=None)
    assert labels["cell"].isna().equals(labels["form"] == "n3")
    assert labels["lexeme"].isna().equals(labels["form"] == "n3")


def test_the_self_test_fails_when_contexts_say_nothing(invented):
    table, corpus, _ = invented
    test = estimate.self_test(mv.learn_cells(corpus, table, encoder=None), corpus)
    assert test.accuracy.value > 0.99 and test.tested == pytest.approx(1) and not test.failed
    blind, _ = speak(table, dict.fromkeys(CUES, "ka"))
    test = estimate.self_test(mv.learn_cells(blind, table, encoder=None), blind)
    assert test.chance == pytest.approx(0.4, abs=0.02)  # 2 parts at 1/2, and 3 at 1/3
    assert test.accuracy.value == pytest.approx(test.chance, abs=0.06)
    assert test.failed


def test_counts_follow_the_contexts_and_not_an_even_split(invented):
    table = invented[0]
    corpus, truth = speak(
        pd.concat([table, *[table.query("form == 'v9a' and cell == 'B'")] * 5]), CUES
    )
    counts = mv.count_cells(corpus, table, encoder=None).set_index(["lexeme", "cell"])
    true = truth.groupby(["lexeme", "cell"]).size()
    assert true["v9", "B"] > 4 * true["v9", "A"]
    assert counts["tokens"].tolist() == pytest.approx(true.tolist(), rel=0.06)
    assert true.between(counts["low"], counts["high"]).all()
    assert counts["unambiguous"]["v8"].tolist() == [0, 0, true["v8", "C"]]


def test_another_languages_table_is_not_taught_by_the_english_background(invented):
    table, corpus, _ = invented
    as_english = replace(corpus, language="en")
    pd.testing.assert_frame_equal(
        *(mv.recover_cells(text, table, encoder=None) for text in (as_english, corpus))
    )


def test_a_model_knows_forms_that_its_text_lacked(invented):
    table, corpus, _ = invented
    unseen = paradigms([("new", "A", "newa"), ("new", "B", "newa")])
    model = mv.learn_cells(corpus, pd.concat([table, unseen]), encoder=None)
    assert model.label("n1 lo newa.")[["lexeme", "cell"]].to_numpy().tolist() == [["new", "B"]]


def test_a_sentence_is_labelled_as_it_is_alone_when_there_is_a_background(brown):
    background = brown.sample(150_000)
    verbs = "walked talked opened closed called moved turned played asked helped".split()
    drill = " ".join(f"She has {verb} it. She {verb} it." for verb in verbs * 5)
    model = mv.learn_cells(background, background=None)
    labels = mv.recover_cells(model.as_corpus(drill), background=background)
    assert labels["cell"].tolist() == [PARTICIPLE, PRETERIT] * 50
    alone = mv.recover_cells(model.as_corpus("She has walked it."), background=background)
    assert labels["probability"].iloc[0] == pytest.approx(alone["probability"].iloc[0])


@pytest.mark.parametrize(
    ("sentence", "word", "cell", "source"),
    [
        ("Was the door opened?", "opened", PARTICIPLE, "table"),
        ("Has she walked home?", "walked", PARTICIPLE, "table"),
        ("He was arrested and charged.", "charged", PARTICIPLE, "table"),
        ("The soldiers left.", "soldiers", "N;PL", "guess"),
        ("Two states voted.", "states", "N;PL", "guess"),
        ("She texted me.", "texted", PRETERIT, "guess"),
        ("He has rizzed her.", "rizzed", PARTICIPLE, "guess"),
        ("It's a dog.", "'s", "V;PRS;3;SG", "table"),
        ("John's dog barked.", "'s", "none", "guess"),
        ("We're here.", "'re", "V;PRS", "table"),
    ],
)
def test_textbook_sentences(english, sentence, word, cell, source):
    labels = english.label_all(sentence).fillna("none").set_index("form")
    assert labels.loc[word, ["cell", "source"]].tolist() == [cell, source]


def test_every_word_has_a_row_and_its_readings_add_up(english):
    text = english.as_corpus("In 1999, she rizzed the soldiers and walked home.")
    labels = english.label_all(text)
    assert labels.index.tolist() == np.flatnonzero(text.word_mask()).tolist()
    assert labels["lexeme"].dropna().tolist() == ["walk"]
    readings = english.all_readings(text)
    np.testing.assert_allclose(readings.groupby("token")["probability"].sum(), 1)
    likeliest = readings.loc[readings.groupby("token")["probability"].idxmax(), "cell"]
    assert likeliest.fillna("").tolist() == labels["cell"].fillna("").tolist()


def test_a_text_that_is_not_english_is_refused(write):
    dutch = "De kinderen hebben gisteren in de tuin gespeeld, maar het was veel te koud voor hen."
    with pytest.raises(mv.MorphvecError, match="read as English.*language="):
        mv.annotate(mv.read_corpus(write("a.txt", dutch)))


def test_a_correction_stands_and_teaches_the_other_tokens(invented):
    table = pd.concat([invented[0], invented[0].query("cell == 'C'").assign(cell="D")])
    corpus, truth = speak(table, CUES | {"D": "ni"})
    twins = truth[truth["form"].str.endswith("c")]
    given = twins[["cell"]].head(40).copy()
    given.iloc[0] = None
    labels = mv.annotate(corpus, table, encoder=None, corrections=given)
    own = labels.loc[given.index]
    assert own["cell"].equals(given["cell"]) and set(own["source"]) == {"correction"}
    assert (own["probability"] == 1).all()
    others = twins.index[40:]
    assert (labels["cell"][others] == twins["cell"][others]).mean() > 0.95
    before = mv.annotate(corpus, table, encoder=None)
    assert (before["cell"][others] == twins["cell"][others]).mean() < 0.7


def test_a_correction_may_name_a_cell_that_the_table_lacks(invented):
    table, corpus, truth = invented
    given = pd.DataFrame({"cell": "N;VOC;SG"}, truth.index[truth["form"] == "v9a"][:1])
    labels = mv.recover_cells(corpus, table, encoder=None, corrections=given)
    assert labels.loc[given.index[0], ["cell", "source"]].tolist() == ["N;VOC;SG", "correction"]
    assert (labels["cell"] == "N;VOC;SG").sum() == 1


def test_editing_a_setting_changes_a_cached_answer(invented, monkeypatch):
    table, corpus, _ = invented
    monkeypatch.setattr(defaults, "_SLOW", 0)
    first = mv.recover_cells(corpus, table, encoder=None)["probability"].mean()
    monkeypatch.setattr(settings, "PENALTY", 100_000 * settings.PENALTY)
    assert mv.recover_cells(corpus, table, encoder=None)["probability"].mean() < first - 0.1


def test_english_nouns_get_no_cell_and_verbs_keep_theirs(english):
    nouns = english.label("They paid the cost. He sat on the ground. It was a good set.")
    assert nouns.dropna()["form"].tolist() == ["paid", "sat"]
    verbs = english.label(
        "She walked home. She has walked home. It was cut by him. They will cut it."
    )
    assert verbs["cell"].tolist() == [PRETERIT, PARTICIPLE, PARTICIPLE, "V;NFIN"]
    assert english.label("He was very tired.")["cell"].tolist() == [PARTICIPLE]
    assert english.label("Hello!").empty


def test_capitals_change_nothing(english):
    text = "they have walked home and he was called."
    columns = ["cell", "probability"]
    pd.testing.assert_frame_equal(
        english.label(text.upper())[columns], english.label(text)[columns]
    )


def test_brown_alone_is_accurate_and_calibrated(brown, english):
    labels = english.label(brown)
    scored = evaluation.score(brown, labels, english.table, PAST)
    assert scored["correct"].mean() > evaluation.controls(scored).mean().max() + 0.1
    assert scored["probability"].mean() == pytest.approx(scored["correct"].mean(), abs=0.04)
    assert labels["cell"][brown.tags[labels.index] == "nn"].isna().mean() > 0.85


def test_tags_and_lemmas_are_never_read(brown):
    text = brown.sample(10_000)
    bare = replace(text, tokens=text.tokens[["sentence", "form"]], tags=None)
    pd.testing.assert_frame_equal(
        *(mv.recover_cells(each, background=None) for each in (bare, text))
    )


def test_a_cached_background_is_not_read_again(brown, write, monkeypatch):
    read = []
    monkeypatch.setitem(
        corpora._NAMED, "a sample", lambda: read.append("a sample") or brown.sample(20_000)
    )
    monkeypatch.setitem(defaults.BACKGROUNDS, "en", "a sample")
    page = mv.read_corpus(write("a.txt", "It was opened."))
    assert [mv.recover_cells(page)["cell"][2] for _ in range(2)] == [PARTICIPLE] * 2
    assert read == ["a sample"]


@pytest.mark.parametrize(
    "function", [mv.annotate, mv.recover_cells, mv.learn_cells, mv.count_cells]
)
def test_bad_arguments_are_explained(function, invented):
    table, corpus, _ = invented
    with pytest.raises(mv.MorphvecError, match="read_corpus"):
        function("She walked.")
    with pytest.raises(mv.MorphvecError, match="encoder must be"):
        function(corpus, table, encoder=3)
    with pytest.raises(mv.MorphvecError, match="nothing to learn from"):
        function(corpus, table.assign(form="absent"), encoder=None)
    with pytest.raises(mv.MorphvecError, match="no paradigms for 'und'.*UniMorph"):
        function(corpus, encoder=None)


def test_the_box_shows_every_form_and_says_why_it_has_none(english):
    assert len(box(english, 'She <a href="x">walked</a>.').get_yticklabels()) == 1
    assert len(box(english, "<b>walked</b> " + "and talked " * 19).get_yticklabels()) == 20
    with pytest.raises(
        mv.MorphvecError, match="just one: went. The paradigms do not list: blorped"
    ):
        box(english, "went, blorped")


TABLE = paradigms(
    [
        ("eat", PRETERIT, "ate"),
        ("eat", PARTICIPLE, "eaten"),
        *((verb, cell, verb + "ed") for verb in ("walk", "talk") for cell in PAST),
    ]
)


def brown_like(line):
    pairs = (item.split("/") for item in line.split())
    return Corpus.from_tokens("", [(word, None, tag) for word, tag in pairs])


def test_scoring_and_retagging_by_hand():
    text = brown_like("ate/vbd walked/vbd walked/vbn walked/vbn talked/vbd walked/jj walked/vbg")
    labels = pd.DataFrame({"cell": [PRETERIT, PRETERIT, PARTICIPLE, None, None, None]}, range(1, 7))
    assert evaluation.match(text, labels, TABLE)["status"].tolist()[3:] == [
        "scored",
        "the text gives no cell",
        "the text's cell is none of the form's",
    ]
    scored = evaluation.score(text, labels, TABLE)
    assert scored["correct"].tolist() == [True, False, True, False]
    chance, _, held_out, oracle = evaluation.controls(scored).T.to_numpy().tolist()
    assert chance == [0.5] * 4
    assert oracle == [0, 1, 1, 1]
    assert held_out[0] == held_out[3] == 0  # the other tokens point the other way
    cells = splitting.retag(text, labels, TABLE).tokens["cell"].astype("str").fillna("")
    assert cells.tolist() == [PRETERIT] * 3 + [PARTICIPLE] + [""] * 3


def test_every_noun_with_a_case_is_scored_and_no_cell_is_wrong():
    tags = [
        "NOUN|Case=Acc|Number=Sing",
        "PROPN|Case=Gen",
        "ADJ|Case=Dat|Number=Plur",
        "PRON|Case=Acc",
    ]
    text = Corpus.from_tokens("", [("x", "x", f"UPosTag={tag}") for tag in tags * 2], "is")
    cells = ["N;ACC;SG;DEF", "N;GEN;PL", "N;DAT;PL", "N;ACC;SG", "N;ACC;PL", "V;GEN"]
    scored = evaluation.score_all(text, pd.DataFrame({"cell": cells}))
    assert scored["correct"].to_dict() == {0: True, 1: True, 2: True, 4: False, 5: False, 6: False}


def test_gold_is_matched_by_its_features():
    table = paradigms([("x", "N;SG;NOM;INDF", "x"), ("x", "N;SG;ACC;INDF", "x")])
    text = Corpus.from_tokens("", [("x", "x", "UPosTag=NOUN|Case=Acc|Number=Sing")] * 2, "is")
    scored = evaluation.score(text, table[["cell"]], table)
    assert scored["correct"].tolist() == [False, True]


def test_the_shape_of_a_paradigm(invented):
    table, corpus, truth = invented
    assert shape.sharing(table).loc["A"].tolist() == [1, 0.2, 0.1]
    assert shape.syncretisms(corpus, table)[["pattern", "tokens"]].to_numpy().tolist() == [
        [("A", "B", "C"), (truth["form"] == "v9a").sum()],
        [("A", "B"), (truth["form"] == "v8a").sum()],
    ]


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
    table = french.paradigms.__wrapped__()
    patterns = shape.patterns(table, table["form"]).map(" | ".join)
    assert patterns["redis"] == "V;IND;PRS;1;SG | V;IND;PRS;2;SG"
    assert patterns["redites"] == "V;IND;PRS;2;PL | V;POS;IMP;2;PL"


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
