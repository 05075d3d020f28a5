"""What notebook 11 tells a reader about their own text, in any language."""

from dataclasses import replace
from itertools import combinations

import pandas as pd
from gensim.models import KeyedVectors

from morphvec import stats
from morphvec.data.corpus import Corpus, fold
from morphvec.errors import MorphvecError
from morphvec.recovery import evaluation
from morphvec.vectors.training import train_vectors


def syncretisms(corpus: Corpus, table: pd.DataFrame) -> pd.DataFrame:
    """Each set of cells that some form of the text fills, commonest first."""
    counts = corpus.folded().value_counts()
    met = table[table["form"].isin(counts.index[counts > 0])]
    forms = evaluation.patterns(met).rename("pattern").reset_index()
    forms = forms[forms["pattern"].str.contains(" | ", regex=False)]
    if forms.empty:
        raise MorphvecError(
            f"No form of {corpus.name} fills two cells of the paradigms, so there is nothing to "
            "recover. Check the language and the table."
        )
    forms["tokens"] = counts[forms["form"]].to_numpy()
    found = (
        forms.sort_values("tokens", ascending=False, kind="stable")
        .groupby("pattern")
        .agg(
            forms=("form", "size"),
            tokens=("tokens", "sum"),
            commonest=("form", lambda spelt: " ".join(spelt[:5])),
        )
    )
    return found.sort_values("tokens", ascending=False, kind="stable")


def accuracy(
    corpus: Corpus, labels: pd.DataFrame, table: pd.DataFrame, seed: int = 0
) -> tuple[str, pd.DataFrame]:
    """How the accuracy was found, and the accuracy with its control.

    It is measured if the text has cells of its own. If not, it is estimated for the commonest pair
    of cells that enough lexemes keep apart. The table is empty if there is no such pair.
    """
    scored, rows = evaluation.score(corpus, labels, table), {}
    how = "The text has no tags, and too few lexemes that keep two cells apart for an estimate."
    if len(scored):
        how = (
            "The text has cells of its own, which the learner did not see. We measure against them."
        )
        rows["recovered (ours)"] = stats.share(scored["correct"])
        rows["commonest cell of the pattern (control)"] = stats.share(
            evaluation.commonest(scored, "pattern")
        )
    else:
        patterns = syncretisms(corpus, table).index.str.split(" | ", regex=False)
        for cells in dict.fromkeys(two for pattern in patterns for two in combinations(pattern, 2)):
            if len(evaluation.contrasting(corpus, table, cells)) >= 10:
                how = f"The text has no tags. This is an estimate for `{cells[0]}` against `{cells[1]}`."
                rows["estimate (ours)"] = evaluation.estimate_accuracy(
                    corpus, table, cells, seed=seed
                )
                rows["a coin (control)"] = rows["estimate (ours)"]._replace(
                    value=0.5, low=0.5, high=0.5
                )
                break
    return how, pd.DataFrame(
        rows.values(), pd.Index(list(rows), name="method"), stats.Estimate._fields
    )


def split_vectors(
    corpus: Corpus, labels: pd.DataFrame, seed: int = 0, min_count: int = 5
) -> KeyedVectors:
    """Vectors in which a syncretic form has one for each of its cells, such as `walked/V;PST`."""
    verbs = labels[labels["homograph"] < 0.5]
    keys = verbs["form"].map(fold) + "/" + verbs["cell"]
    forms = corpus.folded()
    forms = forms.cat.add_categories(sorted({*keys} - {*forms.cat.categories}))
    forms[keys.index] = keys
    space = train_vectors(
        replace(corpus, tokens=corpus.tokens.assign(form=forms)), seed=seed, min_count=min_count
    )
    capitals = {fold(key): key for key in keys.unique()}
    # word2vec's format cannot hold a space, as in the French number *10 000*.
    space.index_to_key = ["_".join(capitals.get(key, key).split()) for key in space.index_to_key]
    space.key_to_index = {key: row for row, key in enumerate(space.index_to_key)}
    return space
