"""The one cache for slow steps, keyed on their arguments and on the code that computes them.

joblib hashes and stores the entries. Its `Memory` is not used: that empties the whole store when
a source file is edited under a running process.
"""

import ast
import hashlib
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass
from functools import cache, update_wrapper
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import joblib
import pandas as pd
import platformdirs
from filelock import FileLock

from morphvec.errors import MorphvecError
from morphvec.progress import progress

# These modules cannot change a result, so editing them keeps the cache.
_PLUMBING = {"morphvec.cache", "morphvec.errors", "morphvec.progress"}
CHECKSUMS: dict[str, str] = {}  # of the data that this process has read


def data_folder() -> Path:
    """Where downloads and the cache live: `MORPHVEC_DATA`, or the user's cache folder."""
    folder = os.environ.get("MORPHVEC_DATA") or platformdirs.user_cache_dir("morphvec")
    return Path(folder).expanduser()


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


def checksum(files: Iterable[Path], name: str) -> str:
    """A digest of the files' contents, in order. `CHECKSUMS` keeps it under `name`."""
    total = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    CHECKSUMS[name] = total.hexdigest()
    return CHECKSUMS[name]


@cache
def _parse(file: Path) -> tuple[str, list[Path]]:
    """A module's code without comments and docstrings, and the modules of ours that it imports."""
    tree = ast.parse(file.read_bytes())
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
        elif isinstance(node, ast.ImportFrom) and str(node.module).startswith("morphvec"):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    stems = [Path(__file__).parents[1].joinpath(*name.split(".")) for name in names - _PLUMBING]
    files = [stem.with_suffix(".py") for stem in stems]
    return ast.dump(tree), [file for file in files if file.is_file()]


def _code_digest(file: Path) -> str:
    """A digest of a module and of every module of ours that it needs."""
    files = [file]
    for found in files:
        files += [needed for needed in _parse(found)[1] if needed not in files]
    return str(joblib.hash(sorted(_parse(found)[0] for found in files)))


def _contents(value: Any) -> Any:
    """A table as a digest of its values, which unlike its pickle is the same however it was made."""
    if isinstance(value, pd.DataFrame | pd.Series):
        rows = pd.util.hash_pandas_object(value, index=not isinstance(value.index, pd.RangeIndex))
        return joblib.hash((str(list(value.columns) if value.ndim == 2 else []), rows.to_numpy()))
    if hasattr(value, "cache_key"):
        return value.cache_key
    if is_dataclass(value):
        return [_contents(getattr(value, field.name)) for field in fields(value)]
    return value


def digest_of(values: Iterable[Any]) -> str:
    """A digest of some values' contents."""
    return str(joblib.hash([_contents(value) for value in values]))


class Cached[**P, R]:
    """A function whose results are kept on disk. `__wrapped__` is the function itself."""

    __wrapped__: Callable[P, R]

    def __init__(self, function: Callable[P, R], packages: Sequence[str], ignore: Sequence[str]):
        update_wrapper(self, function)
        self._packages, self._ignore = packages, ignore
        self._code = _code_digest(Path(inspect.getfile(function)))

    def __reduce__(self) -> str:
        return self.__wrapped__.__name__  # workers import it by name

    def _file(self, *args: Any, **kwargs: Any) -> Path:
        call = inspect.signature(self.__wrapped__).bind(*args, **kwargs)
        call.apply_defaults()
        kept = {
            name: _contents(value)
            for name, value in call.arguments.items()
            if name not in self._ignore
        }
        name, versions = self.__wrapped__.__name__, [version(each) for each in self._packages]
        key = joblib.hash((name, self._code, versions, kept))
        return data_folder() / "cache" / name.strip("_") / f"{key}.pkl"

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        file = self._file(*args, **kwargs)
        if not file.exists():
            with ExitStack() as held:
                with writing(file.parent):  # a second run waits here, and then finds the entry
                    held.enter_context(FileLock(file.with_suffix(".lock")))
                if not file.exists():
                    result = self.__wrapped__(*args, **kwargs)
                    with writing(file.parent), replacing(file) as draft:
                        joblib.dump(result, draft)
                    return result
        return joblib.load(file)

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
    *packages: str, ignore: Sequence[str] = ()
) -> Callable[[Callable[P, R]], Cached[P, R]]:
    """Cache a function, keyed also on the versions of `packages`, and not on `ignore`."""
    return lambda function: Cached(function, packages, ignore)
