"""Every notebook's claims as one table, and as text for a terminal."""

from pathlib import Path

import pandas as pd

from morphvec.notebook.claims import CLAIMS, COLUMNS
from morphvec.notebook.results import read_table, results_folder


def collect(root: Path, profile: str) -> pd.DataFrame:
    """The claims that the notebooks have written under `root`, in the order of `CLAIMS`."""
    tables = [
        read_table(file) for file in sorted(results_folder(root, profile).glob("*_claims.csv"))
    ]
    table = pd.concat(tables) if tables else pd.DataFrame(columns=COLUMNS)
    return table.sort_values(
        "claim", key=lambda names: names.map(list(CLAIMS).index), kind="stable", ignore_index=True
    )


def report(claims: pd.DataFrame) -> str:
    """The findings as text for a terminal."""
    lines = []
    for name, rows in claims.groupby("claim", sort=False):
        lines.append(f"{name:<4}{CLAIMS[name]}")
        for row in rows.itertuples():
            paper = f"paper {row.paper_value:.2f}, " if pd.notna(row.paper_value) else ""
            lines.append(f"    {row.verdict.upper()}: {row.measure} ({row.corpus})")
            lines.append(
                f"      {row.value:.2f} ({row.low:.2f} to {row.high:.2f}), n = {row.n:,}; "
                f"{paper}{row.control_is} {row.control:.2f}"
            )
    return "".join(f"{line}\n" for line in lines)
