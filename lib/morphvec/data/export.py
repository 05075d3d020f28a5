"""Writing a corpus with its cells, as CoNLL-U or CSV. Gold, guesses and corrections stay apart."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from os import PathLike
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from morphvec.cache import replacing
from morphvec.data.cells import named_values
from morphvec.data.concordance import concordance
from morphvec.data.corpus import Corpus, map_types
from morphvec.data.readers import conllu
from morphvec.data.readers.notes import CORRECTION, EARLIER, NONE
from morphvec.data.readers.records import column_as_text
from morphvec.data.readers.streams import read_lines
from morphvec.data.readers.tables import FilePath
from morphvec.errors import MorphvecError, check_kind

_ROWS = 200_000  # written at once
_LABEL = ["cell", "probability", "lexeme", "source"]
_GUESS_NOTES = ("Cell=", "Probability=", "Lexeme=", "CellSource=")
_CSV_COLUMNS = (
    "sentence form lemma cell probability lexeme gold token before after source tag tagger"
)


def new_file(path: FilePath, *suffixes: str) -> Path:
    """A file that may be written: its name says what to write, and it does not exist."""
    if not isinstance(path, str | PathLike):
        raise MorphvecError(f"path must be the name of a new file, not {path!r:.60}.")
    file = Path(path).expanduser()
    if file.suffix.lower() not in suffixes:
        raise MorphvecError(
            f"{file} must end in {' or '.join(suffixes)}, which says what to write."
        )
    if file.exists() or file.is_symlink():
        raise MorphvecError(f"{file} exists, and is never overwritten. Choose another name.")
    return file


def _lines_up(corpus: Corpus, labels: pd.DataFrame) -> bool:
    index = labels.index
    if not index.is_unique or not index.isin(corpus.tokens.index).all():
        return False
    if "form" in labels:
        own = corpus.tokens["form"][index].astype("str").str.lower()
        return own.equals(labels["form"].astype("str").str.lower())
    renumbered = isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    return not renumbered or len(index) in (0, len(corpus.tokens))


def checked_labels(corpus: Corpus, labels: pd.DataFrame) -> pd.DataFrame:
    """Labels with all of `annotate`'s columns, once it is clear that they belong to this corpus.

    A cell that has no probability was put there by the user, and so is a correction.
    """
    check_kind("labels", labels, pd.DataFrame, "annotate")
    if not {"cell", "probability"} <= set(labels) or not _lines_up(corpus, labels):
        raise MorphvecError(
            f"These labels are not those of {corpus.name}. Give rows of what annotate or "
            "recover_cells returned for it, with their own index and their columns form, cell and "
            "probability. reset_index loses the index."
        )
    texts = dict.fromkeys(["cell", "lexeme", "source", "alternatives"], "str")
    table = labels.reindex(columns=list(texts)).astype(texts).replace("", None)
    stated = labels["probability"].astype(object).replace("", None)
    probability = pd.to_numeric(stated, errors="coerce").astype(float)
    if len(odd := stated[stated.notna() & ~probability.between(0, 1 + 1e-6)]):
        raise MorphvecError(
            f"Token {odd.index[0]} has the probability {odd.iloc[0]!r}. Give a number from 0 to 1, "
            "or none if the cell is your own."
        )
    by_hand = probability.isna() & table["cell"].notna()
    table["source"] = table["source"].mask(by_hand, CORRECTION)
    table["probability"] = probability.clip(upper=1).mask(table["source"] == CORRECTION, 1.0)
    return table.dropna(subset="probability")


def _starts_with(tags: pd.Series, prefix: str) -> pd.Series:
    return map_types(tags, lambda tag: tag if tag.startswith(prefix) else None).notna()


def is_gold(corpus: Corpus) -> pd.Series:
    """Whether each token has a tag to score against: one that is no guess of an earlier export."""
    return corpus.tags.notna() & ~_starts_with(corpus.tags, "Guess=")


def _answers(corpus: Corpus, labels: pd.DataFrame | None) -> pd.DataFrame:
    """What an export says of tokens. The user's edits of an earlier export go before any guess."""
    edited = corpus.tokens.loc[_starts_with(corpus.tags, "Cell="), ["cell"]].astype("str")
    edited = edited.assign(probability=1.0, source=CORRECTION).reindex(columns=_LABEL)
    if labels is None:
        return edited
    labels = checked_labels(corpus, labels)[_LABEL]
    corrected = labels["source"] == CORRECTION
    guessed = labels[~corrected].dropna(subset="cell")
    answers = pd.concat([labels[corrected], edited.astype(labels.dtypes), guessed])
    return answers[~answers.index.duplicated()]


