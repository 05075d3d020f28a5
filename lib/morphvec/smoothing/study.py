"""Every model on every task: what notebooks 08 and 09 draw their tables from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from morphvec.cache import cached
from morphvec.data.readers.wordlists import read_questions
from morphvec.smoothing import benchmarks, dense, graded, relatives, schemes, spaces
from morphvec.smoothing.families import shuffle
from morphvec.smoothing.lemmas import Text
from morphvec.smoothing.tasks import Task, make_task
from morphvec.stats import Estimate

PLAIN, BEST, BAG, SHUFFLED = (
    "unsmoothed",
    "centSim, if 0",
    "bag of words",
    "random families (control)",
)
PAPER = [
    PLAIN,
    *(f"{scheme}, {trigger}" for trigger in schemes.TRIGGERS for scheme in schemes.SCHEMES),
    SHUFFLED,
    BAG,
]
SPARSE, DENSE, OURS = "syntactic, graded (ours)", "skip-gram", "skip-gram, graded (ours)"
BLIND = "skip-gram, random relatives (control)"


def load_lists(ratings: Iterable[str], questions: str) -> dict[str, pd.DataFrame | None]:
    """The lists with these names or paths, read before any long work. "generated" questions are None."""
    lists: dict[str, pd.DataFrame | None] = {
        Path(name).name: benchmarks.load(name) for name in ratings
    }
    if questions == "generated":
        return lists | {"generated synonyms": None}
    name = Path(questions).name
    return lists | {
        name + " (questions)" * (name in lists): benchmarks.load(questions, read_questions)
    }


def make_tasks(
    lists: Mapping[str, pd.DataFrame | None], text: Text, families: pd.DataFrame, seed: int = 0
) -> dict[str, Task]:
    """A task for each list."""
    return {
        name: make_task(
            name,
            benchmarks.generate_questions(text.counts, families, seed)
            if listed is None
            else listed,
            text,
        )
        for name, listed in lists.items()
    }


@cached(1, "scikit-learn")
def find_relatives(space: spaces.Space, words: pd.Series, seed: int) -> pd.DataFrame:
    """Each word's relatives, as the space itself suggests and confirms them."""
    return graded.weigh(space, relatives.learn(space, seed).find(pd.Index(words)))


def _words(tasks: Mapping[str, Task]) -> pd.Index:
    sides = (task.pairs[side] for task in tasks.values() for side in ("word1", "word2"))
    return pd.Index(pd.concat(sides).dropna().unique())


@dataclass(frozen=True, eq=False)
class Study:
    """`answers` has a table for each task, with a column for each model."""

    tasks: Mapping[str, Task]
    answers: dict[str, pd.DataFrame]
    syntactic: spaces.Space
    skip_gram: spaces.Space
    relatives: pd.DataFrame

    def table(self, task: str, models: list[str]) -> pd.DataFrame:
        """Those of the models that were run, on one task."""
        return self.tasks[task].table(self.answers[task].filter(models))

    def gains(self, new: str, old: str, measure: str = "") -> pd.DataFrame:
        """For each task, the paired gain over all items and in each frequency band."""
        found = {
            name: task.gains(
                self.answers[name][new], self.answers[name][old], "" if task.is_choice else measure
            )
            for name, task in self.tasks.items()
        }
        return pd.concat(found, names=["task"])


def compare(
    text: Text,
    families: pd.DataFrame,
    tasks: Mapping[str, Task],
    seed: int = 0,
    weighting: str = "ppmi",
    vectors: KeyedVectors | None = None,
    fasttext: bool = False,
) -> Study:
    """Run every model. `vectors` take the place of skip-gram's."""
    words, syntactic = _words(tasks), spaces.syntactic(text, weighting)
    skip_gram = dense.from_vectors(text, vectors) if vectors else dense.skip_gram(text, seed)
    found = find_relatives(skip_gram, pd.Series(words), seed)
    blind = found.assign(
        relative=np.random.default_rng(seed).permutation(found["relative"].to_numpy())
    )
    others = {
        BAG: spaces.bag_of_words(text, weighting),
        SPARSE: graded.smooth(syntactic, found, words),
        DENSE: skip_gram,
        OURS: graded.smooth(skip_gram, found, words),
        BLIND: graded.smooth(skip_gram, blind, words),
    }
    others |= dense.fasttext(text, words, seed) if fasttext else {}
    shuffled, answers = shuffle(families, text.words, seed), {}
    for name, task in tasks.items():
        scores = schemes.grid(syntactic, families, task.pairs)
        scores[SHUFFLED] = schemes.grid(syntactic, shuffled, task.pairs)[BEST]
        scores = scores.assign(
            **{model: each.similarity(task.pairs) for model, each in others.items()}
        )
        answers[name] = task.answers(scores)
    return Study(tasks, answers, syntactic, skip_gram, found)


@cached(1, "scikit-learn")
def by_size(
    text: Text, families: pd.DataFrame, task: Task, seed: int = 0, weighting: str = "ppmi"
) -> pd.DataFrame:
    """Each smoother's gain on all items, with the whole text and with ever smaller quarters of it."""
    passage = text.corpus.tokens["sentence"].to_numpy() // dense.SENTENCES
    draws = np.random.default_rng(seed).random(passage[-1] + 1)[passage]
    rows: dict[tuple[str, int], Estimate] = {}
    pairs = {
        "syntactic, the paper's": (BEST, PLAIN),
        "syntactic, graded": (SPARSE, PLAIN),
        OURS: (OURS, DENSE),
    }
    for share in (1 / 64, 1 / 16, 1 / 4, 1):
        if (words := round(share * text.corpus.words)) >= 50_000 or share == 1:
            found = compare(
                text.keep(draws < share), families, {"": task}, seed, weighting
            ).answers[""]
            rows |= {
                (name, words): task.gain(found[new], found[old])
                for name, (new, old) in pairs.items()
            }
    return pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows, names=["model", "words"]))


def development(text: Text, ratings: Iterable[str]) -> pd.DataFrame:
    """Skip-gram with and without graded smoothing, once half of the rated words are made rare."""
    tasks = {name: make_task(name, benchmarks.load(name), text) for name in ratings}
    words = _words(tasks)
    space = dense.skip_gram(text.thin(words))
    both = {
        DENSE: space,
        OURS: graded.smooth(space, find_relatives(space, pd.Series(words), 0), words),
    }
    tables = {
        name: task.table(
            pd.DataFrame({model: each.similarity(task.pairs) for model, each in both.items()})
        )
        for name, task in tasks.items()
    }
    return pd.concat(tables, names=["task"])[["coverage", "Pearson, all", "Spearman, all"]]
