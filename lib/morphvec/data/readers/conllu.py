"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from pathlib import Path

from morphvec.data.corpus import Token
from morphvec.data.readers.streams import read_lines
from morphvec.errors import MorphvecError


def read_rows(file: Path, encoding: str | None = None) -> Iterator[list[str] | None]:
    """The ten fields of each syntactic word, and None where a sentence ends."""
    for number, line in enumerate(read_lines(file, encoding), 1):
        if not line.strip():
            yield None
        elif not line.startswith("#"):
            fields = line.rstrip().split("\t")
            if len(fields) != 10 or not fields[0][:1].isdigit() or not fields[1]:
                raise MorphvecError(
                    f"{file}, line {number}: a line of CoNLL-U has a number and nine more fields, "
                    f"separated by tabs, but this one is {line[:60]!r}."
                )
            if fields[0] == "1":
                yield None
            if fields[0].isdigit():  # not a range (1-2), nor an empty node (2.1)
                yield fields


def _token(fields: list[str]) -> Token:
    _, form, lemma, upos, xpos, features, *_, notes = fields
    inflected = upos in ("VERB", "AUX", "_") and ("VerbForm=" in features or "Tense=" in features)
    tag = features if inflected else xpos if xpos != "_" else upos
    if noted := "Cell=" in notes and re.search(r"(?:^|\|)(Cell=[^|]+)", notes):
        tag = noted[1]
    return form, lemma if lemma != "_" or form == "_" else None, tag if tag != "_" else None


def read_conllu(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The syntactic words. A verb's tag is its features; failing those, XPOS and then UPOS."""
    return (_token(fields) if fields else None for fields in read_rows(file, encoding))