def _field(text: object) -> str:
    """A value that can stand in the last field."""
    return "_".join(str(text).replace("|", "/").split())


def _notes(answers: pd.DataFrame) -> dict[int, list[str]]:
    """What goes into the last field, by row."""
    notes = {}
    for row, cell, probability, lexeme, source in answers.itertuples():
        named = {}
        if pd.notna(cell):
            named = {"Cell": cell, "Probability": f"{probability:.3f}", "Lexeme": lexeme}
        named["CellSource"] = source
        if source == CORRECTION:
            named["GoldCell"] = named.get("Cell", NONE)
        notes[row] = [f"{name}={_field(value)}" for name, value in named.items() if pd.notna(value)]
    return notes


def _with_answer(field: str, answer: list[str]) -> str:
    """A last field with our notes in place of any earlier ones. A cell that was no guess is gold."""
    notes = [note for note in field.split("|") if note != "_"]
    names = named_values(field)
    corrected = f"CellSource={CORRECTION}" in answer
    if corrected:
        notes = [note for note in notes if not note.startswith((*_GUESS_NOTES, "GoldCell="))]
    elif "Cell" in names and "Probability" in names:
        notes = [note for note in notes if not note.startswith(_GUESS_NOTES)]
    elif answer and "Cell" in names:
        notes = [note for note in notes if not note.startswith(_GUESS_NOTES)]
        notes += [] if "GoldCell" in names else [f"GoldCell={names['Cell']}"]
    elif answer:
        replaced = tuple(note.partition("=")[0] + "=" for note in answer)
        notes = [note for note in notes if not note.startswith(replaced)]
    return "|".join(notes + answer) or "_"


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
    """A treebank's own lines, with our notes in their last field."""
    changed = MorphvecError(f"{corpus.name} has changed since it was read. Read it again.")
    whole = corpus.rows is None
    places = range(len(corpus.tokens)) if corpus.rows is None else corpus.rows.tolist()
    forms = corpus.tokens["form"].tolist()
    words = 0  # of the files, so far
    row = 0  # of the corpus, which may be a sample of them
    first_columns = None
    for lines, columns in _sentences(corpus):
        written = columns if "MISC" in columns else [*columns, "MISC"]
        if first_columns is None and columns is not conllu.COLUMNS:
            yield f"{conllu.PLUS} = {' '.join(written)}\n"
        first_columns = first_columns or columns
        if columns != first_columns:
            raise MorphvecError(f"The files of {corpus.name} differ in columns. Export each alone.")
        identity, form, misc = map(written.index, ("ID", "FORM", "MISC"))
        first_row = row
        for number, line in enumerate(lines):
            if line.startswith("#"):
                continue
            fields = line.rstrip().split("\t") + ["_"] * (written != columns)
            if len(fields) != len(written):
                raise changed
            if fields[identity].isdigit():
                if row < len(places) and places[row] == words:
                    if normalize("NFC", fields[form]) != forms[row]:
                        raise changed
                    if notes is not None:
                        fields[misc] = _with_answer(fields[misc], notes.get(row, []))
                    row += 1
                words += 1
            lines[number] = "\t".join(fields)
        if whole or row > first_row:
            yield "\n".join(lines) + "\n\n"
    if row < len(places) or (whole and words > row):
        raise changed


def _tag_fields(tag: str | None) -> str:
    """The fields from UPOS to DEPS, from a token's own tag."""
    upos = xpos = features = "_"
    if tag and "=" not in tag:
        xpos = _field(tag)
    elif tag and not tag.startswith(("Cell=", "Guess=")):
        given = named_values(tag)
        upos = given.pop("UPosTag", "_")
        features = "|".join(sorted(map("=".join, given.items()), key=str.lower)) or "_"
    return f"{upos}\t{xpos}\t{features}\t_\t_\t_"


