"""Tagged formats, what is not prose, TEI, and the limits."""

import gzip
import re
import shutil
import tracemalloc
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import nltk
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_readers import column, sentences, tei

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRESENT, PRETERIT
from morphvec.data.readers import streams
from morphvec.data.readers.files import READERS


def in_xml(text, attribute):
    words = (
        "".join(f"<w {attribute}={quoteattr(tag)}>{escape(form)} </w>" for form, tag in s)
        for s in text
    )
    return "".join(f"<s>{sentence}</s>" for sentence in words)


def lines(text, token, between, end):
    return "".join(between.join(token(n, *pair) for n, pair in enumerate(s, 1)) + end for s in text)


WRITERS = {
    "slash.txt": lambda text: lines(text, lambda _, form, tag: f"{form}/{tag}", " ", "\n"),
    "underscore.pos": lambda text: lines(text, lambda _, form, tag: f"{form}_{tag}", " ", "\r\n"),
    "treetagger.txt": lambda text: lines(
        text, lambda _, form, tag: f"{form}\t{tag}\tx", "\n", "\n\n"
    ),
    "titled.tsv": lambda text: (
        "Word\tLemma\tPOS\n" + lines(text, lambda _, form, tag: f"{form}\tx\t{tag}", "\n", "\n\n")
    ),
    "cwb.vrt": lambda text: (
        "<s>\n"
        + lines(text, lambda _, form, tag: f"{escape(form)}\tx\t{tag}", "\n", "\n</s>\n<s>\n")
        + "</s>"
    ),
    "ud.conllu": lambda text: lines(
        text, lambda n, form, tag: f"{n}\t{form}\t_\t_\t{tag}" + "\t_" * 5, "\n", "\n\n"
    ),
    "tei.xml": lambda text: tei(in_xml(text, "pos")),
    "bnc.xml": lambda text: f"<bncDoc><wtext>{in_xml(text, 'c5')}</wtext></bncDoc>",
}
forms = st.sampled_from(
    [
        "walked",
        "null",
        "NA",
        "1e5",
        "café",
        "<b>",
        "=SUM(A1)",
        "a&b",
        '"',
        ".",
        "1-1/2",
        "x_y",
        "#",
        "_",
    ]
)
texts = st.lists(
    st.lists(st.tuples(forms, st.sampled_from(["VBD", "VBN", "NN", "DT"])), min_size=1, max_size=4),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("name", WRITERS)
@given(texts, st.booleans())
def test_a_corpus_reads_back_from_each_format(tmp_path_factory, name, text, zipped):
    text = [[("It", "PRP"), ("ate", "VBD")], *text]
    file, content = (
        tmp_path_factory.mktemp("a b") / (name + ".gz" * zipped),
        WRITERS[name](text).encode(),
    )
    file.write_bytes(gzip.compress(content) if zipped else content)
    corpus = mv.read_corpus(file)
    assert sentences(corpus) == [" ".join(form for form, _ in sentence) for sentence in text]
    assert corpus.tags.tolist() == [tag for sentence in text for _, tag in sentence]


BNC = """<bncDoc><teiHeader><s><w c5="NN1">header</w></s></teiHeader><wtext><div><p>
<s n="1"><w c5="PNP" hw="she" pos="PRON">She </w><!-- a comment -->
<hi><w c5="VVD" hw="wait" pos="VERB">waited </w></hi>
<mw c5="AV0"><w c5="PRF" hw="of">of </w><w c5="NN1" hw="course">course</w></mw>
<gap/><w c5="UNC"/><c c5="PUN">.</c></s></p>
<u><s n="2"><pause/><w c5="VVD-VVN" hw="walk">Walked </w>
<unclear/><w c5="AJ0-VVN">tired </w><w c5="VBN">been</w></s></u>
</div></wtext></bncDoc>"""


def test_bnc(write):
    corpus = mv.read_corpus(write("A/A0/A00.xml", BNC).parents[1])
    assert sentences(corpus) == ["She waited of course .", "Walked tired been"]
    assert column(corpus, "cell") == ["", PRETERIT, *[""] * 5, PARTICIPLE]
    assert column(corpus, "lemma")[:2] == ["she", "wait"]
    assert corpus.summary().tolist() == ["8", "2", "claws5", "2, in 2 tokens", "2"]


def test_bnc_agrees_with_nltk(write, tmp_path, monkeypatch):
    file = write(
        "A00.xml", BNC.replace('<s><w c5="NN1">header</w></s>', "").replace('<w c5="UNC"/>', "")
    )
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    theirs = nltk.corpus.reader.BNCCorpusReader(
        str(tmp_path), [file.name], lazy=False
    ).tagged_words(c5=True)
    corpus = mv.read_corpus(file)
    assert list(zip(corpus.tokens["form"], corpus.tags, strict=True)) == list(theirs)


@pytest.mark.parametrize(
    ("content", "tagset"),
    [
        ("Kim/NNP was/VBD told/VBN ./.", "penn"),
        ("She\tPP\tshe\nwas\tVBD\tbe\ntold\tVVN\t<unknown>\n.\tSENT\t.", "treetagger"),
        ("She_PNP was_VBD told_VVN ._PUN", "claws5"),
        ("She_PPHS1 was_VBDZ told_VVN ._.", "claws7"),
        ("She/pps was/bedz told/vbn-hl ./.", "brown"),
    ],
)
def test_tagsets(write, content, tagset):
    file = write("a.txt", content)
    corpus = mv.read_corpus(file)
    assert (corpus.summary()["tagset"], column(corpus, "cell")) == (
        tagset,
        ["", PRETERIT, PARTICIPLE, ""],
    )
    assert mv.read_corpus(file, tagset=tagset).tags.equals(corpus.tags)
    assert column(mv.read_corpus(file, tagset="none"), "cell") == [""] * 4
    with pytest.raises(mv.MorphvecError, match=f"seems to be {tagset}"):
        mv.read_corpus(file, tagset="penn" if tagset == "claws5" else "claws5")


def test_without_other_marks_a_stop_ends_a_sentence(write):
    for content in ["It/PRP ate/VBD ./. So/RB", "It\tPP\nate\tVVD\n.\tSENT\nSo\tRB\n"]:
        assert sentences(mv.read_corpus(write("a.txt", content))) == ["It ate .", "So"]


def test_prose_with_slashes_and_tabs_is_prose(write):
    corpus = mv.read_corpus(
        write("a.txt", "\tHe and/or she ate it all.\n1\tThen they left the room.")
    )
    assert corpus.summary()["tagset"] == "none"


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Sie/PPER wartet/VVFIN lange/ADJD", "tagset="),
        ("a.txt", "She/PRP was/VBD told to", "format="),
        ("a.txt", "1\tShe\tPRP\n2\twas\tVBD\n", "format="),
        ("a.xml", BNC[:-30], "not well-formed"),
        ("a.xml", tei("<hi>" * 300 + "a" + "</hi>" * 300), "nested|limit"),
        ("a.xml", "<bncDoc>" + "<hi>" * 300 + "</hi>" * 300 + "</bncDoc>", "limit"),
        ("a.xml", f'<!DOCTYPE TEI [<!ENTITY e0 "ha ">{LAUGHS}]>' + tei("<p>&e9;</p>"), "limit"),
        ("a.pos", "a/DT " * 9 + "x" * 20_000 + "/NN", "without a space"),
        ("a.vrt", "x" * 20_000 + "\tNN", "10,000"),
    ],
    ids=range(9),
)
def test_doubts_and_limits(write, name, content, message):
    with pytest.raises(mv.MorphvecError, match=message):
        mv.read_corpus(write(name, content))


