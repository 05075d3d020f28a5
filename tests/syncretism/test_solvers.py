from collections import Counter
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.syncretism import classification, matching, shifts, solvers
from morphvec.syncretism.analogies import pose, rank_of, rows, solve
from morphvec.syncretism.setting import prepare
from morphvec.syncretism.verbs import SLIDES_REFERENCES, _pairs, choose_references, space_verbs

SOLVERS = {
    "mean": solvers.mean_shift,
    "voting": partial(solvers.voting, k=1),
    "cosmul": solvers.cosmul,
    "lrcos": solvers.lrcos,
    "matching": matching.match,
    "none": solvers.no_shift,
}


def task(space):
    verbs = space_verbs(space)
    return verbs[verbs["syncretic"]], choose_references(verbs)


def accuracy(space, methods=SOLVERS, **options):
    return solve(space, *task(space), methods, **options).groupby("solver")["correct"].mean()


def keys(verbs):
    return (verbs["preterit"] + "/PST").tolist(), (verbs["participle"] + "/PTCP").tolist()


@pytest.mark.parametrize("backwards", [False, True])
def test_planted_geometry(planted, backwards):
    found = accuracy(planted[0], backwards=backwards)
    assert found.pop("none") == 0
    assert found[["mean", "voting", "cosmul", "matching"]].tolist() == [1] * 4


def test_lrcos_on_planted_geometry(planted):
    """It needs a verb's two forms to be near each other, so the cell vector is made shorter."""
    space = deepcopy(planted[0])
    space.vectors[:, 0] *= 0.5
    found = accuracy(space)
    assert found["lrcos"] == 1
    assert found["none"] < 0.5


def test_ranks_by_hand():
    scores = np.array([[3, 2, 1], [2, 2, 1], [1, -np.inf, 0]])
    assert rank_of(scores, np.array([0, 0, 1])).tolist() == [1, 2, np.inf]


def test_ballots_and_votes_agree_with_gensim(brown_space):
    verbs, references = task(brown_space)
    problem, (queries, _) = pose(brown_space, references), rows(brown_space, verbs)
    words, cosines = solvers.ballots(problem, queries, 3)
    answers = solve(brown_space, verbs, references, {"voting": solvers.voting})["answer"]
    for number, query in enumerate(keys(verbs)[0][:40]):
        lists = [
            brown_space.most_similar([query, b], [a], topn=3)
            for a, b in zip(*keys(references), strict=True)
        ]
        assert np.array(brown_space.index_to_key)[words[number]].tolist() == [
            [w for w, _ in top] for top in lists
        ]
        np.testing.assert_allclose(
            cosines[number], [[c for _, c in top] for top in lists], atol=1e-5
        )
        votes, sums = Counter(), Counter()
        for word, cosine in (pair for top in lists for pair in top):
            votes[word] += 1
            sums[word] += cosine
        assert answers[number] == max(votes, key=lambda word: (votes[word], sums[word]))


@pytest.mark.filterwarnings("ignore:Call to deprecated")
def test_other_solvers_agree_with_gensim(brown_space):
    verbs, references = task(brown_space)
    sources, targets = keys(references)
    weighted = [(key, 0.1) for key in targets] + [(key, -0.1) for key in sources]
    gensim = {
        solvers.no_shift: lambda query: brown_space.most_similar(query),
        solvers.mean_shift: lambda query: brown_space.most_similar([query, *weighted]),
        solvers.cosmul: lambda query: brown_space.most_similar_cosmul(
            [query, targets[0]], [sources[0]]
        ),
    }
    for solver, theirs in gensim.items():
        chosen = references[:1] if solver is solvers.cosmul else references
        ours = solve(brown_space, verbs, chosen, {"": solver})["answer"]
        assert ours.tolist() == [theirs(query)[0][0] for query in keys(verbs)[0]]


def test_one_references_ranks_agree_with_gensim(brown_space):
    verbs, references = task(brown_space)
    ranks = shifts.rank_by_reference(brown_space, verbs[:5], references).iloc[:, 0]
    (a, *_), (b, *_) = keys(references)
    for rank, query, target in zip(ranks, *keys(verbs[:5]), strict=True):
        assert brown_space.most_similar([query, b], [a], topn=int(rank))[-1][0] == target


def test_candidates_bind_every_solver(brown_space):
    answers = solve(brown_space, *task(brown_space), SOLVERS, cell_only=True)["answer"]
    assert answers.str.endswith("/PTCP").all()


