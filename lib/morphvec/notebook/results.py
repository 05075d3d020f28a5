"""The result tables: where they lie, and how they are written and read."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from morphvec.cache import checksum, digest_of, replacing
from morphvec.data.readers.records import as_text
from morphvec.errors import MorphvecError

# The notebooks and the committed results: an installed wheel carries them, or else the checkout.
_PACKAGE = Path(__file__).parents[1]
INSTALLED = (_PACKAGE / "book").is_dir()
PROJECT = _PACKAGE / "book" if INSTALLED else _PACKAGE.parents[1]
# `morphvec run` sets this. Without it, a notebook writes to a folder of its own under runs/.
OUT_VARIABLE = "MORPHVEC_OUT"
_OUTPUTS = ["data/results", "figures", "exports"]
_NEVER_PATHS = "profile language format tagset encoding export trainer weighting".split()


def named_paths(value: object) -> list[Path]:
    """The files and folders that a parameter's value names, alone or in a list."""
    values = value if isinstance(value, list | tuple) else [value]
    texts = [str(each) for each in values if isinstance(each, str | os.PathLike)]
    wholes = [re.sub(r"\[\d+\]$", "", text) for text in texts]  # letters[500] samples letters
    names = filter(os.path.exists, map(os.path.expanduser, [*texts, *wholes]))
    return [Path(name).resolve() for name in names]


def check_apart(root: Path, parameters: Mapping[str, object]) -> None:
    """Refuse a place for outputs from which a run could change a file that a parameter names.

    Corrections may lie among the exports, where `Run.export` leaves them alone.
    """
    outputs = [(root / name).resolve() for name in _OUTPUTS]
    for name, value in parameters.items():
        for path in named_paths(value) if name not in _NEVER_PATHS else []:
            if name == "corrections" and (root / "exports").resolve() in path.parents:
                continue
            if any(out.is_relative_to(path) or path.is_relative_to(out) for out in outputs):
                raise MorphvecError(
                    f"The run would write into or over its own input, {path}. Choose a folder "
                    f"outside it with --out, or with {OUT_VARIABLE}."
                )


def files_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("*")))


def listing(folder: Path, files: Iterable[Path]) -> dict[str, str]:
    """The checksum of each of some files, under its name in the folder."""
    return {file.relative_to(folder).as_posix(): checksum([file]) for file in files}


def set_aside(folder: Path, files: Iterable[Path], store: Path) -> Path | None:
    """Move some of a folder's files, which someone may have edited, to where no run will touch them.

    Their place in `store` is named after their contents, so repeating a run does not fill the disk.
    """
    if not (contents := listing(folder, files)):
        return None
    kept = store / digest_of([contents])[:8]
    while kept.exists() and listing(kept, files_in(kept)) != contents:  # edited in its turn
        kept = kept.with_name(f"{kept.name}+")
    for name in contents:
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).replace(kept / name)
    return kept


def results_of(notebook: str, root: Path, profile: str) -> list[Path]:
    """The tables and figures that a notebook has written, and the table that sums up its claims."""
    tables = results_folder(root, profile)
    files = [*files_in(tables), *files_in(root / "figures" / profile)]
    records = (file.name for file in tables.glob("*_run.json"))
    starts = (name.removesuffix("run.json") for name in records)
    longer = tuple(start for start in starts if len(start) > len(f"{notebook}_"))
    own = [file for file in files if file.name.startswith(f"{notebook}_")]
    own = [file for file in own if not file.name.startswith(longer)]  # mine_2's are not mine's
    has_claims = tables / f"{notebook}_claims.csv" in own
    return own + [file for file in files if has_claims and file == tables / "claims.csv"]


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
