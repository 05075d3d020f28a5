"""What a user may type as a correction, and the cell that it means."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from morphvec.data.cells import DIMENSIONS, dimension, features
from morphvec.data.readers.notes import means_no_cell, means_right
from morphvec.errors import MorphvecError

RIGHT = "right"
NO_CELL = "no cell"
_ORDER = {name: place for place, name in enumerate(DIMENSIONS)}
_PART = re.compile(r"[^;,\s(]*\(.*?\)+|[^;,\s]+")
_COMPOUND = re.compile(r"[/+(]|^PSS")  # as in ACC/NOM, IN+ESS and PSS(1,SG)
_UD_FEATURE = re.compile(r"(\w+)=(\w+)")
_NO_DIMENSION = re.compile(r"PRF|FIN|LGSPEC\d*")  # UniMorph's, but of none that we compare
_SINGLE = {"UPosTag": "part of speech", "Case": "case", "Number": "number"}


def _in_unimorph(typed: str) -> str:
    """With UD's `Case=Gen` as GEN. A feature that UniMorph lacks, or that refines another, stays."""
    marked = set(map(dimension, features(_UD_FEATURE.sub("", typed))))

    def translate(pair: re.Match[str]) -> str:
        name, value = (word.capitalize() if word.islower() else word for word in pair.groups())
        values = {} if name in marked else DIMENSIONS.get(name, {})
        return values.get(value, f"{name}={value}")

    return _UD_FEATURE.sub(translate, typed)


def _place(part: str) -> int:
    if part.endswith(")"):  # a possessor or an object
        return len(_ORDER)
    return min(
        (_ORDER.get(dimension(name) or "", len(_ORDER)) for name in features(part)), default=0
    )


def _parts(typed: str) -> list[str]:
    """A label's parts in their usual spelling and order."""
    parts: set[str] = set()
    for part in _PART.findall(_in_unimorph(typed)):
        if "=" in part:
            parts.add(part)
        elif _COMPOUND.search(part.upper()):
            parts.add(part.upper())
        else:
            parts |= features(part)
    if "PART" in parts and "V.PTCP" in features(typed):
        parts = parts - {"PART"} | {"V", "V.PTCP"}
    if any(part.startswith("V.") for part in parts) and parts & {"N", "ADJ", "ADV"}:
        parts.discard("V")  # it only came with the verb form, as in ADJ;V.PTCP
    return sorted(sorted(parts), key=_place)


def _caseless(cell: str) -> frozenset[str]:
    return frozenset(map(str.upper, features(cell)))


class Answers:
    """Understands typed cells. Any cell may be made of UniMorph's features, or of the `known` cells'."""

    def __init__(self, known: Iterable[str]) -> None:
        self.known = {_caseless(cell): cell for cell in sorted(known) if not means_no_cell(cell)}
        self.features = frozenset[str]().union(*self.known)

    def cell(self, typed: str, guess: str | None) -> str | None:
        """The cell that is meant, or None for no cell. `guess` is what the user was shown."""
        if means_right(typed):
            if guess is None:
                raise MorphvecError("there is no guess here that could be right. Give the cell.")
            return None if means_no_cell(guess) else guess
        if means_no_cell(typed):
            return None
        parts = _parts(typed)
        cell = ";".join(parts)
        if known := self.known.get(_caseless(typed)) or self.known.get(_caseless(cell)):
            return known
        if problem := self._problem(cell, parts):
            raise MorphvecError(
                f"{typed!r:.60} {problem} Write {RIGHT!r}, {NO_CELL!r}, or a cell such as N;GEN;SG."
            )
        return cell

    def _problem(self, cell: str, parts: list[str]) -> str:
        for name in sorted(features(cell)):
            if not (name in self.features or dimension(name) or _NO_DIMENSION.fullmatch(name)):
                usual = {value for values in DIMENSIONS.values() for value in values.values()}
                close = get_close_matches(name, sorted(usual | self.features), n=1)
                hint = f" Did you mean {close[0]}?" if close else ""
                return f"is not understood: {name!r:.30} is no feature that we know.{hint}"
        for marked, words in _SINGLE.items():
            if sum(dimension(part) == marked for part in parts if "=" not in part) > 1:
                return f"has more than one {words}."
        if "UPosTag" not in map(dimension, features(cell)):
            return "names no part of speech."
        return "has no feature but its part of speech." if len(parts) < 2 else ""
