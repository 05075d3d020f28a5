"""The profiles: how much data a run uses, and which notebooks it runs."""

from dataclasses import dataclass

from morphvec.errors import MorphvecError, unknown
from morphvec.results import PROJECT


@dataclass(frozen=True)
class Profile:
    notebooks: str
    corpus: str  # in the part of the paper's 13M words of the BNC
    brown: str = "brown"
    background: str = "default"  # for recovering English cells
    seeds: int = 1
    trainer: str = "shared"


PROFILES = {
    "smoke": Profile(
        "00 01 02 03 04 05 06 07 12", "framenet[600000]", "brown[400000]", "framenet[200000]"
    ),
    "seminar": Profile("00 01 02 03 04 05 06 12", "framenet"),
    "full": Profile("01 02 03 04 05 06 07 12", "english-13m", seeds=3),
    "full-gensim": Profile("01 02 03 04 05 12", "english-13m", trainer="gensim"),
}


def find_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise unknown("profile", name, PROFILES)
    return PROFILES[name]


def french_sources(profile: str) -> tuple[str, str, list[str]]:
    """The paradigms, the text to learn from and the treebanks to score on."""
    if profile == "smoke":
        treebank = str(PROJECT / "data/smoke/french.conllu")
        return str(PROJECT / "data/smoke/french.tsv"), treebank, [treebank]
    if profile != "full":
        raise MorphvecError("French needs downloads. Run it with the full profile.")
    return "fr", "eltec-fra", ["gsd-test", "sequoia"]
