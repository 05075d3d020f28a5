"""The shared theme, and the few kinds of figure that the notebooks draw."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from textwrap import fill

import matplotlib as mpl
import numpy as np
import pandas as pd
from anyascii import anyascii
from cycler import cycler
from IPython.display import Image
from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter, PercentFormatter

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#777777"
METHOD = BLUE
OURS = GREEN
CONTROL = GREY
PAPER = RED
_FONT = "DejaVu Sans"
_MARKERS = "os^Dv<>P"


def blanks(table: pd.DataFrame) -> pd.DataFrame:
    """A table of numbers as text, with nothing where a value is missing."""
    return table.map(lambda value: "" if pd.isna(value) else f"{value:.3f}")


def use_theme() -> None:
    """Type large enough for a projector, and short numbers in tables."""
    style.use("seaborn-v0_8-whitegrid")
    mpl.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=[BLUE, ORANGE, PURPLE, SKY, GREEN, RED]),
            "figure.constrained_layout.use": True,
            "font.family": _FONT,
            "font.size": 13,
            "grid.color": "0.9",
            "savefig.dpi": 100,
            "text.parse_math": False,  # a word with dollar signs stays a word
        }
    )
    pd.set_option(
        "display.float_format",
        "{:.3f}".format,
        "display.precision",
        3,
        "display.max_colwidth",
        120,
        "display.max_rows",
        100,
    )


def canvas(title: str, x: str = "", y: str = "", percent: str = "", height: float = 5) -> Axes:
    """Empty axes. `percent` names those ("x", "y") that show shares."""
    figure = FigureCanvasAgg(Figure((10, height))).figure
    axes = figure.subplots()
    figure.suptitle(fill(title, 80), fontweight="bold", fontsize=14)
    axes.set(xlabel=x, ylabel=y)
    for name in percent:
        axis = getattr(axes, f"{name}axis")
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    return axes


@cache
def _letters(file: str) -> frozenset[str]:
    return frozenset(map(chr, font_manager.get_font(file).get_charmap()))


def _mend_letters(text: Text) -> bool:
    """Find a font for another script. If the machine has none, spell the text in Latin letters."""
    missing = set(text.get_text()) - _letters(font_manager.findfont(_FONT)) - {"\n"}
    if missing:
        files = {font.name: font.fname for font in font_manager.fontManager.ttflist}
        fonts = sorted(files.keys() - {"Last Resort High-Efficiency"})  # which draws only boxes
        if other := next((font for font in fonts if missing <= _letters(files[font])), None):
            text.set_fontfamily([_FONT, other])
        else:
            text.set_text(
                text.get_text().translate({ord(each): anyascii(each) for each in missing})
            )
    return bool(missing)


def render(axes: Axes) -> Image:
    """The finished figure as a PNG, with its title as the text for a screen reader."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    for axis in (axis for each in figure.axes for axis in (each.xaxis, each.yaxis)):
        labels = axis.get_ticklabels()
        if sum(map(_mend_letters, labels)):  # an axis writes its labels anew
            axis.set_ticks(axis.get_ticklocs(), [text.get_text() for text in labels])
    for text in figure.findobj(Text):
        _mend_letters(text)
    stream = BytesIO()
    figure.savefig(stream, format="png", metadata={"Software": None})
    return Image(stream.getvalue(), alt=figure.get_suptitle())


def log_x(axes: Axes, ticks: Sequence[float] | None = None) -> None:
    """A logarithmic x axis that reads 100, 1k, 10k."""
    axes.set_xscale("log")
    if ticks is not None:
        axes.set_xticks(ticks)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _colour(label: str) -> str | None:
    """One colour for every control, and one for every method of ours."""
    return CONTROL if "control" in label else OURS if "ours" in label else None


def _errors(estimates: pd.DataFrame) -> np.ndarray:
    return np.abs(estimates[["low", "high"]].to_numpy().T - estimates["value"].to_numpy())


