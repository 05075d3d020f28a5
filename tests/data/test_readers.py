import gzip
import subprocess
import sys
import time
import unicodedata
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT, cell_of
from morphvec.data.corpus import Corpus, fold, join
from morphvec.data.readers.clitics import CliticSplitter, by_spacy
from morphvec.data.readers.packaged import read_framenet
from morphvec.data.readers.text import tokenize
from morphvec.data.tagsets import hesitates


def sentences(corpus):
    return [" ".join(forms) for _, forms in corpus.tokens.groupby("sentence")["form"]]


def column(corpus, name):
    return corpus.tokens[name].astype(object).fillna("").tolist()


@pytest.mark.parametrize(
    ("tags", "cell"),
    [
        ("VVD VBD VHD VDD vbd vbd-hl hvd dod* bedz bed vbd-tl-nc", PRETERIT),
        ("VVN VBN VHN VDN vbn vbn-tl hvn ben Tense=Past|VerbForm=Part", PARTICIPLE),
        ("Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin", PRETERIT),
        ("VVD-VVN VVN-VVD AJ0-VVN AJ0-VVD fw-vbn pps+hvd JJ -- *", None),
    ],
)
def test_english_tags(tags, cell):
    assert {cell_of(tag) for tag in tags.split()} == {cell}


def test_french_features():
    assert (
        cell_of("Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin", "fr") == "V;IND;PRS;3;SG"
    )
    assert cell_of("Mood=Ind|Number=Plur|Person=1|Tense=Imp", "fr") == "V;IND;PST;1;PL;IPFV"
    assert cell_of("Mood=Ind|VerbForm=Fin", "fr") is None
    assert cell_of("VVD", "de") is None


def test_hesitating_tags():
    tags = ["VVD-VVN", "VVN-VVD", "AJ0-VVN", "VVN-AJ0", "VVD", "NN1-VVB", "vbn-tl"]
    assert [hesitates(tag) for tag in tags] == [True] * 4 + [False] * 3


def test_brown_format(write):
    file = write("ca01", "\n\tsaid/vbd-hl United/vbn-tl --/-- 1-1/2/cd\n\nhad/hvd done/vbn\n")
    corpus = mv.read_corpus(file)
    assert sentences(corpus) == ["said United -- 1-1/2", "had done"]
    assert column(corpus, "cell") == [PRETERIT, PARTICIPLE, "", "", PRETERIT, PARTICIPLE]


def test_brown_agrees_with_nltk(brown, tmp_path, monkeypatch):
    import nltk

    from morphvec.data.sources import SOURCES

    (tmp_path / "ca01").write_bytes(SOURCES["brown"].files("ca01")[0].read_bytes())
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    theirs = list(nltk.corpus.reader.TaggedCorpusReader(str(tmp_path), ["ca01"]).tagged_words())
    ours = list(zip(brown.tokens["form"], brown.tags.str.upper(), strict=True))
    assert ours[: len(theirs)] == theirs
    assert (len(brown.tokens), brown.sentences) == (1_161_192, 57_340)
    assert brown.tokens.memory_usage(deep=True).sum() < 12 * len(brown.tokens)


def test_framenet_keeps_one_tagged_copy_of_a_sentence(write):
    labels = '<label start="4" end="9" name="VVD"/><label start="10" end="12" name="VVN"/>'
    unit = '<lexUnit xmlns="x"><sentence><text>She waited on </text>'
    unit += '<layer name="BNC">{}</layer></sentence></lexUnit>'
    files = [write(f"lu{n}.xml", unit.format(text)) for n, text in enumerate(["", labels, ""])]
    corpus = Corpus.from_tokens("", read_framenet(files))
    assert sentences(corpus) == ["She waited on"]
    assert column(corpus, "cell") == ["", PRETERIT, ""]


TEXT = """"Why?" she asked. Mr. Brown didn't know the café. He said, "Go." Then null, nan and NA left!"""
SENTENCES = [
    '" Why ? " she asked .',
    "Mr. Brown did n't know the café .",
    'He said , " Go . "',
    "Then null , nan and NA left !",
]
WRAPPED = TEXT.replace(" ", "\n", 7)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("line.txt", TEXT),
        ("wrapped.txt", WRAPPED),
        ("crlf.txt", WRAPPED.replace("\n", "\r\n")),
        ("BOM.TXT", "\ufeff" + TEXT),
        ("curly.txt", TEXT.replace("'", "’").replace('"W', "“W").replace('?"', "?”")),
        ("nfd.txt", unicodedata.normalize("NFD", TEXT)),
        ("nbsp.txt", TEXT.replace(" ", "\xa0")),
        ("a folder/with spaces.txt.gz", gzip.compress(TEXT.encode())),
    ],
)
def test_plain_text_as_people_save_it(write, name, content):
    assert sentences(mv.read_corpus(write(name, content))) == SENTENCES


