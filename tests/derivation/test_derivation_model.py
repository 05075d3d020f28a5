import json
import pickle
from collections import Counter
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from invented_pairs import invented

import morphvec as mv
from morphvec.derivation import data
from morphvec.derivation.lexicon import Lexicon
from morphvec.derivation.rules import Rule, align
from morphvec.derivation.spelling import Spelling
from morphvec.derivation.writing import find_vowels
from morphvec.notebook.boxes.derivations import derivations


def test_rules_by_hand():
    assert align("able", "inability") == Rule("", "in", "le", "ility")
    suffixes = Counter({"er": 9, "ner": 1, "ly": 9, "y": 2})
    assert align("run", "runner", suffixes).apply("plod") == "plodder"
    assert align("formal", "formally", suffixes).apply("quick") == "quickly"
    assert align("haus", "häuschen").apply("baum") == "bäumchen"
    assert align("able", "ably").apply("kind") is None
    assert align("happy", "unhappy").apply("kind") == "unkind"


@given(*[st.text("aäáel", max_size=4)] * 4)
def test_a_rule_remakes_its_pair(start, end, new_start, new_end):
    base, derived = f"{start}b{end}", f"{new_start}b{new_end}"
    assert align(base, derived, Counter(["a", "e", "l"])).apply(base) == derived


@pytest.fixture(scope="module")
def small_model():
    return mv.DerivationModel(None).fit(invented(48, 0))


def test_any_transformations_from_a_few_dozen_pairs(small_model):
    test = invented(60, 1).set_axis([7] * 60)
    answers = pickle.loads(pickle.dumps(small_model)).predict(test.drop(columns="derived"))
    assert answers.index.equals(test.index)
    assert answers.tolist() == test["derived"].tolist()


def test_a_taught_exception_is_remembered():
    train = pd.concat(
        [invented(48, 0), pd.DataFrame([("go", "DOER", "wender")], columns=data.COLUMNS)]
    )
    assert mv.DerivationModel(None).fit(train).predict(train).tolist() == train["derived"].tolist()


def test_one_rule_for_all():
    train = invented(48, 0).assign(transformation="RE", derived=lambda pairs: "re" + pairs["base"])
    assert mv.DerivationModel(None).fit(train).predict(train[:1].assign(base="wug")).tolist() == [
        "rewug"
    ]


def test_unknown_transformations_get_one_message(small_model):
    test = pd.DataFrame({"base": "pilat", "transformation": ["X", "NOT", "Y"]})
    with pytest.warns(UserWarning, match="X, Y. The known ones are DOER, NOT") as caught:
        answers = small_model.predict(test)
    assert (answers.fillna("").tolist(), len(caught)) == (["", "ompilat", ""], 1)
    with pytest.warns(UserWarning):
        assert small_model.predict(test[:1]).isna().all()
    assert small_model.predict(test[:0]).empty


def test_bad_tables(small_model):
    for call, message in [
        (lambda: mv.DerivationModel(None).predict(invented(2, 0)), "fit first"),
        (lambda: mv.DerivationModel(None).fit(invented(4, 0)), "too few"),
        (lambda: small_model.predict(invented(2, 0).assign(base=np.nan)), "Row 0: base"),
        (lambda: small_model.predict(invented(2, 0)[["base"]]), "columns"),
    ]:
        with pytest.raises(mv.MorphvecError, match=message):
            call()


def test_english():
    train, dev, _ = data.load("nomlex")
    model = mv.DerivationModel().fit(train[:800])
    assert (model.predict(dev) == dev["derived"]).mean() > 0.85
    ranked = model.rank(
        pd.DataFrame({"base": "wug", "transformation": ["SUBJECT", "ADJ-ADV"]}), 100
    )
    assert ranked.query("rank == 1")["derived"].tolist() == ["wugger", "wugly"]
    assert ranked.groupby("row")["score"].sum().tolist() == pytest.approx([1, 1])
    # Each of these looks like a listed word: glint, spoor, snarer, ferrule.
    nonce = pd.DataFrame({"base": ["gling", "spow", "snarfle", "fep"], "transformation": "SUBJECT"})
    assert model.predict(nonce).tolist() == ["glinger", "spower", "snarfler", "fepper"]


def table(**transformations):
    """Pairs from text such as "bake:baker run:runner"."""
    rows = [
        (pair.split(":")[0], name, pair.split(":")[1])
        for name, pairs in transformations.items()
        for pair in pairs.split()
    ]
    return pd.DataFrame(rows, columns=data.COLUMNS)


