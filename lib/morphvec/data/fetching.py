"""The kinds of data source, and how each gets its files onto this machine."""

import hashlib
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
import requests
from filelock import FileLock
from joblib.externals.loky import get_reusable_executor

from morphvec.cache import CHECKSUMS, data_folder, progress, writing
from morphvec.errors import MorphvecError

pooch.get_logger().setLevel("WARNING")


@contextmanager
def _downloading(url: str, place: Path) -> Iterator[None]:
    with writing(data_folder()):
        try:
            yield
        except requests.RequestException as error:
            raise MorphvecError(
                f"Could not download {url} ({type(error).__name__}). Check the network and run "
                f"again, or put a copy of its contents at {place}."
            ) from error
        except (ValueError, EOFError, shutil.ReadError) as error:
            raise MorphvecError(
                f"{url} arrived with the wrong checksum, and was discarded. Run again; if it "
                "recurs, a proxy or a login page may be answering in its place."
            ) from error


def digest(files: Iterable[Path]) -> str:
    """A SHA-256 sum of some files' contents, whatever their names and order."""
    sums = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
    return hashlib.sha256("".join(sums).encode()).hexdigest()


@dataclass(frozen=True)
class Source:
    """What a source's card says."""

    name: str
    holds: str
    licence: str
    credit: str


@dataclass(frozen=True)
class Download(Source):
    """Files of a GitHub repository at one commit, listed in `checksums/<name>.txt`."""

    repo: str
    commit: str
    host: str = "https://raw.githubusercontent.com"
    checksums: Path = Path(__file__).with_name("checksums")

    @property
    def origin(self) -> str:
        return f"<https://github.com/{self.repo}> at commit `{self.commit}`"

    def files(self, pattern: str = "") -> list[Path]:
        """The files that match `pattern`, in order of name, downloaded if need be and checked."""
        folder = data_folder() / self.repo / self.commit
        store = pooch.create(folder, f"{self.host}/{self.repo}/{self.commit}/")
        store.load_registry(self.checksums / f"{self.name}.txt")
        names = sorted(name for name in store.registry if fnmatch(name, pattern or "*"))
        CHECKSUMS.update(
            {Path(name).name: store.registry[name] for name in names if len(names) < 9}
        )
        for name in progress(names, f"Fetching {self.name}"):
            with _downloading(store.get_url(name), folder / name):
                store.fetch(name)
        return [folder / name for name in names]


@dataclass(frozen=True)
class Archive(Source):
    """One archive of many files. Its bytes can vary, so the members are checked instead."""

    url: str
    folder: str  # where it is unpacked, under the data folder
    members: str  # a pattern for the files that are checked
    sha256: str  # their `digest`
    inner: str = "*"  # the folder inside the archive that holds them

    @property
    def origin(self) -> str:
        return f"<{self.url}>"

    def _whole(self, folder: Path) -> bool:
        return digest(folder.glob(self.members)) == self.sha256

    def root(self) -> Path:
        """The folder with its files, downloaded if need be and checked."""
        folder = data_folder() / self.folder
        if not self._whole(folder):
            with _downloading(self.url, folder), FileLock(f"{folder}.lock"):
                if not self._whole(folder):  # another run may have fetched it meanwhile
                    self._unpack(folder)
        return folder

    def _unpack(self, folder: Path) -> None:
        with TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
            file = pooch.retrieve(self.url, None, "archive", scratch)
            kind = {"format": "gztar", "filter": "data"} if self.url.endswith(".gz") else {}
            shutil.unpack_archive(file, Path(scratch, "unpacked"), **(kind or {"format": "zip"}))  # type: ignore
            found = [path for path in Path(scratch).glob(f"unpacked/{self.inner}") if path.is_dir()]
            if len(found) != 1 or not self._whole(found[0]):
                raise ValueError(self.sha256)
            shutil.rmtree(folder, ignore_errors=True)
            found[0].rename(folder)

    def files(self, pattern: str = "") -> list[Path]:
        """The files that match `pattern` (by default, the members), in order of name."""
        CHECKSUMS[f"{self.name} (as registered)"] = self.sha256
        return sorted(self.root().glob(pattern or self.members), key=Path.as_posix)


@dataclass(frozen=True)
class Packaged(Archive):
    """A corpus of conda-forge's `nltk_data` package. Without that, it is a download."""

    @property
    def origin(self) -> str:
        return f"conda-forge's `nltk_data` package, or else <{self.url}>"

    def root(self) -> Path:
        installed = Path(sys.prefix, "lib", self.folder)
        return installed if installed.is_dir() else super().root()


@dataclass(frozen=True)
class Model(Archive):
    """A spaCy model, which the environment has as a package. Without that, it is a download."""

    @property
    def origin(self) -> str:
        return f"conda-forge's `spacy-model-{self.name}` package, or else <{self.url}>"

    def require(self) -> None:
        """Make the package importable."""
        if find_spec(self.name) is None:
            sys.path.append(str(self.root()))
            get_reusable_executor().shutdown()  # new workers inherit the path
