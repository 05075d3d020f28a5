"""What an export notes of a word, and whose each cell is: the source's, ours, a tagger's or the user's."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from morphvec.data import tagsets

CORRECTION = "correction"  # the source of a cell that the user has given
EARLIER = "earlier guess"  # that of a guess whose probability is not known
NONE = "none"  # the gold cell of a word that the user says has none
_RIGHT = {"right", "correct", "ok", "yes"}
_NO_CELL = {"nocell", NONE}
_BLANK = {"", "nan"}


def _plain(typed: str) -> str:
    return re.sub(r"[\s_.!'\"-]", "", typed).lower()


def means_right(typed: str) -> bool:
    return _plain(typed) in _RIGHT


def means_no_cell(typed: str) -> bool:
    return _plain(typed) in _NO_CELL


class Notes(NamedTuple):
    """The notes in a word's last field, or the columns of its row. One that is absent is empty."""

    cell: str
    probability: str
    gold: str
    source: str
    tagger: str

    @classmethod
    def of_field(cls, noted: Mapping[str, str]) -> "Notes":
        names = ("Cell", "Probability", "GoldCell", "CellSource", "Tagger")
        return cls(*(noted.get(name, "").strip() for name in names))

    def users_cell(self, own: object = None, xpos: str = "_", features: str = "_") -> str:
        """The cell that a person has given, as typed: a gold cell, or a cell that is no guess.

        One that only repeats the source's `own` cell, or its bare English tag, does not count.
        """
        if self.source == CORRECTION:
            return self.gold or self.cell
        guessed = self.probability.lower() not in _BLANK or self.source == EARLIER
        repeats = ["", own, tagsets.cell_of(xpos) if features == "_" else ""]
        given = [self.gold] if guessed else [self.gold, self.cell]
        return next((cell for cell in given if cell not in repeats), "")

    def tag(self, own: str | None, typed: str) -> str | None:
        """A word's tag: the cell that was `typed`, or else the source's `own` tag, or else a guess."""
        if typed:
            cell = self.cell if means_right(typed) else typed
            return f"Cell={'' if means_no_cell(cell) else cell}"
        if own is None or self.tagger:
            return f"Guess={self.cell}" if self.cell else None
        return own
