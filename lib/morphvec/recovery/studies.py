"""Notebook 06's slower studies of English: rivals, fewer references, and the gold-free estimate."""

from collections.abc import Iterable

import pandas as pd

from morphvec import stats
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import read_paradigms
from morphvec.data.tagging import tag
from morphvec.recovery import evaluation
from morphvec.recovery.learning import adapt, learn_from
from morphvec.recovery.model import Background, recover_cells

PAST = [PRETERIT, PARTICIPLE]


def score(gold: Corpus, background: Background, seed: int) -> pd.DataFrame:
    """The recovered cell of each syncretic token whose gold tag is preterit or participle."""
    labels = recover_cells(gold, background=background, seed=seed)
    return evaluation.score(gold, labels, read_paradigms("en"), PAST)


def coverage(gold: Corpus) -> float:
    """The share of the preterits and participles whose form is in the paradigms."""
    return gold.folded()[gold.tokens["cell"].isin(PAST)].isin(read_paradigms("en")["form"]).mean()


def accuracies(scored: pd.DataFrame, **others: pd.Series) -> pd.DataFrame:
    """Our accuracy, that of two controls, and that of `others`' cells."""
    right = {
        "recovered (ours)": scored["correct"],
        "majority cell (control)": evaluation.commonest(scored),
        "best cell for each form (control)": evaluation.commonest(scored, "form"),
    }
    right |= {
        name: cells[scored.index].astype("str") == scored["gold"] for name, cells in others.items()
    }
    return pd.DataFrame(map(stats.share, right.values()), pd.Index(list(right), name="method"))


def rivals(names: Iterable[str], background: Background, seed: int) -> pd.DataFrame:
    """On each corpus, also the same model trained on `framenet`'s tags, and spaCy's tagger."""
    taught = learn_from(read_corpus("framenet"), read_paradigms("en"), seed, supervised=True)
    tables = {}
    for gold in map(read_corpus, names):
        others = {
            "same model, trained on tags": adapt(taught, gold, seed).label(gold)["cell"],
            "spaCy's tagger": tag(gold).tokens["cell"],
        }
        tables[gold.name] = accuracies(score(gold, background, seed), **others)
    return pd.concat(tables, names=["corpus"])


def fewer_references(gold: Corpus, scored: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The accuracy of learning from `gold`'s text alone, when only some verbs keep their contrast."""
    table, rows = read_paradigms("en"), []
    counts = evaluation.contrasting(gold, table, PAST)
    others = counts[10:].sample(frac=1, random_state=seed)
    for name, pool in {
        "the commonest": counts,
        "drawn from all but the 10 commonest": others,
    }.items():
        for kept in (pool[:size] for size in (1, 3, 10, 30, len(pool))):
            text, widened, _ = evaluation.hide(
                gold, table, {*table["lexeme"]} - {*kept.index}, PAST
            )
            cells = recover_cells(text, widened, None, seed)["cell"][scored.index]
            rows.append((name, len(kept), kept.sum(), *stats.share(cells == scored["gold"])))
    return pd.DataFrame(rows, columns=["references", "verbs", "tokens", *stats.Estimate._fields])


def estimates(names: Iterable[str], seed: int) -> pd.DataFrame:
    """For each corpus, learnt from alone: the true accuracy, and the estimate without gold."""
    rows = [
        (
            gold.name,
            score(gold, None, seed)["correct"].mean(),
            *evaluation.estimate_accuracy(gold, read_paradigms("en"), PAST, seed=seed),
        )
        for gold in map(read_corpus, names)
    ]
    return pd.DataFrame(rows, columns=["corpus", "true", *stats.Estimate._fields])
