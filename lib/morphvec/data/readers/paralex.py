"""A Paralex package: its tables of forms, with the cells that its table of cells maps them to."""

import csv
import io
import json
import re
from pathlib import Path

import pandas as pd

from morphvec.data.cells import cell_of
from morphvec.data.readers.paradigms import read_table
from morphvec.data.readers.streams import as_file, read_blocks
from morphvec.errors import MorphvecError

_CATEGORIES = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "pronoun": "PRON"}


def _text(file: Path, encoding: str | None) -> str:
    return "".join(read_blocks(as_file(file), encoding))


def _resources(package: Path) -> dict[str, list[Path]]:
    """The files of a package's forms and cells. A large table may be cut into several."""
    try:
        listed = json.loads(_text(package, None))["resources"]
        paths = {each["name"]: each.get("path", []) for each in listed}
        names = {"forms": paths["forms"], "cells": paths.get("cells", [])}
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise MorphvecError(
            f"{package} is no Paralex package: it names no resource 'forms'. Give the package file, "
            "or the table of forms."
        ) from error
    files: dict[str, list[Path]] = {"forms": [], "cells": []}
    for table, paths in names.items():
        for path in [paths] if isinstance(paths, str) else paths:
            if "://" in path or Path(path).is_absolute() or ".." in Path(path).parts:
                raise MorphvecError(
                    f"{package} names {path}, which is outside its folder. Put that file in the "
                    "folder, and give its name there."
                )
            files[table].append(package.parent / path)
    return files


def _tables(path: Path) -> dict[str, list[Path]]:
    """The forms and cells that a package file, a folder, or a package's table of forms stands for."""
    if path.suffix == ".json":
        return _resources(path)
    if path.is_file():
        return {"forms": [path], "cells": _cells_beside(path)}
    packages = sorted(path.glob("[!.]*package.json"))
    forms = sorted(file for file in path.glob("*forms.csv") if file.name[0] != ".")
    if len(packages or forms) != 1:
        raise MorphvecError(
            f"{path} is a folder, but not that of one Paralex package. Give the path of a table of "
            "paradigms, or of a file such as name.package.json."
        )
    return _tables((packages or forms)[0])


def _cells_beside(forms: Path) -> list[Path]:
    cells = forms.with_name(forms.name.removesuffix("forms.csv") + "cells.csv")
    return [cells] if cells.is_file() else []


def is_package(path: Path) -> bool:
    """Whether a path is a folder, a package file, or a table of forms with its cells beside it."""
    return path.is_dir() or path.suffix == ".json" or (path.is_file() and bool(_cells_beside(path)))


def _labels(file: Path, encoding: str | None) -> dict[str, str]:
    """The label for each cell's id: from the column `unimorph`, or else from `ud`."""
    text = _text(file, encoding)
    separator = max(",;\t", key=text.partition("\n")[0].count)
    labels = {}
    for row in csv.DictReader(io.StringIO(text), delimiter=separator, restval=""):
        label = row.get("unimorph", "").strip()
        if not label and "=" in row.get("ud", ""):
            verbal = re.search("Mood|Tense|VerbForm", row["ud"])
            category = _CATEGORIES.get(row.get("POS", "").lower(), "VERB" if verbal else "NOUN")
            label = cell_of(f"UPosTag={category}|{row['ud'].strip()}", "und") or ""
        if label and "cell_id" in row:
            labels[row["cell_id"].strip()] = label
    return labels


def read_package(path: Path, encoding: str | None) -> pd.DataFrame:
    """The columns lexeme, cell and form. A cell that the package does not map keeps its id."""
    tables = _tables(path)
    forms = pd.concat([read_table(file, encoding) for file in tables["forms"]])
    labels: dict[str, str] = {}
    for file in tables["cells"]:
        labels |= _labels(file, encoding)
    mapped = pd.Series(labels, dtype="str")
    for name, label in mapped[mapped.duplicated(keep=False)].items():  # these must stay apart
        labels[name] = f"{label};id={re.sub(r'\W', '_', name)}"
    cells = forms["cell"].map(lambda name: labels.get(name, name))
    return forms.assign(cell=cells).drop_duplicates(ignore_index=True)
