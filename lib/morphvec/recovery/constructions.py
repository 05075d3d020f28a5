"""For studying errors in English: the construction that a token stands in, and its line of text."""

import pandas as pd

from morphvec.data.cells import PRETERIT
from morphvec.data.corpus import Corpus

# Patterns over Brown's tags. Adverbs and negation may stand between an auxiliary and its participle.
_BETWEEN = r"( (rb\S*|ql|\*|abn|abx|pp\S*))*$"
_BEFORE = {
    "perfect": rf"hv\S*{_BETWEEN}",
    "passive": rf"be\S*{_BETWEEN}",
    "adjectival": r"(^| )(at|ap|dt\S*|jj\S*|in|cd|od|\S*\$\S*)( (rb|ql))*$",
    "reduced relative": r"(^| )(n[nrp]\S*|pn)( ,)?( rb)*$",
}


def _neighbours(corpus: Corpus, column: pd.Series, places: pd.Index, offsets: range) -> pd.Series:
    sentence = corpus.tokens["sentence"]
    parts = [
        column.shift(-offset)[places]
        .astype("str")
        .where(sentence.shift(-offset)[places] == sentence[places], "")
        for offset in offsets
    ]
    return parts[0].str.cat(parts[1:], sep=" ", na_rep="").str.strip()


def constructions(brown: Corpus, places: pd.Index) -> pd.Series:
    """A rough name for each past form's construction, by rule from Brown's own tags before it."""
    before = _neighbours(brown, brown.tags, places, range(-4, 0))
    found = pd.Series("other participle", places, name="construction")
    for name, pattern in reversed(_BEFORE.items()):
        found[before.str.count(pattern) > 0] = name
    return found.mask(brown.tokens["cell"][places] == PRETERIT, "preterit")


def concordance(corpus: Corpus, places: pd.Index, width: int = 6) -> pd.DataFrame:
    """Each token between its neighbours in the sentence."""
    forms = corpus.tokens["form"]
    left, right = (
        _neighbours(corpus, forms, places, span) for span in (range(-width, 0), range(1, width + 1))
    )
    return pd.DataFrame({"before": left, "token": forms[places].astype("str"), "after": right})
