"""The two tasks: how a table of similarities, a column for each model, becomes scores.

On all items, an uncovered pair gets the model's mean similarity, and an uncovered question the
credit of a blind guess. So covering an item pays only if the answer is better than none.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from morphvec import stats
from morphvec.errors import MorphvecError
from morphvec.smoothing.lemmas import Text, spell
from morphvec.smoothing.spaces import Space

FEWEST = 10  # items for a score
BANDS = [10, 100]  # tokens in the corpus


def _accuracy(credit: np.ndarray, _: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.nansum(credit, axis) / (~np.isnan(credit)).sum(axis).clip(1)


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
    def measures(self) -> dict[str, Callable[..., np.ndarray]]:
        """The paper's measure comes first."""
        if self.is_choice:
            return {"accuracy": _accuracy}
        return {"Pearson": stats.pearson, "Spearman": stats.spearman}

    @property
    def measure(self) -> str:
        return next(iter(self.measures))

    @cached_property
    def labels(self) -> pd.Series:
        """A name for each item, by which a verdict that hinges on it can point to it."""
        if self.is_choice:
            return "the question on " + self.items["target"]
        return self.items["word1"] + " / " + self.items["word2"]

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

    def ask(self, spaces: Mapping[str, Space]) -> pd.DataFrame:
        """The `answers` of some named spaces."""
        cosines = {name: space.similarity(self.pairs) for name, space in spaces.items()}
        return self.answers(pd.DataFrame(cosines))

    def filled(self, answers: pd.Series) -> pd.Series:
        """The answers with every uncovered item guessed."""
        if self.is_choice:
            return answers.fillna(1 / self.items["candidates"])
        return answers.fillna(answers.mean()).fillna(0)

    def score(self, answers: pd.Series) -> stats.Score:
        """The paper's measure on the covered ones of these items, named as the answers are."""
        gold = self.items["score"][answers.index]
        labels = self.labels[answers.index]
        measure = self.measures[self.measure]
        return stats.score(str(answers.name), measure, answers, gold, items=labels)

    def score_all(self, answers: pd.Series) -> stats.Score:
        """The paper's measure on all these items, with the uncovered ones guessed."""
        return self.score(self.filled(answers))

    def mean_score(self, name: str, answers: pd.DataFrame) -> stats.Score:
        """The mean of several columns' scores, such as those of one model with several seeds."""
        return stats.average(name, [self.score(column) for _, column in answers.items()])

    def gain(self, new: pd.Series, old: pd.Series) -> stats.Estimate:
        """The paired difference in score on all these items."""
        return (self.score_all(new) - self.score_all(old)).estimate

    def gains(self, new: pd.Series, old: pd.Series) -> pd.DataFrame:
        """The gain on all items, on those that both cover, and in each band that has enough."""
        bands = stats.band(self.items["frequency"], BANDS)
        groups = {"all items": bands.notna(), "covered by both": new.notna() & old.notna()}
        groups |= {f"{name} tokens": bands == name for name in bands.cat.categories}
        gains = {
            name: self.gain(new[rows], old[rows])
            for name, rows in groups.items()
            if rows.sum() >= 2 * FEWEST or rows.all()
        }
        return pd.DataFrame(gains.values(), pd.Index(list(gains), name="items"))

    def table(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Each model's coverage, and its scores on the items that it covers and on all."""
        if (most := answers.count().max()) < FEWEST:
            raise MorphvecError(
                f"No model covers more than {most} of the {len(answers)} items of {self.name}, and "
                f"a score needs {FEWEST}. Use a larger corpus, in the language of the list."
            )
        rows = {model: {"coverage": given.notna().mean()} for model, given in answers.items()}
        for model, given in answers.items():
            for name, measure in self.measures.items():
                for items, scored in (("covered", given.dropna()), ("all", self.filled(given))):
                    values = scored.to_numpy(), self.items["score"][scored.index].to_numpy()
                    enough = len(scored) >= FEWEST
                    rows[model][f"{name}, {items}"] = measure(*values) if enough else np.nan
        return pd.DataFrame(rows, dtype=float).T.rename_axis("model")


def words_of(*tasks: Task) -> pd.Index:
    """Every lemma that the tasks ask about."""
    sides = [task.pairs[side] for task in tasks for side in ("word1", "word2")]
    return pd.Index(pd.concat(sides).dropna().unique())


def as_lemmas(pairs: pd.DataFrame, text: Text) -> pd.DataFrame:
    """`pairs` with lemmas as word1 and word2. Two different words never become one lemma.

    *Deutscher* and *deutsch* would have a cosine of 1, so each keeps its own spelling.
    """
    words = pairs[["word1", "word2"]]
    lemma = text.look_up([*words["word1"], *words["word2"]])
    lemmas = words.apply(lambda side: side.map(lemma))
    merged = lemmas["word1"] == lemmas["word2"]
    lemmas[merged] = words[merged].map(lambda word: spell(word, text.corpus.language))
    return pairs.assign(**lemmas)


def make_task(name: str, listed: pd.DataFrame, text: Text) -> Task:
    """The task for a table from `read_pairs` or `read_questions`, in the lemmas of a text."""
    if "question" not in listed:
        pairs = as_lemmas(listed[["word1", "word2"]], text)
        tokens = pairs.apply(lambda side: side.map(text.counts)).fillna(0)
        return Task(name, listed.assign(frequency=tokens.min(axis=1)), pairs)
    pairs = listed.assign(place=np.arange(len(listed)), word1=listed["target"])
    pairs = pairs.assign(word2=listed["candidate"].str.split()).explode("word2", ignore_index=True)
    pairs = as_lemmas(pairs, text)
    items = listed.groupby("question")["target"].agg(target="first", candidates="size")
    tokens = pairs["word1"].map(text.counts).fillna(0).groupby(pairs["question"]).max()
    return Task(name, items.assign(score=1.0, frequency=tokens), pairs)
