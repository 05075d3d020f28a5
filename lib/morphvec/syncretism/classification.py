"""The paper's classification of untagged forms by their nearest reference, and its split formula."""

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from scipy.linalg import orthogonal_procrustes
from sklearn.preprocessing import normalize

from morphvec.data.paradigms.tables import read_paradigms
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.shifts import cosine, ends, rank_by_reference
from morphvec.syncretism.solvers import mean_shift, no_shift
from morphvec.syncretism.verbs import space_verbs


def _unit(space: KeyedVectors, words: pd.Series) -> np.ndarray:
    return normalize(space.vectors[[space.key_to_index[word] for word in words]])


def classify(untagged: KeyedVectors, forms: pd.Series, references: pd.DataFrame) -> pd.DataFrame:
    """For each form, the nearest of the references' preterits, participles and sums of the two."""
    first, second = references["preterit"], references["participle"]
    preterits, participles = _unit(untagged, first), _unit(untagged, second)
    vectors = np.vstack([preterits, participles, normalize(preterits + participles)])
    nearest = (_unit(untagged, forms) @ vectors.T).argmax(axis=1)
    kind, reference = np.divmod(nearest, len(references))
    names = np.concatenate([first, second, first + "+" + second])
    return pd.DataFrame(
        {
            "form": forms,
            "nearest": names[nearest],
            "reference": references.index[reference],
            "sum": kind == 2,
        }
    )


def one_cell_forms(verbs: pd.DataFrame, references: pd.DataFrame) -> pd.Series:
    """The control: preterits and participles of other verbs that fill no second cell."""
    cells = read_paradigms("en").groupby("form")["cell"].nunique()
    others = verbs.drop(references.index)
    forms = pd.concat([others["preterit"], others["participle"]]).drop_duplicates()
    return forms[forms.map(cells) == 1].reset_index(drop=True)


def try_shifts(
    tagged: KeyedVectors, classes: pd.DataFrame, verbs: pd.DataFrame, references: pd.DataFrame
) -> pd.DataFrame:
    """The participle's rank for each classified verb, under the paper's shift and its controls.

    A random reference has a row for each of the other references, so its mean is exact.
    """
    verbs = verbs.loc[classes.index]
    ranks = rank_by_reference(tagged, verbs, references).stack().rename("rank").reset_index()
    own = ranks["reference"] == ranks["lexeme"].map(classes["reference"])
    ranks["solver"] = np.where(own, "nearest reference", "random reference (control)")
    rivals = solve(
        tagged, verbs, references, {"mean shift": mean_shift, "no shift (control)": no_shift}
    )
    table = pd.concat([ranks[own], ranks[~own], rivals])[["lexeme", "solver", "rank"]]
    return table.assign(sum=table["lexeme"].map(classes["sum"]))


def class_table(classes: pd.DataFrame, ranks: pd.Series) -> pd.DataFrame:
    """The slides' table: for each reference vector, its forms and their participles' ranks."""
    groups = classes.assign(rank=ranks).groupby("nearest")
    return groups.agg(
        first_forms=("form", lambda forms: ", ".join(forms[:5])),
        their_ranks=("rank", lambda found: ", ".join(f"{rank:.0f}" for rank in found[:5])),
        median_rank=("rank", "median"),
        forms=("form", "size"),
    )


def alignment(space: KeyedVectors, tagged: KeyedVectors) -> np.ndarray:
    """The rotation that best lays `space` on `tagged` (orthogonal Procrustes).

    It is fitted on shared words that no lexicon form of the two cells spells, so it has seen none
    of the vectors that it is used to judge.
    """
    past = set(read_paradigms("en").query("cell.str.contains('PST')")["form"])
    shared = pd.Series(
        [
            word
            for word in space.index_to_key
            if word in tagged and word.partition("/")[0] not in past
        ]
    )
    return orthogonal_procrustes(_unit(space, shared), _unit(tagged, shared))[0]


def split_error(
    preterits: np.ndarray, participles: np.ndarray, tagged: KeyedVectors, verbs: pd.DataFrame
) -> np.ndarray:
    """For each verb, 1 minus the mean cosine of two aligned vectors with its true two."""
    true_preterits, true_participles = ends(tagged, verbs)
    return 1 - (cosine(preterits, true_preterits) + cosine(participles, true_participles)) / 2


def split_errors(
    untagged: KeyedVectors, tagged: KeyedVectors, verbs: pd.DataFrame, references: pd.DataFrame
) -> pd.DataFrame:
    """The error of the paper's formula for each verb, beside no split and two variants."""
    rotation = alignment(untagged, tagged)
    forms = _unit(untagged, verbs["preterit"]) @ rotation
    shifts = (
        _unit(untagged, references["participle"]) - _unit(untagged, references["preterit"])
    ) @ rotation
    nearest = shifts[
        references.index.get_indexer(classify(untagged, verbs["preterit"], references)["reference"])
    ]
    splits = {
        "the paper's formula": nearest,
        "no split (control)": 0 * nearest,
        "with the mean shift (ours)": shifts.mean(axis=0),
        "with half the mean shift (ours)": shifts.mean(axis=0) / 2,
    }
    errors = {
        name: split_error((forms - shift) / 2, (forms + shift) / 2, tagged, verbs)
        for name, shift in splits.items()
    }
    return (
        pd.DataFrame(errors, verbs.index)
        .melt(var_name="split", value_name="error", ignore_index=False)
        .reset_index()
    )


def space_errors(space: KeyedVectors, tagged: KeyedVectors, verbs: pd.DataFrame) -> pd.Series:
    """The same error for a space that has two vectors of its own. NaN where it lacks one."""
    covered = verbs[verbs["preterit"].isin(space_verbs(space)["preterit"])]
    rotation = alignment(space, tagged)
    preterits, participles = (found @ rotation for found in ends(space, covered))
    return pd.Series(split_error(preterits, participles, tagged, covered), covered.index).reindex(
        verbs.index
    )
