"""How well cells were recovered: against gold tags, and without them."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from morphvec import stats
from morphvec.data.corpus import Corpus, fold, map_types
from morphvec.errors import MorphvecError
from morphvec.recovery.model import recover_cells


def patterns(table: pd.DataFrame) -> pd.Series:
    """For each form, the cells that it fills, as in `V;PST | V;V.PTCP;PST`."""
    pairs = table[["form", "cell"]].drop_duplicates().sort_values("cell")
    return (pairs["cell"] + " | ").groupby(pairs["form"].map(fold)).sum().str.removesuffix(" | ")


def score(
    corpus: Corpus, labels: pd.DataFrame, table: pd.DataFrame, cells: Collection[str] = ()
) -> pd.DataFrame:
    """The labelled tokens whose gold cell is one of `cells`; with none given, one of their form's."""
    scored = labels.assign(
        form=corpus.folded()[labels.index].astype("str"),
        gold=corpus.tokens["cell"][labels.index].astype("str"),
    )
    if cells:
        scored = scored[scored["gold"].isin(cells)]
    else:
        scored = scored[
            pd.MultiIndex.from_frame(scored[["form", "gold"]]).isin(
                pd.MultiIndex.from_frame(table[["form", "cell"]])
            )
        ]
    pattern = scored["form"].map(patterns(table[table["form"].isin(scored["form"])]))
    return scored.assign(pattern=pattern, correct=scored["cell"] == scored["gold"])


def commonest(scored: pd.DataFrame, by: str | None = None) -> pd.Series:
    """Whether each token is in the commonest gold cell: of all tokens, or of its form or pattern."""
    groups = scored["gold"].groupby(scored[by] if by else np.zeros(len(scored)))
    return scored["gold"] == groups.transform(lambda cells: cells.mode().iloc[0])


def calibration(scored: pd.DataFrame) -> pd.DataFrame:
    """The accuracy in bands of stated probability, indexed by each band's mean probability."""
    bands = scored.groupby(
        pd.cut(scored["probability"], [0, 0.6, 0.7, 0.8, 0.9, 0.97, 1]), observed=True
    )
    rows = {band["probability"].mean(): stats.share(band["correct"]) for _, band in bands}
    return pd.DataFrame(list(rows.values()), pd.Index(rows, name="probability"))


def contrasting(corpus: Corpus, table: pd.DataFrame, cells: Collection[str]) -> pd.Series:
    """The lexemes that have an unambiguous form for each of `cells`, by those forms' frequency."""
    single = table[~table["form"].duplicated(keep=False) & table["cell"].isin(cells)]
    counts = corpus.folded().value_counts().reindex(single["form"], fill_value=0).to_numpy()
    lexemes = single.assign(count=counts).groupby("lexeme").agg({"cell": "nunique", "count": "sum"})
    found = lexemes["count"][(lexemes["cell"] == len(cells)) & (lexemes["count"] > 0)]
    return found.sort_values(ascending=False, kind="stable")


def hide(
    corpus: Corpus, table: pd.DataFrame, lexemes: Iterable[str], cells: Collection[str]
) -> tuple[Corpus, pd.DataFrame, pd.Series]:
    """Make the lexemes syncretic: *ate* and *eaten* both become *eat~*, in text and table.

    Also returns the true cell of each token that was changed. A form that fills one of `cells`
    and another cell as well stays in the text, and no longer tells the two apart.
    """
    chosen = table["lexeme"].isin(list(lexemes)) & table["cell"].isin(cells)
    single = chosen & ~table["form"].duplicated(keep=False)
    merged = dict(zip(table["form"][single], table["lexeme"][single] + "~", strict=True))
    forms = map_types(corpus.tokens["form"], lambda form: merged.get(fold(form), form))
    known = dict(zip(table["form"][single], table["cell"][single], strict=True))
    truth = map_types(corpus.folded(), known.get)
    rows = table[chosen].assign(form=table["form"][chosen].replace(merged))
    widened = pd.concat(
        [table[~chosen], *(rows.assign(cell=cell) for cell in cells)]
    ).drop_duplicates(ignore_index=True)
    return (
        replace(corpus, tokens=corpus.tokens.assign(form=forms)),
        widened,
        truth.dropna().astype("str"),
    )


def estimate_accuracy(
    corpus: Corpus, table: pd.DataFrame, cells: Collection[str], folds: int = 3, seed: int = 0
) -> stats.Estimate:
    """The accuracy of learning from `corpus` alone, estimated with no gold tags.

    Each third of the contrasting lexemes is hidden in turn, and recovered from the rest. A
    lexeme weighs as the root of its frequency, so that *be* does not decide; n counts lexemes.
    """
    lexemes = contrasting(corpus, table, cells).index
    if len(lexemes) < 2 * folds:
        raise MorphvecError(
            f"{corpus.name} has only {len(lexemes)} lexemes that show the contrast. Use more text."
        )
    outcomes = []
    for number in range(folds):
        text, widened, truth = hide(corpus, table, lexemes[number::folds], cells)
        labels = recover_cells(text, widened, None, seed).loc[truth.index]
        outcomes.append((labels["cell"] == truth).groupby(labels["form"]).agg(["mean", "size"]))
    found = pd.concat(outcomes)
    return stats.resample(_weighted, found["mean"], np.sqrt(found["size"]), paired=True)


def _weighted(values: np.ndarray, weights: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.average(values, axis, weights)
