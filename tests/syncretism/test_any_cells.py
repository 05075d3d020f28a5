"""The experiments on a made-up language, in which some nouns have one form for two cases."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import morphvec as mv
from morphvec.data.corpus import join
from morphvec.notebook.boxes.votes import votes
from morphvec.syncretism import diagnosis, matching, solvers
from morphvec.syncretism.setting import prepare
from morphvec.vectors.training import count_words

CASES = "N;NOM;SG N;ACC;SG"
QUICK = {"min_count": 10, "epochs": 20, "sample": 0}


def corpus_of(sentences, language="xx"):
    stream = (token for sentence in sentences for token in [*sentence, None])
    return mv.Corpus.from_tokens("toy", stream, language)


@pytest.fixture(scope="module")
def nouns():
    """Nouns 0 to 4 add -m in the accusative. Each noun and each case has its own company."""
    rng, sentences = np.random.default_rng(0), []
    for noun in [*rng.integers(20, size=3_000), 99]:
        case = rng.choice(["Nom", "Acc", "Gen"])
        ending = {"Nom": "", "Acc": "m" * int(noun < 5), "Gen": "s"}[case]
        company = [f"{case}{rng.integers(3)}", f"topic{noun}x{rng.integers(3)}"]
        word = f"nöun{noun}{ending}", f"nöun{noun}", f"UPosTag=NOUN|Case={case}|Number=Sing"
        sentences.append([word, *((form, form, "UPosTag=X") for form in company)])
    return corpus_of(sentences)


@pytest.fixture(scope="module")
def setting(nouns):
    return prepare([nouns], [0], QUICK, cells=CASES, paradigms="attested")[0]


def test_the_lexemes_and_references_are_found(setting):
    assert set(setting.references.index) == {f"nöun{number}" for number in range(5)}
    assert set(setting.syncretic.index) == {f"nöun{number}" for number in range(5, 20)}
    assert "paradigms from tagged text" in setting.label
    methods = {"voting": solvers.voting, "mean": solvers.mean_shift, "ours": matching.match}
    assert setting.solve(methods, cell_only=True)["correct"].mean() > 0.9


def test_cells_are_matched_by_their_features(nouns, setting):
    table = setting.paradigms.replace({"N;NOM;SG": "nom.sg", "N;ACC;SG": "acc.sg"})
    (other,) = prepare([nouns], [], QUICK, cells=["SG;NOM;N", "N;ACC(SG)"], paradigms=table)
    pd.testing.assert_frame_equal(other.lexemes, setting.lexemes)
    assert other.label == "toy"


def verb(form, lemma, features):
    return [(form, lemma, f"UPosTag=VERB|{features}")]


PRESENT = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"


def test_a_cell_takes_only_the_labels_that_fit_it_best():
    tags = [PRESENT, PRESENT.replace("Ind", "Sub"), "Mood=Ind|Tense=Pres", "VerbForm=Part"]
    corpus = corpus_of([verb(form, "x", tag) for form, tag in zip("abcd", tags, strict=True)], "de")
    assert set(count_words(corpus, "V;PRS;3;SG V.PTCP").index) == {
        "a/V;PRS;3;SG",
        "b",
        "c",
        "d/V.PTCP",
    }


def test_a_taggers_slips_make_no_german_verb_syncretic():
    true = "besucht erlebt verkauft entdeckt zerstört studiert gehört übersetzt erzählt bewegt"
    pairs = [(form, form) for form in [*true.split(), "mündet", "umgesetzt"]]
    pairs += [("macht", "gemacht"), ("sagt", "gesagt"), ("gibt", "gegeben")]
    sentences = [verb(a, a, PRESENT) + verb(b, a, "VerbForm=Part") for a, b in pairs] * 2
    sentences.append(verb("gemacht", "macht", PRESENT))
    (german,) = prepare([corpus_of(sentences, "de")], [], {"min_count": 1})
    assert set(german.syncretic.index) == set(true.split())
    assert german.references.loc["macht", "source"] == "macht"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cells": None}, "Name two cells.*toy has tags for N;"),
        ({"cells": "N;NOM;SG"}, "Name two different cells"),
        ({"cells": "N;NOM;SG N;DAT;SG"}, "no tokens tagged N;DAT;SG.*such as N;"),
        ({"cells": "N;NOM;SG N;GEN;SG"}, "never share a form"),
        ({"paradigms": "en"}, "paradigms have no cell.*'attested'"),
        ({"references": "nöun1 nöun7"}, "'nöun7' is not"),
    ],
)
def test_a_message_names_what_would_help(nouns, options, message):
    with pytest.raises(mv.MorphvecError, match=message):
        prepare([nouns], [0], QUICK, **{"cells": CASES, "paradigms": "attested"} | options)


def test_the_advised_min_count_is_the_highest_that_works(nouns):
    def attempt(least):
        return prepare([nouns], [], {"min_count": least}, cells=CASES, paradigms="attested")

    with pytest.raises(mv.MorphvecError, match="lower min_count to") as caught:
        attempt(500)
    advised = int(str(caught.value).split()[-1].rstrip("."))
    attempt(advised)
    with pytest.raises(mv.MorphvecError, match="too few lexemes"):
        attempt(advised + 1)


def test_the_slides_references_and_their_stand_ins(brown):
    (english,) = prepare([brown], [], {}, "speak, eat")
    assert english.references.index.tolist() == ["speak", "do"]
    syncretic = english.lexemes.loc[["say", "get", "take", "come"], "syncretic"]
    assert syncretic.tolist() == [True, True, False, False]


def test_the_box_takes_any_form(setting):
    assert "For nöun7/N;NOM;SG" in votes(setting, 3, " Nöun7s").figure.get_suptitle()


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("ate", "16 tokens as preterit.*needs 20"),
        ("was", "two preterits"),
        ("yodelled", "no tokens as preterit or participle in brown"),
        ("loook", "not in the table of paradigms.*'look'"),
    ],
)
def test_the_box_says_why_it_has_no_answer(brown, word, reason):
    with pytest.raises(mv.MorphvecError, match=reason):
        votes(prepare([brown], [0], {})[0], 3, word)


def test_wrong_answers_are_sorted_by_hand(setting):
    given = {
        "nöun7/N;ACC;SG": None,
        "nöun7s": diagnosis.OWN_LEXEME,
        "nöun7": diagnosis.OWN_LEXEME,
        "nöun1m/N;ACC;SG": diagnosis.RIGHT_CELL,
        "nöun8/N;NOM;SG": diagnosis.NEITHER,
        "nöun8s": diagnosis.NEITHER,
    }
    answers = pd.DataFrame({"lexeme": "nöun7", "answer": list(given)})
    answers["correct"] = answers.index == 0
    wrong = diagnosis.wrong_answers(setting, answers)
    assert wrong["kind"].tolist() == list(given.values())[1:]


def test_rarefaction_is_the_mean_over_all_samples():
    tokens = "aaabbcd"
    for size in (1, 3, 7):
        expected = np.mean([len(set(sample)) for sample in combinations(tokens, size)])
        assert diagnosis.expected_types(np.array([3, 2, 1, 1]), size) == pytest.approx(expected)


def test_variety_keeps_to_the_sentence_and_ignores_frequency(nouns):
    def phrases(noun, company):
        for case, ending in (("Nom", ""), ("Acc", "m")):
            word = noun + ending, noun, f"UPosTag=NOUN|Case={case}|Number=Sing"
            yield from ([word, (other, other, "UPosTag=X")] for other in company)

    added = [*phrases("dull", ["same"] * 50), *phrases("lively", "abcd")]
    corpus = join("toy", [nouns, corpus_of(added)])
    (own,) = prepare([corpus], [], {"min_count": 2}, cells=CASES, paradigms="attested")
    found = diagnosis.variety(own, own.lexemes.loc[["dull", "lively"]])
    assert found.to_dict() == pytest.approx({"dull": 1 / 4, "lively": 1})
