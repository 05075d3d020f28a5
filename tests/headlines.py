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

COMPARED = ["value", "control"]


def tests_of(root):
    tests = collect(Path(root), "seminar")
    tests["place"] = tests.groupby(["claim", "measure"]).cumcount()
    return tests.set_index(["claim", "measure", "place"])


def tolerances(tests):
    """Another processor acts as another seed. A figure may move by four deviations over seeds, by
    the width of its interval, or by a twentieth, whichever is most, and always by 0.02."""
    spread = pd.Series([seed_spread(*name[:2], "value") for name in tests.index], tests.index)
    own = pd.concat([4 * spread, tests["high"] - tests["low"]], axis=1).max(axis=1)
    other = own.combine(tests["difference_high"] - tests["difference_low"], max)
    widths = pd.DataFrame({"value": own, "control": other})
    return widths.clip(tests[COMPARED].abs() / 20).clip(0.02).stack()


def out_of_tolerance(new, committed, tolerance):
    table = pd.concat({"new": new, "committed": committed, "tolerance": tolerance}, axis=1)
    return table[~((table["new"] - table["committed"]).abs() <= table["tolerance"])]


if __name__ == "__main__":
    command, *roots = sys.argv[1:]
    if command == "spread":
        runs = pd.concat(map(tests_of, [PROJECT, *roots]))[["value", "difference"]]
        spreads = runs.groupby(level=[0, 1, 2], sort=False).std()
        write_table(spreads.dropna().droplevel("place"), SPREAD)
    else:
        new = tests_of(roots[0])
        old = tests_of(PROJECT)
        wrong = out_of_tolerance(new[COMPARED].stack(), old[COMPARED].stack(), tolerances(old))
        print(f"{len(wrong)} of {2 * len(old)} headline figures are out of tolerance.")
        sys.exit(wrong.to_string() if len(wrong) else 0)