def test_xml_reads_no_other_file(write):
    secret = write("other.txt", "private")
    file = write(
        "a.xml", f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{secret.as_uri()}">]>' + tei("<p>a &e;</p>")
    )
    with pytest.raises(mv.MorphvecError, match="not well-formed"):
        mv.read_corpus(file)


@pytest.mark.parametrize(
    ("format", "wrap", "unit"),
    [
        ("text", str, "She ate. "),
        ("tagged", str, "She/PRP ate/VBD ./. "),
        ("tei", tei, "<p>She ate.</p>"),
    ],
)
def test_a_corpus_on_one_line_streams(write, monkeypatch, format, wrap, unit):
    monkeypatch.setattr(streams.read_blocks, "__defaults__", (2**14,))
    monkeypatch.setattr(streams, "_XML_BLOCK", 2**12)

    def peak(size):
        file = write("a.txt", wrap(unit * (size // len(unit))))
        tracemalloc.start()
        assert sum(map(bool, READERS[format](file, "en", None))) == 3 * (size // len(unit))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    size = 2**16
    peak(100)
    assert peak(2 * size) < 1.3 * peak(size)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\tWe rowed out.\n2\tIt rained.\n", "columns"),
        ("We rowed out.\tpos\nIt rained all day.\tneg\n", "columns"),
        ("We rowed out,pos\nIt rained,neg\n", "columns"),
        ("1. We rowed out.\n2. It rained.\n", "numbered"),
        ("Log 1:1 We rowed out.\nLog 1:2 It rained.\n", "numbered"),
        ("1 We PRP\n2 rowed VBD\n", "numbered"),
        ("__label__pos We rowed out.\n", "labelled"),
        ("(ROOT\n  (S (NP (PRP We))\n    (VP (VBD rowed))))\n", "trees"),
        ('{"text": "We rowed out."}\n', "JSON"),
        ("<p>We rowed out.</p>\n", "markup"),
        ("oar\t120\nboat\t99\n", "no known"),
        ("rowed/sailed boat/ship", "no known"),
    ],
)
def test_what_is_not_prose_is_refused_in_any_language(write, content, message, language):
    file = write("a.txt", content)
    with pytest.raises(mv.MorphvecError, match=f"{message}.*format="):
        mv.read_corpus(file, language)
    assert mv.read_corpus(file, language, format="text").words > 1


@pytest.mark.parametrize(
    "content",
    [
        "We rowed out.\nIt was wet.\n",
        "WE ROWED OUT\nIT WAS WET\n",
        "1984 was wet.",
        "(A man came.)",
    ],
)
def test_prose_that_is_a_little_like_columns_or_trees(write, content):
    corpus = mv.read_corpus(write("a.txt", content))
    assert (corpus.summary()["tagset"], corpus.words) == ("none", len(content.split()))


@pytest.mark.parametrize(
    "content",
    [
        "Boats NNS boat B-NP\nsank VBD sink B-VP\n. . . O\n",
        "Boats\tBoats\tboat\tNNS\nsank\tsank\tsink\tVBD\n.\t.\t.\t.\n",
        "# a comment\nBoats\tboat\tnn2\nsank\tsink\tvvd\n.\t.\ty\n",
        "Boats\tboat\tNOUN\t_\nsank\tsink\tVERB\tTense=Past|VerbForm=Fin\n.\t.\tPUNCT\t_\n",
    ],
)
def test_columns_are_known_by_what_they_hold(write, content):
    corpus = mv.read_corpus(write("a.txt", content))
    assert sentences(corpus) == ["Boats sank ."]
    assert column(corpus, "lemma") == ["boat", "sink", "."]
    assert column(corpus, "cell") == ["", PRETERIT, ""]


def test_the_finite_base_form_of_claws_is_no_infinitive(write):
    for content in ["We_PNP row_VVB to_TO0 eat_VVI", "We_PPIS2 row_VV0 to_TO eat_VVI"]:
        assert column(mv.read_corpus(write("a.txt", content)), "cell") == [
            "",
            PRESENT,
            "",
            "V;NFIN",
        ]


def test_tags_that_are_not_understood_are_counted(write):
    corpus = mv.read_corpus(write("a.txt", "Hunde/NN bellen/VVFIN Katzen/NN ./$."), "de")
    assert corpus.summary()["tags not understood"] == "3, such as NN, VVFIN"
    corpus = mv.read_corpus(write("a.xml", tei('<w ana="#Vmis">sank</w><w ana="#VVN">sunk</w>')))
    assert corpus.summary()["tags not understood"] == "1, such as Vmis"
    assert column(corpus, "cell") == ["", PARTICIPLE]


def test_advice_on_a_table_or_an_archive_works(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = write("a.csv", 'id,text\n1,"We rowed, slowly"\n2,it rained\n')
    with pytest.raises(mv.MorphvecError) as refusal:
        mv.read_corpus(file)
    step = re.search(r"as in (.*), and read", str(refusal.value))[1]
    eval(step, {"Path": Path, "table": pd.read_csv(file)})
    assert sentences(mv.read_corpus("texts.txt")) == ["We rowed , slowly", "it rained"]
    archive = shutil.make_archive("texts", "zip", base_dir="texts.txt")
    for format in (None, "text"):
        with pytest.raises(mv.MorphvecError, match="Unpack"):
            mv.read_corpus(archive, format=format)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("we <app><rdg>rode</rdg> <lem>rowed</lem></app> out", ["we rowed out"]),
        ("<app><rdgGrp><rdg>rode</rdg><rdg>rid</rdg></rdgGrp></app>", ["rode"]),
        ("<choice><unclear>rowed</unclear><unclear>towed</unclear></choice>", ["rowed"]),
        ("<choice><abbr>Dr</abbr></choice>", ["Dr"]),
        ("ro<subst> <del>v</del> <add>w</add> </subst>ed", ["rowed"]),
        ('ro\n  <pb break="no"/><fw>12</fw>\n<lb break="no"/> wed', ["rowed"]),
        ('dis-<lb/>covered re<pc force="weak">-</pc><lb break="no"/>tied', ["discovered retied"]),
        ("<c>W</c>e <forename>Jo</forename><surname>Ash</surname>", ["We Jo Ash"]),
        ("<salute>Sir</salute><signed>Jo</signed>", ["Sir", "Jo"]),
        ("We sank. The <w>oar</w> did not.", ["We sank .", "The oar did not ."]),
        ("<w>We</w><w>sank</w><pc>.</pc><w>So</w>", ["We sank .", "So"]),
        ('<w part="I">ro</w><lb/><w part="F">wed</w>', ["rowed"]),
        ('<w>del<w norm="de"/><w norm="el"/></w> <w><w>can</w><w>not</w></w>', ["de el can not"]),
    ],
)
def test_tei_keeps_each_word_whole_and_once(write, body, expected):
    assert sentences(mv.read_corpus(write("a.xml", tei(f"<p>{body}</p>")))) == expected


def test_tei_standoff_and_entities(write):
    secret = write("tei.dtd", '<!ENTITY own "private">')
    start = f'<!DOCTYPE TEI SYSTEM "{secret.as_uri()}"><TEI><standOff><name>Jo</name></standOff>'
    file = write("a.xml", start + "<text>caf&eacute;&mdash;shut</text></TEI>")
    assert sentences(mv.read_corpus(file)) == ["café — shut"]
    for body, message in [("&own;", "'own' not defined"), ("<include href='b.xml'/>", "xinclude")]:
        with pytest.raises(mv.MorphvecError, match=message):
            mv.read_corpus(write("a.xml", f"{start}<text>a {body}</text></TEI>"))


def test_tei_features_take_their_part_of_speech(write):
    file = write("a.xml", tei('<w pos="NOUN" msd="Case=Gen|Number=Sing">Bootes</w>'))
    assert column(mv.read_corpus(file, "de"), "cell") == ["N;GEN;SG"]


@pytest.mark.parametrize("format", [None, "text", "tei"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ELAN", '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT>ka mi</ANNOTATION_DOCUMENT>'),
        ("FLEx", "<document><interlinear-text>ka mi</interlinear-text></document>"),
        ("Toolbox", "\\_sh v3.0 400 Text\n\nka mi\nto su\n"),
        ("CHAT", "\ufeff@UTF8\r\n@Begin\r\n*MOT:\tka mi .\r\n"),
    ],
)
def test_a_file_that_names_a_format_we_do_not_read_is_refused(write, name, content, format):
    file = write("texts/a.txt", content)
    for path in (file, file.parent):
        with pytest.raises(mv.MorphvecError, match=f"{name} format.*txt"):
            mv.read_corpus(path, format=format)


def test_an_xml_root_goes_before_the_file_s_name(write):
    assert sentences(mv.read_corpus(write("a.txt", tei("<p>We sank</p>")))) == ["We sank"]
    with pytest.raises(mv.MorphvecError, match="root is <glossary>"):
        mv.read_corpus(write("a.xml", "<glossary>We sank</glossary>"), format="tei")
