"""`read_corrections`: a user's answers, from sheets, edited exports or a DataFrame."""

import os
import warnings
from collections.abc import Collection, Sequence

import pandas as pd

from morphvec.data.cells import features
from morphvec.data.corpus import Corpus
from morphvec.data.readers.notes import means_no_cell
from morphvec.data.readers.tables import FilePath
from morphvec.data.review.answers import NO_CELL, Answers
from morphvec.data.review.drawing import usable_draws
from morphvec.data.review.entries import Entry, from_file, from_frame
from morphvec.errors import MorphvecError

type Corrections = FilePath | pd.DataFrame | Sequence[FilePath | pd.DataFrame] | None
_COLUMNS = ["cell", "guess", "draw", "weight", "sheet"]
_TYPES = {"cell": "str", "random": bool, "guess": "str", "weight": float}


def _understand(answers: list[Entry], known: Collection[str]) -> pd.DataFrame:
    """One source's answers as a table."""
    reader = Answers(filter(None, known))
    rows: dict[int, dict[str, object]] = {}
    for answer in answers:
        try:
            cell = reader.cell(answer.typed, answer.guess)
        except MorphvecError as error:
            raise MorphvecError(f"{answer.where}: {error}") from None
        guess = None if means_no_cell(answer.guess or NO_CELL) else answer.guess
        row = answer._asdict() | {"cell": cell, "guess": guess}
        if rows.setdefault(answer.token, row)["cell"] != cell:
            raise MorphvecError(f"{answer.where}: an earlier row corrects this token differently.")
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), int), _COLUMNS)


def _read_one(source: object, corpus: Corpus, cells: Collection[str]) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return _understand(from_frame(source, corpus), cells)
    if not isinstance(source, str | os.PathLike):
        raise MorphvecError(
            "corrections must be the path of a sheet or an export, a list of them, or a DataFrame, "
            f"not {source!r:.60}."
        )
    answers, shown = from_file(source, corpus)
    if not answers:
        warnings.warn(
            f"{source} holds no corrections. They go in a sheet's column `correction`, in an "
            "export's column `gold`, or in CoNLL-U as GoldCell=.",
            stacklevel=2,
        )
    return _understand(answers, shown | set(cells))


def _sampled(rows: pd.DataFrame) -> pd.Series:
    """Whether each answer belongs to a random sample. One sheet may have been split into files."""
    drawn = rows[rows["draw"] > 0]
    usable = drawn.groupby("sheet")["draw"].agg(lambda draws: usable_draws(set(draws)))
    sampled = (rows["draw"] > 0) & (rows["draw"] <= rows["sheet"].map(usable))
    if (scattered := len(drawn) - sampled.sum()) > len(drawn) / 2:
        warnings.warn(
            f"{scattered} answers are scattered over a sheet's random rows, so they stand as "
            "corrections but not as a sample. Answer the rows from the top, in their first order, "
            "and type 'right' where the guess is right.",
            stacklevel=3,
        )
    return sampled


def read_corrections(
    corpus: Corpus, corrections: Corrections, cells: Collection[str] = ()
) -> pd.DataFrame:
    """A user's corrections, indexed by token. Where two sources disagree, the later one stands.

    `cell` is the answer, and `guess` what the user was shown; a missing value is "no cell".
    `random` marks the tokens of a random sample, and `weight` is the inverse of such a token's
    chance at one draw. A typed cell is spelt as one of `cells` if it has the same features.
    """
    sources = corrections if isinstance(corrections, list | tuple) else [corrections]
    parts = [_read_one(source, corpus, cells) for source in sources if source is not None]
    rows = pd.concat([_understand([], ()), *parts]).astype({"draw": int})
    rows = rows.assign(random=_sampled(rows))[list(_TYPES)].astype(_TYPES)
    meant = rows["cell"].fillna("").map(features).groupby(level=0).nunique()
    if len(disputed := meant.index[meant > 1]):
        warnings.warn(
            f"The corrections disagree on {len(disputed)} of their tokens, such as token "
            f"{disputed[0]}. The last one that was given stands.",
            stacklevel=2,
        )
    # A token keeps the draw and the guess of the sheet that first sampled it.
    table = rows.sort_values("random", ascending=False, kind="stable")
    table = table[~table.index.duplicated()].sort_index()
    table["cell"] = rows["cell"][~rows.index.duplicated(keep="last")]
    table["weight"] = table["weight"].where(table["random"])
    return table.rename_axis("token")
