"""The lexemes of the experiments: discriminating (ate, eaten) and syncretic (walked, walked).

Of the two cells, an analogy starts from the `source` and looks for the `target`.
"""

from collections.abc import Sequence

import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import attested
from morphvec.errors import MorphvecError
from morphvec.vectors.training import PAST, labels_for, marks

SLIDES_REFERENCES = "eat blow do draw drive forget grow sink speak throw".split()
GERMAN_CELLS = ("V;IND;PRS;3;SG", "V;V.PTCP")
# These two can share a form only if the participle takes no ge-: after an unstressed prefix, or in
# -iert. Any other verb that seems syncretic in tagged text (mündet, freigelegt) is a tagger's error.
WITHOUT_GE = (
    r"(be|emp|ent|er|ge|miss|ver|zer|(durch|hinter|über|um|unter|voll|wie?der)(?!ge))...+t$|.+iert$"
)
_FEWEST_REFERENCES = 3


def from_tags(corpus: Corpus) -> pd.DataFrame:
    """A corpus's own paradigms. Only a cell's commonest form counts, or one slip would be enough."""
    return attested(corpus).drop_duplicates(["lexeme", "cell"])


def pair_forms(paradigms: pd.DataFrame, cells: Sequence[str]) -> pd.DataFrame:
    """Each source form with its target form: itself if it can be one, and else the usual one."""
    known = paradigms["cell"].value_counts().index
    labels = labels_for(cells, known)
    if not all(labels):
        raise MorphvecError(
            f"The paradigms have no cell {cells[bool(labels[0])]}. Theirs include "
            f"{', '.join(known[:12])}. Name two of those, or give other paradigms: 'attested' "
            "takes them from the corpus's own lemmas and tags."
        )
    if set(cells) == set(PAST):
        paradigms = paradigms.query("lexeme != 'be'")  # two preterits, so no one shift
    sources, targets = (paradigms[paradigms["cell"].isin(fitting)] for fitting in labels)
    pairs = sources.merge(targets, on="lexeme")
    pairs = pairs.rename(columns={"form_x": "source", "form_y": "target"})
    pairs["syncretic"] = pairs["source"] == pairs["target"]
    if pairs["syncretic"].nunique() < 2:
        how_often = "always" if pairs["syncretic"].any() else "never"
        raise MorphvecError(
            f"In these paradigms {cells[0]} and {cells[1]} {how_often} share a form. The "
            "experiments need two cells that some lexemes keep apart and others do not."
        )
    pairs = pairs.sort_values("syncretic", ascending=False, kind="stable")
    pairs = pairs.drop_duplicates(["lexeme", "source"]).sort_index()
    return pairs[["lexeme", "source", "target", "syncretic"]]


def count_lexemes(pairs: pd.DataFrame, counts: pd.Series, cells: Sequence[str]) -> pd.DataFrame:
    """The pairs that occur, commonest first, with their tokens in each cell and in both."""
    pairs = pairs.copy()
    for cell, mark in zip(("source", "target"), marks(cells), strict=True):
        pairs[f"{cell} tokens"] = counts.reindex(pairs[cell] + mark, fill_value=0).to_numpy()
    pairs["frequency"] = pairs["source tokens"] + pairs["target tokens"]
    return pairs.query("frequency > 0").sort_values("frequency", ascending=False, kind="stable")


def frequent(counted: pd.DataFrame, least: int = 0) -> pd.DataFrame:
    """The lexemes with `least` tokens in each cell. Of variants (learned, learnt), the commoner."""
    enough = counted[counted[["source tokens", "target tokens"]].min(axis=1) >= least]
    enough = enough.drop_duplicates("lexeme").drop_duplicates(["source", "target"])
    return enough.set_index("lexeme")


def with_vectors(counted: pd.DataFrame, least: int, name: str, syncretic: int = 10) -> pd.DataFrame:
    """The `frequent` lexemes, if they are enough to experiment on."""

    def suffice(lexemes: pd.DataFrame) -> bool:
        same = lexemes["syncretic"]
        return same.sum() >= syncretic and (~same).sum() >= _FEWEST_REFERENCES

    lexemes = frequent(counted, least)
    if suffice(lexemes):
        return lexemes
    lower = next((n for n in range(min(least, 100), 0, -1) if suffice(frequent(counted, n))), None)
    remedy = f"lower min_count to {lower}" if lower else "other cells: no min_count is low enough"
    raise MorphvecError(
        f"{name} has too few lexemes with {least} tokens in both cells: "
        f"{(~lexemes['syncretic']).sum()} discriminating and {lexemes['syncretic'].sum()} "
        f"syncretic, where the experiments need {_FEWEST_REFERENCES} and {syncretic}. "
        f"Use a larger corpus, or {remedy}."
    )


def choose_references(lexemes: pd.DataFrame, wanted: Sequence[str] = ()) -> pd.DataFrame:
    """The wanted discriminating lexemes, or ten. The commonest stand in for any that are missing."""
    usable = lexemes[~lexemes["syncretic"]]
    present = [name for name in wanted if name in usable.index]
    return usable.loc[[*present, *usable.index.drop(present)][: len(wanted) or 10]]
