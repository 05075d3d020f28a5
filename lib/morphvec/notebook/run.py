"""`Run`: one execution of a notebook, with its parameters and the place for its outputs."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from IPython.display import Image, display
from matplotlib.axes import Axes

from morphvec.cache import replacing
from morphvec.data.corpus import Corpus
from morphvec.errors import MorphvecError, check_whole, unknown
from morphvec.notebook import plots, provenance
from morphvec.notebook.claims import COLUMNS
from morphvec.notebook.profiles import find_profile
from morphvec.notebook.results import (
    INPUTS,
    OUT_VARIABLE,
    PROJECT,
    check_apart,
    read_table,
    results_folder,
    write_table,
)

# The notebooks' whole-number parameters and their ranges, checked before any long work.
_COUNTS = {
    "seed": (0,),
    "k": (1, 1_000),
    "near": (1,),
    "forms": (10,),
    "bins": (3, 100),
    "fewest": (1,),
    "min_count": (1,),
}
_TRAINING = ["vector_size", "window", "min_count", "epochs", "negative"]
_READING = ["language", "format", "tagset", "encoding"]


def _parameter_names(notebook: str) -> list[str]:
    cells = json.loads((PROJECT / f"notebooks/{notebook}.ipynb").read_bytes())["cells"]
    cell = next(cell for cell in cells if "parameters" in cell["metadata"].get("tags", ()))
    return re.findall(r"^(\w+) =", "".join(cell["source"]), re.MULTILINE)


class Run:
    """`values` holds the notebook's parameters, as its `globals()` do. None takes the profile's."""

    def __init__(self, notebook: str, values: Mapping[str, Any]) -> None:
        given = {name: values[name] for name in _parameter_names(notebook) if name in values}
        for name in given.keys() & _COUNTS:
            check_whole(name, given[name], *_COUNTS[name])
        if given.get("export", "csv") not in ("conllu", "csv"):
            raise unknown("export", given["export"], ["conllu", "csv"])
        self.notebook, self.parameters, self.profile = notebook, given, given["profile"]
        self.defaults = find_profile(self.profile)
        self.seeds = [given.get("seed", 0) + step for step in range(self.defaults.seeds)]
        self.training = {name: given[name] for name in _TRAINING if name in given}
        self.training["trainer"] = given.get("trainer") or self.defaults.trainer
        label = joblib.hash(str(given))[:8]
        self.root = Path(os.environ.get(OUT_VARIABLE) or f"runs/{notebook}-{label}").absolute()
        check_apart(self.root, [given.get(name) for name in INPUTS])
        plots.use_theme()

    def read(self, default: str | None = None) -> Corpus:
        """The corpus that the parameters name and describe; failing that, `default` or the profile's."""
        from morphvec.data.corpora import read_corpus

        source = self.parameters.get("corpus")
        options = {name: self.parameters[name] for name in _READING if name in self.parameters}
        return read_corpus(
            (default or self.defaults.corpus) if source is None else source, **options
        )

    def _result(self, name: str, root: Path | None = None, profile: str = "") -> Path:
        folder = results_folder(root or self.root, profile or self.profile)
        return folder / f"{self.notebook}_{name}"

    def save(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Write a table to the run's results, with the run's record beside it, and hand it back."""
        write_table(table, self._result(f"{name}.csv"))
        provenance.write(self._result("run.json"), self.parameters, self.seeds)
        return table

    def from_full(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """A slow table. The full profile computes it, and the others read the committed one."""
        if self.profile == "full":
            self.save(name, compute())
        root = self.root if self.profile == "full" else PROJECT
        return read_table(self._result(f"{name}.csv", root, "full"))

    def _draw(self, name: str, axes: Axes) -> Image:
        picture = plots.render(axes)
        with replacing(
            self.root / "figures" / self.profile / f"{self.notebook}_{name}.png"
        ) as draft:
            draft.write_bytes(picture.data)
        return picture

    def show(self, name: str, axes: Axes) -> None:
        """Write a figure to the run's figures, and display it."""
        display(self._draw(name, axes))

    def explore(self, name: str, draw: Callable[..., Axes], **fields: str) -> None:
        """A box to type in for each of `draw`'s arguments. Without a kernel, the first picture."""
        from morphvec.notebook.widgets import Explorer

        first: Image | MorphvecError
        try:
            first = self._draw(name, draw(**fields))
        except MorphvecError as error:  # a reader's own corpus may lack the example
            first = error
        Explorer(draw, fields).show(first)

    def export(self, name: str) -> Path:
        """The path for a file to take away. That of an earlier run into this folder is replaced."""
        file = self.root / "exports" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        return file

    def record(self, rows: Iterable[dict[str, Any]], **shared: Any) -> pd.DataFrame:
        """Write this notebook's claims, each with the `shared` values that it lacks."""
        table = pd.DataFrame([shared | row for row in rows], columns=COLUMNS)
        shown = ["measure", "paper_value", "value", "low", "high", "n", "control", "verdict"]
        return (
            self.save("claims", table).set_index("claim")[shown].round(3).astype(object).fillna("")
        )
