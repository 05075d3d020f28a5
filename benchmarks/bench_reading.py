"""Reading corpora."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape, quoteattr

import nltk

import morphvec as mv
from morphvec.data.sources import SOURCES
from timing import compare, seconds


def reading() -> None:
    with TemporaryDirectory() as folder:  # NLTK refuses conda's hard-linked files
        names = [Path(shutil.copy(file, folder)).name for file in SOURCES["brown"].files()]
        nltk.data.path.append(folder)
        reader = nltk.corpus.reader.TaggedCorpusReader(folder, names)
        theirs = seconds(lambda: list(reader.tagged_sents()), 3)
    compare("reading, brown", seconds(lambda: mv.read_corpus("brown"), 3), "NLTK", theirs)


def as_bnc(corpus: mv.Corpus, folder: str) -> list[str]:
    """Write a tagged corpus in the BNC's markup, with 2,000 sentences to a file."""
    forms, tags = (
        column.astype("str").fillna("UNC") for column in (corpus.tokens["form"], corpus.tags)
    )
    heads = forms.str.lower().map(quoteattr)
    marked = (
        "<w c5="
        + tags.map(quoteattr)
        + " hw="
        + heads
        + ' pos="SUBST">'
        + forms.map(escape)
        + " </w>"
    )
    lines = '<p><s n="1">' + marked.groupby(corpus.tokens["sentence"]).agg("".join) + "</s></p>\n"
    for number, part in lines.groupby(lines.index // 2_000):
        text = f"<bncDoc><teiHeader/><wtext><div>{''.join(part)}</div></wtext></bncDoc>"
        Path(folder, f"{number:04}.xml").write_text(text, "utf-8")
    return sorted(file.name for file in Path(folder).iterdir())


def bnc() -> None:
    for name in ("framenet[50000]", "framenet[1000000]"):
        with TemporaryDirectory() as folder:
            names = as_bnc(mv.read_corpus(name), folder)
            nltk.data.path.append(folder)
            ours = seconds(partial(mv.read_corpus, folder), 3)
            for peer, lazy in (("NLTK", True), ("NLTK, lazy=False", False)):
                reader = nltk.corpus.reader.BNCCorpusReader(folder, names, lazy=lazy)
                theirs = seconds(
                    lambda reader=reader: [*map(list, reader.tagged_sents(c5=True))],
                    1 if lazy else 3,
                )
                compare(f"BNC XML, {name}", ours, peer, theirs)


PARTS = [reading, bnc]
