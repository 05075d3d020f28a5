"""The two tasks: how a table of similarities, a column for each model, becomes scores.

On all items, an uncovered pair gets the model's mean similarity, and an uncovered question the
credit of a blind guess. So covering an item pays only if the answer is better than none.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from morphvec import stats
from morphvec.cache import cached
from morphvec.errors import MorphvecError
from morphvec.smoothing.benchmarks import band
from morphvec.smoothing.lemmas import Text

FEWEST = 10  # items for a score


def _accuracy(credit: np.ndarray, _: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.nansum(credit, axis) / (~np.isnan(credit)).sum(axis).clip(1)


MEASURES: dict[str, Callable[..., np.ndarray]] = {
    "Pearson": stats.pearson,
    "Spearman": stats.spearman,
    "accuracy": _accuracy,
}


@dataclass(frozen=True, eq=False)
class Task:
    """`items` are rated pairs or questions. `pairs` are the pairs of lemmas that they ask about."""

    name: str
    items: pd.DataFrame  # with `frequency`: the target's, or that of a pair's rarer word
    pairs: pd.DataFrame

    @property
    def is_choice(self) -> bool:
        return "question" in self.pairs

    @property
    def measure(self) -> str:
        """The paper's measure."""
        return "accuracy" if self.is_choice else "Pearson"

    def answers(self, similarities: pd.DataFrame) -> pd.DataFrame:
        """For each item and model, the pair's similarity or the question's credit, if covered.

        A phrase scores by its best word. A question is covered if any candidate is; the best
        candidate is chosen, and a tie of k shares the credit, 1/k each.
        """
        if not self.is_choice:
            return similarities
        keys = [self.pairs[name] for name in ("question", "place", "correct")]
        scores = similarities.round(6).groupby(keys).max()
        chosen = scores == scores.groupby("question").transform("max")
        right = chosen.mul(scores.index.get_level_values("correct").to_numpy(), axis=0)
        return right.groupby("question").sum() / chosen.groupby("question").sum()

    def _filled(self, answers: pd.Series) -> pd.Series:
        if self.is_choice:
            return answers.fillna(1 / self.items["candidates"])
        return answers.fillna(answers.mean()).fillna(0)

    def draws(
        self, answers: pd.Series, measure: str = "", on: str = "all", rows: pd.Series | None = None
    ) -> np.ndarray:
        """`stats.draws` of one model's score, on the items that it has "covered" or on "all"."""
        values = pd.concat(
            [self._filled(answers) if on == "all" else answers, self.items["score"]], axis=1
        )
        values = values if rows is None else values[rows]
        return stats.draws(MEASURES[measure or self.measure], *values.to_numpy().T, paired=True)

    def gain(
        self, new: pd.Series, old: pd.Series, measure: str = "", rows: pd.Series | None = None
    ) -> stats.Estimate:
        """The paired difference in score on all items, or on those of them in `rows`."""
        first, second = (self.draws(answers, measure, rows=rows) for answers in (new, old))
        return stats.interval(first - second, len(new) if rows is None else rows.sum())

    def gains(self, new: pd.Series, old: pd.Series, measure: str = "") -> pd.DataFrame:
        """The gain on all items, and within each frequency band that has enough."""
        bands = band(self.items["frequency"])
        groups = {"all items": None} | {name: bands == name for name in bands.cat.categories}
        found = {
            name: self.gain(new, old, measure, rows)
            for name, rows in groups.items()
            if rows is None or rows.sum() >= 2 * FEWEST
        }
        return pd.DataFrame(found.values(), pd.Index(list(found), name="tokens"))

    def table(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Each model's coverage, and its scores on covered items, on those all cover, and on all."""
        if (most := answers.count().max()) < FEWEST:
            raise MorphvecError(
                f"No model covers more than {most} of the {len(answers)} items of {self.name}, and "
                f"a score needs {FEWEST}. Use a larger corpus, in the language of the list."
            )
        shared = answers.notna().all(axis=1)
        rows = {}
        for model, found in answers.items():
            row = rows[model] = {"coverage": found.notna().mean()}
            for measure in ["accuracy"] if self.is_choice else ["Pearson", "Spearman"]:
                for on, kept in (
                    ("covered", found.notna()),
                    ("shared", shared),
                    ("all", shared | True),
                ):
                    values = (
                        self._filled(found)[kept].to_numpy(),
                        self.items["score"][kept].to_numpy(),
                    )
                    enough = kept.sum() >= FEWEST
                    row[f"{measure}, {on}"] = MEASURES[measure](*values) if enough else np.nan
        return pd.DataFrame(rows, dtype=float).T.rename_axis("model")


def _words(listed: pd.DataFrame) -> Iterable[str]:
    if "question" in listed:
        return [*listed["target"], *(w for phrase in listed["candidate"] for w in phrase.split())]
    return [*listed["word1"], *listed["word2"]]


@cached(1, "spacy")
def make_task(name: str, listed: pd.DataFrame, text: Text) -> Task:
    """The task for a table from `read_pairs` or `read_questions`, in the lemmas of a text."""
    lemma = text.look_up(_words(listed))
    count = lemma.map(text.counts).fillna(0)
    if "question" not in listed:
        words = listed[["word1", "word2"]]
        items = listed.assign(frequency=words.apply(lambda side: side.map(count)).min(axis=1))
        return Task(name, items, words.apply(lambda side: side.map(lemma)))
    pairs = listed.assign(place=np.arange(len(listed)), word2=listed["candidate"].str.split())
    pairs = pairs.explode("word2", ignore_index=True)
    pairs = pairs.assign(word1=pairs["target"].map(lemma), word2=pairs["word2"].map(lemma))
    items = listed.groupby("question")["target"].agg(target="first", candidates="size")
    return Task(name, items.assign(score=1.0, frequency=items["target"].map(count)), pairs)
