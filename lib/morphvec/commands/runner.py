"""Executing notebooks with papermill, and tidying them for readers."""

import logging
import os
import re
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import joblib
import nbformat
import papermill
from joblib.externals.loky import get_reusable_executor
from nbclient.exceptions import DeadKernelError
from papermill.exceptions import PapermillExecutionError
from traitlets.config import Config

from morphvec.cache import replacing
from morphvec.errors import MorphvecError, unknown
from morphvec.notebook.profiles import find_profile
from morphvec.notebook.results import INPUTS, INSTALLED, OUT_VARIABLE, PROJECT, check_apart

_WIDGET = "application/vnd.jupyter.widget-view+json"
_PROGRESS_BAR = re.compile(r"\r[^\r\n]*|\n?\x1b\[A")


def find_notebooks(names: Sequence[str], profile: str) -> list[Path]:
    """The notebooks with these numbers, names or paths; with none, the profile's."""
    known = {file.stem: file for file in sorted((PROJECT / "notebooks").glob("*.ipynb"))}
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
    """Remove timings, paths, live widgets and the remains of progress bars. Warnings stay."""
    notebook.metadata = {
        "kernelspec": notebook.metadata["kernelspec"],
        "language_info": {"name": "python"},
    }
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(_WIDGET, None)  # its picture stays
                if output.get("name") == "stderr":
                    output.text = _PROGRESS_BAR.sub("", output.text).strip()
            cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr" or out.text]


def _execute(source: Path, target: Path, parameters: Mapping[str, Any], root: Path) -> str:
    """Run one notebook, and give the line that says why it failed, or ""."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    os.environ[OUT_VARIABLE] = str(root)
    print(f"Running {source.stem}", flush=True)
    try:
        with TemporaryDirectory() as scratch:
            # Private sockets, and not ports that every user of a shared machine could listen to.
            config = Config({"KernelManager": {"transport": "ipc", "ip": f"{scratch}/kernel"}})
            notebook = papermill.execute_notebook(
                source,
                Path(scratch, source.name),
                dict(parameters),
                config=config,
                extra_arguments=["--log-level=CRITICAL"],  # the kernel logs its own shutdown
                progress_bar=False,
                log_output=True,
                stderr_file=sys.stderr,
                request_save_on_cell_execute=False,
            )
        tidy(notebook)
        with replacing(target) as draft:
            nbformat.write(notebook, draft)
    except PapermillExecutionError as error:
        kind = "" if error.ename == MorphvecError.__name__ else f"{error.ename}: "
        return f"{source.stem} failed. {kind}{' '.join(error.evalue.split())}"
    except DeadKernelError:
        return f"{source.stem} failed. Its kernel died, most likely for lack of memory."
    return ""


def _execute_all(jobs: list[tuple[Any, ...]]) -> None:
    """Two notebooks at a time, and the findings last. After a failure, no other is started."""
    waiting = [job for job in jobs if not job[0].stem.endswith("_findings")]
    last = [job for job in jobs if job not in waiting]
    faults: list[str] = []
    if len(waiting) > 1 and joblib.cpu_count() > 1:
        pool = get_reusable_executor(2, env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
        running: set[Future[str]] = set()
        try:
            while running or (waiting and not any(faults)):
                while len(running) < 2 and waiting and not any(faults):
                    running.add(pool.submit(_execute, *waiting.pop(0)))
                done, running = wait(running, return_when=FIRST_COMPLETED)
                faults += [future.result() for future in done]
        finally:
            pool.shutdown(kill_workers=True)
    for job in waiting + last:
        faults += [] if any(faults) else [_execute(*job)]
    if any(faults):
        raise MorphvecError(min(filter(None, faults)))


def run_notebooks(
    names: Sequence[str], profile: str, overrides: Mapping[str, Any], out: Path | None
) -> Path:
    """Run the notebooks, and return the folder that holds their outputs.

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
        or INSTALLED
        or profile == "smoke"
        or any(file.parents[1] != PROJECT for file in notebooks)
    )
    label = "-".join([profile, *(f"{name}={value}" for name, value in sorted(overrides.items()))])
    plain = re.sub(r"[^\w=.,-]+", "_", label)[:200]  # two inputs must not come to share a folder
    folder = Path("runs", plain if plain == label else f"{plain}-{joblib.hash(label)[:6]}")
    root = (out or (folder if scratch else PROJECT)).resolve()
    if scratch and root == PROJECT:
        raise MorphvecError(
            "A changed run may not overwrite the committed results. Choose another --out."
        )
    check_apart(root, [overrides.get(name) for name in INPUTS])
    jobs = []
    for file, parameters in notebooks.items():
        passed = {name: value for name, value in overrides.items() if name in parameters}
        if "profile" in parameters and parameters["profile"]["default"].strip("\"'") != profile:
            passed["profile"] = profile
        # A committed notebook holds the outputs of its own defaults, and no others.
        target = (
            (PROJECT / folder if root == PROJECT and passed else root) / "notebooks" / file.name
        )
        if target == file and scratch:
            raise MorphvecError(f"The run would overwrite {file}. Choose another --out.")
        jobs.append((file, target, passed, root))
    _execute_all(jobs)
    return root
