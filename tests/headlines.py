"""Compare a run's headline figures with the committed ones. Floats differ between processors.

python tests/headlines.py check DIR          fail if a figure under DIR is out of tolerance
python tests/headlines.py spread DIR DIR...  measure the spread on runs with other seeds
"""

import sys
from pathlib import Path

import pandas as pd

from morphvec.notebook.claims import SPREAD, seed_spread
from morphvec.notebook.results import PROJECT, write_table
from morphvec.notebook.summary import collect


def figures(root):
    tests = collect(Path(root), "seminar")
    tests["place"] = tests.groupby(["claim", "measure"]).cumcount()
    return tests.set_index(["claim", "measure", "place"])[["value", "control", "difference"]]


def out_of_tolerance(new, committed, spread):
    """Two seeds differ with a deviation of 1.4 spreads. Four spreads is nearly three of those."""
    table = pd.concat(
        {"new": new, "committed": committed, "tolerance": (4 * spread).clip(0.02)}, axis=1
    )
    return table[~((table["new"] - table["committed"]).abs() <= table["tolerance"])]


if __name__ == "__main__":
    command, *roots = sys.argv[1:]
    if command == "spread":
        runs = pd.concat(map(figures, [PROJECT, *roots])).groupby(level=[0, 1, 2], sort=False)
        write_table(runs.std().assign(seeds=runs.size()).dropna().droplevel("place"), SPREAD)
    else:
        new, committed = (
            figures(root)[["value", "control"]].stack() for root in (roots[0], PROJECT)
        )
        spreads = [
            seed_spread(claim, measure, column) for claim, measure, _, column in committed.index
        ]
        wrong = out_of_tolerance(new, committed, pd.Series(spreads, committed.index))
        print(f"{len(wrong)} of {len(committed)} headline figures are out of tolerance.")
        sys.exit(wrong.to_string() if len(wrong) else 0)
