"""The result tables: where they lie, and how they are written and read."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from morphvec.cache import replacing
from morphvec.data.export import as_text
from morphvec.errors import MorphvecError

# The notebooks and the committed results: an installed wheel carries them, or else the checkout.
_PACKAGE = Path(__file__).parents[1]
INSTALLED = (_PACKAGE / "book").is_dir()
PROJECT = _PACKAGE / "book" if INSTALLED else _PACKAGE.parents[1]
# `morphvec run` sets this. Without it, a notebook writes to a folder of its own under runs/.
OUT_VARIABLE = "MORPHVEC_OUT"
# The notebooks' parameters that may name a user's file or folder.
INPUTS = "corpus background paradigms families ratings questions pairs vectors".split()
_OUTPUTS = ["data/results", "figures", "exports"]


def check_apart(root: Path, inputs: Iterable[object]) -> None:
    """Refuse a place for outputs from which a run could change one of its inputs."""
    for given in inputs:
        if (
            isinstance(given, str | os.PathLike)
            and given
            and (path := Path(given).expanduser()).exists()
        ):
            outputs, path = [(root / name).resolve() for name in _OUTPUTS], path.resolve()
            if any(out.is_relative_to(path) or path.is_relative_to(out) for out in outputs):
                raise MorphvecError(
                    f"The run would write into or over its own input, {path}. Choose a folder "
                    f"outside it with --out, or with {OUT_VARIABLE}."
                )


def results_folder(root: Path, profile: str) -> Path:
    return root / "data" / "results" / profile


def write_table(table: pd.DataFrame, file: Path) -> None:
    """Write CSV that is safe to open in a spreadsheet."""
    flat = table.reset_index(drop=table.index.names == [None])
    with replacing(file) as draft:
        safe = flat.map(as_text).rename(columns=as_text)
        safe.to_csv(draft, index=False, float_format="%.6g", lineterminator="\n")


def read_table(file: Path) -> pd.DataFrame:
    """Read a result table. Words such as *null* and *nan* stay words."""
    if not file.is_file():
        raise MorphvecError(f"There is no table {file}. `make` and `make full` write the tables.")
    return pd.read_csv(file, keep_default_na=False, na_values=[""])
