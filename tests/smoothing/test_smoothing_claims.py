"""Notebook 09's own cells judge invented answers, which follow the paper's story or its opposite."""

import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest

import morphvec as mv
from morphvec import stats
from morphvec.notebook import claims
from morphvec.smoothing import schemes
from morphvec.smoothing.tasks import Task

NOTEBOOK = Path(__file__).parents[2] / "notebooks/09_smoothing_in_german.ipynb"
NAMES = {"PLAIN": "unsmoothed", "BEST": "centSim, if 0", "BAG": "bag of words"}


@pytest.mark.parametrize(("story", "verdict"), [(1, "replicated"), (-1, "not replicated")])
def test_the_signs_of_the_papers_claims(story, verdict):
    rng, size, tests = np.random.default_rng(0), 400, []
    gold = rng.normal(size=size)
    rated = Task("pairs", pd.DataFrame({"score": gold}), pd.DataFrame())
    items = pd.DataFrame({"score": np.ones(size), "candidates": 4})
    choice = Task("questions", items, pd.DataFrame(columns=["question"]))

    def answer(task, lead):
        quality = 0.5 + 0.2 * story * lead
        if task.is_choice:
            return pd.Series(rng.random(size) < quality, dtype=float)
        return pd.Series(quality * gold + np.sqrt(1 - quality**2) * rng.normal(size=size))

    answers, at_random = {}, {}
    for task, gain in ((rated, 1), (choice, -1)):
        given = {NAMES["PLAIN"]: answer(task, 0)[::2], NAMES["BAG"]: answer(task, -gain)}
        given |= {f"{name}, if 0": answer(task, gain) for name in schemes.SCHEMES}
        given |= {f"{name}, always": answer(task, gain - 1) for name in schemes.SCHEMES}
        answers[task] = pd.DataFrame(given)
        at_random[task] = answer(task, gain - 1.4).to_frame()

    def claim(name, measure, outcomes, control, sign=1, **_):
        test = {"claim": name, "measure": measure, "sign": sign, "paper_value": np.nan, "seeds": 3}
        tests.append(claims.judged(test | claims.compare(outcomes, control)))

    scope = NAMES | {"np": np, "mv": mv, "stats": stats, "schemes": schemes}
    scope |= {"rated": rated, "choice": choice, "tasks": [rated, choice]}
    scope |= {"answers": answers, "at_random": at_random, "run": SimpleNamespace(claim=claim)}
    for cell in nbformat.read(NOTEBOOK, 4).cells:
        if (
            cell.cell_type == "code"
            and re.search(r'"P\d"', cell.source)
            and "paper" not in cell.source
        ):
            exec(cell.source, scope)
    verdicts = pd.DataFrame(tests).groupby("claim")["verdict"].agg(list).to_dict()
    assert verdicts == {name: [verdict] * 2 for name in ("P1", "P2", "P3", "P4", "P5")}
