"""The CSV that `write_corpus` writes, read back with whatever the user has changed in it."""

from collections.abc import Iterator
from pathlib import Path

from morphvec.data.cells import cell_of
from morphvec.data.corpus import Token
from morphvec.data.readers.notes import Notes
from morphvec.data.readers.records import Record, has_header, read_csv_records
from morphvec.data.readers.streams import read_lines
from morphvec.errors import MorphvecError

HEADER = {"sentence", "form", "cell", "probability"}  # every release has written these


def is_export(file: Path, encoding: str | None) -> bool:
    """Whether a CSV file has the columns of an export."""
    return has_header(read_lines(file, encoding), HEADER)


def notes_of(row: Record) -> Notes:
    return Notes(row["cell"], row["probability"], row["gold"], row["source"], row["tagger"])


def _token(row: Record, language: str) -> Token:
    notes = notes_of(row)
    own = row["tag"] or None
    repeated = None if own is None else cell_of(own, language)
    typed = row["correction"] or notes.users_cell(repeated)
    return row["form"], row["lemma"] or None, notes.tag(own, typed)


def read_export_csv(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The tokens, in the order of their numbers however the rows have been sorted."""
    lines = (f"{line}\n" for line in read_lines(file, encoding))
    rows = []
    for place, row in enumerate(read_csv_records(file, lines, [HEADER])):
        number = row.get("token", str(place))
        if not (row["form"] and row["sentence"].isdecimal() and number.isdecimal()):
            raise MorphvecError(
                f"{file}, row {row.number} needs a form, and whole numbers for its sentence and token."
            )
        rows.append((int(number), int(row["sentence"]), _token(row, language)))
    previous = None
    for _, sentence, token in sorted(rows, key=lambda row: row[0]):
        if sentence != previous:
            yield None
        yield token
        previous = sentence
