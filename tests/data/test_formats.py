"""Tagged formats, their limits, and writing a corpus out."""

import gzip
import tracemalloc
from xml.sax.saxutils import escape, quoteattr

import nltk
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_readers import column, sentences, tei

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT, cell_of
from morphvec.data.corpus import Corpus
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


@given(texts)
def test_an_export_reads_back(tmp_path_factory, text):
    stream = (
        token
        for s in [[("It", "PRP")], *text]
        for token in [*((form, None, tag) for form, tag in s), None]
    )
    corpus = Corpus.from_tokens("", stream)
    again = mv.read_corpus(mv.write_corpus(corpus, tmp_path_factory.mktemp("out") / "a.conllu"))
    assert (sentences(again), column(again, "cell")) == (sentences(corpus), column(corpus, "cell"))


def test_exports_hold_the_labels_and_overwrite_nothing(write, tmp_path):
    source = write(
        "a.conllu", WRITERS["ud.conllu"]([[("=1+1", "NN"), ("cut", "VBD")], [("nan", "NN")]])
    )
    corpus, labels = (
        mv.read_corpus(source),
        pd.DataFrame({"cell": [PARTICIPLE], "probability": [0.75]}, [1]),
    )
    line = mv.write_corpus(corpus, tmp_path / "b.conllu", labels).read_text().splitlines()[2]
    assert (
        line
        == "2\tcut\t_\t_\t_\tTense=Past|VerbForm=Part\t_\t_\t_\tCell=V;V.PTCP;PST|Probability=0.750"
    )
    rows = mv.write_corpus(corpus, tmp_path / "b.csv", labels).read_text().splitlines()
    assert rows == [
        "sentence,form,lemma,cell,probability",
        "0,'=1+1,,,",
        "0,cut,,V;V.PTCP;PST,0.750",
        "1,nan,,,",
    ]
    with pytest.raises(mv.MorphvecError, match="never overwritten"):
        mv.write_corpus(corpus, source)
    assert column(corpus, "cell")[1] == PRETERIT


@pytest.mark.parametrize(
    ("cell", "language"), [(PRETERIT, "en"), ("V;PRS;3;SG", "en"), ("V;SBJV;PRS;1;PL", "fr")]
)
def test_features_name_their_cell(cell, language):
    assert cell_of(features_of(cell, language), language) == cell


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
def test_a_corpus_on_one_line_streams(write, format, wrap, unit):
    def peak(size):
        file = write("a.txt", wrap(unit * (size // len(unit))))
        tracemalloc.start()
        assert sum(map(bool, READERS[format](file, "en", None))) == 3 * (size // len(unit))
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    size = 200_000 if format == "tei" else 2**21
    peak(100)
    assert peak(2 * size) < 1.3 * peak(size)