LANGUAGES = {
    "capitals and umlaut": (
        "de",
        table(
            adjective="Freund:freundlich Kind:kindlich Herbst:herbstlich Tag:täglich Mann:männlich "
            "Gott:göttlich Wort:wörtlich Sport:sportlich Amt:amtlich",
            action="prüfen:Prüfung lösen:Lösung heizen:Heizung ordnen:Ordnung wohnen:Wohnung",
            small="Haus:Häuschen Baum:Bäumchen Hut:Hütchen Tisch:Tischchen Bett:Bettchen",
            negative="klar:unklar gern:ungern schön:unschön Glück:Unglück Ruhe:Unruhe",
        ),
        table(
            adjective="Feind:feindlich Jahr:jährlich",
            action="grüßen:Grüßung",
            small="Fuß:Füßchen Maus:Mäuschen",
            negative="Sinn:Unsinn frei:unfrei",
        ),
    ),
    "stress marks on bases alone": (
        "ru",
        table(
            quality="но́вый:новость ста́рый:старость сме́лый:смелость го́рдый:гордость глупый:глупость",
            start="пе́ть:запеть игра́ть:заиграть крича́ть:закричать пла́кать:заплакать цвести:зацвести",
        ),
        table(quality="сла́бый:слабость", start="говори́ть:заговорить"),
    ),
    "a moving accent and a final sigma": (
        "el",
        table(
            adjective="τύπος:τυπικός φίλος:φιλικός νόμος:νομικός λόγος:λογικός χρόνος:χρονικός "
            "κόσμος:κοσμικός ουρανός:ουρανικός",
            small="σπίτι:σπιτάκι τραπέζι:τραπεζάκι παιδί:παιδάκι χέρι:χεράκι ποτήρι:ποτηράκι",
        ),
        table(adjective="τόπος:τοπικός πόλεμος:πολεμικός", small="καράβι:καραβάκι"),
    ),
    "vowel harmony and a dotless i": (
        "tr",
        table(
            having="tuz:tuzlu su:sulu yol:yollu ev:evli ses:sesli dil:dilli at:atlı tat:tatlı "
            "kar:karlı süt:sütlü göz:gözlü güç:güçlü akıl:akıllı sınır:sınırlı kir:kirli "
            "şeker:şekerli para:paralı umut:umutlu renk:renkli İzmir:İzmirli Ankara:Ankaralı"
        ),
        table(having="buz:buzlu yağ:yağlı gül:güllü biber:biberli Iğdır:Iğdırlı İznik:İznikli"),
    ),
    "capitals that are letters": (
        None,
        table(
            of="miSr:miSriy~ waTan:waTaniy~ Earab:Earabiy~ Tib:Tibiy~ baHr:baHriy~ Sayf:Sayfiy~ "
            "qamar:qamariy~ $aEb:$aEbiy~ Eilm:Eilmiy~ naHw:naHwiy~"
        ),
        table(of="Harb:Harbiy~ $axS:$axSiy~"),
    ),
    "no letters": (
        "zh",
        table(
            ize="现代:现代化 工业:工业化 城市:城市化 自动:自动化 全球:全球化",
            doer="作:作者 读:读者 记:记者 学:学者 消费:消费者",
        ),
        table(ize="国际:国际化", doer="劳动:劳动者"),
    ),
}


@pytest.mark.parametrize(("language", "train", "test"), LANGUAGES.values(), ids=LANGUAGES)
@pytest.mark.filterwarnings("error")
def test_other_ways_of_writing(language, train, test):
    model = mv.DerivationModel(language).fit(train)
    assert model.predict(test).tolist() == test["derived"].tolist()
    assert model.predict(train).tolist() == train["derived"].tolist()


def test_words_are_looked_up_as_wordfreq_folds_them():
    for language, word in [("de", "Straße"), ("el", "λόγος"), ("ru", "кида́ть"), ("tr", "IŞIK")]:
        lexicon = Lexicon(language, None, ())
        assert word in lexicon
        assert word + "qx" not in lexicon


def test_a_tone_keeps_two_vectors_apart():
    space = KeyedVectors(2)
    space.add_vectors(["ọkọ", "ọkọ\u0301"], np.eye(2))
    assert Lexicon(None, space, ()).places(["ọkọ\u0301", "ọkọ"]).tolist() == [1, 0]


def test_the_wrong_language_gets_a_warning():
    with pytest.warns(UserWarning, match="language='en'"):
        mv.DerivationModel(without="vectors").fit(LANGUAGES["stress marks on bases alone"][1])


def test_vowels_are_found_in_any_alphabet():
    words = "мама папа луна рука нога пила сила липа лапа мука гора пора куры рыба сыро мыло"
    assert find_vowels(words.split()) == set("ауоиы")
    assert find_vowels([*words.split(), "banana"]) - set("ban") == set("ауоиы")


def test_a_taught_word_comes_first_whatever_else_was_taught():
    train = invented(48, 0)
    second_answers = train[:6].assign(derived=train["base"] + "um")
    oddities = table(DOER="go:wender pilat:Pilatek за́мок:a замо́к:b замок:c")
    train = pd.concat([train, second_answers, oddities]).drop_duplicates()
    model = mv.DerivationModel(None).fit(train)
    assert model.predict(oddities).tolist() == oddities["derived"].tolist()
    ranked = model.rank(second_answers)
    assert ranked["taught"].equals(ranked["rank"] <= 2)


