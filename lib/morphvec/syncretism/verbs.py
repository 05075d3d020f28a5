"""The verbs of the experiments: discriminating (ate, eaten) and syncretic (walked, walked)."""

import re
from collections.abc import Sequence
from functools import cache

import pandas as pd
from gensim.models import KeyedVectors

from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import read_paradigms
from morphvec.errors import MorphvecError
from morphvec.vectors.training import MARKS, count_words

SLIDES_REFERENCES = (
    "eat",
    "blow",
    "do",
    "draw",
    "drive",
    "forget",
    "grow",
    "sink",
    "speak",
    "throw",
)


@cache
def _pairs() -> pd.DataFrame:
    """Each preterit with its participle: itself if it can be one, and else the usual one."""
    table = read_paradigms("en").query("lexeme != 'be'")  # two preterits, so no one shift
    preterits, participles = (table[table["cell"] == cell] for cell in (PRETERIT, PARTICIPLE))
    pairs = preterits.merge(participles, on="lexeme").rename(
        columns={"form_x": "preterit", "form_y": "participle"}
    )
    pairs["syncretic"] = pairs["preterit"] == pairs["participle"]
    pairs = pairs.sort_values("syncretic", ascending=False, kind="stable").drop_duplicates(
        ["lexeme", "preterit"]
    )
    return pairs.sort_index()[["lexeme", "preterit", "participle", "syncretic"]]


def syncretic_forms() -> set[str]:
    """Every form that is both a verb's preterit and its participle."""
    return set(_pairs().query("syncretic")["preterit"])


def _table(counts: pd.Series, least: int) -> pd.DataFrame:
    verbs = _pairs().copy()
    for column, cell in (("preterit", PRETERIT), ("participle", PARTICIPLE)):
        verbs[f"{column}s"] = counts.reindex(verbs[column] + MARKS[cell], fill_value=0).to_numpy()
    verbs["frequency"] = verbs["preterits"] + verbs["participles"]
    verbs = verbs[
        (verbs[["preterits", "participles"]].min(axis=1) >= least) & (verbs["frequency"] > 0)
    ]
    verbs = verbs.sort_values("frequency", ascending=False, kind="stable")
    return (
        verbs.drop_duplicates("lexeme")
        .drop_duplicates(["preterit", "participle"])
        .set_index("lexeme")
    )


def corpus_verbs(corpus: Corpus, least: int = 0) -> pd.DataFrame:
    """The verbs with at least `least` tokens in each of the two cells, commonest first.

    `frequency` counts the tokens of both cells. Of variants (learned, learnt) the commoner stands.
    """
    return _table(count_words(corpus, tagged=True), least)


def space_verbs(space: KeyedVectors) -> pd.DataFrame:
    """The same table, for the verbs that have both vectors in a tagged space."""
    return _table(pd.Series(space.expandos["count"], space.index_to_key), 1)


def check_enough(
    verbs: pd.DataFrame, name: str, discriminating: int = 3, syncretic: int = 10
) -> None:
    """Refuse a table of verbs that is too short to experiment on."""
    found = int(verbs["syncretic"].sum())
    if found < syncretic or len(verbs) - found < discriminating:
        raise MorphvecError(
            f"{name} has too few verbs with a vector for both cells: {len(verbs) - found} "
            f"discriminating and {found} syncretic, where the experiments need {discriminating} "
            f"and {syncretic}. Use a larger corpus, or lower min_count."
        )


def choose_references(
    verbs: pd.DataFrame, wanted: str | Sequence[str] = SLIDES_REFERENCES
) -> pd.DataFrame:
    """The wanted discriminating verbs; the commonest others stand in for any that are missing."""
    listed = wanted if isinstance(wanted, list | tuple) else re.findall(r"\w+", str(wanted))
    names, usable = list(dict.fromkeys(listed)), verbs[~verbs["syncretic"]]
    lexicon = set(_pairs().query("not syncretic")["lexeme"])
    if wrong := [name for name in names if name not in lexicon]:
        raise MorphvecError(
            f"A reference must be a discriminating verb, such as 'eat'; {wrong[0]!r} is not."
        )
    if len(names) < 2:
        raise MorphvecError("Name at least two references, as in 'eat speak'.")
    found = [name for name in names if name in usable.index]
    return usable.loc[[*found, *usable.index.drop(found)][: len(names)]]
