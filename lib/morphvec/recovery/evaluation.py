"""How well cells were recovered, against the gold cells of a text, and the controls beside that."""

from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

from morphvec import stats
from morphvec.data.cells import agree, dimension, features, part_of_speech
from morphvec.data.cells import match as match_cells
from morphvec.data.corpus import Corpus
from morphvec.data.export import is_gold
from morphvec.recovery.shape import patterns

SCORED = "scored"
_FOLDS = 10


def is_right(cells: pd.Series, answers: pd.Series) -> np.ndarray:
    """Whether each token's cell is among its right `answers`. No cell is never right."""
    pairs = zip(cells.tolist(), answers.tolist(), strict=True)
    return np.array([cell in right for cell, right in pairs], bool)


def match(corpus: Corpus, labels: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The labels with their `pattern`, the text's `gold` cell, and a `status`: scored, or why not.

    `answers` are those cells of the pattern that the gold cell means, judged by their features.
    """
    forms = corpus.folded()[labels.index].astype("str")
    pattern = forms.map(patterns(table, forms))
    gold = corpus.tokens["cell"].where(is_gold(corpus))[labels.index].astype("str")
    meant = cache(
        lambda label, own: tuple(match_cells(label, own, corpus.language) if label else ())
    )
    answers = pd.Series(map(meant, gold.fillna(""), pattern), labels.index, object)
    reasons = {
        "the text gives no cell": gold.isna(),
        "the text's cell is none of the form's": answers.map(len) == 0,
        "the text's cell fits all of the form's": answers.map(len) == pattern.map(len),
    }
    status = np.select(list(reasons.values()), list(reasons), SCORED)
    return labels.assign(form=forms, pattern=pattern, gold=gold, answers=answers, status=status)


def score(
    corpus: Corpus, labels: pd.DataFrame, table: pd.DataFrame, cells: Collection[str] = ()
) -> pd.DataFrame:
    """The labelled tokens that gold can judge, and whether each is `correct`. No cell is wrong.

    They are those whose gold cell means some of their form's cells and not all; or, if `cells`
    are given, all those whose gold cell is one of these. `lexeme` is what to resample.
    """
    tokens = match(corpus, labels, table)
    scored = tokens[tokens["gold"].isin(cells) if cells else tokens["status"] == SCORED]
    listed = table[table["form"].isin(scored["form"].unique())]
    return scored.drop(columns="status").assign(
        lexeme=scored["form"].map(listed.groupby("form")["lexeme"].first()),
        correct=is_right(scored["cell"], scored["answers"]),
    )


@cache
def _case_and_number(cell: str) -> tuple[frozenset[str], frozenset[str]]:
    """Those of a noun or an adjective. Any other cell has neither."""
    names = features(cell) if part_of_speech(cell) in ("N", "ADJ") else frozenset()
    cases = frozenset(name for name in names if dimension(name) == "Case")
    return cases, frozenset(name for name in names if dimension(name) == "Number")


def has_case(cell: str) -> bool:
    """Whether a cell is that of a noun or an adjective, and has a case."""
    return bool(_case_and_number(cell)[0])


def same_case_and_number(gold: str, cell: str) -> bool:
    """Whether a noun's or an adjective's cell has the gold case, and the gold number if there is one."""
    gold_cases, gold_numbers = _case_and_number(gold)
    cases, numbers = _case_and_number(cell)
    return bool(gold_cases & cases) and (not gold_numbers or bool(gold_numbers & numbers))


def score_words(corpus: Corpus, labels: pd.DataFrame) -> pd.DataFrame:
    """Every word, with its `gold` cell, its label from `annotate`, and whether that is `correct`.

    It is correct if it has the gold cell's part of speech and conflicts with it in no dimension. A
    word with no row has no cell, which is never correct. `lexeme` is what to resample.
    """
    words = corpus.tokens[corpus.word_mask()]
    gold = words["cell"].where(is_gold(corpus)).astype("str")
    scored = labels.reindex(index=words.index, columns=["cell", "probability"])
    pairs = zip(gold.fillna(""), scored["cell"].fillna(""), strict=True)
    return scored.assign(
        form=corpus.folded().astype("str"),
        gold=gold,
        lexeme=words["lemma"].astype("str").fillna(words["form"].astype("str")),
        correct=np.array([bool(true and cell) and agree(true, cell) for true, cell in pairs], bool),
    )


def score_all(corpus: Corpus, labels: pd.DataFrame) -> pd.DataFrame:
    """Every noun and adjective with a gold case. It is `correct` if its case and number are."""
    words = score_words(corpus, labels)
    scored = words[np.array([has_case(cell) for cell in words["gold"].fillna("")], bool)]
    right = map(same_case_and_number, scored["gold"], scored["cell"].fillna(""))
    return scored.assign(correct=np.fromiter(right, bool))


def controls(scored: pd.DataFrame) -> pd.DataFrame:
    """For each scored token, whether each control gets it right. They see gold, and no context.

    The cross-validated one counts a form's cells in the other nine tenths of the tokens, and goes
    by the pattern where that leaves a doubt. The oracle counts them in all the tokens.
    """
    tokens = scored[["form", "pattern", "answers"]].assign(token=range(len(scored)))
    options = tokens.assign(cell=tokens["pattern"]).explode("cell", ignore_index=True)
    options["right"] = is_right(options["cell"], options["answers"])
    options["fold"] = np.random.default_rng(0).integers(_FOLDS, size=len(scored))[options["token"]]

    def votes(*within: str) -> pd.Series:
        return options.groupby([*within, "cell"], sort=False)["right"].transform("sum")

    def winner_is_right(votes: pd.Series) -> np.ndarray:
        return options["right"][votes.groupby(options["token"]).idxmax()].to_numpy()

    of_form, of_pattern = votes("form"), votes("pattern")
    tie_break = (of_pattern - votes("pattern", "fold")) / (len(scored) + 1)
    held_out = of_form - votes("form", "fold") + tie_break
    outcomes = {
        "chance (control)": options.groupby("token")["right"].mean().to_numpy(),
        "commonest cell of the pattern (control)": winner_is_right(of_pattern),
        "commonest cell of the form, cross-validated (control)": winner_is_right(held_out),
        "commonest cell of the form, as an oracle (control)": winner_is_right(of_form),
    }
    return pd.DataFrame(outcomes, scored.index, dtype=float)


def accuracies(outcomes: pd.DataFrame, lexemes: pd.Series) -> pd.DataFrame:
    """The accuracy of each column of outcomes, with an interval from resampling the lexemes."""
    rows = [stats.share(column, lexemes) for _, column in outcomes.items()]
    return pd.DataFrame(rows, outcomes.columns.rename("method"))


def calibration(scored: pd.DataFrame) -> pd.DataFrame:
    """The accuracy in bands of stated probability, indexed by each band's mean probability."""
    named = scored.dropna(subset="cell")
    bands = pd.cut(named["probability"], [0, 0.4, 0.6, 0.7, 0.8, 0.9, 0.97, 1])
    rows = {
        band["probability"].mean(): stats.share(band["correct"], band["lexeme"])
        for _, band in named.groupby(bands, observed=True)
        if len(band) >= 20
    }
    return pd.DataFrame(list(rows.values()), pd.Index(rows, name="probability"))
