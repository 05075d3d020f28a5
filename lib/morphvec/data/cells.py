"""Paradigm cells: from a tag to a UniMorph label, and comparing labels by their features."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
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
DIMENSIONS: dict[str, dict[str, str]] = _TABLES["dimensions"]
_DIMENSION_OF = {value: name for name, values in DIMENSIONS.items() for value in values.values()}
_LEXICAL = set(_TABLES["lexical"].split())
_INHERENT = set(_TABLES["inherent"].split())
_UNMARKED = set(_TABLES["unmarked"].split())
_VERBAL = {"VerbForm", "Mood", "Tense"}
# What a label says by silence: one that does not say "passive" more likely means the active.
_MARKED = frozenset("SBJV IMP COND PRF PASS MID NEG DEF CMPR SPRL PSSD LGSPEC LGSPEC1".split())
# UD's values that borrow another's label: Ptan is PL as Plur is, and the imperfect is PST;IPFV.
_BORROWERS = {
    f"{name}={value}"
    for name, labels in DIMENSIONS.items()
    for value, label in labels.items()
    if name != "UPosTag"
    and (";" in label or value != next(v for v in labels if labels[v] == label))
}
_AS_WRITTEN = re.compile(r"\w+(?:\[\w+\])?=\w+")
_ARGUMENT = re.compile(
    rf"(?:PSS|ARG({'|'.join(_TABLES['arguments'])}))([1-4][SDP]?[MFIE]?|SG|DU|PL|MASC|FEM|INFM|FORM)"
)
_LETTERS = dict(S="SG", D="DU", P="PL", M="MASC", F="FEM", I="INCL", E="EXCL")  # as in PSS1PI
_PERSONS = set("1234")


def named_values(field: str) -> dict[str, str]:
    """The parts of one of UD's `Name=value|Name=value` fields."""
    return dict(part.partition("=")[::2] for part in field.split("|"))


@cache
def _translate(name: str, values: str, language: str) -> list[str]:
    """One UD feature in UniMorph's terms. `Acc,Nom` becomes `ACC/NOM`."""
    own = _TABLES["languages"].get(language, {})
    usual = DIMENSIONS.get(name, {})
    labels = [
        own.get(f"{name}={value}") or usual.get(value) or f"{name}={value}"
        for value in values.split(",")
    ]
    return "/".join(dict.fromkeys(labels)).split(";")


def _own_label(given: dict[str, str], language: str) -> str | None:
    """A verb's cell in a language that has labels of its own."""
    has = {f"{name}={value}" for name, value in given.items()}
    names = [name for name in ("Person", "Number") if name in given]
    subject = [part for name in names for part in _translate(name, given[name], language)]
    for condition, label in _TABLES["verbs"][language].items():
        if has.issuperset(condition.split()):
            return label.format(";".join(subject)).replace(";;", ";").rstrip(";")
    return None


def _inflection(tag: str) -> dict[str, str]:
    """The features of a UD tag that make a cell. The subject's count as the word's own."""
    written = named_values(tag)
    given = {}
    for name, value in written.items():
        plain = name.removesuffix("[subj]")
        if value and name.partition("[")[0] not in _LEXICAL:
            given[name if plain in written else plain] = value
    given.setdefault("UPosTag", "VERB" if given.keys() & _VERBAL else "")
    return given


def _cell_of_features(tag: str, language: str) -> str | None:
    given = _inflection(tag)
    category = DIMENSIONS["UPosTag"].get(given["UPosTag"])
    if category is None:
        return None
    if category == "V" and language in _TABLES["verbs"]:
        return _own_label(given, language)
    silent = _UNMARKED | _INHERENT if category in ("N", "PROPN") else _UNMARKED
    given = {
        name: value for name, value in given.items() if silent.isdisjoint([name, f"{name}={value}"])
    }

    def take(layer: str) -> Iterator[str]:
        for name in DIMENSIONS:
            if name + layer in given:
                yield from _translate(name, given.pop(name + layer), language)

    parts = list(take(""))
    for layer, head in _TABLES["layers"].items():
        if f"[{layer}]" in tag and (inner := ",".join(take(f"[{layer}]"))):
            parts.append(f"{head}({inner})")
    for name in sorted(given):
        parts += _translate(name, given[name], language)
    return ";".join(dict.fromkeys(parts)) if len(parts) > 1 else None


def cell_of(tag: str, language: str = "en") -> str | None:
    """The cell that a tag names: an English tag, or UD's as in `UPosTag=NOUN|Case=Gen|Number=Sing`."""
    if tag.startswith(("Cell=", "Guess=")):  # from a file that `write_corpus` wrote
        return tag.partition("=")[2] or None
    if "=" in tag:
        return _cell_of_features(tag, language)
    return tagsets.cell_of(tag) if language == "en" else None


def cells_of(tags: Iterable[str], language: str) -> dict[str, str | None]:
    """The cell for each tag of a corpus. Those that the corpus keeps apart stay apart.

    The supine and the converb are both `V.CVB`, so where a treebank has both, the supine's label
    gains `VerbForm=Sup`. English and French keep their short labels.
    """
    cells = {tag: cell_of(tag, language) for tag in tags}
    if language in _TABLES["verbs"]:
        return cells
    borrowed = {tag: _BORROWERS.intersection(tag.split("|")) for tag, cell in cells.items() if cell}
    sharers = defaultdict(list)
    for tag, values in borrowed.items():
        sharers[cells[tag]].append(values)
    contrasting: set[str] = set()
    for values_of_each in sharers.values():
        first, *others = values_of_each
        contrasting |= first.union(*others) - first.intersection(*others)
    for tag, values in borrowed.items():
        cells[tag] = ";".join([str(cells[tag]), *sorted(values & contrasting)])
    return cells


