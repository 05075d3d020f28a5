"""Notebook 12's tables and figures."""

from pathlib import Path
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.notebook import plots
from morphvec.notebook.claims import CLAIMS
from morphvec.notebook.prose import say
from morphvec.notebook.results import PROJECT, results_folder, write_table
from morphvec.notebook.summary import collect
from morphvec.stats import Estimate

_TOPICS = {"L": "syncretism", "O": "syncretism", "P": "smoothing", "D": "derivation"}
_TOPICS |= {"O5": "smoothing", "O6": "smoothing", "O7": "derivation"}


def gather(root: Path, profile: str) -> pd.DataFrame:
    """Write `claims.csv` from the notebooks that ran into the same folder, or else the committed ones."""
    claims = collect(root, profile)
    if claims.empty:
        profile = "seminar" if profile == "smoke" else profile
        say(
            f"No other notebook has run into this folder: these are the committed {profile} results."
        )
        return collect(PROJECT, profile)
    write_table(claims, results_folder(root, profile) / "claims.csv")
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
    table = pd.concat(columns, axis=1).fillna("")
    order = table.index.str.split(":").str[0].map(list(CLAIMS).index)
    return table.iloc[np.argsort(order, kind="stable")]


def differences(claims: pd.DataFrame) -> pd.DataFrame:
    """How the data of each topic and corpus differ from the paper's."""
    rows = pd.concat(dict(by_topic(claims.dropna(subset="differs"))), names=["topic"])
    return rows.groupby(["topic", "corpus"], sort=False)["differs"].last().to_frame()


def by_topic(claims: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """The rows on each paper's subject, ours among them."""
    topics = claims["claim"].map(_TOPICS).fillna(claims["claim"].str[0].map(_TOPICS))
    return list(claims.groupby(topics, sort=False))


def draw(claims: pd.DataFrame, topic: str) -> Axes:
    """One line for each row: our value, its control, the paper's value and the verdict."""
    counts = claims.query("verdict != 'ours'")["verdict"].value_counts()
    title = f"Tests of the paper on {topic}: " + ", ".join(
        f"{n} {verdict}" for verdict, n in counts.items()
    )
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
    plots.legend(axes)
    if claims["paper_value"].notna().any():
        plots.mark_paper(axes, claims["paper_value"], places.tolist())
    axes.set_yticks(places, [fill(label, 44) for label in labels(claims)], fontsize=11)
    axes.set_ylim(len(claims) - 0.5, -0.5)
    axes.secondary_yaxis("right").set_yticks(places, claims["verdict"], fontsize=11)
    return axes
