"""How often the counts' intervals hold a treebank's true counts. Its gold cells play the reviewer."""

from functools import cache

import numpy as np
import pandas as pd

from morphvec.data.cells import features, match
from morphvec.data.corpus import Corpus
from morphvec.data.review import drawing
from morphvec.recovery.totals import in_our_terms, totals

_LARGE = 10  # tokens, true or estimated, from which a count is judged
_POS = frozenset({"N", "ADJ", "V"})


def gold_answers(corpus: Corpus, cells: list[str]) -> pd.Series:
    """What a reviewer would say of each word: its gold cell, spelt as one of `cells` if that fits.

    A word of a part of speech that the `cells` do not have has no cell.
    """
    counted = _POS & frozenset().union(*map(features, cells))

    @cache
    def answer(gold: str) -> str | None:
        if counted.isdisjoint(features(gold)):
            return None
        own = match(gold, cells, corpus.language) if corpus.language == "en" else []
        return own[0] if len(own) == 1 else gold

    gold = corpus.tokens["cell"][corpus.word_mask()].astype("str")
    return in_our_terms(gold.map(answer, na_action="ignore"), cells).astype("str")


def _as_corrections(answers: pd.Series, weight: pd.Series | float = 0.0) -> pd.DataFrame:
    table = answers.to_frame("cell").assign(weight=weight)
    return table.assign(random=table["weight"] > 0)


def _beside(estimates: pd.DataFrame, true: pd.Series) -> pd.DataFrame:
    """The large counts beside the `true` ones. A count that has no row is 0, with no interval."""
    table = estimates.set_index(true.index.names).join(true.rename("true"), how="outer").fillna(0)
    table["held"] = table["true"].between(table["low"], table["high"])
    return table[table[["true", "tokens"]].max(axis=1) >= _LARGE]


def true_totals(readings: pd.DataFrame, answers: pd.Series, by: str) -> pd.Series:
    return totals(readings, _as_corrections(answers), [by]).set_index(by).query("low > 0")["low"]


def uncorrected(readings: pd.DataFrame, answers: pd.Series, by: str) -> pd.DataFrame:
    """The totals with no corrections, and whether each interval `held`."""
    estimates = totals(readings, _as_corrections(answers[:0]), [by])
    return _beside(estimates, true_totals(readings, answers, by))


def lexemes(corpus: Corpus, estimates: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The counts by lexeme, beside those of the listed forms whose gold lemma and cell fit the table."""
    gold = corpus.tokens.assign(form=corpus.folded())[["form", "lemma", "cell"]].astype("str")
    gold = gold.dropna().assign(lemma=lambda rows: rows["lemma"].str.lower())
    listed = table[table["form"].isin(gold["form"])]
    options = listed.groupby(["form", listed["lexeme"].str.lower()])[["lexeme", "cell"]].agg(list)
    true: dict[tuple[str, str], float] = {}
    for (form, lemma, cell), tokens in gold.value_counts().items():
        if (form, lemma) in options.index:
            names, cells = options.loc[form, lemma]
            meant = match(cell, cells, corpus.language)
            for own in meant:
                true[names[0], own] = true.get((names[0], own), 0) + tokens / len(meant)
    return _beside(estimates, pd.Series(true).round().rename_axis(["lexeme", "cell"]))


def reviewed(
    corpus: Corpus, readings: pd.DataFrame, answers: pd.Series, by: str, sheets: int, n: int = 200
) -> pd.DataFrame:
    """The totals from each of many sheets of `n` rows, which correct the counts but teach nothing.

    `alone` is the width of Wilson's interval from a simple random sample of `n` words.
    """
    from statsmodels.stats.proportion import proportion_confint

    best = readings.sort_values("probability", kind="stable").drop_duplicates("token", keep="last")
    labels = best.set_index("token").sort_index().assign(source="guess")
    true = true_totals(readings, answers, by)
    tables = []
    for seed in range(sheets):
        chosen = drawing.choose(corpus, labels, n, seed)
        corrections = _as_corrections(answers[chosen.index], chosen["weight"])
        table = _beside(totals(readings, corrections, [by]), true)
        table = table[table["true"] >= _LARGE]
        met = np.random.default_rng(seed).binomial(n, table["true"] / len(answers))
        low, high = proportion_confint(met, n, method="wilson")
        tables.append(table.assign(alone=(high - low) * len(answers), sheet=seed))
    return pd.concat(tables)
