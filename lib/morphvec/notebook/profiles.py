"""The profiles: how much data a run uses, and which notebooks it runs."""

from dataclasses import dataclass

from morphvec.errors import MorphvecError, unknown
from morphvec.notebook.results import PROJECT

BOOK = """
    00_start_here 01_corpora_and_vectors 02_single_shift 03_multi_shift_voting
    04_reference_classification 05_frequency_accuracy 06_cell_recovery 07_french_conjugation
    08_derivational_smoothing 09_smoothing_in_german 10_derivation_generation 11_your_own_corpus
    12_findings 13_contextual_vectors 14_case_syncretism
""".split()


@dataclass(frozen=True)
class Profile:
    notebooks: str
    corpus: str  # in the part of the paper's 13M words of the BNC
    brown: str = "brown"
    background: str = "default"  # for recovering English cells
    parsed: str = "brown"  # the English corpus for smoothing
    families: str = "wordnet"
    ratings: tuple[str, ...] = ("SimLex-999", "WordSim-353")
    pairs: str = "nomlex"  # of derivations
    own: str = "abc[300000]"  # in the part of a reader's own corpus
    seeds: int = 1
    trainer: str = "shared"


PROFILES = {
    "smoke": Profile(
        "00 01 02 03 04 05 06 07 08 09 10 11 12 13 14",
        corpus="framenet[600000]",
        brown="brown[400000]",
        background="framenet[200000]",
        parsed="brown[80000]",
        pairs="nomlex[400]",
        own="abc[30000]",
    ),
    "seminar": Profile("00 01 02 03 04 05 06 08 10 11 12", "framenet"),
    "full": Profile(
        "01 02 03 04 05 06 07 08 09 10 12 13 14",
        corpus="english-13m",
        parsed="english-13m",
        families="catvar",
        ratings=("Rare Words", "SimLex-999", "WordSim-353"),
        pairs="cotterell",
        seeds=3,
    ),
    "full-gensim": Profile("01 02 03 04 05 12", "english-13m", trainer="gensim"),
}


def find_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise unknown("profile", name, PROFILES)
    return PROFILES[name]


def _is_smoke(profile: str, language: str) -> bool:
    if profile not in ("smoke", "full"):
        raise MorphvecError(f"{language} needs downloads. Run it with the full profile.")
    return profile == "smoke"


def french_sources(profile: str) -> tuple[str, str, list[str]]:
    """The paradigms, the text to learn from and the treebanks to score on."""
    if _is_smoke(profile, "French"):
        treebank = str(PROJECT / "data/smoke/french.conllu")
        return str(PROJECT / "data/smoke/french.tsv"), treebank, [treebank]
    return "fr", "eltec-fra", ["gsd-test", "sequoia"]


def german_sources(profile: str) -> dict[str, str]:
    """Notebook 09's data. A parser needs real text, so in `smoke` packaged English stands in."""
    names = ["corpus", "families", "gold", "ratings", "questions", "development"]
    german = ["german-wikipedia", "morphynet", "derivbase-sample", "Gur350", "Reader's Digest"]
    english = [PROFILES["smoke"].parsed, "wordnet", "wordnet", "SimLex-999", "generated"]
    if _is_smoke(profile, "German"):
        return dict(zip(names, [*english, "WordSim-353"], strict=True))
    return dict(zip(names, [*german, "Gur65, German WordSim-353"], strict=True))
