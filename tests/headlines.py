"""Compare a run's headline figures with the committed ones. Floats differ between processors.

python tests/headlines.py check DIR          fail if a figure under DIR is out of tolerance
python tests/headlines.py spread DIR DIR...  measure the tolerances on runs with other seeds
"""

import sys
from pathlib import Path

import pandas as pd

from morphvec.notebook.findings import collect, labels
from morphvec.notebook.results import PROJECT, read_table, write_table

SPREAD = Path(__file__).with_name("seed_spread.csv")


def figures(root):
    claims = collect(Path(root), "seminar")
    return (
        claims[["value", "control"]]
        .set_axis(labels(claims).rename("row"))
        .rename_axis(columns="column")
        .stack()
    )


def out_of_tolerance(found, committed, spread):
    """Two seeds differ with a deviation of 1.4 spreads. Four spreads is nearly three of those."""
    table = pd.concat(
        {"found": found, "committed": committed, "tolerance": (4 * spread).clip(0.01)}, axis=1
    )
    return table[~((table["found"] - table["committed"]).abs() <= table["tolerance"])]


if __name__ == "__main__":
    command, *roots = sys.argv[1:]
    if command == "spread":
        runs = pd.concat(map(figures, [PROJECT, *roots]), axis=1)
        write_table(runs.agg(["std", "count"], axis=1), SPREAD)
    else:
        spread = read_table(SPREAD).set_index(["row", "column"])["std"]
        wrong = out_of_tolerance(figures(roots[0]), figures(PROJECT), spread)
        print(f"{len(wrong)} of {len(spread)} headline figures are out of tolerance.")
        sys.exit(wrong.to_string() if len(wrong) else 0)