def test_shuffled_tags_bring_accuracy_down_to_the_control(brown, brown_space):
    """With the marks dealt at random, a shift carries nothing, and so gains nothing."""
    cells = brown.tokens["cell"].copy()
    past = cells.isin([PRETERIT, PARTICIPLE])
    cells[past] = np.random.default_rng(0).permutation(cells[past].to_numpy())
    shuffled = mv.train_vectors(replace(brown, tokens=brown.tokens.assign(cell=cells)), tagged=True)
    verbs = task(shuffled)[0]
    # The references keep one form, since eaten/PTCP less ate/PST would still be a real shift.
    methods = {"voting": solvers.voting, "mean": solvers.mean_shift, "none": solvers.no_shift}
    blind = solve(shuffled, verbs[10:], verbs[:10], methods).groupby("solver")["correct"].mean()
    verbs = task(brown_space)[0]
    real = solve(brown_space, verbs[10:], verbs[:10], methods).groupby("solver")["correct"].mean()
    for name in ("voting", "mean"):
        assert real[name] > real["none"] + 0.15
        assert blind[name] < blind["none"] + 0.05


def test_planted_shifts_are_parallel_and_exact(planted):
    verbs, references = task(planted[0])
    cosines = shifts.cosines(planted[0], verbs, references)
    np.testing.assert_allclose(cosines[["before", "after"]], [[0.36 - 0.64, 1]] * 15, atol=1e-5)
    parallel = shifts.parallelism(planted[0], verbs).groupby("shifts", sort=False)["cosine"].mean()
    np.testing.assert_allclose(parallel, [1, 0], atol=0.05)
    np.testing.assert_allclose(shifts.growing_sets(planted[0], verbs)["cosine"], 1, atol=1e-5)


def test_classification_and_split_on_planted_geometry(planted):
    tagged, untagged = planted
    verbs, references = task(tagged)
    own = classification.classify(untagged, references["participle"], references)
    assert own["reference"].tolist() == references.index.tolist()
    assert not own["sum"].any()
    assert classification.classify(untagged, verbs["preterit"], references)["sum"].all()
    errors = (
        classification.split_errors(untagged, tagged, verbs, references)
        .groupby("split")["error"]
        .mean()
    )
    # The halves are (1, ±1.6) by the formula and (1, 0) unsplit; the truth is (0.6, ±0.8).
    assert errors["the paper's formula"] == pytest.approx(1 - (0.6 + 1.28) / 3.56**0.5, abs=1e-4)
    assert errors["no split (control)"] == pytest.approx(0.4, abs=1e-4)


def test_too_few_verbs_is_refused_before_training():
    with pytest.raises(mv.MorphvecError, match="too few verbs.*larger corpus"):
        prepare(["brown[30000]"], [0], {"epochs": 2_000})


@pytest.fixture(scope="session")
def planted():
    """Tagged and untagged spaces in which a verb is its lexeme plus or minus one cell vector.

    The cell vector is long, so a preterit's nearest neighbours are other preterits. The untagged
    space is rotated.
    """
    rng, pairs = np.random.default_rng(0), _pairs().drop_duplicates("lexeme").set_index("lexeme")
    regular = "walk talk jump open close help need want play stay call kill fill pull push".split()
    size, tagged, untagged = 60, {}, {}
    cell = np.eye(size)[0] * 0.8
    for verb in pairs.loc[[*SLIDES_REFERENCES, *regular]].itertuples():
        lexeme = np.append(0, rng.normal(size=size - 1))
        lexeme *= 0.6 / np.linalg.norm(lexeme)
        tagged |= {f"{verb.preterit}/PST": lexeme - cell, f"{verb.participle}/PTCP": lexeme + cell}
        untagged |= {verb.preterit: lexeme - cell, verb.participle: lexeme + cell}
        if verb.syncretic:
            untagged[verb.preterit] = lexeme
    others = {f"w{number}": rng.normal(size=size) for number in range(200)}
    rotation = np.linalg.qr(rng.normal(size=(size, size)))[0]

    def space(vectors):
        table = pd.DataFrame(vectors | others).T
        made = KeyedVectors(size)
        made.add_vectors(table.index.tolist(), table.to_numpy())
        made.expandos["count"] = np.full(len(made), 100)
        return made

    tagged, untagged = space(tagged), space(untagged)
    untagged.vectors = (untagged.vectors @ rotation).astype(np.float32)
    return tagged, untagged
