from collections import Counter
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.syncretism import classification, lexemes, matching, shifts, solvers
from morphvec.syncretism.analogies import Problem, pose, rank_of, rows, solve
from morphvec.vectors.training import PAST

SOLVERS = {
    "mean": solvers.mean_shift,
    "voting": partial(solvers.voting, k=1),
    "cosmul": solvers.cosmul,
    "lrcos": solvers.lrcos,
    "matching": matching.match,
    "csls": solvers.csls,
    "none": solvers.no_shift,
}


@cache
def english():
    return lexemes.pair_forms(mv.read_paradigms("en"), PAST)


def task(space):
    counts = pd.Series(space.expandos["count"], space.index_to_key)
    verbs = lexemes.frequent(lexemes.count_lexemes(english(), counts, PAST), 1)
    return verbs[verbs["syncretic"]], lexemes.choose_references(verbs, lexemes.SLIDES_REFERENCES)


def accuracy(space, methods=SOLVERS, **options):
    return solve(space, *task(space), methods, **options).groupby("solver")["correct"].mean()


def keys(verbs):
    return (verbs["source"] + "/PST").tolist(), (verbs["target"] + "/PTCP").tolist()


@pytest.mark.parametrize("backwards", [False, True])
def test_planted_geometry(planted, backwards):
    found = accuracy(planted[0], backwards=backwards)
    assert found.pop("none") == 0
    assert found[["mean", "voting", "cosmul", "matching", "csls"]].tolist() == [1] * 5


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


def test_csls_by_hand():
    """The first target is nearest to both queries, so the second query should give it up."""
    angles = np.radians([0, 40, 15, 70])
    vectors, in_source = np.column_stack([np.cos(angles), np.sin(angles)]), np.arange(4) < 2
    no_shift = np.array([0])
    problem = Problem(vectors, no_shift, no_shift, in_source, ~in_source, ~in_source)
    scores = solvers.csls(problem, np.array([1]), neighbours=2)[0, 2:]
    c = {degrees: np.cos(np.radians(degrees)) for degrees in (15, 25, 30, 70)}
    assert scores == pytest.approx([c[25] - (c[15] + c[25]) / 4, c[30] - (c[70] + c[30]) / 4])
    assert solvers.mean_shift(problem, np.array([1])).argmax() == 2
    assert scores.argmax() == 1
    assert matching.match(problem, np.arange(2), centre=False).argmax(axis=1).tolist() == [2, 3]


def test_a_cosine_in_the_cell_space_is_the_mean_of_two(brown_space):
    words = [brown_space.key_to_index[key] for key in ("said/PST", "made/PTCP")]
    views = brown_space.vectors, brown_space.context_vectors
    two = [shifts.cosine(*(view - view.mean(axis=0))[words]) for view in views]
    joined = matching.cell_space(brown_space)
    assert joined.similarity("said/PST", "made/PTCP") == pytest.approx(np.mean(two), abs=1e-5)
    assert "the" not in joined


def test_classification_and_split_on_planted_geometry(planted):
    tagged, untagged = planted
    verbs, references = task(tagged)
    own = classification.classify(untagged, references["target"], references)
    assert own["reference"].tolist() == references.index.tolist()
    assert not own["sum"].any()
    assert classification.classify(untagged, verbs["source"], references)["sum"].all()
    scores = classification.split_scores(untagged, tagged, verbs, references)
    scores = scores.groupby("split").mean(numeric_only=True)
    assert scores.loc["the paper's formula", ["nearest", "both"]].tolist() == [1, 1]
    assert scores.loc["no split (control)", ["nearest", "both"]].tolist() == [0.5, 0]
    errors = scores["error"]
    # The halves are (1, ±1.6) by the formula and (1, 0) unsplit; the truth is (0.6, ±0.8).
    assert errors["the paper's formula"] == pytest.approx(1 - (0.6 + 1.28) / 3.56**0.5, abs=1e-4)
    assert errors["no split (control)"] == pytest.approx(0.4, abs=1e-4)


def test_a_retrained_space_is_scored_where_it_has_both_vectors(planted):
    tagged = planted[0]
    verbs = task(tagged)[0].loc[["walk", "talk", "jump"]]
    renamed = {"talked/PST": "talked/PTCP", "talked/PTCP": "talked/PST", "jumped/PST": "other"}
    space = KeyedVectors(tagged.vector_size)
    space.add_vectors([renamed.get(key, key) for key in tagged.index_to_key], -tagged.vectors)
    space.marks = tagged.marks
    scores = classification.space_scores(space, tagged, verbs)
    np.testing.assert_allclose(scores, [[1, 1, 0], [0, 0, 1.28], [np.nan] * 3], atol=1e-4)


@pytest.fixture(scope="session")
def planted():
    """Tagged and untagged spaces in which a verb is its lexeme plus or minus one cell vector.

    The cell vector is long, so a preterit's nearest neighbours are other preterits. The untagged
    space is rotated.
    """
    rng, pairs = np.random.default_rng(0), english().drop_duplicates("lexeme").set_index("lexeme")
    regular = "walk talk jump open close help need want play stay call kill fill pull push".split()
    size, tagged, untagged = 60, {}, {}
    cell = np.eye(size)[0] * 0.8
    for verb in pairs.loc[[*lexemes.SLIDES_REFERENCES, *regular]].itertuples():
        lexeme = np.append(0, rng.normal(size=size - 1))
        lexeme *= 0.6 / np.linalg.norm(lexeme)
        tagged |= {f"{verb.source}/PST": lexeme - cell, f"{verb.target}/PTCP": lexeme + cell}
        untagged |= {verb.source: lexeme - cell, verb.target: lexeme + cell}
        if verb.syncretic:
            untagged[verb.source] = lexeme
    others = {f"w{number}": rng.normal(size=size) for number in range(200)}
    rotation = np.linalg.qr(rng.normal(size=(size, size)))[0]

    def space(vectors):
        table = pd.DataFrame(vectors | others).T
        made = KeyedVectors(size)
        made.add_vectors(table.index.tolist(), table.to_numpy())
        made.expandos["count"] = np.full(len(made), 100)
        made.marks = ["/PST", "/PTCP"]
        return made

    tagged, untagged = space(tagged), space(untagged)
    untagged.vectors = (untagged.vectors @ rotation).astype(np.float32)
    return tagged, untagged
