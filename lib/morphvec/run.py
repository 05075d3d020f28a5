"""`Run`: one execution of a notebook, with its parameters and the place for its outputs."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from IPython.display import Image, display
from matplotlib import pyplot as plt
from matplotlib.axes import Axes

from morphvec import plots
from morphvec.claims import COLUMNS
from morphvec.errors import check_whole
from morphvec.profiles import find_profile
from morphvec.results import (
    OUT_VARIABLE,
    PROJECT,
    read_table,
    replacing,
    results_folder,
    write_table,
)

# The notebooks' whole-number parameters and their ranges, checked before any long work.
_COUNTS = {"k": (1, 1_000), "near": (1,), "forms": (10,), "bins": (3, 100), "fewest": (1,)}


class Run:
    """`corpus` and `trainer` are the profile's where None. `training` is for `train_vectors`.

    `settings` are the notebook's other parameters: with the rest, they name its output folder.
    """

    def __init__(
        self,
        notebook: str,
        profile: str,
        corpus: str | None = None,
        seed: int = 0,
        training: dict[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        defaults = find_profile(profile)
        check_whole("seed", seed, 0)
        for name, value in settings.items():
            if name in _COUNTS:
                check_whole(name, value, *_COUNTS[name])
        self.notebook, self.profile, self.brown = notebook, profile, defaults.brown
        self.background = defaults.background
        self.corpus = defaults.corpus if corpus is None else corpus
        self.seeds = list(range(seed, seed + defaults.seeds))
        self.training = dict(training or {})
        self.training["trainer"] = self.training.get("trainer") or defaults.trainer
        label = joblib.hash((profile, self.corpus, seed, self.training, settings))[:8]
        self.root = Path(os.environ.get(OUT_VARIABLE) or f"runs/{notebook}-{label}").absolute()
        plots.use_theme()

    def __repr__(self) -> str:
        seeds = ", ".join(map(str, self.seeds))
        return f"Profile {self.profile}, corpus {Path(self.corpus).name}, seed {seeds}"

    def save(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Write a table to the run's results, and hand it back."""
        write_table(table, results_folder(self.root, self.profile) / f"{self.notebook}_{name}.csv")
        return table

    def from_full(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """A slow table. The full profile computes it, and the others read the committed one."""
        root = PROJECT
        if self.profile == "full":
            self.save(name, compute())
            root = self.root
        return read_table(results_folder(root, "full") / f"{self.notebook}_{name}.csv")

    def show(self, name: str, axes: Axes) -> None:
        """Write a figure to the run's figures, and display it."""
        file = self.root / "figures" / self.profile / f"{self.notebook}_{name}.png"
        figure = axes.get_figure(root=True)
        assert figure is not None
        with replacing(file) as draft:
            figure.savefig(draft, metadata={"Software": None})
        plt.close(figure)
        display(Image(file.read_bytes(), alt=figure.get_suptitle()))

    def record(self, rows: Iterable[dict[str, Any]], **shared: Any) -> pd.DataFrame:
        """Write this notebook's claims, each with the `shared` values that it lacks."""
        table = pd.DataFrame([shared | row for row in rows], columns=COLUMNS)
        shown = ["measure", "paper_value", "value", "low", "high", "n", "control", "verdict"]
        return (
            self.save("claims", table).set_index("claim")[shown].round(3).astype(object).fillna("")
        )