def test_pairs_that_share_no_rule():
    train = table(
        odd=" ".join(f"{letter * 3}:{letter}{n}" for n, letter in enumerate("abcdefghij"))
    )
    assert mv.DerivationModel(None).fit(train).predict(train).equals(train["derived"])


def test_a_rules_chance_by_hand():
    pairs = pd.DataFrame(
        {"stem": ["pat", "pit", "pan"], "word": ["pata", "pita", "pano"], "kind": 0}
    )
    spelling = Spelling(pairs)
    asked = pd.DataFrame({"stem": ["cut", "pat"], "word": ["cuta", "pata"], "kind": 0})
    chances = np.exp(spelling.describe(asked.assign(rule=[Rule("", "", "", "a")] * 2)))
    overall = np.array([2.01 / 4, 1.01 / 3])  # *pat* does not count its own pair
    assert chances["overall"].tolist() == pytest.approx(overall)
    in_t = np.array([2, 1])
    assert chances["ending 1"].tolist() == pytest.approx((in_t + 3 * overall) / (in_t + 3), 1e-4)


def test_a_saved_model_gives_the_same_ranking(tmp_path):
    train, test = invented(48, 0), invented(20, 1)
    space, words = KeyedVectors(5), sorted({*train["base"], *train["derived"], *test["base"]})
    space.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 5)))
    model = mv.DerivationModel(None, space, seed=3, without=["family"]).fit(train)
    model.save(tmp_path / "model")
    loaded = mv.DerivationModel.load(str(tmp_path / "model"))
    pd.testing.assert_frame_equal(loaded.rank(test), model.rank(test), check_exact=True)


def test_the_first_file_format_opens_and_others_are_refused(tmp_path, write):
    def saved(version):
        settings = {"language": None, "seed": 0, "without": []}
        record = {
            "version": version,
            "settings": settings,
            "pairs": invented(48, 0).to_dict("list"),
        }
        with ZipFile(tmp_path / f"{version}.zip", "w") as archive:
            archive.writestr("model.json", json.dumps(record))
        return tmp_path / f"{version}.zip"

    assert mv.DerivationModel.load(saved(1)).predict(table(NOT="pilat:"))[0] == "ompilat"
    for file, message in [
        (saved(2), "later release"),
        (write("short.zip", saved(1).read_bytes()[:200]), "damaged"),
        (write("model.pkl", pickle.dumps({})), "did not write it"),
        (tmp_path / "absent.zip", "Cannot read"),
    ]:
        with pytest.raises(mv.MorphvecError, match=message):
            mv.DerivationModel.load(file)


def test_the_box_says_why_it_has_no_answer():
    model = mv.DerivationModel(None).fit(table(T=" ".join(f"{c}ota:{c}otek" for c in "bcdfghjklm")))
    assert derivations(model, "Zota").get_yticklabels()[0].get_text() == "T: zotek"
    for text, message in [
        ("two words", "one word"),
        ("top", "No rule"),
        ("я", "never"),
        ("a" * 101, "100"),
    ]:
        with pytest.raises(mv.MorphvecError, match=message):
            derivations(model, text)


def test_saving_replaces_only_a_saved_model(small_model, tmp_path, write):
    small_model.save(tmp_path / "model.zip")
    small_model.save(tmp_path / "model.zip")
    with ZipFile(tmp_path / "model.zip", "a") as archive:
        archive.writestr("notes.txt", "mine")
    for file in (tmp_path / "model.zip", write("pairs.csv", "bake,agent,baker\n")):
        before = file.read_bytes()
        with pytest.raises(mv.MorphvecError, match="not a saved model"):
            small_model.save(file)
        assert file.read_bytes() == before


@pytest.mark.parametrize("name", ["language", "seed", "without", "pairs"])
@pytest.mark.parametrize("value", [-5, "many", [["a"]], {"a": None}])
def test_a_model_that_was_edited_by_hand_gets_a_message(tmp_path, name, value):
    settings = {"language": None, "seed": 0, "without": []}
    record = {"version": 1, "settings": settings, "pairs": invented(48, 0).to_dict("list")}
    (record if name == "pairs" else settings)[name] = value
    with ZipFile(tmp_path / "edited.zip", "w") as archive:
        archive.writestr("model.json", json.dumps(record))
    with pytest.raises(mv.MorphvecError, match="edited.zip"):
        mv.DerivationModel.load(tmp_path / "edited.zip")


def test_a_vector_with_nan_is_named():
    space = KeyedVectors(2)
    space.add_vectors(["bake", "baker"], np.array([[1, 0], [np.nan, 1]]))
    with pytest.raises(mv.MorphvecError, match="'baker' holds NaN"):
        mv.DerivationModel(None, space)
