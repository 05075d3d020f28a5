"""The kinds of data source, and how each gets its files onto this machine."""

import hashlib
import shutil
import sys
import tarfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

from filelock import FileLock
from joblib.externals.loky import get_reusable_executor

from morphvec.cache import CHECKSUMS, data_folder, progress, writing
from morphvec.errors import MorphvecError

MANY = 11  # files, beyond which a repository's one archive is fetched in their place
_BUSY = [429, 500, 502, 503, 504]


def _fetch(url: str, file: Path, place: Path) -> Path:
    """Download to `file`. A busy server is asked again, as late as its Retry-After says."""
    import requests
    from urllib3 import Retry

    retry = Retry(5, connect=1, status_forcelist=_BUSY, backoff_factor=1, raise_on_status=False)
    try:
        with requests.Session() as session, file.open("wb") as stream:
            for scheme in ("https://", "http://"):  # so also for a host that we are sent on to
                session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
            response = session.get(url, stream=True, timeout=60)
            response.raise_for_status()
            size = -(-int(response.headers.get("Content-Length", 0)) // 10**6)
            label = f"Fetching {url.rpartition('/')[2][-24:]}, in MB"
            stream.writelines(progress(response.iter_content(10**6), label, size or None))
    except requests.RequestException as error:
        cause = f"{type(error).__name__}. Check the network and run again"
        if (answer := error.response) is not None:
            cause = f"the server answered {answer.status_code} {answer.reason}. Try again later"
        raise MorphvecError(
            f"Could not download {url}: {cause}, or put a copy of its contents at {place}."
        ) from error
    return file


def _unpack(url: str, scratch: Path, place: Path, wanted: Collection[str] = ()) -> Path:
    """Download an archive, and give the folder in which it is unpacked: all of it, or the `wanted`."""
    archive = _fetch(url, scratch / "archive", place)
    unpacked = scratch / "unpacked"

    def plain_file(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo | None:
        """No links are unpacked, and a file gets the permissions of any new one."""
        if not member.isfile() or (wanted and member.name.partition("/")[2] not in wanted):
            return None
        return tarfile.data_filter(member, folder).replace(mode=None)  # type: ignore[arg-type]

    if url.endswith(".gz"):
        with tarfile.open(archive, "r|gz") as members:
            members.extractall(unpacked, filter=plain_file)
    else:
        shutil.unpack_archive(archive, unpacked, "zip")
    return unpacked


@contextmanager
def _fetching(name: str, folder: Path) -> Iterator[Path]:
    """A scratch folder beside `folder`, which only one run at a time may fill."""
    with writing(data_folder()), FileLock(f"{folder}.lock", mode=0o666):
        try:
            with TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
                yield Path(scratch)
        except (EOFError, tarfile.TarError, shutil.ReadError, zlib.error, BadZipFile) as error:
            raise _damaged(name) from error


def _damaged(name: str) -> MorphvecError:
    return MorphvecError(
        f"The source {name} arrived with the wrong checksum, and was discarded. Run again; if it "
        "recurs, a proxy or a login page may be answering in its place."
    )


def _sum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


def digest(files: Iterable[Path]) -> str:
    """A SHA-256 sum of some files' contents, whatever their names and order."""
    return hashlib.sha256("".join(sorted(map(_sum, files))).encode()).hexdigest()


@dataclass(frozen=True)
class Source:
    """What a source's card says."""

    name: str
    holds: str
    licence: str
    credit: str
    size: str = field(default="size unknown", kw_only=True)

    def announce(self) -> None:
        """Say what is about to be downloaded, and how large it is."""
        print(f"Downloading {self.name} ({self.size}).", file=sys.stderr)


@dataclass(frozen=True)
class Supplied(Source):
    """Data or a model that another library brings or fetches. We only keep its card."""

    origin: str


@dataclass(frozen=True)
class Download(Source):
    """Files of a GitHub repository at one commit, listed in `checksums/<name>.txt`."""

    repo: str
    commit: str
    host: str = "https://raw.githubusercontent.com"
    checksums: Path = Path(__file__).with_name("checksums")
    archive_host: str = "https://github.com"

    @property
    def origin(self) -> str:
        return f"<https://github.com/{self.repo}> at commit `{self.commit}`"

    def files(self, pattern: str = "") -> list[Path]:
        """The files that match `pattern`, in order of name, downloaded if need be and checked."""
        folder = data_folder() / self.repo / self.commit
        listed = (self.checksums / f"{self.name}.txt").read_text("utf-8").splitlines()
        sums = dict(
            sorted(line.split() for line in listed if fnmatch(line.split()[0], pattern or "*"))
        )
        if len(sums) <= MANY:
            CHECKSUMS.update({Path(name).name: sums[name] for name in sums})
        if any(_sum(folder / name) != sums[name] for name in sums):
            with _fetching(self.name, folder) as scratch:
                self._complete(folder, sums, scratch)
        return [folder / name for name in sums]

    def _complete(self, folder: Path, sums: dict[str, str], scratch: Path) -> None:
        """Fetch what is still missing: another run may have fetched it meanwhile."""
        missing = [name for name in sums if _sum(folder / name) != sums[name]]
        if missing:
            self.announce()
        if len(missing) > MANY:
            url = f"{self.archive_host}/{self.repo}/archive/{self.commit}.tar.gz"
            _unpack(url, scratch, folder, missing)
        for name in missing:
            if len(missing) > MANY:
                draft = next(scratch.glob(f"unpacked/*/{name}"), scratch)
            else:
                url = f"{self.host}/{self.repo}/{self.commit}/{name}"
                draft = _fetch(url, scratch / "file", folder / name)
            if _sum(draft) != sums[name]:
                raise _damaged(self.name)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(folder / name)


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
            with _fetching(self.name, folder) as scratch:
                if not self._whole(folder):  # another run may have fetched it meanwhile
                    self.announce()
                    _unpack(self.url, scratch, folder)
                    inner = scratch.glob(f"unpacked/{self.inner}")
                    if not (draft := next(filter(self._whole, inner), None)):
                        raise _damaged(self.name)
                    shutil.rmtree(folder, ignore_errors=True)
                    draft.rename(folder)
        return folder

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
