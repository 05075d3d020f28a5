"""The profiles: how much data a run uses, and which notebooks it runs."""

from dataclasses import dataclass

from morphvec.errors import unknown

BOOK = """
    00_start_here 01_corpora_and_vectors 02_single_shift 03_multi_shift_voting
    04_reference_classification 05_frequency_accuracy 06_cell_recovery 07_french_conjugation
    08_derivational_smoothing 09_smoothing_in_german 10_derivation_generation 11_your_own_corpus
    12_findings 13_contextual_vectors 14_case_syncretism 15_a_cell_for_every_word
    16_speech_to_children 17_matching 18_our_smoother 19_ranking_derived_words
""".split()


@dataclass(frozen=True)
class Profile:
    """What the syncretism notebooks share. Any other data is chosen with `Run.choose`."""

    notebooks: str
    corpus: str  # in the part of the paper's 13M words of the BNC
    brown: str = "brown"
    seeds: int = 1
    trainer: str = "shared"


PROFILES = {
    "smoke": Profile(" ".join(BOOK), "framenet[600000]", "brown[400000]"),
    "seminar": Profile("00 01 02 03 04 05 06 08 10 11 12 17 18 19", "framenet"),
    "full": Profile(
        "01 02 03 04 05 06 07 08 09 10 11 12 13 14 15 16 17 18 19", "english-13m", seeds=3
    ),
    "full-gensim": Profile("01 02 03 04 05 12 17", "english-13m", trainer="gensim"),
}


def find_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise unknown("profile", name, PROFILES)
    return PROFILES[name]
