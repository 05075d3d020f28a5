"""The profiles: how much data a run uses."""

from dataclasses import dataclass

from morphvec.errors import unknown


@dataclass(frozen=True)
class Profile:
    corpus: str  # in the part of the paper's 13M words of the BNC
    brown: str = "brown"
    seeds: int = 1
    trainer: str = "shared"
    notebooks: tuple[str, ...] = ("00", "01", "02", "03", "04", "05", "12")


PROFILES = {
    "smoke": Profile("framenet[600000]", brown="brown[400000]"),
    "seminar": Profile("framenet"),
    "full": Profile("english-13m", seeds=3),
    "full-gensim": Profile(
        "english-13m", trainer="gensim", notebooks=("01", "02", "03", "04", "05", "12")
    ),
}


def find_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise unknown("profile", name, PROFILES)
    return PROFILES[name]
