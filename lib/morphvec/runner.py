"""Executing notebooks with papermill, and tidying them for readers."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from papermill.exceptions import PapermillExecutionError
from traitlets.config import Config

from morphvec.errors import MorphvecError, unknown
from morphvec.profiles import find_profile
from morphvec.results import OUT_VARIABLE, PROJECT, replacing

_PROGRESS_BAR = re.compile(r"\r[^\r\n]*|\n?\x1b\[A")


def find_notebooks(names: Sequence[str], profile: str) -> list[Path]:
    """The notebooks with these numbers, names or paths; with none, the profile's."""
    known = {file.stem: file for file in sorted((PROJECT / "notebooks").glob("*.ipynb"))}
    if not known:
        raise MorphvecError("The notebooks are missing. Run morphvec from a clone, after `make`.")
    numbered = {stem[:2]: file for stem, file in known.items()}
    found = []
    for name in names or find_profile(profile).notebooks.split():
        given = Path(name)
        file = given.resolve() if given.suffix == ".ipynb" and given.is_file() else None
        if not (file := file or (known | numbered).get(given.stem.zfill(2))):
            raise unknown("notebook", name, known)
        found.append(file)
    return found


def tidy(notebook: nbformat.NotebookNode) -> None:
    """Remove timings, paths and the remains of progress bars. Warnings stay."""
    notebook.metadata = {
        "kernelspec": notebook.metadata["kernelspec"],
        "language_info": {"name": "python"},
    }
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            for output in cell.outputs:
                if output.get("name") == "stderr":
                    output.text = _PROGRESS_BAR.sub("", output.text).strip()
            cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr" or out.text]


def _execute(source: Path, target: Path, parameters: Mapping[str, Any]) -> None:
    with replacing(target) as draft, TemporaryDirectory() as sockets:
        # Private sockets, and not ports that every user of a shared machine could listen to.
        config = Config({"KernelManager": {"transport": "ipc", "ip": f"{sockets}/kernel"}})
        try:
            notebook = papermill.execute_notebook(
                source,
                draft,
                dict(parameters),
                config=config,
                extra_arguments=["--log-level=CRITICAL"],  # the kernel logs its own shutdown
                progress_bar=False,
                log_output=True,
                stderr_file=sys.stderr,
                request_save_on_cell_execute=False,
            )
        except PapermillExecutionError as error:
            kind = "" if error.ename == MorphvecError.__name__ else f"{error.ename}: "
            raise MorphvecError(f"{source.stem} failed. {kind}{error.evalue}") from error
        tidy(notebook)
        nbformat.write(notebook, draft)


def run_notebooks(
    names: Sequence[str], profile: str, overrides: Mapping[str, Any], out: Path | None
) -> Path:
    """Run the notebooks in order, and return the folder that holds their outputs.

    Only an unchanged run of a real profile writes to the checkout. Each notebook gets those of
    the `overrides` that it has.
    """
    find_profile(profile)
    notebooks = {file: papermill.inspect_notebook(file) for file in find_notebooks(names, profile)}
    known = dict.fromkeys(name for parameters in notebooks.values() for name in parameters)
    for name in overrides:
        if name not in known:
            raise unknown("parameter", name, known)
    scratch = (
        bool(overrides)
        or profile == "smoke"
        or any(file.parents[1] != PROJECT for file in notebooks)
    )
    label = "-".join([profile, *(f"{name}={value}" for name, value in sorted(overrides.items()))])
    folder = Path("runs", re.sub(r"[^\w=.,-]+", "_", label)[:200])
    root = (out or (folder if scratch else PROJECT)).resolve()
    if scratch and root == PROJECT:
        raise MorphvecError(
            "A changed run may not overwrite the committed results. Choose another --out."
        )
    os.environ[OUT_VARIABLE] = str(root)
    for file, parameters in notebooks.items():
        print(f"Running {file.stem}", flush=True)
        passed = {name: value for name, value in overrides.items() if name in parameters}
        if "profile" in parameters and parameters["profile"]["default"].strip("\"'") != profile:
            passed["profile"] = profile
        # A committed notebook holds the outputs of its own defaults, and no others.
        target = (
            (PROJECT / folder if root == PROJECT and passed else root) / "notebooks" / file.name
        )
        if target == file and scratch:
            raise MorphvecError(f"The run would overwrite {file}. Choose another --out.")
        _execute(file, target, passed)
    return root
