"""Reading corpora."""

import shutil
from collections import deque
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape, quoteattr

import conllu
import nltk
import numpy as np
import spacy
import wordfreq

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
            reader = nltk.corpus.reader.BNCCorpusReader(folder, names, lazy=False)  # its quickest
            theirs = seconds(lambda reader=reader: list(reader.tagged_sents(c5=True)), 3)
            compare(f"BNC XML, {name}", ours, "NLTK, lazy=False", theirs)


def treebanks() -> None:
    for language in ("de", "ru"):
        (file,) = SOURCES[f"ud-{language}"].files("*-test.conllu")
        ours = seconds(partial(mv.read_corpus, file, language), 3)
        theirs = seconds(lambda file=file: conllu.parse(file.read_text("utf-8")), 3)
        compare(f"CoNLL-U, {language}-test", ours, "conllu", theirs)


def made_up_text(language: str, words: int) -> str:
    """Words drawn by their real frequencies, with as many commas and stops as prose has."""
    frequencies, random = wordfreq.get_frequency_dict(language), np.random.default_rng(0)
    shares = np.array([*frequencies.values()])
    forms = random.choice(np.array([*frequencies], object), words, p=shares / shares.sum())
    marks = random.choice(np.array([" ", ", ", ".\n"], object), words, p=[0.83, 0.1, 0.07])
    return "\n".join(map(str.capitalize, "".join(forms + marks).split("\n")))


def plain_text() -> None:
    """About a million tokens, with spaCy already imported on both sides. Only German's are real."""
    articles = SOURCES["klexikon"].files("data/raw/wiki/*.txt")[:170]
    texts = {language: made_up_text(language, 850_000) for language in ("ru", "pl")}
    texts["de"] = "\n".join(file.read_text("utf-8") for file in articles)
    for language, text in texts.items():
        with TemporaryDirectory() as folder:
            file, tokenizer = Path(folder, "corpus.txt"), spacy.blank(language).tokenizer
            file.write_text(text, "utf-8")
            read = cache(partial(mv.read_corpus, file, language))
            ours, tokens = seconds(read), len(read().tokens)
        theirs = seconds(partial(deque, tokenizer.pipe(text.split("\n")), 0))
        compare(f"text, {language}: {tokens / ours:,.0f} tokens/s", ours, "spaCy", theirs)


PARTS = [reading, bnc, treebanks, plain_text]
