"""A user's file or folder: which files to read, and with which reader."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from morphvec.corpus import Token
from morphvec.errors import MorphvecError, unknown
from morphvec.progress import progress
from morphvec.readers.conllu import read_conllu
from morphvec.readers.tei import read_tei
from morphvec.readers.text import read_text

READERS = {"text": read_text, "conllu": read_conllu, "tei": read_tei}
_SUFFIXES = {
    "": "text",
    ".txt": "text",
    ".text": "text",
    ".conllu": "conllu",
    ".xml": "tei",
    ".tei": "tei",
}
_ABOUT_THE_CORPUS = {"readme", "license", "licence"}


def _format_of(file: Path) -> str | None:
    name = file.with_suffix("") if file.suffix in (".gz", ".bz2", ".xz") else file
    return _SUFFIXES.get(name.suffix.lower())


def _belongs(file: Path) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in file.parts)
    return not hidden and file.stem.lower() not in _ABOUT_THE_CORPUS


def find_files(path: Path, format: str | None) -> tuple[list[Path], str]:
    """The files of a corpus in order of name, and their one format."""
    if format is not None and format not in READERS:
        raise unknown("format", format, READERS)
    files = [path]
    if path.is_dir():
        files = sorted(f for f in path.rglob("*") if f.is_file() and _belongs(f.relative_to(path)))
    if not files:
        raise MorphvecError(f"{path} holds no files.")
    formats = sorted({found for file in files if (found := _format_of(file))})
    if format is None and len(formats) != 1:
        cause = (
            f"holds {' and '.join(formats)} files"
            if formats
            else "is in no format known by its name"
        )
        raise MorphvecError(
            f"{path} {cause}. Say which to read with format= ({', '.join(READERS)}). "
            "Export a PDF or a word processor's file as text first."
        )
    format = format or formats[0]
    chosen = [file for file in files if _format_of(file) == format] or files
    if strays := [file.name for file in files if _format_of(file) is None and chosen is not files]:
        warnings.warn(
            f"{len(strays)} files of no known format are not read, such as {strays[0]}.",
            stacklevel=3,
        )
    return chosen, format


def read_files(
    files: Sequence[Path], format: str, language: str, encoding: str | None
) -> Iterator[Token | None]:
    """The tokens of one file after another."""
    for file in progress(files, "Reading"):
        yield from READERS[format](file, language, encoding)
        yield None
