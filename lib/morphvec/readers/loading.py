"""From files to a `Corpus`, through the cache."""

from pathlib import Path

from morphvec.cache import cached, checksum
from morphvec.corpus import Corpus
from morphvec.readers.files import read_files
from morphvec.readers.packaged import read_brown, read_framenet

_PACKAGED = {"brown": read_brown, "framenet": read_framenet}


@cached("pandas", "spacy", ignore=["files"])
def _parse(
    files: list[Path], contents: str, format: str, language: str, encoding: str | None
) -> Corpus:
    if format in _PACKAGED:
        return Corpus.from_tokens("", _PACKAGED[format](files))
    return Corpus.from_tokens("", read_files(files, format, language, encoding), language)


def load(
    files: list[Path], format: str, language: str = "en", encoding: str | None = None
) -> Corpus:
    """The files as one corpus, still unnamed. They are parsed again only if their contents change."""
    return _parse(files, checksum(files), format, language, encoding)
