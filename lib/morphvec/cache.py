"""Slow steps: their cache on disk, and their progress bars.

An entry's key is the step's name, the contents of its arguments, the versions of the packages that
it names, and the `fingerprint` of all the code and constants that it reaches. So an edit to a
learner gives a new answer, while code can be moved and documented for free.

The steps in `BY_VERSION`, and the code in `data/`, count by their versions instead.
`tests/test_steps.py` fails when that code changes, until the versions have been looked at.
"""

import hashlib
import inspect
import json
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cache, update_wrapper, wraps
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import joblib
import pandas as pd
import platformdirs
from filelock import FileLock
from tqdm import tqdm

from morphvec.errors import MorphvecError
from morphvec.fingerprint import Fingerprint

CHECKSUMS: dict[str, str] = {}  # of the data that this process has read
# These take so long that a mere tidying of their code must not cost their results.
BY_VERSION = {
    *("annotate", "read_tokens", "exceptions", "russian_paradigms"),
    *("gensim_skip_gram", "shared_skip_gram", "train_fasttext", "token_vectors", "slot_scores"),
}
_NOT_FOLLOWED = ("morphvec.cache", "morphvec.errors", "morphvec.data.")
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


def _stand_in(value: Any) -> str | None:
    """What counts in a key in place of something whose code is not followed."""
    if value is CHECKSUMS:
        return "the checksums"
    if isinstance(value, Cached):
        return f"{value.name} {value.version}" if value.by_version else None
    if callable(value) and str(getattr(value, "__module__", "")).startswith(_NOT_FOLLOWED):
        return "not followed"
    return None


def _data_digest(value: Any) -> str:
    with suppress(
        pickle.PicklingError, TypeError
    ):  # a table's cells may be lists, which pandas cannot hash
        return digest_of([value])
    with suppress(pickle.PicklingError, TypeError):
        return str(joblib.hash(value))
    return ""  # an open file or a lock holds no data


fingerprint = Fingerprint(_stand_in, _data_digest)


@contextmanager
def _noting_reads() -> Iterator[dict[str, str]]:
    """The checksums of the data that is read meanwhile, even if it has been read before."""
    before = dict(CHECKSUMS)
    CHECKSUMS.clear()
    try:
        yield CHECKSUMS
    finally:
        CHECKSUMS.update(before | CHECKSUMS)


def read_once[**P, R](reader: Callable[P, R]) -> Callable[P, R]:
    """`functools.cache` for a function that reads a source. Every call notes its checksums."""

    def noting(*args: Any, **kwargs: Any) -> tuple[R, dict[str, str]]:
        with _noting_reads() as reads:
            return reader(*args, **kwargs), dict(reads)

    first: Callable[..., tuple[R, dict[str, str]]] = cache(noting)

    @wraps(reader)
    def read(*args: P.args, **kwargs: P.kwargs) -> R:
        result, reads = first(*args, **kwargs)
        CHECKSUMS.update(reads)
        return result

    return read


def _recall_reads(entry: Path) -> None:
    """A run's record lists the data behind a cached result, as if the step had read it now."""
    with suppress(FileNotFoundError):
        CHECKSUMS.update(json.loads(entry.with_suffix(".json").read_bytes()))


def _load(entry: Path) -> Any:
    result = joblib.load(entry)
    _recall_reads(entry)
    return result


def _store(entry: Path, result: Any, reads: dict[str, str]) -> None:
    with writing(entry.parent):
        if reads:
            with replacing(entry.with_suffix(".json")) as draft:
                draft.write_text(json.dumps(reads), "utf-8")
        with replacing(entry) as draft:
            joblib.dump(result, draft)


class Cached[**P, R]:
    """A function whose results are kept on disk. `__wrapped__` is the function itself."""

    __wrapped__: Callable[P, R]

    def __init__(
        self, function: Callable[P, R], version: int, packages: Sequence[str], ignore: Sequence[str]
    ) -> None:
        update_wrapper(self, function)
        self.name = function.__name__.strip("_")
        self.version = version
        self._packages = packages
        self._ignore = ignore
        self._ours = str(function.__module__).startswith("morphvec.")
        self.by_version = self._ours and self.name in BY_VERSION

    @property
    def cache_key(self) -> list[Any]:
        """What a step that calls this one depends on, beside its code."""
        return [self.version, *map(_package_version, self._packages)]

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Workers import a step of ours by name, and are sent any other whole."""
        return self.__wrapped__.__name__ if self._ours else super().__reduce_ex__(protocol)

    def _file(self, *args: Any, **kwargs: Any) -> Path:
        call = inspect.signature(self.__wrapped__).bind(*args, **kwargs)
        call.apply_defaults()
        kept = [value for name, value in call.arguments.items() if name not in self._ignore]
        versions = [_package_version(package) for package in self._packages]
        kinds = [value if callable(value) else type(value) for value in kept]
        code = "" if self.by_version else fingerprint(self.__wrapped__, *kinds)
        key = digest_of([self.version, code, versions, *kept])
        return data_folder() / "cache" / self.name / f"{key}.pkl"

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        file = self._file(*args, **kwargs)
        # The entry may be missing or cut short, and unpickling can raise anything.
        with suppress(Exception):
            return _load(file)
        with ExitStack() as held:
            with writing(file.parent):
                held.enter_context(FileLock(file.with_suffix(".lock")))
            with suppress(Exception):  # another run may have made it while this one waited
                return _load(file)
            with _noting_reads() as reads:
                result = self.__wrapped__(*args, **kwargs)
                _store(file, result, reads)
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
        for key in done:
            _recall_reads(key)
        return [
            done[key] if key in done else compute(*call)
            for key, call in zip(keys, calls, strict=True)
        ]


def cached[**P, R](
    *packages: str | int, ignore: Sequence[str] = ()
) -> Callable[[Callable[P, R]], Cached[P, R]]:
    """Cache a slow function, keyed also on the versions of `packages`, and not on `ignore`.

    A number among `packages` is the step's own version, which is needed only for a change that the
    key does not follow. A step should return arrays and tables: a pickled object of ours is lost
    when its class moves.
    """
    version = next((each for each in packages if isinstance(each, int)), 1)
    names = [each for each in packages if isinstance(each, str)]
    return lambda function: Cached(function, version, names, ignore)
