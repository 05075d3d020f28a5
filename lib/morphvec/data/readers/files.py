"""A user's file or folder: which files to read, and with which reader."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd
import regex

from morphvec.cache import progress
from morphvec.data.corpus import Token
from morphvec.data.readers import signatures
from morphvec.data.readers.bnc import read_bnc
from morphvec.data.readers.conllu import read_conllu
from morphvec.data.readers.export_csv import is_export, read_export_csv
from morphvec.data.readers.layouts import layout, sample
from morphvec.data.readers.streams import NOT_TEXT_HINT
from morphvec.data.readers.tagged import read_tagged, read_vertical
from morphvec.data.readers.tei import read_tei
from morphvec.data.readers.text import read_text
from morphvec.data.readers.words import check_spaced
from morphvec.errors import MorphvecError, unknown

READERS = {
    "text": read_text,
    "tagged": read_tagged,
    "vertical": read_vertical,
    "conllu": read_conllu,
    "tei": read_tei,
    "bnc": read_bnc,
    "csv": read_export_csv,
}
_TABLE = "table"
_UNKNOWN = "unknown"
_OTHER_XML = "xml"
_SUFFIXES = (
    dict.fromkeys([".conllu", ".conllup"], "conllu")
    | dict.fromkeys([".vrt", ".vert", ".tt"], "vertical")
    | dict.fromkeys([".csv", ".xlsx", ".json", ".jsonl"], _TABLE)
    | dict.fromkeys(
        ".zip .tar .tgz .7z .pdf .doc .docx .odt .rtf .epub .html .htm".split(), "binary"
    )
)
_PLAIN = {"", ".txt", ".text"}
_XML = {".xml", ".tei"}
_NOT_PLAIN = {".pos", ".tag", ".tagged", ".tsv", ".conll"}
_ABOUT_THE_CORPUS = {"readme", "license", "licence"}
_ADVICE = {
    "binary": f"is not a text file. {NOT_TEXT_HINT}",
    _OTHER_XML: "is XML, but not TEI or the BNC's. Save its text alone as a .txt file.",
    _UNKNOWN: "is of no format that its name shows. Save its text alone as a .txt file. If it is "
    f"in one of our formats, name that with format= ({', '.join(READERS)}).",
    _TABLE: "is a table. Save its column of text as a .txt file, with a blank line between rows, as "
    "in Path('texts.txt').write_text('\\n\\n'.join(table['text']), 'utf-8'), and read that.",
}


def _format_of(file: Path, encoding: str | None) -> str:
    """What a file says that it is; or else what its name says; or else how its lines look."""
    if named := signatures.named_format(file, encoding):
        return named
    unpacked = file.with_suffix("") if file.suffix in (".gz", ".bz2", ".xz") else file
    suffix = unpacked.suffix.lower()
    if suffix == ".csv" and is_export(file, encoding):
        return "csv"
    if suffix not in _PLAIN | _XML | _NOT_PLAIN:
        return _SUFFIXES.get(suffix, _UNKNOWN)
    kind = layout(sample(file, encoding))
    if suffix in _XML:
        return kind if kind == "vertical" else _OTHER_XML
    return _UNKNOWN if kind == "text" and suffix in _NOT_PLAIN else kind


def _inside(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """The files that belong to a corpus. A folder that links lead to is entered once."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__MACOSX")):
            continue
        if not path.exists():
            raise MorphvecError(f"{path} is a link that leads nowhere. Mend it or remove it.")
        if path.is_dir() and path.resolve() not in seen:
            yield from _inside(path, seen)
        elif path.is_file() and path.stem.lower() not in _ABOUT_THE_CORPUS:
            yield path


def _refusal(file: Path, kind: str) -> MorphvecError:
    if kind in signatures.FOREIGN:
        return signatures.refusal(file, kind)
    advice = (
        f"looks like {kind}. Save its text alone as a .txt file, or its words as word/TAG. If it is "
        f"in one of our formats after all, name that with format= ({', '.join(READERS)})."
    )
    return MorphvecError(f"{file} {_ADVICE.get(kind, advice)}")


def find_files(path: Path, format: str | None, encoding: str | None) -> tuple[list[Path], str]:
    """The files of a corpus in order of name, and their one format."""
    if format is not None and format not in READERS:
        raise unknown("format", format, READERS)
    if format and not path.is_dir():
        signatures.check_format(path, format, encoding)
        return [path], format
    files = [f for f in (_inside(path, set()) if path.is_dir() else [path]) if f.stat().st_size]
    if not files:
        raise MorphvecError(f"{path} holds no words. Check that it is the right file or folder.")
    kinds = {file: _format_of(file, encoding) for file in files}
    examples = {kind: file.name for file, kind in reversed(kinds.items()) if kind in READERS}
    if format is None and not examples:
        if kinds[files[0]] == "columns":  # clauses with no space after their commas look so
            check_spaced(pd.Series(regex.findall(r"\w+", sample(files[0], encoding))), files[0])
        raise _refusal(files[0], kinds[files[0]])
    if format is None and len(examples) > 1:
        mixed = " and ".join(f"{kind} (such as {examples[kind]})" for kind in sorted(examples))
        raise MorphvecError(f"{path} mixes {mixed}. Say which to read with format=.")
    format = format or next(iter(examples))
    chosen = [file for file in files if kinds[file] == format]
    if not chosen:  # then the user's word holds for them all
        chosen = files
        for file in files:
            signatures.check_format(file, format, encoding)
    if strays := sorted({*files} - {*chosen}):
        warnings.warn(
            f"{len(strays)} files are left out, as they do not look like {format}. "
            f"{_refusal(strays[0], kinds[strays[0]])}",
            stacklevel=4,
        )
    return chosen, format


def read_files(
    files: Sequence[Path], format: str, language: str, encoding: str | None
) -> Iterator[Token | None]:
    """The tokens of one file after another."""
    streams = (READERS[format](file, language, encoding) for file in progress(files, "Reading"))
    return chain.from_iterable(chain(stream, [None]) for stream in streams)
