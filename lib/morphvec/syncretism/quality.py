"""How good our tools are: a trained space, the two trainers, and the tagger."""

import pandas as pd
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import ttest_ind

from morphvec import stats
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpus import Corpus, join
from morphvec.data.readers.wordlists import read_pairs
from morphvec.data.tagging import tag
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.solvers import voting
from morphvec.syncretism.verbs import check_enough, choose_references, space_verbs, syncretic_forms

_RATINGS = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}


def votes(space: KeyedVectors) -> pd.DataFrame:
    """The paper's voting, with a row for each syncretic verb."""
    verbs = space_verbs(space)
    check_enough(verbs, "The corpus", syncretic=1)
    return solve(space, verbs[verbs["syncretic"]], choose_references(verbs), {"voting": voting})


def _agreement(space: KeyedVectors, file: str) -> stats.Estimate:
    """Spearman's correlation with people's ratings, over the pairs that have vectors."""
    pairs = [
        (a.lower(), b.lower(), rating) for a, b, rating in read_pairs(datapath(file)).to_numpy()
    ]
    known = [pair for pair in pairs if pair[0] in space and pair[1] in space]
    cosines, ratings = [space.similarity(a, b) for a, b, _ in known], [row[2] for row in known]
    return stats.resample(stats.spearman, cosines, ratings, paired=True)


def quality(space: KeyedVectors) -> pd.DataFrame:
    """Voting's accuracy, and the correlation with two sets of similarity ratings."""
    rows = [("voting", *stats.share(votes(space)["correct"]))]
    rows += [(name, *_agreement(space, file)) for name, file in _RATINGS.items()]
    return pd.DataFrame(rows, columns=["measure", *stats.Estimate._fields])


def compare_trainers(table: pd.DataFrame) -> pd.DataFrame:
    """From a sweep over trainers and seeds: ours less gensim's, with Welch's 95% interval."""

    def compare(rows: pd.DataFrame) -> pd.Series:
        theirs, ours = (rows["value"][rows["trainer"] == name] for name in ("gensim", "shared"))
        low, high = ttest_ind(ours, theirs, equal_var=False).confidence_interval()
        means = {"items": rows["n"].iloc[0], "gensim": theirs.mean(), "shared": ours.mean()}
        return pd.Series(means | {"low": low, "high": high, "worse": bool(high < 0)}, dtype=object)

    return table.groupby(["corpus", "measure"], sort=False).apply(compare).infer_objects()


def tagger_errors(gold: list[Corpus]) -> pd.DataFrame:
    """What spaCy's tagger makes of the tokens whose gold cell is preterit or participle."""
    corpus = join("gold", gold)
    true, found = (text.tokens["cell"].astype(object) for text in (corpus, tag(corpus)))
    past, found_past = (cells.isin([PRETERIT, PARTICIPLE]) for cells in (true, found))
    outcomes = {
        "the right cell": found == true,
        "the other cell": found_past & (found != true),
        "neither cell": ~found_past,
    }
    groups = {"all": past, "syncretic": past & corpus.folded().isin(syncretic_forms())}
    rows = [
        (forms, name, *stats.share(outcome[chosen]))
        for forms, chosen in groups.items()
        for name, outcome in outcomes.items()
    ]
    return pd.DataFrame(rows, columns=["forms", "spaCy gives", *stats.Estimate._fields])
