"""Every notebook's claims, gathered into one table."""

from pathlib import Path
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec import plots
from morphvec.claims import CLAIMS, COLUMNS
from morphvec.prose import say
from morphvec.results import PROJECT, read_table, results_folder, write_table
from morphvec.run import Run
from morphvec.stats import Estimate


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


def gather(run: Run) -> pd.DataFrame:
    """Write `claims.csv` from the notebooks that ran into the same folder, or else the committed ones."""
    claims = collect(run.root, run.profile)
    if claims.empty:
        profile = "seminar" if run.profile == "smoke" else run.profile
        say(
            f"No other notebook has run into this folder: these are the committed {profile} results."
        )
        return collect(PROJECT, profile)
    write_table(claims, results_folder(run.root, run.profile) / "claims.csv")
    return claims


def labels(claims: pd.DataFrame) -> pd.Series:
    """A name for each row that is the same in every profile."""
    measure = claims["measure"].str.replace(r"\d+ verbs averaged", "all averaged", regex=True)
    corpus = (
        claims["corpus"].str.extract("^(brown|ewt)")[0].map({"brown": ", Brown", "ewt": ", EWT"})
    )
    corpus = corpus.fillna("").where(~measure.str.contains("Brown"), "")
    twice = (
        claims.duplicated(["claim", "measure", "corpus"], keep=False) & claims["paper_value"].isna()
    )
    return claims["claim"] + ": " + measure + corpus + np.where(twice, ", against the control", "")


def readable(claims: pd.DataFrame) -> pd.DataFrame:
    """The claims with their numbers set as text."""
    rows = [
        {
            "paper": "" if pd.isna(row.paper_value) else f"{row.paper_value:.2f}",
            "ours": f"{Estimate(row.value, row.low, row.high, row.n):.2f}",
            "n": row.n,
            "coverage": f"{row.coverage:.0%}",
            "control": f"{row.control:.2f} ({row.control_is})",
            "verdict": row.verdict,
        }
        for row in claims.itertuples()
    ]
    return pd.DataFrame(rows, labels(claims))


def side_by_side() -> pd.DataFrame:
    """Each row's value and verdict in every committed profile."""
    columns = {}
    for profile in ("seminar", "full", "full-gensim"):
        if not (table := collect(PROJECT, profile)).empty:
            cells = table["value"].map("{:.2f}".format) + ", " + table["verdict"]
            columns[profile] = cells.set_axis(labels(table))
    return pd.concat(columns, axis=1).fillna("")


def draw(claims: pd.DataFrame) -> Axes:
    """One line for each row: our value, its control, the paper's value and the verdict."""
    counts = claims.query("verdict != 'ours'")["verdict"].value_counts()
    title = "Tests of the paper: " + ", ".join(f"{n} {verdict}" for verdict, n in counts.items())
    axes = plots.canvas(
        title, "share, cosine, error or correlation", height=1.8 + 0.46 * len(claims)
    )
    places = np.arange(len(claims))
    colours = np.where(claims["verdict"] == "ours", plots.OURS, plots.METHOD)
    axes.hlines(places, claims["low"], claims["high"], colours.tolist(), linewidth=2)
    for label, colour in {
        "the paper's method here": plots.METHOD,
        "our method": plots.OURS,
    }.items():
        axes.scatter(
            claims["value"][colours == colour],
            places[colours == colour],
            55,
            colour,
            label=label,
            zorder=5,
        )
    axes.scatter(claims["control"], places, 55, plots.CONTROL, marker="s", label="control")
    plots.mark_paper(axes, claims["paper_value"], places.tolist())
    axes.set_yticks(places, [fill(label, 44) for label in labels(claims)], fontsize=11)
    axes.set_ylim(len(claims) - 0.5, -0.5)
    axes.secondary_yaxis("right").set_yticks(places, claims["verdict"], fontsize=11)
    return axes
