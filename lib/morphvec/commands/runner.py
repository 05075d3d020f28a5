"""`morphvec run`: which notebooks run, with which parameters, and into which folders."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import joblib
import nbformat
import pandas as pd
from filelock import FileLock, Timeout

from morphvec.commands.kernel import Job
from morphvec.errors import MorphvecError, unknown
from morphvec.notebook.parameters import assigned
from morphvec.notebook.profiles import BOOK, find_profile
from morphvec.notebook.results import (
    INSTALLED,
    OUT_VARIABLE,
    PROJECT,
    check_apart,
    results_folder,
    write_table,
)
from morphvec.notebook.summary import collect

type Grid = Mapping[str, Sequence[Any]]  # the values of each parameter

_THREADS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"]


def book() -> dict[str, Path]:
    """The book's own notebooks. A copy that lies beside them is not among them."""
    return {name: PROJECT / f"notebooks/{name}.ipynb" for name in BOOK}


def find_notebooks(names: Sequence[str], profile: str) -> list[Path]:
    """The notebooks with these numbers, names or paths; with none, the profile's."""
    known = book() | {name[:2]: file for name, file in book().items()}
    files = []
    for name in names or find_profile(profile).notebooks.split():
        given = Path(name)
        file = given.resolve() if given.suffix == ".ipynb" and given.is_file() else None
        file = file or known.get(given.stem.zfill(2))
        if not file and given.suffix == ".ipynb":
            raise MorphvecError(f"There is no notebook {given.absolute()}.")
        if not file:
            raise unknown("notebook", name, BOOK)
        files.append(file)
    return files