def as_written(cell: str) -> list[str]:
    """The features of a label that have no name in UniMorph's terms, such as `Case=Tem`."""
    return _AS_WRITTEN.findall(cell)


def lexical(tag: str) -> set[str]:
    """The names of those features of a UD tag that belong in no cell, such as `PronType`."""
    return {name.partition("[")[0] for name in named_values(tag)} & _LEXICAL


def _names(part: str) -> list[str]:
    """The features in one part of a label, each in its usual spelling."""
    if written := as_written(part):
        return [*written, *_names(_AS_WRITTEN.sub("", part))]
    name = _TABLES["spellings"].get(part.upper(), part.upper())
    if name in _DIMENSION_OF and _DIMENSION_OF[name] != "Gender":
        return [name]
    if argument := _ARGUMENT.fullmatch(name):
        role, said = argument.groups()
        head = _TABLES["arguments"][role] if role else "PSS"
        values = [_LETTERS.get(letter, letter) for letter in said] if said[0].isdigit() else [said]
        return [f"{head}:{value}" if head else value for value in values]
    pieces = re.split(r"[/+.]|(?<=^\d)(?=[A-Z])", name.strip("{}"))  # MASC+FEM, nom.sg, 3sg
    if len(pieces) == 1:
        return pieces
    # Among Paralex's dotted glosses, a later `n` is the neuter.
    pieces[1:] = ["NEUT" if piece == "N" else piece for piece in pieces[1:]]
    return [each for piece in pieces for each in _names(piece)]


def _bracketed(items: Iterator[str], verb: bool, finite: bool) -> set[str]:
    """The features up to the bracket that closes this level. An item such as `ABL(` opens another."""
    names: set[str] = set()
    for item in items:
        if item == ")":
            break
        if not item.endswith("("):
            names.update(_names(item))
            continue
        head = item[:-1].upper()
        inner = _bracketed(items, verb, finite)
        argument = verb and (finite or not _PERSONS.isdisjoint(inner))
        if argument and head == "NOM":
            names |= inner
        elif argument or head == "PSS":
            # A verb that agrees with a definite object is in its definite conjugation.
            own = inner & {"DEF", "INDF"} if head == "ACC" else set()
            names |= own | {f"{head}:{name}" for name in inner - own}
        else:
            names |= {*_names(head), *inner}
    return names


@cache
def features(cell: str) -> frozenset[str]:
    """A cell's features, from UniMorph's flat or bracketed notation, or Paralex's dotted one.

    What is said of a possessor or an object keeps its head: `PSS(1,SG)` has `PSS:1` and `PSS:SG`.
    """
    items = re.findall(r"[^;,\s()]+\(?|\)", cell)
    nonfinite = any(item.upper().startswith("V.") for item in items)
    verb = nonfinite or "V" in items or "v" in items
    names = _bracketed(iter(items), verb, verb and not nonfinite) - {""}
    if "PART" in names and not names.isdisjoint({"V", "PST", "PRS", "FUT", "PASS", "ACT"}):
        names = names - {"PART"} | {"V.PTCP"}  # elsewhere it may be a partitive or a particle
    if {"ADJ", "COMPV"} <= names and "NOM" not in names:
        names = names - {"COMPV"} | {"CMPR"}  # some tables put the case's name for the degree
    if any(name.startswith("V.") for name in names):
        names.add("V")
    return frozenset(names)


def dimension(feature: str) -> str | None:
    """What a feature is a value of, under UD's name for it: GEN and `Case=Tem` are of `Case`."""
    head, colon, name = feature.rpartition(":")
    found = name.partition("=")[0] if as_written(name) else _DIMENSION_OF.get(name)
    return found and head + colon + found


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
    shared = (features(first) & features(second)) - {*DIMENSIONS["UPosTag"].values()}
    ours = _values(first)
    theirs = _values(second)
    conflict = any(ours[name].isdisjoint(theirs[name]) for name in ours.keys() & theirs.keys())
    return features(first) == features(second) or (bool(shared) and not conflict)


def _distance(first: str, second: str) -> int:
    """How many marked features only one of two labels has. A possessor's or an object's are marked."""
    differences = features(first) ^ features(second)
    return sum(name in _MARKED or ":" in name or "=" in name for name in differences)


def match(gold: str, cells: Iterable[str], language: str = "") -> list[str]:
    """Those of a form's `cells` that a gold label means: several, if it leaves a choice open.

    Of the cells that agree with it, they are the nearest in marked features. So a present that
    names no mood is the indicative, and not the subjunctive. If none agrees, there are two second
    choices: `ESS` for the essive, as many tables write it, and in English the plain form for the
    present and the imperative.
    """
    cells = list(cells)
    if same := [cell for cell in cells if features(cell) == features(gold)]:
        return same
    distances = {cell: _distance(gold, cell) for cell in cells if agree(gold, cell)}
    if not distances and "FRML" in gold:
        return match(gold.replace("FRML", "ESS"), cells)
    if not distances and language == "en" and gold in (PRESENT, IMPERATIVE):
        return match(PLAIN, cells)
    return [cell for cell, distance in distances.items() if distance == min(distances.values())]


@cache
def part_of_speech(cell: str) -> str:
    """N, ADJ, V, PRO and so on. A label with none is a verb's by its tense, or a noun's by its case."""
    if "ADJ" in features(cell):  # also if it is a participle
        return "ADJ"
    parts = _values(cell).get("UPosTag", {""})
    return next((part for part in ("V", "N") if part in parts), min(parts))
