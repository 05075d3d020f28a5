"""The committed verdicts point the way that the claims do, and the manual quotes the tables."""

import pandas as pd
import pytest

from morphvec.notebook import claims
from morphvec.notebook.results import PROJECT, read_table


def result(name, notebook="19_ranking_derived_words"):
    return read_table(PROJECT / f"data/results/full/{notebook}_{name}.csv")


@pytest.mark.parametrize(
    ("measure", "gap", "verdict"),
    [
        ("accuracy of AGGR", 0.1, "replicated"),
        ("accuracy of AGGR", -0.1, "not replicated"),
        ("hubs among DIST's filtered answers", -0.1, "replicated"),
        ("hubs among DIST's filtered answers", 0.1, "not replicated"),
        ("states of shortest path", -9, "replicated"),
        ("states of shortest path", 9, "not replicated"),
        ("accuracy of shortest path", 0, "replicated"),
        ("accuracy of shortest path", -0.1, "lower here"),
        ("accuracy on new questions", -0.1, "worse"),
    ],
)
def test_the_sign_of_each_claim(measure, gap, verdict):
    tests = pd.concat([result("claims", "10_derivation_generation"), result("claims")])
    (test,) = tests.query("measure == @measure").to_dict("records")
    test |= {"difference": gap, "difference_low": gap - 0.01, "difference_high": gap + 0.01}
    assert claims.judged(test)["verdict"] == verdict


def test_the_manuals_accuracies():
    english = result("ours").set_index(["questions", "system"])["value"]
    apart = result("no_shared_base").set_index("system")["accuracy"]
    others = result("languages").set_index(["language", "system"])["accuracy"]
    lines = [english["new questions"], english["whole test, taught word first"], apart]
    rivals = [(line, "AGGR+FREQ+DICT") for line in lines]
    rivals += [(others[language], "SEQ+FREQ") for language in ("German", "Russian")]
    manual = (PROJECT / "docs/derivation.md").read_text("utf-8")
    for line, rival in rivals:
        assert f"| {line['ranking (ours)']:.1%} | {line[rival]:.1%} |" in manual
