"""A user's file or folder: which files to read, and with which reader."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from morphvec.cache import progress
from morphvec.data.corpus import Token
from morphvec.data.readers import tagged
from morphvec.data.readers.bnc import read_bnc
from morphvec.data.readers.conllu import read_conllu
from morphvec.data.readers.streams import xml_root
from morphvec.data.readers.tei import read_tei
from morphvec.data.readers.text import read_text
from morphvec.errors import MorphvecError, unknown

READERS = {
    "text": read_text,
    "tagged": tagged.read_tagged,
    "vertical": tagged.read_vertical,
    "conllu": read_conllu,
    "tei": read_tei,
    "bnc": read_bnc,
}
_SUFFIXES = {".conllu": "conllu", ".vrt": "vertical", ".vert": "vertical", ".tt": "vertical"}
_ROOTS = {"TEI": "tei", "TEI.2": "tei", "teiCorpus": "tei", "bncDoc": "bnc"}
_PLAIN, _XML = {"", ".txt", ".text"}, {".xml", ".tei"}
_NOT_PLAIN = {".pos", ".tag", ".tagged", ".tsv", ".conll"}
_ABOUT_THE_CORPUS = {"readme", "license", "licence"}


def _layout(start: str) -> str | None:
    """The format that most lines or items have. None: many have one, and too many do not."""
    lines = [fields for fields in tagged.token_lines(start) if fields[0][:2] != "# "] or [[""]]
    numbered = sum(fields[0][:1].isdigit() for fields in lines) / len(lines) > 0.9
    columns = [fields for fields in lines if fields[0] and fields[1:] and " " not in fields[1]]
    shares = {
        "conllu": numbered * sum(len(fields) == 10 for fields in lines) / len(lines),
        "vertical": (0.5 if numbered else 1) * len(columns) / len(lines),
        "tagged": tagged.separator(start)[1],
    }
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.8 else "text" if shares[best] < 0.4 else None


def _format_of(file: Path, encoding: str | None) -> str | None:
    """What a file's name says, or where that is open, its root element or its first lines."""
    suffix = (
        file.with_suffix("") if file.suffix in (".gz", ".bz2", ".xz") else file
    ).suffix.lower()
    if suffix in _XML and (root := xml_root(file, encoding)) in _ROOTS:
        return _ROOTS[root]
    if suffix not in _PLAIN | _XML | _NOT_PLAIN:
        return _SUFFIXES.get(suffix)
    layout = _layout(tagged.sample(file, encoding))
    if suffix in _XML:
        return layout if layout == "vertical" else None
    return None if layout == "text" and suffix not in _PLAIN else layout


def _belongs(file: Path) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in file.parts)
    return not hidden and file.stem.lower() not in _ABOUT_THE_CORPUS


def find_files(path: Path, format: str | None, encoding: str | None) -> tuple[list[Path], str]:
    """The files of a corpus in order of name, and their one format."""
    if format is not None and format not in READERS:
        raise unknown("format", format, READERS)
    if format and not path.is_dir():
        return [path], format
    inside = (f for f in path.rglob("*") if f.is_file() and _belongs(f.relative_to(path)))
    files = [file for file in (sorted(inside) if path.is_dir() else [path]) if file.stat().st_size]
    if not files:
        raise MorphvecError(f"{path} holds no words. Check that it is the right file or folder.")
    found = {file: _format_of(file, encoding) for file in files}
    examples = {kind: file.name for file, kind in reversed(found.items()) if kind}
    if format is None and len(examples) != 1:
        mixed = " and ".join(f"{kind} (such as {examples[kind]})" for kind in sorted(examples))
        raise MorphvecError(
            f"{path} {f'mixes {mixed}' if mixed else 'is not clearly in any format, and not TEI'}. "
            f"Say which to read with format= ({', '.join(READERS)}). Export a PDF, a web page or a "
            "word processor's file as text first."
        )
    format = format or next(iter(examples))
    chosen = [file for file in files if found[file] == format] or files
    if strays := [file.name for file in files if found[file] != format and chosen is not files]:
        warnings.warn(
            f"{len(strays)} files do not look like {format} and are not read, such as {strays[0]}.",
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