def _own_notes(tag: str | None, cell: str | None, tagger: str, labelled: bool) -> str:
    """The last field, from a token's own tag and cell."""
    notes = [f"Tagger={_field(tagger)}"] if tag and tagger else []
    guessed = tagger or (tag or "").startswith("Guess=")
    if cell and not guessed:
        notes.append(f"{'GoldCell' if labelled else 'Cell'}={_field(cell)}")
    elif cell and not labelled:
        notes.append(f"Cell={_field(cell)}|Probability=_")
    return "|".join(notes) or "_"


def _unparsed(corpus: Corpus, notes: dict[int, list[str]], labelled: bool) -> Iterator[str]:
    """CoNLL-U for any other text. It has what the source says, and guesses only in the last field."""
    tag_fields = cache(_tag_fields)
    own_notes = cache(_own_notes)
    columns = corpus.tokens.assign(tag=corpus.tags)[["sentence", "form", "lemma", "tag", "cell"]]
    for rows in _pieces(corpus):
        part = columns[rows].astype(object)
        tokens = part.where(part.notna(), None).itertuples()
        for sentence, group in groupby(tokens, lambda token: token.sentence):
            words = list(group)
            yield f"# sent_id = {sentence + 1}\n# text = {' '.join(word.form for word in words)}\n"
            for place, (row, _, form, lemma, tag, cell) in enumerate(words, 1):
                last = own_notes(tag, cell, corpus.tagger, labelled)
                if row in notes:
                    last = _with_answer(last, notes[row])
                yield f"{place}\t{form}\t{lemma or '_'}\t{tag_fields(tag)}\t{last}\n"
            yield "\n"


def _pieces(corpus: Corpus) -> list[slice]:
    """The corpus in runs of whole sentences that are short enough to hold as text."""
    bounds = corpus.bounds()
    size = len(corpus.tokens)
    edges = np.unique([*bounds[bounds.searchsorted(range(0, size, _ROWS))], size])
    return [slice(start, end) for start, end in pairwise(edges)]


def _csv(corpus: Corpus, answers: pd.DataFrame, labelled: bool) -> Iterator[str]:
    guessed = _starts_with(corpus.tags, "Guess=") | bool(corpus.tagger)
    tags = map_types(corpus.tags, lambda tag: None if tag.startswith(("Cell=", "Guess=")) else tag)
    answers = answers.astype({"cell": "str", "lexeme": "str", "source": "str"})
    for rows in _pieces(corpus):
        tokens = corpus.tokens[rows]
        own = tokens["cell"].astype("str")
        part = tokens[["sentence", "form", "lemma"]].join(answers)
        part = part.join(concordance(corpus, tokens)[["before", "after"]])
        part = part.assign(token=part.index, tag=tags[rows], tagger=corpus.tagger)
        corrected = part["source"] == CORRECTION
        part["gold"] = own.mask(guessed[rows]).mask(corrected, part["cell"].fillna(NONE))
        if not labelled:
            part["cell"] = own
            part["source"] = part["source"].mask(guessed[rows] & own.notna(), EARLIER)
        for name in ("form", "lemma", "cell", "lexeme", "gold", "before", "after", "source", "tag"):
            part[name] = column_as_text(part[name])
        part = part[_CSV_COLUMNS.split()]
        yield part.to_csv(header=not rows.start, index=False, float_format="%.3f")


def write_corpus(corpus: Corpus, path: FilePath, labels: pd.DataFrame | None = None) -> Path:
    """Write a corpus to a new `.conllu` or `.csv` file, with recovered cells beside its own.

    A treebank keeps every line, and only its words' last field changes. Corrections are marked
    as yours. `read_corpus` reads both kinds of file back.

    Parameters
    ----------
    corpus
        A corpus from `read_corpus`.
    path
        The file to write. One that exists is never overwritten.
    labels
        What `annotate` or `recover_cells` returned for this corpus, or some of its rows. A cell
        with no probability counts as your correction.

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
    answers = _answers(corpus, labels)
    labelled = labels is not None
    file = new_file(path, ".conllu", ".csv")
    if file.suffix.lower() == ".csv":
        lines = _csv(corpus, answers, labelled)
    elif corpus.files:
        lines = _annotated(corpus, _notes(answers) if labelled else None)
    else:
        lines = _unparsed(corpus, _notes(answers), labelled)
    with replacing(file) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(lines)
    return file
