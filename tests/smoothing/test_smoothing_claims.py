"""Notebook 09's own cells judge invented answers, which follow the paper's story or its opposite."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

import morphvec as mv
from morphvec.notebook.results import OUT_VARIABLE, read_table
from morphvec.smoothing import schemes
from morphvec.smoothing.tasks import Task

NOTEBOOK = Path(__file__).parents[2] / "notebooks/09_smoothing_in_german.ipynb"
NAMES = {"PLAIN": "unsmoothed", "BEST": "centSim, if 0", "BAG": "bag of words"}


@pytest.mark.parametrize(("story", "verdict"), [(1, "replicated"), (-1, "not replicated")])
def test_the_signs_of_the_papers_claims(story, verdict, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    size = 1_000
    gold = rng.normal(size=size)
    words = [f"word{number}" for number in range(size)]
    pairs = pd.DataFrame({"word1": words, "word2": words, "score": gold})
    rated = Task("pairs", pairs, pd.DataFrame())
    questions = pd.DataFrame({"target": words, "score": 1.0, "candidates": 4})
    choice = Task("questions", questions, pd.DataFrame(columns=["question"]))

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
        answers[task, "listed", "ppmi"] = pd.DataFrame(given)
        at_random[task, "listed", "ppmi"] = answer(task, gain - 1.4).to_frame()

    monkeypatch.setenv(OUT_VARIABLE, str(tmp_path))
    run = mv.Run("invented", {})
    scope = NAMES | {"run": run, "rated": rated, "choice": choice}
    scope |= {"answers": answers, "at_random": at_random}
    scope |= {"both": ["listed"], "LISTED": "listed", "WEIGHTINGS": ["ppmi"]}
    for cell in nbformat.read(NOTEBOOK, 4).cells:
        if cell.cell_type == "code" and "test_the_paper" in cell.source:
            exec(cell.source, scope)
    run.conclude()
    tests = read_table(tmp_path / "data/results/seminar/invented_claims.csv")
    verdicts = tests.groupby("claim")["verdict"].agg(list).to_dict()
    assert verdicts == {name: [verdict] * 2 for name in ("P1", "P2", "P3", "P4", "P5")}
