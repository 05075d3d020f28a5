"""How often the counts' intervals hold a treebank's true counts. Its gold cells play the reviewer."""

import numpy as np
import pandas as pd

from morphvec.data.cells import IMPERATIVE, PLAIN, PRESENT, features, match, part_of_speech
from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus
from morphvec.data.review import drawing
from morphvec.recovery import defaults, teachers
from morphvec.recovery.counts import by_lexeme
from morphvec.recovery.labelling import CellModel
from morphvec.recovery.model import with_method
from morphvec.recovery.tagging import Tagging
from morphvec.recovery.totals import in_our_terms, totals
from morphvec.vectors.contextual import MULTILINGUAL, Encoder

_LARGE = 10  # tokens, true or estimated, from which a count is judged
_POS = frozenset({"N", "ADJ", "V"})


def gold_answers(corpus: Corpus, cells: list[str]) -> pd.Series:
    """What a reviewer would say of each word: its gold cell, if `cells` have its part of speech.

    A name is a noun. In English the plain form stands for the imperative and for the present, but
    for that of *be*, as it does in the table.
    """
    counted = _POS & frozenset().union(*map(features, cells))
    words = corpus.tokens[corpus.word_mask()]
    gold = words["cell"].astype("str").str.replace("PROPN", "N")
    if corpus.language == "en":
        plain = (gold == IMPERATIVE) | ((gold == PRESENT) & (words["lemma"] != "be"))
        gold = gold.mask(plain, PLAIN)
    kept = [cell for cell in gold.dropna().unique() if part_of_speech(cell) in counted]
    return in_our_terms(gold.where(gold.isin(kept)), cells).astype("str")


def _as_corrections(answers: pd.Series, weight: pd.Series | float = 0.0) -> pd.DataFrame:
    table = answers.to_frame("cell").assign(weight=weight)
    return table.assign(random=table["weight"] > 0)


def _beside(estimates: pd.DataFrame, true: pd.Series) -> pd.DataFrame:
    """The large counts beside the `true` ones. A count that has no row is 0, with no interval."""
    table = estimates.set_index(true.index.names).join(true.rename("true"), how="outer").fillna(0)
    table["held"] = table["true"].between(table["low"], table["high"])
    return table[table[["true", "tokens"]].max(axis=1) >= _LARGE]


def true_totals(readings: pd.DataFrame, answers: pd.Series, by: str) -> pd.Series:
    """The totals when every word is corrected."""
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


def left_out(name: str, languages: list[str]) -> CellModel:
    """The model of a treebank, by a tagger that was not taught some languages."""
    corpus = read_corpus(name)
    table = defaults.choose_table(None, corpus, None)
    tagging = Tagging.prepare(teachers.teach(languages), Encoder(MULTILINGUAL), table, corpus)
    return with_method(tagging, table, corpus)


def trial(model: CellModel, by: str, sheets: int) -> pd.Series:
    """For a model of a treebank: how many large counts there are, and the share that are held."""
    corpus = model.corpus
    readings = model.all_readings(corpus)
    answers = gold_answers(corpus, model.cells.tolist())
    plain = uncorrected(readings, answers, by)
    checked = reviewed(corpus, readings, answers, by, sheets)
    row = {"totals": len(plain), "totals held": plain["held"].mean()}
    if len(model.table):
        listed = lexemes(corpus, by_lexeme(model, readings), model.table)
        row |= {"counts by lexeme": len(listed), "by lexeme, held": listed["held"].mean()}
    row["held after a sheet"] = checked["held"].mean()
    row["width"] = (checked["high"] - checked["low"]).sum() / checked["alone"].sum()
    return pd.Series(row)
