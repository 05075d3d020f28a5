"""From files to a `Corpus`, through the cache."""

from dataclasses import replace
from pathlib import Path

from morphvec.cache import cached, checksum
from morphvec.data.corpus import Corpus, collect
from morphvec.data.readers.files import read_files
from morphvec.data.readers.packaged import read_framenet, read_klexikon

_PACKAGED = {"framenet": read_framenet, "klexikon": read_klexikon}


@cached(5, "pandas", "regex", "spacy", "wordfreq", ignore=["files"])
def _read_tokens(
    files: list[Path], contents: str, format: str, language: str, encoding: str | None
) -> Corpus:
    if format in _PACKAGED:
        return collect(_PACKAGED[format](files))
    return collect(read_files(files, format, language, encoding))


def load(
    name: str, files: list[Path], format: str, language: str = "en", encoding: str | None = None
) -> Corpus:
    """The files as one corpus. They are parsed again only if their contents change."""
    corpus = _read_tokens(files, checksum(files, name), format, language, encoding)
    treebank = tuple(file.resolve() for file in files) if format == "conllu" else ()
    corpus = replace(corpus, name=name, language=language, files=treebank, encoding=encoding)
    return corpus.with_tags(corpus.tags)
