"""The rows of `claims.csv` that notebooks 08 and 09 write.

The paper scores each model on the items that it covers, so its claims are judged that way. Ours
are measured on all items.
"""

from typing import Any

import numpy as np

from morphvec import stats
from morphvec.notebook.claims import claim
from morphvec.smoothing.schemes import SCHEMES
from morphvec.smoothing.study import BAG, BEST, DENSE, OURS, PLAIN, Study


def _row(
    name: str,
    study: Study,
    task: str,
    label: str,
    new: list[str],
    control: str,
    old: list[str],
    sign: int = 1,
) -> dict[str, Any]:
    """A claim that the mean score of the models `new` differs from that of `old`."""
    scored, answers = study.tasks[task], study.answers[task]
    on = "all" if name.startswith("O") else "covered"
    first, second = (
        np.mean([scored.draws(answers[model], on=on) for model in side], 0) for side in (new, old)
    )
    n = len(answers) if on == "all" else answers[new[0]].count()
    measure = f"{'accuracy' if scored.is_choice else 'r'} {label}, {task}"
    row = claim(
        name,
        measure,
        stats.interval(first, n),
        (control, second[0]),
        difference=stats.interval(first - second, n),
        sign=sign,
    )
    return row | {"coverage": answers[new[0]].notna().mean()}


def rows(study: Study) -> list[dict[str, Any]]:
    """P1 to P5 and our rows, on the first rated list and on the synonym questions."""
    rated, *_, choice = study.tasks
    found, gains = [], []
    for task, sign in ((rated, 1), (choice, -1)):
        answers = study.answers[task]
        after, before = (answers[model].notna().astype(float) for model in (BEST, PLAIN))
        covered = claim(
            "P1",
            f"coverage when smoothed, {task}",
            stats.share(after),
            (PLAIN, before.mean()),
            difference=stats.mean(after - before),
        )
        sparing, always = (
            [f"{scheme}, {when}" for scheme in SCHEMES] for when in ("if 0", "always")
        )
        found += [
            covered | {"coverage": 1},
            _row("P2", study, task, "when smoothed", [BEST], PLAIN, [PLAIN], sign),
            _row("P3", study, task, "when smoothed only at 0", sparing, "always", always),
            _row("P5", study, task, "of bag of words", [BAG], "syntactic", [PLAIN], -sign),
            _row("O5", study, task, "of smoothed skip-gram", [OURS], PLAIN, [DENSE]),
        ]
        if "FastText" in answers:
            found.append(
                _row("O6", study, task, "of smoothed skip-gram", [OURS], "FastText", ["FastText"])
            )
        new, old = (
            study.tasks[task].draws(answers[model], on="covered") for model in (BEST, PLAIN)
        )
        gains.append(new - old)
    n = study.answers[rated][BEST].count()
    more = claim(
        "P4",
        f"gain in r, {rated}",
        stats.interval(gains[0], n),
        ("gain in accuracy", gains[1][0]),
        difference=stats.interval(gains[0] - gains[1], n),
    )
    found.append(more | {"coverage": n / len(study.answers[rated])})
    return sorted(found, key=lambda row: (row["claim"][0] == "O", row["claim"]))