@pytest.mark.parametrize("apostrophe", "'’")
def test_french_text(write, apostrophe):
    text = "« C'est l'homme ! » dit-il. Aujourd'hui il part.".replace("'", apostrophe)
    corpus = mv.read_corpus(write("a.txt", text), language="fr")
    assert sentences(corpus) == ["« C' est l' homme ! » dit -il .", "Aujourd'hui il part ."]


def test_a_blank_line_ends_a_sentence(write):
    assert sentences(mv.read_corpus(write("a.txt", "A title\r\n \r\nthe text"))) == [
        "A title",
        "the text",
    ]


@given(st.text('aB. \n"!-\xad', max_size=30), st.integers(1, 8))
def test_text_reads_the_same_in_pieces_of_any_size(text, size):
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    whole, cut = (Corpus.from_tokens("", tokenize(given, "en")) for given in ([text], pieces))
    assert sentences(cut) == sentences(whole)


def test_folder(write, tmp_path):
    write("b.txt", "second")
    write("a.txt", "first")
    write(".DS_Store", b"\0\1")
    write("README.txt", "about")
    assert sentences(mv.read_corpus(tmp_path)) == ["first", "second"]
    write("scan.pdf", b"%PDF-1.4")
    with pytest.warns(UserWarning, match="scan.pdf"):
        assert sentences(mv.read_corpus(tmp_path)) == ["first", "second"]
    write("c.conllu", "# empty")
    with pytest.raises(mv.MorphvecError, match="conllu.* and text.*format="):
        mv.read_corpus(tmp_path)


def test_other_encodings_need_naming(write):
    file = write("old.txt", "Un café.".encode("cp1252"))
    with pytest.raises(mv.MorphvecError, match="old.txt.*encoding="):
        mv.read_corpus(file)
    assert sentences(mv.read_corpus(file, encoding="cp1252")) == ["Un café ."]


def test_a_corpus_edited_in_place_is_read_again(write):
    assert sentences(mv.read_corpus(write("a.txt", "one"))) == ["one"]
    assert sentences(mv.read_corpus(write("a.txt", "two"))) == ["two"]


def row(number, form, lemma="_", upos="X", xpos="_", features="_"):
    return "\t".join([number, form, lemma, upos, xpos, features, "0", "dep", "_", "_"])


CONLLU = "\n".join(
    [
        "# text = a comment",
        row("1-2", "I've"),
        row("1", "I"),
        row("2", "'ve"),
        row("2.1", "ghost"),
        row("3", "walked", "walk", "VERB", "VBD", "Tense=Past|VerbForm=Part"),
        "",
        *(row(str(n), form) for n, form in enumerate(["10 000", "#", "_", '"', "None", "1e5"], 1)),
        row("7", "ate", "eat", "VERB", "VBD"),
    ]
)


@pytest.mark.parametrize("content", [CONLLU, "\ufeff" + CONLLU.replace("\n", "\r\n") + "\r\n\r\n"])
def test_conllu(write, content):
    corpus = mv.read_corpus(write("a.conllu", content))
    assert sentences(corpus) == ["I 've walked", '10 000 # _ " None 1e5 ate']
    assert column(corpus, "cell") == ["", "", PARTICIPLE, *[""] * 6, PRETERIT]
    assert column(corpus, "lemma")[1:3] == ["", "walk"]


def tei(body):
    head = "<teiHeader><title>Not this</title></teiHeader>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{head}<text><body>{body}</body></text></TEI>'


def test_tei_running_text(write):
    body = """<head>One</head><p>She <hi>wai</hi>ted<note>Nor this.</note>

    for <!-- no --><choice><sic>teh</sic><corr>the</corr></choice><pb/>ex<lb break="no"/>press</p>
    <lg><l>a line</l><l>more</l></lg>"""
    expected = ["One", "She waited for the express", "a line more"]
    assert sentences(mv.read_corpus(write("a.xml", tei(body)))) == expected


def test_tei_marked_words(write):
    body = """<s><w c5="PNP" hw="she" pos="PRON">She </w><hi><w c5="VVD" pos="VERB">waited</w></hi>
    <w/><gap/><c c5="PUN">.</c></s><s><w pos="VBN">Gone</w><pc>!</pc></s>"""
    corpus = mv.read_corpus(write("a.xml", tei(body)))
    assert sentences(corpus) == ["She waited .", "Gone !"]
    assert column(corpus, "cell") == ["", PRETERIT, "", PARTICIPLE, ""]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "holds no words"),
        ("a.conllu", "# only a comment\n", "holds no words"),
        ("a.pdf", "%PDF-1.4", "Export a PDF"),
        ("a.txt", "%PDF-1.4", "not plain text"),
        ("a.txt", "wide".encode("utf-16-le"), "utf-16"),
        ("a.txt", "x" * 20_000, "without a space"),
        ("a.txt.gz", gzip.compress(b"cut short" * 50)[:-12], "cannot be read"),
        ("a.xml", tei("<p>cut short</p>")[:-20], "not well-formed.*whole"),
        ("a.xml", "<html><p>Hello</p></html>", "not TEI"),
        ("a.conllu", row("1", "a") + "\n2 b b X", "line 2"),
    ],
)
def test_bad_files(write, name, content, message):
    with pytest.raises(mv.MorphvecError, match=message):
        mv.read_corpus(write(name, content))


