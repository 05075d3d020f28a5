"""Notebook 10's experiments. Each gives `scoring.outcomes`, a row for each system and item."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from morphvec import stats
from morphvec.derivation import scoring, system, words
from morphvec.derivation.model import EVIDENCE, QUESTION
from morphvec.derivation.rules import align


def paper(
    train: pd.DataFrame, dev: pd.DataFrame, test: pd.DataFrame, seeds: Sequence[int]
) -> pd.DataFrame:
    """The paper's combinations, for each seed."""
    runs = system.combinations.many([(train, dev, test, seed) for seed in seeds], "Training")
    return pd.concat(
        [
            scoring.outcomes(each, train, test).assign(seed=seed)
            for seed, each in zip(seeds, runs, strict=True)
        ],
        ignore_index=True,
    )


def ours(train: pd.DataFrame, test: pd.DataFrame, seeds: Sequence[int]) -> pd.DataFrame:
    """Our model, for each seed."""
    runs = scoring.our_ranking.many([(train, test, seed) for seed in seeds], "Training")
    return pd.concat(
        scoring.outcomes({"ranking (ours)": each}, train, test).assign(seed=seed)
        for seed, each in zip(seeds, runs, strict=True)
    )


def searches(train: pd.DataFrame, test: pd.DataFrame, seed: int) -> pd.DataFrame:
    """SEQ under each search, with the number of states that it explored."""
    tables = []
    for name in system.SEARCHES:
        ranking, states = system.spell(train, test[QUESTION], seed, name)
        explored = np.bincount(states["row"], minlength=len(test))
        tables.append(scoring.outcomes({name: ranking}, train, test).assign(states=explored))
    return pd.concat(tables, ignore_index=True)


def search_tree(
    train: pd.DataFrame, question: pd.DataFrame, seed: int
) -> tuple[float, pd.DataFrame]:
    """The best word's cost, and the beam's states with theirs."""
    ranking, states = system.spell(train, question[QUESTION].reset_index(drop=True), seed)
    return -ranking["score"].max(), states


def label_bias(
    train: pd.DataFrame, dev: pd.DataFrame, test: pd.DataFrame, seed: int
) -> tuple[pd.Series, pd.DataFrame]:
    """The most that the dictionary takes at any letter of each answer, and four ways to score."""
    ranking, states = system.spell(train, test[QUESTION], seed, dictionary=True)
    answers = (
        states["row"].map(ranking[ranking["rank"] == 1].set_index("row")["derived"]).fillna("")
    )
    on_path = states[list(map(str.startswith, answers.tolist(), states["prefix"].tolist()))]
    by_letter = ranking.assign(score=ranking["score"] / (ranking["derived"].str.len() + 1))
    variants = {
        "probability is lost (the paper)": ranking,
        "renormalised at each letter": system.spell(
            train, test[QUESTION], seed, dictionary=True, renormalize=True
        )[0],
        "global: mean cost of a letter": system.ranked(by_letter),
        "global: FREQ": system.combinations(train, dev, test, seed)["SEQ+FREQ+DICT"],
    }
    return on_path.groupby("row")["lost"].max(), scoring.outcomes(variants, train, test)


def ablation(train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Our accuracy with each kind of evidence left out, and the paired difference that makes."""
    left_out: dict[str, tuple[str, ...]] = {"all": ()}
    left_out |= {f"without {name}": (name,) for name in EVIDENCE} | {"spelling alone": EVIDENCE[1:]}
    runs = scoring.our_ranking.many(
        [(train, dev, seed, less) for less in left_out.values()], "Training"
    )
    found = scoring.outcomes(dict(zip(left_out, runs, strict=True)), train, dev)
    right = stats.by_item(found, "system", item="item")
    asked, known = (
        pd.MultiIndex.from_frame(dev[names]).isin(pd.MultiIndex.from_frame(train[names]))
        for names in (QUESTION, [*QUESTION, "derived"])
    )
    right["all, but a taught word always first"] = right["all"].where(~asked, known * 1.0)
    rows = {
        name: (*stats.share(column), *stats.mean(column - right["all"])[:3])
        for name, column in right.items()
    }
    columns = ["accuracy", "low", "high", "n", "change", "change low", "change high"]
    return pd.DataFrame(rows.values(), pd.Index(list(rows), name="evidence"), columns)


def sort_errors(errors: pd.DataFrame, train: pd.DataFrame) -> pd.DataFrame:
    """The errors with a judgment that a rule makes, and no person."""

    def suffixes(table: pd.DataFrame, column: str) -> pd.Series:
        ends = [align(base, word).new_end for base, word in table[["base", column]].to_numpy()]
        return table["transformation"] + " " + pd.Series(ends, table.index, "str")

    usual = suffixes(errors, "answer").map(suffixes(train, "derived").value_counts()) >= 5
    attested = errors["answer"].isin(list(words.frequencies()))
    rival = usual & attested & (errors["answer"].str[:3] == errors["base"].str[:3])
    kinds = {"no answer": ~errors["answered"], "a rival": rival, "another attested word": attested}
    return errors.assign(
        judgment=np.select(list(kinds.values()), list(kinds), "an unattested word")
    )
