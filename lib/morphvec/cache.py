"""The one cache for slow steps, keyed on their arguments and on the code that computes them.

joblib stores the entries, and writes each one atomically.
"""

import ast
import hashlib
import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, update_wrapper
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import platformdirs

from morphvec.progress import progress

# These modules cannot change a result, so editing them keeps the cache.
_PLUMBING = {"morphvec.cache", "morphvec.errors", "morphvec.progress"}


def data_folder() -> Path:
    """Where downloads and the cache live: `MORPHVEC_DATA`, or the user's cache folder."""
    folder = os.environ.get("MORPHVEC_DATA") or platformdirs.user_cache_dir("morphvec")
    return Path(folder).expanduser()


def checksum(files: Iterable[Path]) -> str:
    """A digest of the files' contents, in order."""
    total = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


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


def _entry(key: str, compute: Callable[[], Any]) -> Any:
    return compute()


class Cached[**P, R]:
    """A function whose results are kept on disk. `__wrapped__` is the function itself."""

    __wrapped__: Callable[P, R]

    def __init__(self, function: Callable[P, R], packages: Sequence[str], ignore: Sequence[str]):
        update_wrapper(self, function)
        self._packages, self._ignore = packages, ignore
        self._code = _code_digest(Path(inspect.getfile(function)))

    def __reduce__(self) -> str:
        return self.__wrapped__.__name__  # workers import it by name

    def _key(self, *args: Any, **kwargs: Any) -> str:
        call = inspect.signature(self.__wrapped__).bind(*args, **kwargs)
        call.apply_defaults()
        kept = {name: value for name, value in call.arguments.items() if name not in self._ignore}
        versions = [version(package) for package in self._packages]
        return str(joblib.hash((self.__wrapped__.__name__, self._code, versions, kept)))

    @staticmethod
    def _store() -> Any:
        return joblib.Memory(data_folder() / "cache", verbose=0).cache(_entry, ignore=["compute"])

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._store()(self._key(*args, **kwargs), lambda: self.__wrapped__(*args, **kwargs))

    def many(self, calls: Sequence[tuple[Any, ...]], label: str) -> list[R]:
        """The result of each call. Those that are not cached yet are computed side by side."""
        store, keys = self._store(), [self._key(*call) for call in calls]
        missing = {
            key: call
            for key, call in zip(keys, calls, strict=True)
            if not store.check_call_in_cache(key, None)
        }
        compute: Callable[..., R] = self
        done: dict[str, R] = {}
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