def _series(estimates: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """A table indexed by (series, position) as one table for each series."""
    if estimates.index.nlevels == 1:
        return [("", estimates)]
    groups = estimates.groupby(level=0, sort=False, observed=True)
    return [(str(name), group.droplevel(0)) for name, group in groups]


def dots(axes: Axes, estimates: pd.DataFrame) -> None:
    """A line of the figure for each label: the value, and its interval."""
    series = _series(estimates)
    labels = list(dict.fromkeys(estimates.index.get_level_values(-1)))
    for number, (name, table) in enumerate(series):
        offset = (number - (len(series) - 1) / 2) * 0.7 / len(series)  # the series share a line
        places = np.array([labels.index(label) for label in table.index]) + offset
        colours = [_colour(f"{name} {label}") or f"C{number}" for label in table.index]
        axes.hlines(places, table["low"], table["high"], colours, linewidth=2)
        axes.scatter(table["value"], places, 55, colours, marker=_MARKERS[number], zorder=3)
        # Where a line's own label sets its colour, the legend can only speak of shapes.
        key = colours[0] if len(set(colours)) == 1 or colours[0] == f"C{number}" else "black"
        axes.scatter([], [], 55, key, marker=_MARKERS[number], label=name)
    axes.set_yticks(range(len(labels)), map(str, labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    if len(series) > 1:
        legend(axes)


def curves(axes: Axes, estimates: pd.DataFrame, joined: bool = True) -> None:
    """A curve for each series, with the interval at each point."""
    others = 0
    for number, (name, table) in enumerate(_series(estimates)):
        colour = _colour(name) or f"C{others}"
        others += _colour(name) is None
        style = _MARKERS[number] + "-" * joined
        axes.errorbar(
            table.index,
            table["value"],
            _errors(table),
            fmt=style,
            color=colour,
            label=name,
            capsize=3,
        )
    if estimates.index.nlevels > 1:
        legend(axes)


def mark_paper(
    axes: Axes, x: float | Sequence[float], y: float | Sequence[float], label: str = "the paper"
) -> None:
    """The paper's value, as a star."""
    axes.scatter(x, y, 260, PAPER, marker="*", label=label, zorder=4)
    legend(axes)


def legend(axes: Axes) -> None:
    """The legend, under the axes, where it hides nothing."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.legends.clear()
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=12)


def versus(axes: Axes, tests: pd.DataFrame) -> None:
    """A line for each row of `claims.csv`, under its index: our value, and what it is set against."""
    places = np.arange(len(tests))
    ours = (tests["whose"] == "ours").to_numpy()
    for rows, colour, label in ((~ours, METHOD, "the paper's method"), (ours, OURS, "our method")):
        if rows.any():
            axes.hlines(places[rows], tests["low"][rows], tests["high"][rows], colour, linewidth=2)
            axes.scatter(tests["value"][rows], places[rows], 55, colour, label=label, zorder=5)
    axes.scatter(tests["control"], places, 55, CONTROL, marker="s", label="control or rival")
    axes.set_yticks(places, [fill(label, 42) for label in tests.index], fontsize=11)
    axes.set_ylim(len(tests) - 0.5, -0.5)
    legend(axes)
    if tests["paper_value"].notna().any():
        mark_paper(axes, tests["paper_value"], places.tolist())


def zero_line(axes: Axes, across: str = "x", at: float = 0) -> None:
    """The line of no effect."""
    (axes.axvline if across == "x" else axes.axhline)(at, color="black", linewidth=1)


def arrows(axes: Axes, starts: pd.DataFrame, ends: pd.DataFrame, colour: str, label: str) -> None:
    """An arrow from each point of `starts`, which is labelled, to the same row of `ends`."""
    axes.scatter(starts[0], starts[1], 25, colour, label=label)
    axes.update_datalim(ends.to_numpy())
    for word, start, end in zip(starts.index, starts.to_numpy(), ends.to_numpy(), strict=True):
        axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": colour, "lw": 1.4})
        axes.annotate(
            word, start, (-4, 0), textcoords="offset points", ha="right", va="center", size=11
        )
    axes.margins(0.12, 0.06)
    legend(axes)


def divided(axes: Axes, counts: pd.DataFrame) -> None:
    """A bar for each row, divided among its columns. Past the six largest, they are pooled."""
    totals = counts.sum(axis=1)
    largest = counts.sum().loc[lambda sums: sums > 0].nlargest(6).index
    shares = (
        counts[largest].assign(others=counts.drop(columns=largest).sum(axis=1)).div(totals, axis=0)
    )
    colours = [BLUE, ORANGE, PURPLE, SKY, GREEN, RED, GREY]
    names = [f"{row} ({total:,})" for row, total in totals.items()]
    left = 0
    for (name, share), colour in zip(shares.loc[:, shares.any()].items(), colours, strict=False):
        axes.barh(names, share, left=left, color=colour, label=name)
        left += share
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
    legend(axes)


def shaded(axes: Axes, table: pd.DataFrame, label: str) -> None:
    """A small table of values from 0 up, as shaded squares."""
    import seaborn as sns

    sns.heatmap(
        table,
        vmin=0,
        vmax=max(0.01, table.max(axis=None)),
        cmap="Blues",
        annot=True,
        fmt=".3f",
        annot_kws={"size": 11},
        cbar_kws={"label": label},
        ax=axes,
    )
    axes.tick_params("y", labelrotation=0)


def grid(axes: Axes, shares: pd.DataFrame, label: str) -> None:
    """The lower half of a square table of shares, as shaded squares. A share of 0 is left blank."""
    hidden = np.triu(np.ones(shares.shape, bool)) | (shares == 0)
    notes = shares.map(lambda share: "<1" if share < 0.01 else f"{np.floor(100 * share):.0f}")
    bar = {"label": label, "format": PercentFormatter(1), "shrink": 0.6}
    import seaborn as sns

    sns.heatmap(
        shares,
        vmin=0,
        vmax=1,
        cmap="crest",
        annot=notes,
        fmt="",
        annot_kws={"size": 8},
        mask=hidden,
        cbar_kws=bar,
        xticklabels=True,
        yticklabels=True,
        ax=axes,
    )
    axes.set(xlabel="", ylabel="")
    axes.tick_params(labelsize=10)


def bars(title: str, x: str, shares: pd.Series, colours: str | list[str]) -> Axes:
    """A figure with a labelled bar for each share."""
    axes = canvas(title, x, percent="x", height=1.8 + 0.36 * len(shares))
    drawn = axes.barh(range(len(shares)), shares, color=colours, tick_label=shares.index)
    axes.bar_label(drawn, fmt="{:.0%}", padding=3)
    axes.set(xlim=(0, 1.08), ylim=(len(shares) - 0.5, -0.5))
    return axes
