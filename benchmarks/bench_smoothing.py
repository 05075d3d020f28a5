"""Smoothing."""

from collections import defaultdict
from functools import partial

import numpy as np
import pandas as pd
from gensim.models import FastText
from scipy import sparse
from scipy.sparse.linalg import norm

import morphvec as mv
from morphvec.smoothing import benchmarks, dense, families, lemmas, schemes, spaces
from morphvec.smoothing.tasks import make_task
from timing import compare, seconds


def smooth_in_a_loop(
    space: spaces.Space, lexicon: pd.DataFrame, pairs: pd.DataFrame
) -> list[tuple[float, ...]]:
    """The same grid, with a few sparse operations for each pair of words."""
    rows = dict(zip(space.words, range(len(space.words)), strict=True))
    groups = lexicon.groupby("family")["word"].agg(list).to_dict()
    kin = defaultdict(list)
    for family, word in lexicon.to_numpy():
        kin[word] += groups[family]
    grid = []
    for two in pairs[["word1", "word2"]].to_numpy():
        sides = [[rows[w] for w in dict.fromkeys([word, *kin[word]]) if w in rows] for word in two]
        if all(sides):
            first, second = (space.vectors[side] for side in sides)
            lengths = norm(first, axis=1)[:, None] * norm(second, axis=1)
            cosines = (first @ second.T).toarray() / lengths.clip(1e-30)
            a, b = (sparse.csr_array(np.ones((1, v.shape[0]))) @ v for v in (first, second))
            centres = a.multiply(b).sum() / max(1e-30, norm(a) * norm(b))
            grid.append((cosines[0, 0], cosines.mean(), cosines.max(), centres))
    return grid


def smoothing() -> None:
    for corpus, lexicon, name in (
        ("brown", "wordnet", "SimLex-999"),
        ("german-wikipedia", "morphynet", "Reader's Digest"),
    ):
        text = lemmas.lemmatize(mv.parse(mv.read_corpus(corpus)))
        pairs = make_task(name, benchmarks.load(name), text).pairs
        space = spaces.Space(text.counts, spaces.weigh(spaces.syntactic_counts(text), "ppmi"))
        task = space, families.load(lexicon, text.corpus.language), pairs
        ours = seconds(partial(schemes.grid, *task), 3)
        theirs = seconds(partial(smooth_in_a_loop, *task))
        compare(f"smoothing grid, {name}", ours, "loop over pairs", theirs)


def smoothing_vectors() -> None:
    """FastText's epochs all cost the same, so one is timed, and counted as often as it would run."""
    text = lemmas.lemmatize(mv.parse(mv.read_corpus("german-wikipedia")))
    vectors = dense.skip_gram(text).keyed()
    passages = text.passages()
    rarest = text.words[text.counts > 1][-100_000:]
    ours = seconds(partial(mv.smooth, vectors, rarest, passages))
    forms = passages.tokens["form"].astype(object).to_numpy()
    lines = [line.tolist() for line in np.split(forms, passages.bounds()[1:-1])]
    model = FastText(sg=1, workers=1, **dense.settings(text, seed=0))
    theirs = seconds(partial(model.build_vocab, lines))
    epochs = model.epochs
    theirs += epochs * seconds(partial(model.train, lines, total_examples=len(lines), epochs=1))
    compare("smoothing 100,000 words", ours, "training FastText", theirs)


PARTS = [smoothing, smoothing_vectors]
