"""The result tables: where they lie, and how they are written and read."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from morphvec.cache import checksum, digest_of, replacing
from morphvec.data.export import as_text
from morphvec.errors import MorphvecError

# The notebooks and the committed results: an installed wheel carries them, or else the checkout.
_PACKAGE = Path(__file__).parents[1]
INSTALLED = (_PACKAGE / "book").is_dir()
PROJECT = _PACKAGE / "book" if INSTALLED else _PACKAGE.parents[1]
# `morphvec run` sets this. Without it, a notebook writes to a folder of its own under runs/.
OUT_VARIABLE = "MORPHVEC_OUT"
_OUTPUTS = ["data/results", "figures", "exports"]
_NEVER_PATHS = "profile language format tagset encoding export trainer weighting".split()


def check_apart(root: Path, parameters: Mapping[str, object]) -> None:
    """Refuse a place for outputs from which a run could change a file that a parameter names."""
    outputs = [(root / name).resolve() for name in _OUTPUTS]
    values = (value for name, value in parameters.items() if name not in _NEVER_PATHS)
    texts = [str(value) for value in values if isinstance(value, str | os.PathLike)]
    wholes = [re.sub(r"\[\d+\]$", "", text) for text in texts]  # letters[500] samples letters
    for name in filter(os.path.exists, map(os.path.expanduser, [*texts, *wholes])):
        path = Path(name).resolve()
        if any(out.is_relative_to(path) or path.is_relative_to(out) for out in outputs):
            raise MorphvecError(
                f"The run would write into or over its own input, {path}. Choose a folder "
                f"outside it with --out, or with {OUT_VARIABLE}."
            )


def _listing(folder: Path) -> dict[str, str]:
    files = filter(Path.is_file, sorted(folder.rglob("*")))
    return {str(file.relative_to(folder)): checksum([file]) for file in files}


def set_aside(folder: Path) -> Path | None:
    """Move a folder's files, which someone may have edited, to where no run will touch them.

    The place is named after their contents, so that repeating a run does not fill the disk.
    """
    if not (contents := _listing(folder)):
        return None
    kept = folder.with_name(f"earlier-{folder.name}") / digest_of([contents])[:8]
    while kept.exists() and _listing(kept) != contents:  # that copy has been edited in its turn
        kept = kept.with_name(f"{kept.name}+")
    shutil.rmtree(kept, ignore_errors=True)
    kept.parent.mkdir(exist_ok=True)
    return folder.rename(kept)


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
