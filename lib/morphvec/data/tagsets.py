"""English tagsets: the cell that a tag names, and which tagset some tags belong to."""

import re

import pandas as pd

PRETERIT = "V;PST"
PARTICIPLE = "V;V.PTCP;PST"
PLAIN = "V;NFIN"
PRESENT = "V;PRS"
THIRD_SINGULAR = "V;PRS;3;SG"
PRESENT_PARTICIPLE = "V;V.PTCP;PRS"
IMPERATIVE = "V;IMP"

# Penn, TreeTagger, CLAWS and Brown share one table. They disagree on which verbs a tag covers
# (VBD is any verb in Penn, but only *be* in CLAWS5), never on its cell, so no tagset is guessed.
# CLAWS tells the finite base form (VVB, VV0) from the infinitive (VVI).
_ENGLISH_TAGS = {
    tag: cell
    for cell, tags in {
        PRETERIT: "VBD VVD VHD VDD HVD DOD BED BEDZ VBDZ VBDR",
        PARTICIPLE: "VBN VVN VHN VDN HVN BEN VVNK",
        PLAIN: "VB VV VH VD VBI VVI VHI VDI HV DO BE",
        PRESENT: "VBP VVP VHP VDP VVB VBB VHB VDB VV0 VB0 VH0 VD0 VBM VBR BEM BER",
        THIRD_SINGULAR: "VBZ VVZ VHZ VDZ HVZ DOZ BEZ",
        PRESENT_PARTICIPLE: "VBG VVG VHG VDG HVG BEG VVGK",
    }.items()
    for tag in tags.split()
}
# Brown's title, headline, cited word and negation; CLAWS7's marks for a word's rarer tags.
_SUFFIXES = re.compile(r"(-TL|-HL|-NC|[*@%])+$")

_PENN = (
    r"CC|CD|DT|EX|FW|IN|JJ[RS]?|LS|MD|NNP?S?|PDT|POS|PRP\$?|RB[RS]?|RP|SYM|TO|UH|WDT|WP\$?|WRB"
    r"|VB[DGNPZ]?|HYPH|NFP|ADD|AFX|GW|XX|-[LR][RSC]B-|-NONE-|\W+"
)
_CLAWS5 = (
    "AJ[0CS]|AT0|AV[0PQ]|CJ[CST]|CRD|DPS|DT[0Q]|EX0|ITJ|NN[012]|NP0|ORD|PN[IPQX]|POS|PR[FP]"
    "|PU[LNQR]|TO0|UNC|V[BDHV][BDGINZ]|VM0|XX0|ZZ0"
)
_CLAWS7 = (
    r"(APPGE|AT1?|BCL|CCB?|CS[ANTW]?|DA[12RT]?|DB2?|DD[12]?|DDQ(GE|V)?|EX|F[OUW]|GE|I[FIOW]|JJ[RT]?"
    r"|JK|MC[12]?|MC(GE|MC)|M[DF]|ND1|NN[12AB]?|NN[LOTU][12]?|NP[DM]?[12]?|PN1?|PNQ[OSV]|PNX1|PPGE"
    r"|PPH1|PP[HI][OS][12]|PPX[12]|PPY|R[ALT]|REX|R[GR](QV?|[RT])?|RPK?|TO|UH|V[BDHV][0DGINZ]"
    r"|VB(D[RZ]|[MR])|VMK?|VV[GN]K|XX|ZZ[12]|Y[A-Z]*)(\d\d)?[@%]?"  # II21 is the first of two words
)
_BROWN = (
    r"(AB[LNX]|AP|AT|BE[DGMNRZ]?|BEDZ|C[CDS]|DO[DZ]?|DT[ISX]?|EX|HV[DGNZ]?|IN|JJ[RST]?|MD|N[NPR]S?"
    r"|OD|PN|PP[LOS]?S?|QLP?|RB[RT]?|R[NP]|TO|UH|VB[DGNZ]?|WDT|WP[OS]?|WQL|WRB|NIL|[^\w+]+)[$*]*"
)
UPOS = "ADJ|ADP|ADV|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
_UD = rf"\w+(\[\w+\])?=.*|{UPOS}"
# Of tagsets that fit equally well, the first is named.
TAGSETS = {
    "penn": _PENN,
    "treetagger": rf"{_PENN}|V[HV][DGNPZ]?|NPS?|PP\$?|SENT|IN/THAT",
    "claws5": rf"({_CLAWS5})(-({_CLAWS5}))?|\W+",
    "claws7": rf"{_CLAWS7}(_{_CLAWS7})*|\W+",
    "brown": rf"(FW-)?{_BROWN}(\+{_BROWN})*(-TL|-HL|-NC)*",
    "ud": rf"{_UD}|{_PENN}",
}
_PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in TAGSETS.items()}
ENOUGH = 0.8  # of the tagged tokens, for a tagset to be named


def fits(tags: pd.Series) -> pd.Series:
    """For each tagset, the share of the tagged tokens whose tags it has."""
    counts = tags.value_counts()
    return pd.Series(
        {
            name: sum(n for tag, n in counts.items() if pattern.fullmatch(tag))
            / max(1, counts.sum())
            for name, pattern in _PATTERNS.items()
        }
    )


def identify(tags: pd.Series) -> str:
    """The name of the tagset, or of both if the text mixes two; "none" or "unknown" otherwise."""
    if tags.isna().all():
        return "none"
    shares = fits(tags)
    best = str(shares.idxmax())
    if shares[best] >= ENOUGH:
        return best
    known = {tag for tag in tags.dropna().unique() if _PATTERNS[best].fullmatch(tag)}
    rest = fits(tags[~tags.isin(known)])
    return f"{best} and {rest.idxmax()}" if rest.max() >= ENOUGH and known else "unknown"


def understood(tag: str, language: str) -> bool:
    """Whether a tag is of a set that we know. Outside English, that is only UD's."""
    known = _PATTERNS.values() if language == "en" else [re.compile(rf"{_UD}|\W+")]
    return any(pattern.fullmatch(tag) for pattern in known)


def cell_of(tag: str) -> str | None:
    """The cell that an English tag names. One that hesitates (VVD-VVN, AJ0-VVN) names none."""
    return _ENGLISH_TAGS.get(_SUFFIXES.sub("", tag.upper()))


def hesitates(tag: str) -> bool:
    """Whether a tag gives the preterit or the past participle as one reading of two."""
    readings = re.split("[@%]?[-_]", _SUFFIXES.sub("", tag.upper()))
    return len(readings) > 1 and not {"VVD", "VVN"}.isdisjoint(readings)
