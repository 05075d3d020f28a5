"""Which tagset some tags belong to. A tag's cell never depends on the answer (see `cells`)."""

import re

import pandas as pd

_PENN = (
    r"CC|CD|DT|EX|FW|IN|JJ[RS]?|LS|MD|NNP?S?|PDT|POS|PRP\$?|RB[RS]?|RP|SYM|TO|UH|WDT|WP\$?|WRB"
    r"|VB[DGNPZ]?|HYPH|NFP|ADD|AFX|GW|XX|-[LR][RSC]B-|-NONE-|\W+"
)
_CLAWS5 = (
    "AJ[0CS]|AT0|AV[0PQ]|CJ[CST]|CRD|DPS|DT[0Q]|EX0|ITJ|NN[012]|NP0|ORD|PN[IPQX]|POS|PR[FP]"
    "|PU[LNQR]|TO0|UNC|V[BDHV][BDGINZ]|VM0|XX0|ZZ0"
)
_BROWN = (
    r"(AB[LNX]|AP|AT|BE[DGMNRZ]?|BEDZ|C[CDS]|DO[DZ]?|DT[ISX]?|EX|HV[DGNZ]?|IN|JJ[RST]?|MD|N[NPR]S?"
    r"|OD|PN|PP[LOS]?S?|QLP?|RB[RT]?|R[NP]|TO|UH|VB[DGNZ]?|WDT|WP[OS]?|WQL|WRB|NIL|[^\w+]+)[$*]*"
)
# Of tagsets that fit equally well, the first is named.
TAGSETS = {
    "penn": _PENN,
    "treetagger": rf"{_PENN}|V[HV][DGNPZ]?|NPS?|PP\$?|SENT|IN/THAT",
    "claws5": rf"({_CLAWS5})(-({_CLAWS5}))?|\W+",
    "brown": rf"(FW-)?{_BROWN}(\+{_BROWN})*(-TL|-HL|-NC)*",
    "ud": rf"\w+(\[\w+\])?=.*|ADJ|ADP|ADV|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT"
    rf"|VERB|X|{_PENN}",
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
