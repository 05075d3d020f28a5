"""Writing a corpus with its recovered cells, as CoNLL-U or CSV. Gold and guess stay apart."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from morphvec.cache import replacing
from morphvec.data.cells import named_values
from morphvec.data.corpus import Corpus, map_types
from morphvec.data.readers import conllu
from morphvec.data.readers.streams import read_lines
from morphvec.data.readers.tables import FilePath
from morphvec.errors import MorphvecError, check_kind

_ROWS = 500_000  # written at once
_GUESSED = ["cell", "probability", "lexeme"]


def as_text(value: Any) -> Any:
    """A value as a spreadsheet should get it: text that it would run gets a leading apostrophe."""
    runs = isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) and len(value) > 1
    return f"'{value}" if runs else value


def _guesses(corpus: Corpus, labels: pd.DataFrame) -> pd.DataFrame:
    """The labels that have a cell, once it is clear that they belong to this corpus."""
    check_kind("labels", labels, pd.DataFrame, "recover_cells")
    fits = labels.index.is_unique and labels.index.isin(corpus.tokens.index).all()
    if fits and "form" in labels:
        own = corpus.tokens["form"][labels.index].astype("str")
        fits = own.str.lower().equals(labels["form"].astype("str").str.lower())
    if not fits or not {"cell", "probability"} <= set(labels):
        raise MorphvecError(
            f"These labels are not those of {corpus.name}. Give rows of what recover_cells "
            "returned for it, with their index and their columns cell and probability."
        )
    return labels.reindex(columns=_GUESSED).dropna(subset="cell")


def _field(text: object) -> str:
    """A value that can stand in the last field."""
    return "_".join(str(text).replace("|", "/").split())


def _notes(guesses: pd.DataFrame) -> dict[int, list[str]]:
    """What goes into the last field, by row."""
    return {
        row: [f"Cell={_field(cell)}", f"Probability={probability:.3f}"]
        + ([f"Lexeme={_field(lexeme)}"] if pd.notna(lexeme) else [])
        for row, cell, probability, lexeme in guesses.itertuples()
    }


def _with_guess(field: str, guess: list[str]) -> str:
    """A last field with a guess in place of any earlier one. A cell that was no guess is gold."""
    notes = [note for note in field.split("|") if note != "_"]
    if any(note.startswith("Probability=") for note in notes) and "Cell=" in field:
        notes = [
            note for note in notes if not note.startswith(("Cell=", "Probability=", "Lexeme="))
        ]
    elif guess:
        notes = ["Gold" * note.startswith("Cell=") + note for note in notes]
    return "|".join(notes + guess) or "_"


def _sentences(corpus: Corpus) -> Iterator[tuple[list[str], list[str]]]:
    """The lines of each sentence of a treebank's files, and the columns that they have."""
    for file in corpus.files:
        columns = conllu.COLUMNS
        lines = read_lines(file, corpus.encoding)
        for filled, group in groupby(lines, lambda line: bool(line.strip())):
            sentence = list(group) * filled
            if sentence and sentence[0].startswith(conllu.PLUS):
                columns = conllu.named_columns(file, sentence.pop(0))
            if sentence:
                yield sentence, columns


def _annotated(corpus: Corpus, notes: dict[int, list[str]] | None) -> Iterator[str]:
    """A treebank's own lines, with the guesses in their last field."""
    places = range(len(corpus.tokens)) if corpus.rows is None else corpus.rows.tolist()
    forms, word, row, first = corpus.tokens["form"].tolist(), -1, 0, None
    for lines, columns in _sentences(corpus):
        written = columns + ["MISC"] * ("MISC" not in columns)
        if first is None and columns is not conllu.COLUMNS:
            yield f"{conllu.PLUS} = {' '.join(written)}\n"
        if (first := first or columns) != columns:
            raise MorphvecError(f"The files of {corpus.name} differ in columns. Export each alone.")
        identity, form, misc = map(written.index, ("ID", "FORM", "MISC"))
        before = row
        for number, line in enumerate(lines):
            if line.startswith("#"):
                continue
            fields = line.rstrip().split("\t") + ["_"] * (written != columns)
            word += fields[identity].isdigit()
            if fields[identity].isdigit() and row < len(places) and places[row] == word:
                if normalize("NFC", fields[form]) != forms[row]:
                    break
                if notes is not None:
                    fields[misc] = _with_guess(fields[misc], notes.get(row, []))
                row += 1
            lines[number] = "\t".join(fields)
        if row > before or corpus.rows is None:
            yield "\n".join(lines) + "\n\n"
    if row < len(places):
        raise MorphvecError(f"{corpus.name} has changed since it was read. Read it again.")


