"""CoNLL-U, the format of Universal Dependencies, and CoNLL-U Plus, which names its columns."""

from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from unicodedata import normalize

from morphvec.data.cells import cell_of, named_values
from morphvec.data.corpus import Token
from morphvec.data.readers.notes import Notes
from morphvec.data.readers.streams import read_lines
from morphvec.errors import MorphvecError

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
PLUS = "# global.columns"
_READ = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "MISC"]


def named_columns(file: Path, line: str) -> list[str]:
    """The columns that the first line of CoNLL-U Plus names."""
    columns = line.partition("=")[2].split()
    if not {"ID", "FORM"} <= set(columns):
        raise MorphvecError(f"{file}: global.columns must name ID and FORM, but has {columns}.")
    return columns


@lru_cache(2**16)
def _tag(upos: str, xpos: str, features: str) -> str | None:
    """The word's own annotation."""
    vague = upos in ("VERB", "AUX") and xpos.startswith("VB") and "VerbForm=" not in features
    if features != "_" and not vague:
        return features if upos == "_" else f"UPosTag={upos}|{features}"
    return next((tag for tag in (xpos, upos) if tag != "_"), None)


@lru_cache(2**16)
def _noted_tag(own: str | None, field: str, parsed: bool, language: str) -> str | None:
    """The tag of a word that has an export's notes. Outside a treebank, they repeat its own cell."""
    notes = Notes.of_field(named_values(field))
    repeated = None if parsed or own is None else cell_of(own, language)
    return notes.tag(own, notes.users_cell(repeated))


def read_comments(file: Path, name: str, encoding: str | None) -> Iterator[str | None]:
    """For each syntactic word, the value of its sentence's comment `# name = value`, if it has one."""
    value = None
    identity = COLUMNS.index("ID")
    for line in read_lines(file, encoding):
        if not line.strip():
            value = None
        elif line.startswith(PLUS):
            identity = named_columns(file, line).index("ID")
        elif line.startswith("#"):
            key, _, said = line[1:].partition("=")
            value = normalize("NFC", said.strip()) if key.strip() == name else value
        elif line.rstrip().split("\t")[identity].isdigit():
            yield value


def _fault(file: Path, number: int, line: str, width: int) -> MorphvecError:
    return MorphvecError(
        f"{file}, line {number}: a line of this CoNLL-U has {width} fields between tabs, with a "
        f"number as its ID, but this one is {line[:60]!r}. If the file has other columns, name them "
        f"in a first line: {PLUS} = ID FORM LEMMA ..."
    )


def read_conllu(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The syntactic words. A word's tag is its UPOS and features; failing those, English XPOS or UPOS."""
    width = len(COLUMNS)
    pick = itemgetter(*map(COLUMNS.index, _READ))
    english = language == "en"
    for number, line in enumerate(read_lines(file, encoding), 1):
        line = line.rstrip()
        if not line:
            yield None
            continue
        if line[0] == "#":
            if line.startswith(PLUS):
                columns = named_columns(file, line)
                width = len(columns)
                pick = itemgetter(
                    *(columns.index(name) if name in columns else -1 for name in _READ)
                )
            continue
        fields = line.split("\t")
        if len(fields) != width:
            raise _fault(file, number, line, width)
        fields.append("_")  # it stands for any column that is missing
        place, form, lemma, upos, xpos, features, head, notes = pick(fields)
        if place.isdigit() and form:
            if place == "1":
                yield None
            xpos = xpos if english or upos == "_" else "_"  # we know only English's
            tag = _tag(upos, xpos, features)
            if "Cell=" in notes or "Tagger=" in notes:
                tag = _noted_tag(tag, notes, head != "_", language)
            yield form, lemma if lemma != "_" or form == "_" else None, tag
        elif not form or not place[:1].isdigit():  # else a range (1-2) or an empty node (2.1)
            raise _fault(file, number, line, width)
