"""Slow steps: their cache on disk, and their progress bars.

An entry's key is the step's name and version, the contents of its arguments, and the versions of
the packages that it names. So code can be moved and documented for free, and whoever changes what
a step computes must raise its version. `tests/test_steps.py` fails until that has been looked at.
"""

import ast
import hashlib
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cache, update_wrapper
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import Any

import joblib
import pandas as pd
import platformdirs
from filelock import FileLock
from tqdm import tqdm

from morphvec.errors import MorphvecError

CHECKSUMS: dict[str, str] = {}  # of the data that this process has read
_package_version = cache(metadata.version)


def data_folder() -> Path:
    """Where downloads and the cache live: `MORPHVEC_DATA`, or the user's cache folder."""
    folder = os.environ.get("MORPHVEC_DATA") or platformdirs.user_cache_dir("morphvec")
    return Path(folder).expanduser()


def progress[T](steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """`steps`, with a bar once two seconds have passed. It leaves nothing behind.

    Only a terminal or a live notebook gets one; `morphvec run` lends its terminal to its kernels.
    A notebook draws standard error in the colour of errors, so there it goes to standard output.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    live = getattr(getattr(shell, "kernel", None), "_allow_stdin", False)  # not under papermill
    return tqdm(
        steps,
        label,
        total,
        file=sys.stdout if live else sys.stderr,
        disable=False if live or "MORPHVEC_BARS" in os.environ else None,
        delay=2,
        leave=False,
        mininterval=1,
        ncols=79,
    )


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Explain a full disk, or a folder that cannot be written."""
    try:
        yield
    except OSError as error:
        raise MorphvecError(
            f"Cannot write to {folder}: {error.strerror or error}. Free some space there, or set "
            "MORPHVEC_DATA to a folder that you can write to."
        ) from error


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `file` only once it is whole."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=file.parent) as folder:
        yield Path(folder, file.name)
        Path(folder, file.name).replace(file)


def checksum(files: Iterable[Path], name: str = "") -> str:
    """A digest of the files' contents, in order. `CHECKSUMS` keeps it under `name`, if any."""
    total = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    if name:
        CHECKSUMS[name] = total.hexdigest()
    return total.hexdigest()


def _contents(value: Any) -> Any:
    """What a value holds, apart from how it was made and from where its class is defined."""
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index):
        labelled = not isinstance(getattr(value, "index", pd.RangeIndex(0)), pd.RangeIndex)
        rows = pd.util.hash_pandas_object(value, index=labelled)
        return joblib.hash((str(list(value.columns) if value.ndim == 2 else []), rows.to_numpy()))
    if hasattr(value, "cache_key"):
        return value.cache_key
    if is_dataclass(value):
        return [_contents(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, list | tuple):
        return [_contents(part) for part in value]
    if isinstance(value, dict):
        return {name: _contents(part) for name, part in value.items()}
    return value


def digest_of(values: Iterable[Any]) -> str:
    """A digest of some values' contents."""
    return str(joblib.hash(_contents(list(values))))


def code_of(source: str) -> str:
    """A piece of code, less its comments, docstrings and layout."""
    tree = ast.parse(dedent(source))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


class Cached[**P, R]:
    """A function whose results are kept on disk. `__wrapped__` is the function itself."""

    __wrapped__: Callable[P, R]

    def __init__(
        self, function: Callable[P, R], version: int, packages: Sequence[str], ignore: Sequence[str]
    ) -> None:
        update_wrapper(self, function)
        self.name, self.version = function.__name__.strip("_"), version
        self._packages, self._ignore = packages, ignore
        self._ours = function.__module__.startswith("morphvec.")
        # No test guards the version of a step in a reader's own cell, so its code is in its key.
        self._code = "" if self._ours else code_of(inspect.getsource(function))

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Workers import a step of ours by name, and are sent any other whole."""
        return self.__wrapped__.__name__ if self._ours else super().__reduce_ex__(protocol)

    def _file(self, *args: Any, **kwargs: Any) -> Path:
        call = inspect.signature(self.__wrapped__).bind(*args, **kwargs)
        call.apply_defaults()
        kept = [value for name, value in call.arguments.items() if name not in self._ignore]
        versions = [_package_version(package) for package in self._packages]
        key = digest_of([self.version, self._code, versions, *kept])
        return data_folder() / "cache" / self.name / f"{key}.pkl"

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        file = self._file(*args, **kwargs)
        with suppress(
            Exception
        ):  # the entry is missing or cut short, and unpickling can say anything
            return joblib.load(file)
        with ExitStack() as held:
            with writing(file.parent):
                held.enter_context(FileLock(file.with_suffix(".lock")))
            with suppress(Exception):  # another run may have made it while this one waited
                return joblib.load(file)
            result = self.__wrapped__(*args, **kwargs)
            with writing(file.parent), replacing(file) as draft:
                joblib.dump(result, draft)
            return result

    def many(self, calls: Sequence[tuple[Any, ...]], label: str) -> list[R]:
        """The result of each call. Those that are not cached yet are computed side by side."""
        keys = [self._file(*call) for call in calls]
        missing = {key: call for key, call in zip(keys, calls, strict=True) if not key.exists()}
        compute: Callable[..., R] = self
        done: dict[Path, R] = {}
        if len(missing) > 1:
            workers = joblib.Parallel(
                min(len(missing), joblib.cpu_count()), return_as="generator", max_nbytes=None
            )
            results = workers(joblib.delayed(compute)(*call) for call in missing.values())
            done = dict(zip(missing, progress(results, label, len(missing)), strict=True))
        return [
            done[key] if key in done else compute(*call)
            for key, call in zip(keys, calls, strict=True)
        ]


def cached[**P, R](
    version: int, *packages: str, ignore: Sequence[str] = ()
) -> Callable[[Callable[P, R]], Cached[P, R]]:
    """Cache a slow function, keyed also on the versions of `packages`, and not on `ignore`.

    Raise `version` when the same arguments come to give another result. A step should return
    arrays and tables: a pickled object of ours is lost when its class moves.
    """
    return lambda function: Cached(function, version, packages, ignore)
