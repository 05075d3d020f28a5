"""`read_corpus`: a corpus from its name, or from a file or folder."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from morphvec.data import tagsets
from morphvec.data.corpus import Corpus, join, map_types
from morphvec.data.fetching import Archive, Download
from morphvec.data.readers.files import find_files
from morphvec.data.readers.loading import load
from morphvec.data.sources import SOURCES
from morphvec.data.tagging import tag
from morphvec.errors import MorphvecError, unknown

TAGSETS = [*tagsets.TAGSETS, "none", "spacy"]
_SAMPLE = re.compile(r"(.+)\[(\d+)\]")


def _source(source: Archive | Download, format: str, pattern: str = "", **options: str) -> Corpus:
    return load(f"{source.name} {pattern}".strip(), source.files(pattern), format, **options)


def _english_mix() -> Corpus:
    texts = [
        *SOURCES["abc"].files(),
        *SOURCES["reuters"].files(),
        *SOURCES["movie-reviews"].files(),
    ]
    plain = load("abc, reuters and movie-reviews", texts, "text", encoding="latin-1")
    return join("", [read_corpus("framenet"), read_corpus("brown"), plain])


_NAMED: dict[str, Callable[[], Corpus]] = {
    "brown": lambda: _source(SOURCES["brown"], "tagged"),
    "framenet": lambda: _source(SOURCES["framenet"], "framenet"),
    "abc": lambda: _source(SOURCES["abc"], "text", encoding="latin-1"),
    "english-mix": _english_mix,
    "eltec-eng": lambda: tag(_source(SOURCES["eltec-eng"], "tei")),
    "english-15m": lambda: join("", [read_corpus("framenet"), read_corpus("eltec-eng")]),
    "english-13m": lambda: read_corpus("english-15m").sample(13_000_000),
    "ewt-dev": lambda: _source(SOURCES["ewt"], "conllu", "*-dev.conllu"),
    "ewt-test": lambda: _source(SOURCES["ewt"], "conllu", "*-test.conllu"),
    "eltec-fra": lambda: _source(SOURCES["eltec-fra"], "text", language="fr"),
    "gsd-dev": lambda: _source(SOURCES["gsd"], "conllu", "*-dev.conllu", language="fr"),
    "gsd-test": lambda: _source(SOURCES["gsd"], "conllu", "*-test.conllu", language="fr"),
    "sequoia": lambda: _source(SOURCES["sequoia"], "conllu", language="fr"),
    "german-wikipedia": lambda: _source(SOURCES["klexikon"], "klexikon", language="de"),
}
for _language in ("de", "ru", "sl", "is", "nl", "la"):
    for _part in ("train" if _language == "la" else "dev", "test"):
        _NAMED[f"{_language}-{_part}"] = partial(
            _source, SOURCES[f"ud-{_language}"], "conllu", f"*-{_part}.conllu", language=_language
        )


def _read_path(
    path: Path, language: str, format: str | None, encoding: str | None, tagset: str | None
) -> Corpus:
    files, format = find_files(path, format, encoding)
    corpus = load(path.resolve().name, files, format, language, encoding)
    if not corpus.words:
        raise MorphvecError(f"{path} holds no words. Check that it is the right file.")
    doubtful = tagset is None and language == "en" and format in ("tagged", "vertical")
    if doubtful and tagsets.identify(corpus.tags) == "unknown":
        raise MorphvecError(
            f"The tags of {path} ({', '.join(corpus.tags.value_counts().index[:5])}) are of no known "
            f"English tagset. Name one with tagset= ({', '.join(TAGSETS)}), or give its language=. "
            "If they are not tags, use format='text'."
        )
    return corpus


def _with_tagset(corpus: Corpus, tagset: str | None) -> Corpus:
    if tagset == "spacy":
        return tag(corpus)
    if tagset == "none":
        return corpus.with_tags(map_types(corpus.tags, lambda _: None))
    if tagset and (fits := tagsets.fits(corpus.tags))[tagset] < max(0.3, fits.max() - 0.02):
        raise MorphvecError(
            f"Only {fits[tagset]:.0%} of the tags of {corpus.name} are {tagset}'s; their tagset "
            f"seems to be {tagsets.identify(corpus.tags)}. Leave tagset= out, or use 'none' or 'spacy'."
        )
    return corpus


def read_corpus(
    source: str | os.PathLike[str],
    language: str = "en",
    *,
    format: str | None = None,
    tagset: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Read a corpus.

    `source` is a name such as "brown", a sample such as "brown[500000]" (so many words, in random
    sentences), or a file or folder. A named corpus knows its own language, format and encoding.
    `tagset` is checked against the tags; "none" drops them, and "spacy" puts spaCy's in their place.
    """
    if not isinstance(source, str | os.PathLike) or source == "":
        raise MorphvecError(f"corpus must be a name or a path, not {source!r}.")
    if tagset is not None and tagset not in TAGSETS:
        raise unknown("tagset", tagset, TAGSETS)
    path, words = Path(source).expanduser(), None
    if not path.exists() and (sample := _SAMPLE.fullmatch(str(source))):
        source, words = sample[1], int(sample[2])
        path = Path(source).expanduser()
    if isinstance(source, str) and source in _NAMED:
        corpus = replace(_NAMED[source](), name=source)
    elif path.exists():
        corpus = _read_path(path, language, format, encoding, tagset)
    else:
        raise MorphvecError(
            f"{unknown('corpus', str(source), _NAMED)} Nor is there such a file or folder."
        )
    return _with_tagset(corpus if words is None else corpus.sample(words), tagset)