def read_notebook(file: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.read(file, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise MorphvecError(f"{file} cannot be read as a notebook.") from error


def defaults(file: Path) -> dict[str, str]:
    """A notebook's parameters, each with the code of its default."""
    cells = read_notebook(file).cells
    tagged = (cell.source for cell in cells if "parameters" in cell.metadata.get("tags", ()))
    return assigned(next(tagged, ""))


def _folder_name(*start: str, **parameters: Any) -> str:
    label = "-".join([*start, *(f"{name}={value}" for name, value in sorted(parameters.items()))])
    plain = re.sub(r"[^\w=.,-]+", "_", label)[:100]  # two inputs must not come to share a folder
    return plain if plain == label else f"{plain}-{joblib.hash(label)[:6]}"


def _jobs(files: list[Path], point: Mapping[str, Any], root: Path, label: str) -> Iterator[Job]:
    """Each notebook with those of the parameters that it has."""
    for file in files:
        own = defaults(file)
        passed = {name: value for name, value in point.items() if name in own}
        if own.get("profile") == repr(point["profile"]):
            del passed["profile"]
        # A committed notebook holds the outputs of its own defaults, and no others.
        folder = PROJECT / "runs" / point["profile"] if root == PROJECT and passed else root
        target = folder / "notebooks" / file.name
        if target == file and root != PROJECT:
            raise MorphvecError(f"The run would overwrite {file}. Choose another --out.")
        bars = {"MORPHVEC_BARS": "1"} if sys.stderr.isatty() else {}
        variables = {OUT_VARIABLE: str(root).replace("$", "$$")} | bars
        yield Job(f"{file.stem} {label}".strip(), file, target, passed, variables)


def _execute(jobs: list[Job]) -> None:
    """Two notebooks at a time, on half of the cores each. After a failure, no other is started.

    One lane works from the front of the book and one from the back. Neighbours share their slow
    steps, and would only wait for each other.
    """
    lanes = min(2, len(jobs), joblib.cpu_count()) or 1
    share = dict.fromkeys(_THREADS, str(joblib.cpu_count() // 2)) if lanes == 2 else {}
    waiting = list(jobs)
    free = [-1, 0][-lanes:]  # the ends of `waiting` from which an idle lane takes its next job
    running: dict[Future[None], int] = {}
    finished: list[Future[None]] = []
    with ThreadPoolExecutor(lanes) as pool:
        try:
            while running or waiting:
                while free and waiting:
                    job = waiting.pop(end := free.pop())
                    job.variables |= share
                    print(f"Running {job.label}", flush=True)
                    running[pool.submit(job.run)] = end
                done, _ = wait(running, return_when=FIRST_COMPLETED)
                free += [running.pop(future) for future in done]
                finished += done
                if any(future.exception() for future in done):
                    waiting = []
        finally:
            while wait(running, timeout=0.1).not_done:  # the command was stopped
                for job in jobs:
                    job.stop()
    for future in finished:
        future.result()


@contextmanager
def _reserved(root: Path) -> Iterator[float]:
    """Keep other runs out of a folder. It gives the time, by the clock of the folder's disk."""
    lock = root / ".morphvec.lock"
    try:
        with FileLock(lock, timeout=0):
            lock.touch()
            yield lock.stat().st_mtime
    except Timeout as error:
        raise MorphvecError(
            f"{root} is in use by another run. Wait for it, or choose another folder with --out."
        ) from error


def _check_names(grid: Grid, files: Iterable[Path]) -> None:
    known = dict.fromkeys(["profile", *(name for file in files for name in defaults(file))])
    for name in grid:
        if name not in known:
            raise unknown("parameter", name, known)
    for profile in grid["profile"]:
        find_profile(profile)


def _root(grid: Grid, files: Iterable[Path], out: Path | None) -> Path:
    """Only an unchanged run of the book's own notebooks, in a real profile, writes to the checkout."""
    changed = len(grid) > 1 or len(grid["profile"]) > 1 or not set(files) <= set(book().values())
    if not (changed or INSTALLED or "smoke" in grid["profile"]):
        return (out or PROJECT).resolve()
    spelt = {name: ",".join(map(str, values)) for name, values in grid.items()}
    root = (out or Path("runs", _folder_name(spelt.pop("profile"), **spelt))).resolve()
    if root == PROJECT:
        raise MorphvecError(
            "A changed run may not overwrite the committed results. Choose another --out."
        )
    return root


def _tests(folder: Path, point: Mapping[str, Any], since: float) -> pd.DataFrame:
    """The tests that one point of the grid has written, after a column for each parameter."""
    tables = results_folder(folder, point["profile"]).glob("*_claims.csv")
    fresh = [file.name for file in tables if file.stat().st_mtime >= since]
    tests = collect(folder, point["profile"])
    tests = tests[tests["notebook"].isin(name.removesuffix("_claims.csv") for name in fresh)]
    given = pd.DataFrame({name: str(value) for name, value in point.items()}, tests.index)
    return given.join(tests, lsuffix="_parameter")


def run_notebooks(
    names: Sequence[str], grid: Grid, out: Path | None = None
) -> tuple[Path, pd.DataFrame]:
    """Run the notebooks at each point of a grid of parameters, of which `profile` is one.

    Returns the folder that holds the outputs, and the tests of claims that this run has made.
    """
    files = {profile: find_notebooks(names, profile) for profile in grid["profile"]}
    every = [file for chosen in files.values() for file in chosen]
    _check_names(grid, every)
    root = _root(grid, every, out)
    varied = [name for name, values in grid.items() if len(values) > 1]
    points = {}
    jobs: list[Job] = []
    for values in product(*grid.values()):
        point = dict(zip(grid, values, strict=True))
        label = _folder_name(**{name: point[name] for name in varied})
        points[label] = point
        check_apart(root / label, point)
        jobs += _jobs(files[point["profile"]], point, root / label, label)
    with _reserved(root) as start:
        last = [job for job in jobs if job.source.stem.endswith("_findings")]
        _execute([job for job in jobs if job not in last])
        _execute(last)
        tests = pd.concat(_tests(root / label, point, start) for label, point in points.items())
        if varied:
            write_table(tests, root / "claims.csv")
    return root, tests