def test_unknown_corpus():
    with pytest.raises(mv.MorphvecError, match="Did you mean 'brown'"):
        mv.read_corpus("browne")


def test_samples_are_nested_whole_sentences(brown):
    small, large = mv.read_corpus("brown[2000]"), brown.sample(5_000)
    assert 2_000 <= small.words < 2_200
    assert set(sentences(small)) < set(sentences(large))
    assert small.tokens["sentence"].max() == small.sentences - 1
    assert sentences(join("", [small, large])) == sentences(small) + sentences(large)
    with pytest.raises(mv.MorphvecError, match="too few"):
        small.sample(10_000)


def test_spacy_tags_keep_the_tokens(write):
    corpus = mv.read_corpus(write("a.txt", "She walked home. She has walked home."))
    tagged = mv.tag(corpus)
    assert sentences(tagged) == sentences(corpus)
    assert tagged.tokens.query("form == 'walked'")["cell"].tolist() == [PRETERIT, PARTICIPLE]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            "They re-\nmained un\xad\n seen, for¬\ngotten",
            ["They remained unseen , forgotten"],
        ),
        ("en", "a well-\nknown Anglo-\nSaxon ﬁord", ["a well - known Anglo - Saxon fiord"]),
        ("fr", "Il a mar-\nché, pensa-t-\nelle", ["Il a marché , pensa -t -elle"]),
        ("en", "YOU'VE LOST. I DIDN'T.", ["YOU 'VE LOST .", "I DID N'T ."]),
        ("hi", "नाव गई। नाव आई।", ["नाव गई ।", "नाव आई ।"]),
        ("ar", "هل وصل؟ نعم", ["هل وصل ؟", "نعم"]),
        ("el", "Ήρθε; Ναι", ["Ήρθε ;", "Ναι"]),
    ],
)
def test_spelling_and_sentence_ends(write, language, text, expected):
    assert sentences(mv.read_corpus(write("a.txt", text), language)) == expected


def test_a_language_has_its_own_case_rules(write):
    corpus = mv.read_corpus(write("a.txt", "İndi indi KIZ kız"), "tr")
    assert corpus.folded().tolist() == ["indi", "indi", "kız", "kız"]
    assert [fold(form) for form in ("KIZ", "ΦΩΣ", "φωσ", "ﬂed")] == ["kiz", "φως", "φως", "fled"]


def test_an_ebook_loses_its_licence(write):
    book = "About\n*** START OF THIS PROJECT GUTENBERG EBOOK {0} ***\n_{0}_ sank.\n"
    book += (
        "End of the Project Gutenberg EBook\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\nTerms\n"
    )
    corpus = mv.read_corpus(write("a.txt", book.format("One") + book.format("Two")))
    assert sentences(corpus) == ["One sank .", "Two sank ."]


@pytest.mark.parametrize("language", ["en", "de", "it"])
def test_the_quick_ways_give_spacys_tokens(language):
    words = ["boat", "Лодка", "IT", "a", "12", "St", "km", "U-Boot", "it's", "cannot", "o", "D"]
    afters = ["", ",", ".", ":", ")", ").", '",', '."', "»!", ");"]
    split = CliticSplitter(language)
    for run in map("".join, product(["", "(", '"', "«"], words, afters)):
        assert [*filter(None, tokenize([run], language))] == split(run) == by_spacy(run, language)


def test_a_plain_sentence_needs_no_spacy_once_its_exceptions_are_cached(write):
    mv.read_corpus(write("a.txt", "Other words."))
    CliticSplitter("en")
    program = (
        "import sys, morphvec; morphvec.read_corpus(sys.argv[1]); print('spacy' in sys.modules)"
    )
    file = write("b.txt", '"They hadn\'t rowed," Mr. Ash said.')
    assert subprocess.check_output([sys.executable, "-c", program, file], text=True) == "False\n"


def test_a_long_rule_of_punctuation_is_quick():
    list(tokenize(["a=b"], "en"))
    start = time.process_time()
    assert len(list(tokenize(["=" * 9_999], "en"))) == 9_999
    assert time.process_time() - start < 1


def test_linked_folders_are_read_once(write, tmp_path):
    folder = write("corpus/a.txt", "first").parent
    (folder / "b").symlink_to(write("elsewhere/b.txt", "second").parent)
    (folder / "loop").symlink_to(folder)
    assert sentences(mv.read_corpus(folder)) == ["first", "second"]


def test_a_folder_with_a_corpus_s_name_is_not_passed_over(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("abc/a.txt", "mine")
    for name in ("abc", "abc[1]"):
        with pytest.raises(mv.MorphvecError, match=r"\./abc"):
            mv.read_corpus(name)
    assert sentences(mv.read_corpus("./abc")) == ["mine"]