def _known(tag: str | None, cell: str | None, labelled: bool) -> str:
    """The fields from UPOS to the last, from a token's own tag and cell."""
    upos = xpos = features = "_"
    if tag and tag.startswith("Guess="):
        return "_\t" * 6 + ("_" if labelled else f"Cell={cell}|Probability=_")
    if tag and "=" not in tag:
        xpos = _field(tag)
    elif tag and not tag.startswith("Cell="):
        given = named_values(tag)
        upos = given.pop("UPosTag", "_")
        features = "|".join(sorted(map("=".join, given.items()), key=str.lower)) or "_"
    gold = f"{'Gold' * labelled}Cell={_field(cell)}" if cell else "_"
    return f"{upos}\t{xpos}\t{features}\t_\t_\t_\t{gold}"


def _unparsed(corpus: Corpus, notes: dict[int, list[str]] | None) -> Iterator[str]:
    """CoNLL-U for any other text. It has what the source says, and guesses only in the last field."""
    known, columns = cache(_known), corpus.tokens.assign(tag=corpus.tags)
    for rows in _pieces(corpus):
        part = columns[["sentence", "form", "lemma", "tag", "cell"]][rows].astype(object)
        tokens = part.where(part.notna(), None).itertuples()
        for sentence, group in groupby(tokens, lambda token: token.sentence):
            words = list(group)
            yield f"# sent_id = {sentence + 1}\n# text = {' '.join(word.form for word in words)}\n"
            for place, (row, _, form, lemma, tag, cell) in enumerate(words, 1):
                fields, _, last = known(tag, cell, notes is not None).rpartition("\t")
                last = _with_guess(last, notes[row]) if notes and row in notes else last
                yield f"{place}\t{form}\t{lemma or '_'}\t{fields}\t{last}\n"
            yield "\n"


def _pieces(corpus: Corpus) -> list[slice]:
    """The corpus in runs of whole sentences that are short enough to hold as text."""
    bounds, size = corpus.bounds(), len(corpus.tokens)
    edges = np.unique([*bounds[bounds.searchsorted(range(0, size, _ROWS))], size])
    return [slice(start, end) for start, end in pairwise(edges)]


def _csv(corpus: Corpus, guesses: pd.DataFrame | None) -> Iterator[str]:
    gold = corpus.tokens["cell"].where(is_gold(corpus))
    for rows in _pieces(corpus):
        part = corpus.tokens[rows]
        guessed = part[["cell"]].reindex(columns=_GUESSED) if guesses is None else guesses
        part = part[["sentence", "form", "lemma"]].join(guessed).assign(gold=gold[rows])
        for name in ("form", "lemma", "cell", "lexeme", "gold"):
            part[name] = map_types(part[name].astype("category"), as_text)
        part["probability"] = part["probability"].astype(float)
        yield part.to_csv(header=not rows.start, index=False, float_format="%.3f")


def is_gold(corpus: Corpus) -> pd.Series:
    """Whether each token's tag is the source's own, and no guess that `write_corpus` noted."""
    return map_types(corpus.tags, lambda tag: None if tag.startswith("Guess=") else "").notna()


def write_corpus(corpus: Corpus, path: FilePath, labels: pd.DataFrame | None = None) -> Path:
    """Write a corpus to a new `.conllu` or `.csv` file, with recovered cells beside its own.

    A treebank keeps every line, and only its words' last field changes.

    Parameters
    ----------
    corpus
        A corpus from `read_corpus`.
    path
        The file to write. One that exists is never overwritten.
    labels
        What `recover_cells` returned for this corpus, or some of its rows.

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> text = mv.read_corpus("brown").sample(50)
    >>> file = mv.write_corpus(text, "sample.conllu")
    >>> mv.read_corpus(file).tokens["form"].tolist() == text.tokens["form"].tolist()
    True
    """
    check_kind("corpus", corpus, Corpus, "read_corpus")
    file = Path(str(path)).expanduser()
    guesses = None if labels is None else _guesses(corpus, labels)
    if file.suffix not in (".conllu", ".csv"):
        raise MorphvecError(f"{file} must end in .conllu or .csv, which says what to write.")
    if file.exists():
        raise MorphvecError(f"{file} exists, and is never overwritten. Choose another name.")
    if file.suffix == ".csv":
        lines = _csv(corpus, guesses)
    else:
        write = _annotated if corpus.files else _unparsed
        lines = write(corpus, None if guesses is None else _notes(guesses))
    with replacing(file) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(lines)
    return file
