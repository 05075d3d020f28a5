"""Paradigm cells: from a tag to a UniMorph label, and comparing labels by their features."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from morphvec.data import tagsets
from morphvec.data.tagsets import (
    IMPERATIVE,
    PARTICIPLE,
    PLAIN,
    PRESENT,
    PRESENT_PARTICIPLE,
    PRETERIT,
    THIRD_SINGULAR,
)

__all__ = ["PARTICIPLE", "PLAIN", "PRESENT", "PRESENT_PARTICIPLE", "PRETERIT", "THIRD_SINGULAR"]

_TABLES = tomllib.loads(Path(__file__).with_name("features.toml").read_text("utf-8"))
_DIMENSIONS: dict[str, dict[str, str]] = _TABLES["dimensions"]
_DIMENSION_OF = {value: name for name, values in _DIMENSIONS.items() for value in values.values()}
_INHERENT = {"Gender", "Animacy", "Person"}  # of a noun: they belong to the lexeme, not to a cell
_VERBAL = {"VerbForm", "Mood", "Tense"}
# What a label says by silence: one that does not say "passive" more likely means the active.
_MARKED = frozenset("SBJV IMP COND PRF PASS MID NEG DEF CMPR SPRL LGSPEC1".split())
_BRACKETS = re.compile(r"([\w.+]+)\((.*?)\)+")


def _translate(given: dict[str, str], names: Iterable[str], layer: str = "") -> list[str]:
    """The UniMorph features for some of a word's UD features. `Acc,Nom` becomes `ACC/NOM`."""
    parts = []
    for name in names:
        values = given.get(name + layer, "").split(",")
        known = dict.fromkeys(
            _DIMENSIONS[name][each] for each in values if each in _DIMENSIONS[name]
        )
        parts += "/".join(known).split(";") if known else []
    return list(dict.fromkeys(parts))


def _own_label(given: dict[str, str], language: str) -> str | None:
    """A verb's cell in a language that has labels of its own."""
    has = {f"{name}={value}" for name, value in given.items()}
    for condition, label in _TABLES["verbs"][language].items():
        if has.issuperset(condition.split()):
            person = ";".join(_translate(given, ["Person", "Number"]))
            return label.format(person).replace(";;", ";").rstrip(";")
    return None


def named_values(field: str) -> dict[str, str]:
    """The parts of one of UD's `Name=value|Name=value` fields."""
    return dict(part.partition("=")[::2] for part in field.split("|"))


def _cell_of_features(tag: str, language: str) -> str | None:
    given = named_values(tag)
    given |= {name.removesuffix("[subj]"): value for name, value in given.items()}
    given.setdefault("UPosTag", "VERB" if given.keys() & _VERBAL else "")
    category = _DIMENSIONS["UPosTag"].get(given["UPosTag"])
    if category == "V" and language in _TABLES["verbs"]:
        return _own_label(given, language)
    inherent = _INHERENT if category in ("N", "PROPN") else ()
    parts = _translate(given, (name for name in _DIMENSIONS if name not in inherent))
    for layer, head in _TABLES["layers"].items():
        if inner := _translate(given, ["Person", "Number", "Gender"], f"[{layer}]"):
            parts.append(f"{head}({','.join(inner)})")
    return ";".join(parts) if category and len(parts) > 1 else None


def cell_of(tag: str, language: str = "en") -> str | None:
    """The cell that a tag names: an English tag, or UD's as in `UPosTag=NOUN|Case=Gen|Number=Sing`."""
    if tag.startswith(("Cell=", "Guess=")):  # from a file that `write_corpus` wrote
        return tag.partition("=")[2]
    if "=" in tag:
        return _cell_of_features(tag, language)
    return tagsets.cell_of(tag) if language == "en" else None


def _names(part: str) -> list[str]:
    """The features in one part of a label, each in its usual spelling."""
    name = _TABLES["spellings"].get(part, part)
    if name in _DIMENSION_OF and _DIMENSION_OF[name] != "Gender":
        return [name]
    if possessor := re.fullmatch(r"PSS([1-4])([SDP])", name):
        return [f"PSS:{possessor[1]}", "PSS:" + dict(S="SG", D="DU", P="PL")[possessor[2]]]
    pieces = re.split(r"[/+.]|(?<=^\d)(?=[A-Z])", name.strip("{}"))  # MASC+FEM, nom.sg, 3sg
    if len(pieces) == 1:
        return pieces
    # Among Paralex's dotted glosses, a later `n` is the neuter.
    pieces[1:] = ["NEUT" if piece == "N" else piece for piece in pieces[1:]]
    return [each for piece in pieces for each in _names(piece)]


@cache
def features(cell: str) -> frozenset[str]:
    """A cell's features, from UniMorph's flat or bracketed notation, or Paralex's dotted one.

    What is said of a possessor or an object keeps its head: `PSS(1,SG)` has `PSS:1` and `PSS:SG`.
    """
    cell = cell.upper()
    parts = re.split(r"[;,\s]+", _BRACKETS.sub(";", cell))
    finite = "V" in parts and "V." not in cell
    names = {name for part in parts for name in _names(part)}
    for head, inner in _BRACKETS.findall(cell):
        if head == "PSS" or (finite and head != "NOM"):
            names |= {f"{head}:{name}" for name in features(inner)}
        else:
            names |= {*_names(head), *features(inner)}
    if any(name.startswith("V.") for name in names):
        names.add("V")
    return frozenset(names - {""})


def dimension(feature: str) -> str | None:
    """What a feature is a value of, under UD's name for it: GEN is one of `Case`."""
    head, colon, name = feature.rpartition(":")
    return head + colon + _DIMENSION_OF[name] if name in _DIMENSION_OF else None


@cache
def _values(cell: str) -> dict[str | None, set[str]]:
    """The values that a cell marks in each dimension, with those that go without saying."""
    values = defaultdict(set)
    for name in features(cell):
        values[dimension(name)].add("N" if name == "PROPN" else name)
    if "UPosTag" not in values and values.keys() & {"Case", *_VERBAL}:  # Paralex names none
        values["UPosTag"] = {"V"} if values.keys() & _VERBAL else {"N", "ADJ", "PRO", "DET", "NUM"}
    values.setdefault("VerbForm", {"none"})
    values.pop(None, None)
    return dict(values)


@cache
def agree(first: str, second: str) -> bool:
    """Whether two labels can name one cell: they share a feature, and conflict in no dimension."""
    shared = (features(first) & features(second)) - {*_DIMENSIONS["UPosTag"].values()}
    ours, theirs = _values(first), _values(second)
    conflict = any(ours[name].isdisjoint(theirs[name]) for name in ours.keys() & theirs.keys())
    return features(first) == features(second) or (bool(shared) and not conflict)


def match(gold: str, cells: Iterable[str], language: str = "") -> list[str]:
    """Those of a form's `cells` that a gold label means: several, if it leaves a choice open.

    Of the cells that agree with it, they are the nearest in marked features. So a present that
    names no mood is the indicative, and not the subjunctive. In English, the plain form stands
    for the present and the imperative too.
    """
    cells = list(cells)
    distances = {
        cell: len((features(gold) ^ features(cell)) & _MARKED)
        for cell in cells
        if agree(gold, cell)
    }
    if not distances and language == "en" and gold in (PRESENT, IMPERATIVE):
        return match(PLAIN, cells)
    return [cell for cell, distance in distances.items() if distance == min(distances.values())]
