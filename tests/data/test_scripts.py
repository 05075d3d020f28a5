"""Words and sentences in any script, language codes, and choosing sentences."""

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from test_readers import row, sentences, tei

import morphvec as mv
from morphvec.data.readers.words import WordSplitter


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ml", "മഴ പെയ്തു. അവൻ പോയി.", ["മഴ പെയ്തു .", "അവൻ പോയി ."]),
        ("ar", "وصل سنة 2001. قال «لا». ذهب", ["وصل سنة 2001 .", "قال « لا » .", "ذهب"]),
        ("ti", "ሰብ፡መጺኡ።ማይ፡ሰትዩ፡፡", ["ሰብ መጺኡ ።", "ማይ ሰትዩ ።"]),
        ("sat", "ᱤᱧ ᱥᱮᱱ᱾ ᱟᱢ", ["ᱤᱧ ᱥᱮᱱ ᱾", "ᱟᱢ"]),
        ("fa", "من می\u200cروم. تو", ["من می\u200cروم .", "تو"]),
        ("he", 'צה"ל הגיע.', ['צה"ל הגיע .']),
        ("hy", "Նա եկավ: Ես էլ։", ["Նա եկավ :", "Ես էլ ։"]),
        ("ka", "მოვიდა? არა.", ["მოვიდა ?", "არა ."]),
        ("nav", "ʼazeeʼ naʼashǫʼii.", ["ʼazeeʼ naʼashǫʼii ."]),
        ("ru", "А. С. Грин жил, т.е. кто-то жил.", ["А. С. Грин жил , т.е. кто-то жил ."]),
        ("sme", "Son bođii 3. beaivve. de manai.", ["Son bođii 3 . beaivve .", "de manai ."]),
        ("sl", "»Pridi.« Šel je 3,5 km.", ["» Pridi . «", "Šel je 3,5 km ."]),
        ("it", "L'uomo dorme.", ["L' uomo dorme ."]),
        ("ja", "雨 が 降っ た。「寒い 。」風 も", ["雨 が 降っ た 。", "「 寒い 。 」", "風 も"]),
        ("km", "ខ្ញុំ\u200bទៅ\u200bផ្សារ។", ["ខ្ញុំ ទៅ ផ្សារ ។"]),
    ],
)
def test_words_and_sentences(write, language, text, expected):
    assert sentences(mv.read_corpus(write("a.txt", text), language)) == expected


@given(st.text('bмկმકોبሰ1,.;:!"()', max_size=12))
def test_words_end_where_the_regex_package_finds_unicodes_boundaries(tail):
    run = regex.sub(r"\.+|(?<!ક)ો", ".", "b" + tail).replace("..", ".,")
    assert WordSplitter("und")(run) == [*filter(None, regex.split(r"(?wV1)\b", run))]


@pytest.mark.parametrize("language", ["en", "ja", "und"])
@pytest.mark.parametrize(
    "text", ["雨が降ったので、傘を買った。", "今天下大雨了,我没有出门", "วันนี้ฝนตกหนักมาก เราจึงอยู่บ้าน"]
)
def test_text_without_spaces_is_refused(write, language, text):
    for file in (write("a.txt", text), write("a.xml", tei(f"<p>{text}</p>"))):
        with pytest.raises(mv.MorphvecError, match="spaces between its words"):
            mv.read_corpus(file, language)


@pytest.mark.parametrize("code", ["eng", "en-GB", "EN", "en_US"])
def test_any_code_of_a_language_gives_the_same(write, code):
    treebank = write("a.conllu", row("1", "sank", "sink", "VERB", "_", "Mood=Ind|Tense=Past"))
    for file in (treebank, write("a.txt", "It didn't.")):
        assert mv.read_corpus(file, code).cache_key == mv.read_corpus(file, "en").cache_key


def test_a_languages_name_is_no_code(write):
    with pytest.raises(mv.MorphvecError, match="ISO 639"):
        mv.read_corpus(write("a.txt", "Hei"), "Finnish")


@pytest.fixture
def talk(write):
    turns = [("Aunt", "one two"), ("Child", "three"), (None, "four"), ("Uncle", "five six")]
    lines = []
    for role, words in turns:
        lines += [f"# role = {role}"] * bool(role)
        lines += [row(str(n), word) for n, word in enumerate(words.split(), 1)] + [""]
    return write("talk.conllu", "\n".join(lines))


def test_sentences_are_chosen_by_their_comments(talk, tmp_path):
    adults = mv.read_corpus(f"{talk}[role = Aunt, Uncle]")
    assert sentences(adults) == ["one two", "five six"]
    assert sentences(mv.read_corpus(f"{talk}[role!=Child][role!=Aunt]")) == ["four", "five six"]
    assert mv.read_corpus(f"{talk}[role=Aunt,Uncle][1]").words == 2
    mv.write_corpus(adults, tmp_path / "adults.conllu")
    assert sentences(mv.read_corpus(f"{tmp_path}/adults.conllu[role=Uncle]")) == ["five six"]


@pytest.mark.parametrize(
    ("bracket", "message"), [("[role=aunt]", "Did you mean 'Aunt'"), ("[rol=Aunt]", "# rol =")]
)
def test_a_mistyped_comment_is_refused(talk, bracket, message):
    with pytest.raises(mv.MorphvecError, match=message):
        mv.read_corpus(f"{talk}{bracket}")


@pytest.mark.parametrize("read", [mv.read_corpus, mv.read_pairs, mv.read_paradigms])
def test_a_mistyped_file_name_gets_the_near_one(write, tmp_path, monkeypatch, read):
    monkeypatch.chdir(write("letters.txt", "text").parent)
    with pytest.raises(mv.MorphvecError, match="Did you mean 'letters.txt'") as refusal:
        read("leters.txt")
    assert str(tmp_path) in str(refusal.value) and "brown" not in str(refusal.value)


def test_another_script_is_not_taken_for_english_in_silence(write):
    with pytest.warns(UserWarning, match="language="):
        mv.read_corpus(write("a.txt", "Лодка плывёт. OK."))
