"""`morphvec run`: which notebooks run, with which parameters, and into which folders."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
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
from morphvec.notebook.results import INSTALLED, OUT_VARIABLE, PROJECT, check_apart, write_table
from morphvec.notebook.summary import collect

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
        if not (file := file or known.get(given.stem.zfill(2))):
            raise unknown("notebook", name, BOOK)
        files.append(file)
    return files


def defaults(file: Path) -> dict[str, str]:
    """A notebook's parameters, each with the code of its default."""
    try:
        cells = nbformat.read(file, 4).cells
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise MorphvecError(f"{file} cannot be read as a notebook.") from error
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
    waiting, free = list(jobs), [-1, 0][-lanes:]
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
def _reserved(root: Path) -> Iterator[None]:
    try:
        with FileLock(root / ".morphvec.lock", timeout=0):
            yield
    except Timeout as error:
        raise MorphvecError(
            f"{root} is in use by another run. Wait for it, or choose another folder with --out."
        ) from error


def run_notebooks(
    names: Sequence[str], grid: Mapping[str, Sequence[Any]], out: Path | None = None
) -> tuple[Path, pd.DataFrame]:
    """Run the notebooks at each point of a grid of parameters, of which `profile` is one.

    Returns the folder that holds the outputs, and all the claims' tests. Only an unchanged run
    of the book's own notebooks, in a real profile, writes to the checkout.
    """
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    files = {profile: find_notebooks(names, profile) for profile in grid["profile"]}
    every = dict.fromkeys(file for chosen in files.values() for file in chosen)
    known = dict.fromkeys(["profile", *(name for file in every for name in defaults(file))])
    for name in grid.keys() - known:
        raise unknown("parameter", name, known)
    for profile in grid["profile"]:
        find_profile(profile)
    varied = [name for name, values in grid.items() if len(values) > 1]
    changed = len(grid) > 1 or bool(varied) or not every.keys() <= {*book().values()}
    scratch = changed or INSTALLED or "smoke" in grid["profile"]
    spelt = {name: ",".join(map(str, values)) for name, values in grid.items()}
    usual = Path("runs", _folder_name(spelt.pop("profile"), **spelt)) if scratch else PROJECT
    root = (out or usual).resolve()
    if scratch and root == PROJECT:
        raise MorphvecError(
            "A changed run may not overwrite the committed results. Choose another --out."
        )
    jobs: list[Job] = []
    tables = []
    labels = [_folder_name(**{name: point[name] for name in varied}) for point in points]
    for point, label in zip(points, labels, strict=True):
        check_apart(root / label, point)
        jobs += _jobs(files[point["profile"]], point, root / label, label)
    with _reserved(root):
        last = [job for job in jobs if job.source.stem.endswith("_findings")]
        _execute([job for job in jobs if job not in last])
        _execute(last)
        for point, label in zip(points, labels, strict=True):
            tests = collect(root / label, point["profile"])
            given = pd.DataFrame({name: str(point[name]) for name in grid}, tests.index)
            tables.append(given.join(tests, lsuffix="_parameter"))
        if varied:
            write_table(pd.concat(tables), root / "claims.csv")
    return root, pd.concat(tables)
