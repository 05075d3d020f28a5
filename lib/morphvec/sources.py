"""The registry of data sources: where each comes from, and under what terms."""

import sys
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import pooch
import requests

from morphvec.cache import data_folder
from morphvec.errors import MorphvecError
from morphvec.progress import progress


@dataclass(frozen=True)
class Source:
    """What a source's card says."""

    name: str
    holds: str
    licence: str
    credit: str


@dataclass(frozen=True)
class Packaged(Source):
    """A folder of conda-forge's `nltk_data` package."""

    folder: str

    @property
    def origin(self) -> str:
        return f"`{self.folder}` in conda-forge's `nltk_data` package"

    def files(self, pattern: str) -> list[Path]:
        """The files that match `pattern`, in order of name."""
        found = sorted(Path(sys.prefix, "lib/nltk_data/corpora", self.folder).glob(pattern))
        if not found:
            raise MorphvecError(
                f"{self.name} comes with conda-forge's nltk_data package, which this Python lacks. "
                "Use the environment that `make` builds."
            )
        return found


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

    def files(self, pattern: str = "*") -> list[Path]:
        """The files that match `pattern`, in order of name, downloaded if need be and checked."""
        folder = data_folder() / self.repo / self.commit
        store = pooch.create(folder, f"{self.host}/{self.repo}/{self.commit}/")
        store.load_registry(self.checksums / f"{self.name}.txt")
        pooch.get_logger().setLevel("WARNING")
        names = sorted(name for name in store.registry if fnmatch(name, pattern))
        return [self._fetch(store, name) for name in progress(names, f"Fetching {self.name}")]

    def _fetch(self, store: pooch.Pooch, name: str) -> Path:
        try:
            return Path(store.fetch(name))
        except requests.RequestException as error:
            raise MorphvecError(
                f"Could not download {store.get_url(name)} ({type(error).__name__}). Check the "
                f"network and run again, or put a copy of the file at {store.abspath / name}."
            ) from error
        except ValueError as error:
            raise MorphvecError(
                f"{store.get_url(name)} arrived with the wrong checksum, and was discarded. Run "
                "again; if it recurs, a proxy or a login page may be answering in its place."
            ) from error


BROWN = Packaged(
    "brown",
    "The Brown corpus: American prose of 1961, with its own tags.",
    "may be used for non-commercial purposes",
    "W. N. Francis and H. Kučera, Brown University",
    folder="brown",
)
FRAMENET = Packaged(
    "framenet",
    "FrameNet 1.7's distinct example sentences, with machine-made CLAWS5 or TreeTagger tags. "
    "Most come from the BNC, but lexicographers chose them: they are no random sample of it.",
    "CC BY 3.0",
    "the FrameNet project, International Computer Science Institute, Berkeley",
    folder="framenet_v17/lu",
)
WORDNET = Packaged(
    "wordnet",
    "WordNet 3.0. The English paradigms take its verbs, and which of them double a consonant.",
    "WordNet 3.0 licence",
    "Princeton University",
    folder="wordnet",
)
ABC = Packaged(
    "abc",
    "Rural and science news of 2006, as plain text.",
    "none stated",
    "the Australian Broadcasting Commission",
    folder="abc",
)
REUTERS = Packaged(
    "reuters",
    "The training part of Reuters-21578: financial news of 1987, as plain text.",
    "for research purposes only",
    "Reuters Ltd. and Carnegie Group, Inc.",
    folder="reuters/training",
)
REVIEWS = Packaged(
    "movie-reviews",
    "2,000 film reviews from the web, in lower case.",
    "CC BY 4.0",
    "Bo Pang and Lillian Lee",
    folder="movie_reviews",
)
ELTEC_ENG = Download(
    "eltec-eng",
    "99 English novels of 1840 to 1920 in TEI. They have no tags, so spaCy's tagger adds them.",
    "texts in the public domain, markup CC BY 4.0",
    "the European Literary Text Collection (ELTeC), English collection edited by Lou Burnard",
    repo="COST-ELTeC/ELTeC-eng",
    commit="3db3b6738a836f0e1b276b6c9703e42f4297f978",
)
EWT = Download(
    "ewt",
    "UD English-EWT, dev and test: web text with gold tags and dependencies.",
    "CC BY-SA 4.0",
    "Natalia Silveira, Timothy Dozat, Christopher Manning and the other contributors in its README",
    repo="UniversalDependencies/UD_English-EWT",
    commit="15d613d8447b3478787d4c278730a1e48a945efb",
)
ELTEC_FRA = Download(
    "eltec-fra",
    "100 French novels of 1840 to 1920, as plain text.",
    "public domain",
    "the European Literary Text Collection (ELTeC), French collection",
    repo="COST-ELTeC/ELTeC-fra",
    commit="83f0a43fdb967cd1db646027a1a237307e4924a1",
)
GSD = Download(
    "gsd",
    "UD French-GSD, dev and test: news, reviews and Wikipedia with gold features.",
    "CC BY-SA 4.0",
    "Marie-Catherine de Marneffe, Bruno Guillaume and the other contributors in its README",
    repo="UniversalDependencies/UD_French-GSD",
    commit="830e2782304af08b3cc1c9250475343e04274d81",
)
SEQUOIA = Download(
    "sequoia",
    "UD French-Sequoia, all of it: news, parliament, medicine and Wikipedia with gold features.",
    "LGPL-LR",
    "Marie Candito, Djamé Seddah, Guy Perrier and Bruno Guillaume",
    repo="UniversalDependencies/UD_French-Sequoia",
    commit="f5b049600c89d2cf15ebbec860f75d703884d32b",
)
VERBISTE = Download(
    "verbiste",
    "Conjugation templates, and about 7,000 French verbs, as the verbecc project keeps them.",
    "the repository is LGPL-3; the tables derive from Verbiste (GPL)",
    "Pierre Sarrazin",
    repo="bretttolbert/verbecc",
    commit="e90e4f269ba30b8ae5e6259b0944cbb81c38d586",
)
SOURCES: list[Packaged | Download] = [
    BROWN,
    FRAMENET,
    WORDNET,
    ABC,
    REUTERS,
    REVIEWS,
    ELTEC_ENG,
    EWT,
    ELTEC_FRA,
    GSD,
    SEQUOIA,
    VERBISTE,
]


def cards() -> str:
    """A Markdown card for each source, as `data/README.md` shows them."""
    return "\n".join(
        f"### {source.name}\n\n{source.holds}\n\n- From: {source.origin}\n"
        f"- Licence: {source.licence}\n- Credit: {source.credit}\n"
        for source in SOURCES
    )
