"""`read_corpus`: a corpus from its name, or from a file or folder."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

from morphvec.data import tagsets
from morphvec.data.corpus import Corpus, is_word, join, map_types
from morphvec.data.fetching import Archive, Download
from morphvec.data.languages import language_code
from morphvec.data.readers.files import find_files
from morphvec.data.readers.layouts import share
from morphvec.data.readers.loading import load
from morphvec.data.readers.words import check_english, check_spaced
from morphvec.data.selection import select, split_requests
from morphvec.data.sources import SOURCES
from morphvec.data.tagging import tag
from morphvec.errors import MorphvecError, own_file, unknown

TAGSETS = [*tagsets.TAGSETS, "none", "spacy"]


def _source(source: Archive | Download, format: str, pattern: str = "", **options: str) -> Corpus:
    return load(f"{source.name} {pattern}".strip(), source.files(pattern), format, **options)


def _treebank(name: str, part: str) -> Corpus:
    language = language_code("la" if name == "circse" else name)
    return _source(SOURCES[f"ud-{name}"], "conllu", f"*-{part}.conllu", language=language)


def _english_mix() -> Corpus:
    texts = [file for name in ("abc", "reuters", "movie-reviews") for file in SOURCES[name].files()]
    plain = load("abc, reuters and movie-reviews", texts, "text", encoding="latin-1")
    return join("", [_NAMED["framenet"](), _NAMED["brown"](), plain])


_NAMED: dict[str, Callable[[], Corpus]] = {
    "brown": lambda: _source(SOURCES["brown"], "tagged"),
    "framenet": lambda: _source(SOURCES["framenet"], "framenet"),
    "abc": lambda: _source(SOURCES["abc"], "text", encoding="latin-1"),
    "english-mix": _english_mix,
    "eltec-eng": lambda: tag(_source(SOURCES["eltec-eng"], "tei")),
    "english-15m": lambda: join("", [_NAMED["framenet"](), _NAMED["eltec-eng"]()]),
    "english-13m": lambda: _NAMED["english-15m"]().sample(13_000_000),
    "ewt-dev": lambda: _source(SOURCES["ewt"], "conllu", "*-dev.conllu"),
    "ewt-test": lambda: _source(SOURCES["ewt"], "conllu", "*-test.conllu"),
    "childes": lambda: _source(SOURCES["childes"], "conllu"),
    "eltec-fra": lambda: _source(SOURCES["eltec-fra"], "text", language="fr"),
    "gsd-dev": lambda: _source(SOURCES["gsd"], "conllu", "*-dev.conllu", language="fr"),
    "gsd-test": lambda: _source(SOURCES["gsd"], "conllu", "*-test.conllu", language="fr"),
    "sequoia": lambda: _source(SOURCES["sequoia"], "conllu", language="fr"),
    "german-wikipedia": lambda: _source(SOURCES["klexikon"], "klexikon", language="de"),
}
# The other treebanks, with the parts that we use of each. All but one are named by their language.
_TREEBANKS = {
    "dev test": "de es fi ga he hr hy is ka nl ro ru sl sv tr",
    "train test": "el la sme",
    "train dev test": "circse",
    "dev": "eu hu lv",
    "test": "ar cs hi",
}
_NAMED |= {
    f"{name}-{part}": partial(_treebank, name, part)
    for parts, names in _TREEBANKS.items()
    for name in names.split()
    for part in parts.split()
}


def _check_tags(corpus: Corpus, path: Path, named: bool) -> None:
    """Refuse tags that may be no tags at all, unless their format is `named`, and unknown English ones."""
    if corpus.tags.isna().all() or tagsets.identify(corpus.tags) != "unknown":
        return
    counts = corpus.tags.value_counts()
    start = f"The tags of {path} ({', '.join(counts.index[:5])}) are of no known"
    if corpus.language == "en":
        raise MorphvecError(
            f"{start} English tagset. Drop them with tagset='none', replace them with tagset='spacy', "
            "or give the text's language=. If they are not tags, use format='text'."
        )
    coded = share(re.fullmatch(r".*[A-Z].*|\w+[:.]\w.*|\W+", tag) for tag in counts.index) > 0.5
    few = len(counts) < corpus.tokens["form"].nunique() / 2
    if not named and not (coded or few):
        raise MorphvecError(
            f"{start} tagset, and look more like words or numbers. If they are tags, say so with "
            "format='tagged' or format='vertical'. If they are not, use format='text'."
        )


def _read_path(
    path: Path, language: str, format: str | None, encoding: str | None, tagset: str | None
) -> Corpus:
    files, chosen = find_files(path, format, encoding)
    corpus = load(path.resolve().name, files, chosen, language, encoding)
    if not any(map(is_word, corpus.tokens["form"].cat.categories)):
        raise MorphvecError(f"{path} holds no words. Check that it is the right file.")
    if chosen in ("text", "tei"):
        check_spaced(corpus.tokens["form"], path)
    if language == "en":
        check_english(corpus.tokens["form"], path)
    if tagset is None and chosen in ("tagged", "vertical"):
        _check_tags(corpus, path, named=format is not None)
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
    """Read a corpus: one of ours by its name, or your own file or folder.

    Parameters
    ----------
    source
        A name such as "brown", or a path. "brown[500000]" is a sample of so many words, in random
        sentences. "childes[speaker_role=Mother,Father]" has the sentences of a treebank that have
        one of these comments, and `!=` the others. A named corpus knows its own language, format
        and encoding.
    language
        An ISO 639 code, such as "de" or "sme". It settles how words are split, put in lower case
        and given cells.
    format
        "text", "tagged", "vertical", "conllu", "tei", "bnc", or "csv" for an export of ours. By
        default the file shows it.
    tagset
        "penn", "treetagger", "claws5", "claws7", "brown" or "ud", to check the tags against;
        "none" to drop them; or "spacy" to put spaCy's in their place.
    encoding
        The files' encoding, if it is not UTF-8.

    Returns
    -------
    Corpus
        Its `tokens` has a row for each token, and its `summary` says what was understood.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("tagged.txt").write_text("She/PRP has/VBZ walked/VBN")
    >>> mv.read_corpus("tagged.txt").tokens["cell"].dropna().tolist()
    ['V;PRS;3;SG', 'V;V.PTCP;PST']
    """
    if tagset is not None and tagset not in TAGSETS:
        raise unknown("tagset", tagset, TAGSETS)
    language = language_code(language)
    requests: list[str] = []
    if isinstance(source, str | os.PathLike) and (parts := split_requests(str(source)))[1]:
        source, requests = parts
    if path := own_file("corpus", source, _NAMED):
        corpus = _read_path(path, language, format, encoding, tagset)
    else:
        corpus = replace(_NAMED[str(source)](), name=str(source))
    return _with_tagset(reduce(select, requests, corpus), tagset)
