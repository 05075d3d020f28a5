"""How good our tools are: an English space, as a sweep measures it by default, and the tagger."""

from collections.abc import Collection, Sequence

import pandas as pd
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from morphvec import stats
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import read_paradigms
from morphvec.data.readers.wordlists import read_pairs
from morphvec.data.tagging import tag
from morphvec.errors import MorphvecError
from morphvec.syncretism import lexemes
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.solvers import voting
from morphvec.vectors.training import PAST, marks, tagged_with

_RATINGS = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}


def votes(space: KeyedVectors) -> pd.DataFrame:
    """The paper's voting, with a row for each syncretic verb."""
    if space.marks != marks(PAST):
        raise MorphvecError("The default measure needs tagged=True. Give sweep one of your own.")
    counts = pd.Series(space.expandos["count"], space.index_to_key)
    counted = lexemes.count_lexemes(lexemes.pair_forms(read_paradigms("en"), PAST), counts, PAST)
    verbs = lexemes.with_vectors(counted, counts.min(), "The corpus", syncretic=1)
    references = lexemes.choose_references(verbs, lexemes.SLIDES_REFERENCES)
    return solve(space, verbs[verbs["syncretic"]], references, {"voting": voting})


def _agreement(space: KeyedVectors, file: str) -> stats.Estimate:
    """Spearman's correlation with people's ratings, over the pairs that have vectors."""
    pairs = [
        (a.lower(), b.lower(), rating) for a, b, rating in read_pairs(datapath(file)).to_numpy()
    ]
    known = [pair for pair in pairs if pair[0] in space and pair[1] in space]
    cosines = [space.similarity(a, b) for a, b, _ in known]
    ratings = [row[2] for row in known]
    return stats.resample(stats.spearman, cosines, ratings, paired=True)


def quality(space: KeyedVectors) -> pd.DataFrame:
    """Voting's accuracy, and the correlation with two sets of similarity ratings."""
    rows = [("voting", *stats.share(votes(space)["correct"]))]
    rows += [(name, *_agreement(space, file)) for name, file in _RATINGS.items()]
    return pd.DataFrame(rows, columns=["measure", *stats.Estimate._fields])


def tagger_errors(gold: Corpus, cells: Sequence[str], forms: Collection[str]) -> pd.DataFrame:
    """What spaCy makes of a treebank's tokens in two cells: all, and those of syncretic `forms`."""
    first, second = tagged_with(gold, cells)
    as_first, as_second = tagged_with(tag(gold), cells)
    outcomes = {
        "the right cell": (first & as_first) | (second & as_second),
        "the other cell": (first & as_second) | (second & as_first),
        "neither cell": ~as_first & ~as_second,
    }
    groups = {"all": first | second, "syncretic": (first | second) & gold.folded().isin(forms)}
    rows = [
        (group, name, *stats.share(outcome[chosen]))
        for group, chosen in groups.items()
        for name, outcome in outcomes.items()
    ]
    return pd.DataFrame(rows, columns=["forms", "spaCy gives", *stats.Estimate._fields])
