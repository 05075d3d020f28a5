"""The result tables: where they lie, and how they are written and read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from morphvec.errors import MorphvecError

# The checkout: it holds the notebooks, and the committed results and figures.
PROJECT = Path(__file__).parents[2]
# `morphvec run` sets this. Without it, a notebook writes to a folder of its own under runs/.
OUT_VARIABLE = "MORPHVEC_OUT"


def results_folder(root: Path, profile: str) -> Path:
    return root / "data" / "results" / profile


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `file` only once it is whole."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=file.parent) as folder:
        yield Path(folder, file.name)
        os.replace(Path(folder, file.name), file)  # noqa: PTH105


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value


def write_table(table: pd.DataFrame, file: Path) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    flat = table.reset_index(drop=table.index.names == [None])
    with replacing(file) as draft:
        flat.map(_as_text).to_csv(draft, index=False, float_format="%.6g", lineterminator="\n")


def read_table(file: Path) -> pd.DataFrame:
    """Read a result table. Words such as *null* and *nan* stay words."""
    if not file.is_file():
        raise MorphvecError(f"There is no table {file}. `make` and `make full` write the tables.")
    return pd.read_csv(file, keep_default_na=False, na_values=[""])
