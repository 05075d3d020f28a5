"""`read_corpus`: a corpus from its name, or from a file or folder."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from morphvec import sources
from morphvec.corpus import Corpus, join
from morphvec.errors import MorphvecError, unknown
from morphvec.readers.files import find_files
from morphvec.readers.loading import load
from morphvec.tagging import tag

_SAMPLE = re.compile(r"(.+)\[(\d+)\]")


def _english_mix() -> Corpus:
    texts = [
        *sources.ABC.files("*.txt"),
        *sources.REUTERS.files("*"),
        *sources.REVIEWS.files("*/*.txt"),
    ]
    return join(
        "", [read_corpus("framenet"), read_corpus("brown"), load(texts, "text", encoding="latin-1")]
    )


_NAMED: dict[str, Callable[[], Corpus]] = {
    "brown": lambda: load(sources.BROWN.files("c[a-r][0-9][0-9]"), "brown"),
    "framenet": lambda: load(sources.FRAMENET.files("lu*.xml"), "framenet"),
    "english-mix": _english_mix,
    "eltec-eng": lambda: tag(load(sources.ELTEC_ENG.files(), "tei")),
    "english-15m": lambda: join("", [read_corpus("framenet"), read_corpus("eltec-eng")]),
    "english-13m": lambda: read_corpus("english-15m").sample(13_000_000),
    "ewt-dev": lambda: load(sources.EWT.files("*-dev.conllu"), "conllu"),
    "ewt-test": lambda: load(sources.EWT.files("*-test.conllu"), "conllu"),
    "eltec-fra": lambda: load(sources.ELTEC_FRA.files(), "text", "fr"),
    "gsd-dev": lambda: load(sources.GSD.files("*-dev.conllu"), "conllu", "fr"),
    "gsd-test": lambda: load(sources.GSD.files("*-test.conllu"), "conllu", "fr"),
    "sequoia": lambda: load(sources.SEQUOIA.files(), "conllu", "fr"),
}


def read_corpus(
    source: str | os.PathLike[str],
    language: str = "en",
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Read a corpus.

    `source` is a name such as "brown", a sample such as "brown[500000]" (so many words, in random
    sentences), or a file or folder of plain text, CoNLL-U or TEI. The other arguments describe a
    file or folder: a named corpus knows its own.
    """
    if not isinstance(source, str | os.PathLike) or source == "":
        raise MorphvecError(f"corpus must be a name or a path, not {source!r}.")
    if isinstance(source, str) and source in _NAMED:
        return replace(_NAMED[source](), name=source)
    path = Path(source).expanduser()
    if path.exists():
        corpus = load(*find_files(path, format), language, encoding)
        if not corpus.words:
            raise MorphvecError(f"{path} holds no words. Check that it is the right file.")
        return replace(corpus, name=path.resolve().name)
    if sample := _SAMPLE.fullmatch(str(source)):
        return read_corpus(sample[1], language, format=format, encoding=encoding).sample(
            int(sample[2])
        )
    raise MorphvecError(
        f"{unknown('corpus', str(source), _NAMED)} Nor is there such a file or folder."
    )
