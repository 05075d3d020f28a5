"""Paradigm cells as UniMorph labels, and the one place where tags are mapped to them."""

import re
from itertools import chain, product

PRETERIT = "V;PST"
PARTICIPLE = "V;V.PTCP;PST"
PLAIN = "V;NFIN"
PRESENT = "V;PRS"
THIRD_SINGULAR = "V;PRS;3;SG"
PRESENT_PARTICIPLE = "V;V.PTCP;PRS"
IMPERATIVE = "V;IMP"

# Penn, TreeTagger, CLAWS5 and Brown share one table. They disagree on which verbs a tag covers
# (VBD is any verb in Penn, but only *be* in CLAWS5), never on its cell, so no tagset is guessed.
_ENGLISH_TAGS = {
    tag: cell
    for cell, tags in {
        PRETERIT: "VBD VVD VHD VDD HVD DOD BED BEDZ",
        PARTICIPLE: "VBN VVN VHN VDN HVN BEN",
        PLAIN: "VB VV VH VD VBI VVI VHI VDI VVB HV DO BE",
        PRESENT: "VBP VVP VHP VDP VBB VHB VDB BEM BER",
        THIRD_SINGULAR: "VBZ VVZ VHZ VDZ HVZ DOZ BEZ",
        PRESENT_PARTICIPLE: "VBG VVG VHG VDG HVG BEG",
    }.items()
    for tag in tags.split()
}
_BROWN_SUFFIXES = re.compile(r"(-TL|-HL|-NC|\*)+$")  # title, headline, cited word, negated

# (Mood, Tense) in Universal Dependencies, and the label around the person and the number.
_FINITE = {
    ("Ind", "Pres"): "V;IND;PRS;{}",
    ("Ind", "Imp"): "V;IND;PST;{};IPFV",
    ("Ind", "Past"): "V;IND;PST;{};PFV",
    ("Ind", "Fut"): "V;IND;FUT;{}",
    ("Cnd", "Pres"): "V;COND;{}",
    ("Sub", "Pres"): "V;SBJV;PRS;{}",
    ("Sub", "Imp"): "V;SBJV;PST;{}",
    ("Sub", "Past"): "V;SBJV;PST;{}",
    ("Imp", "Pres"): "V;POS;IMP;{}",
}
_NUMBERS = {"Sing": "SG", "Plur": "PL"}
_PLAIN_FEATURES = [
    "VerbForm=Inf",
    *(f"Tense={tense}|VerbForm={kind}" for tense in ("Past", "Pres") for kind in ("Fin", "Part")),
    "Mood=Imp|VerbForm=Fin",
]


def finite_cell(mood: str, tense: str, person: str, number: str) -> str | None:
    """The label of a finite cell, from its features in Universal Dependencies' terms."""
    if (mood, tense) not in _FINITE or person not in ("1", "2", "3") or number not in _NUMBERS:
        return None
    return _FINITE[mood, tense].format(f"{person};{_NUMBERS[number]}")


def _cell_of_features(tag: str, language: str) -> str | None:
    features = dict(feature.partition("=")[::2] for feature in tag.split("|"))
    kind, mood, tense, person, number = (
        features.get(name, "") for name in ("VerbForm", "Mood", "Tense", "Person", "Number")
    )
    if kind == "Inf":
        return PLAIN
    if kind == "Ger" or (kind, tense) == ("Part", "Pres"):
        return PRESENT_PARTICIPLE
    if kind == "Part":
        return PARTICIPLE if tense == "Past" else None
    if language != "en":
        return finite_cell(
            mood, tense or ("Pres" if mood in ("Imp", "Cnd") else ""), person, number
        )
    if mood == "Imp":
        return IMPERATIVE
    if (mood, tense, person, number) == ("Ind", "Pres", "3", "Sing"):
        return THIRD_SINGULAR
    return {"Past": PRETERIT, "Pres": PRESENT}.get(tense)


def cell_of(tag: str, language: str = "en") -> str | None:
    """The cell that a tag, or a string of Universal Dependencies features, names.

    A tag that hesitates between two readings (CLAWS5's VVD-VVN, AJ0-VVN) names no cell.
    """
    if tag.startswith("Cell="):  # as `write_corpus` notes it
        return tag.removeprefix("Cell=")
    if "=" in tag:
        return _cell_of_features(tag, language)
    return _ENGLISH_TAGS.get(_BROWN_SUFFIXES.sub("", tag.upper())) if language == "en" else None


def features_of(cell: str, language: str = "en") -> str | None:
    """Universal Dependencies features that name a cell, if any do."""
    finite = (
        f"Mood={mood}|Number={number}|Person={person}|Tense={tense}|VerbForm=Fin"
        for (mood, tense), person, number in product(_FINITE, "123", _NUMBERS)
    )
    return next(
        (tag for tag in chain(_PLAIN_FEATURES, finite) if cell_of(tag, language) == cell), None
    )


def hesitates(tag: str) -> bool:
    """Whether a tag gives the preterit or the past participle as one reading of two."""
    readings = tag.upper().split("-")
    return len(readings) == 2 and not {"VVD", "VVN"}.isdisjoint(readings)
