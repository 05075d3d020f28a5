"""`make bench`: each speed beside its peer's, in one run, on one core, with an empty cache.

Name some parts to run only those, as in `make bench ONLY="voting reading"`.
"""

import os
import shutil
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from xml.sax.saxutils import escape, quoteattr

import nltk
import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from scipy import sparse
from scipy.sparse.linalg import norm
from threadpoolctl import threadpool_limits

import morphvec as mv
from morphvec.data.sources import BROWN
from morphvec.derivation import data, scoring, system, words
from morphvec.smoothing import benchmarks, families, lemmas, schemes, spaces
from morphvec.smoothing.tasks import make_task
from morphvec.syncretism import solvers
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.verbs import choose_references, space_verbs
from scale import measure_learning, measure_loading, measure_size


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of some runs, each with an empty cache."""
    times = []
    for _ in range(repeats):
        with (
            TemporaryDirectory() as empty,
            patch.dict(os.environ, MORPHVEC_DATA=empty),
            threadpool_limits(1),
        ):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    return min(times)


def compare(task: str, ours: float, peer: str, theirs: float) -> None:
    print(
        f"{task:<36} {ours:7.3f} s   {peer:<18} {theirs:7.2f} s {theirs / ours:6.1f} times",
        flush=True,
    )


def training() -> None:
    mv.train_vectors(mv.read_corpus("brown[20000]"))  # numba compiles once for each installation
    for name, epochs in (("brown", 10), ("english-13m", 1)):
        train = partial(mv.train_vectors, mv.read_corpus(name), epochs=epochs)
        compare(
            f"training, {name}, epochs={epochs}",
            seconds(train),
            "gensim",
            seconds(partial(train, trainer="gensim")),
        )


def vote_in_a_loop(space: KeyedVectors, verbs: pd.DataFrame, references: pd.DataFrame) -> list[str]:
    shifts = list(
        zip(references["preterit"] + "/PST", references["participle"] + "/PTCP", strict=True)
    )
    winners = []
    for query in verbs["preterit"] + "/PST":
        lists = (space.most_similar([query, b], [a], topn=3) for a, b in shifts)
        winners.append(Counter(word for top in lists for word, _ in top).most_common(1)[0][0])
    return winners


def voting() -> None:
    for name in ("brown", "english-13m"):
        space = mv.train_vectors(mv.read_corpus(name), tagged=True)
        verbs = space_verbs(space)
        task = space, verbs[verbs["syncretic"]], choose_references(verbs)
        ours = seconds(partial(solve, *task, {"voting": solvers.voting}), 3)
        compare(
            f"voting, {name}", ours, "most_similar loop", seconds(partial(vote_in_a_loop, *task), 3)
        )


def reading() -> None:
    with TemporaryDirectory() as folder:  # NLTK refuses conda's hard-linked files
        names = [Path(shutil.copy(file, folder)).name for file in BROWN.files()]
        nltk.data.path.append(folder)
        reader = nltk.corpus.reader.TaggedCorpusReader(folder, names)
        theirs = seconds(lambda: list(reader.tagged_sents()), 3)
    compare("reading, brown", seconds(lambda: mv.read_corpus("brown"), 3), "NLTK", theirs)


def as_bnc(corpus: mv.Corpus, folder: str) -> list[str]:
    """Write a tagged corpus in the BNC's markup, with 2,000 sentences to a file."""
    forms, tags = (
        column.astype("str").fillna("UNC") for column in (corpus.tokens["form"], corpus.tags)
    )
    heads = forms.str.lower().map(quoteattr)
    marked = (
        "<w c5="
        + tags.map(quoteattr)
        + " hw="
        + heads
        + ' pos="SUBST">'
        + forms.map(escape)
        + " </w>"
    )
    lines = '<p><s n="1">' + marked.groupby(corpus.tokens["sentence"]).agg("".join) + "</s></p>\n"
    for number, part in lines.groupby(lines.index // 2_000):
        text = f"<bncDoc><teiHeader/><wtext><div>{''.join(part)}</div></wtext></bncDoc>"
        Path(folder, f"{number:04}.xml").write_text(text, "utf-8")
    return sorted(file.name for file in Path(folder).iterdir())


def bnc() -> None:
    for name in ("framenet[50000]", "framenet[1000000]"):
        with TemporaryDirectory() as folder:
            names = as_bnc(mv.read_corpus(name), folder)
            nltk.data.path.append(folder)
            ours = seconds(partial(mv.read_corpus, folder), 3)
            for peer, lazy in (("NLTK", True), ("NLTK, lazy=False", False)):
                reader = nltk.corpus.reader.BNCCorpusReader(folder, names, lazy=lazy)
                theirs = seconds(
                    lambda reader=reader: [*map(list, reader.tagged_sents(c5=True))],
                    1 if lazy else 3,
                )
                compare(f"BNC XML, {name}", ours, peer, theirs)


def smooth_in_a_loop(
    space: spaces.Space, lexicon: pd.DataFrame, pairs: pd.DataFrame
) -> list[tuple[float, ...]]:
    """The same grid, with a few sparse operations for each pair of words."""
    rows = dict(zip(space.words, range(len(space.words)), strict=True))
    groups, kin = lexicon.groupby("family")["word"].agg(list).to_dict(), defaultdict(list)
    for family, word in lexicon.to_numpy():
        kin[word] += groups[family]
    found = []
    for two in pairs[["word1", "word2"]].to_numpy():
        sides = [[rows[w] for w in dict.fromkeys([word, *kin[word]]) if w in rows] for word in two]
        if all(sides):
            first, second = (space.vectors[side] for side in sides)
            lengths = norm(first, axis=1)[:, None] * norm(second, axis=1)
            cosines = (first @ second.T).toarray() / lengths.clip(1e-30)
            a, b = (sparse.csr_array(np.ones((1, v.shape[0]))) @ v for v in (first, second))
            centres = a.multiply(b).sum() / max(1e-30, norm(a) * norm(b))
            found.append((cosines[0, 0], cosines.mean(), cosines.max(), centres))
    return found


def smoothing() -> None:
    for corpus, lexicon, name in (
        ("brown", "wordnet", "SimLex-999"),
        ("german-wikipedia", "morphynet", "Reader's Digest"),
    ):
        text = lemmas.lemmatize(mv.parse(mv.read_corpus(corpus)))
        pairs = make_task(name, benchmarks.load(name), text).pairs
        task = spaces.syntactic(text), families.load(lexicon, text.corpus.language), pairs
        ours, theirs = (
            seconds(partial(schemes.grid, *task), 3),
            seconds(partial(smooth_in_a_loop, *task), 3),
        )
        compare(f"smoothing grid, {name}", ours, "loop over pairs", theirs)


def whole_system(train: pd.DataFrame, dev: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    questions = pd.concat([test, dev], ignore_index=True)
    gold = questions.pop("derived")[len(test) :]
    spelt = system.rescore(system.spell(train, questions, dictionary=True)[0], gold)
    return system.aggregate(spelt, system.locate(train, questions)["cosine, filtered"], gold)


def derivation() -> None:
    words.frequencies(), words.english_vectors()  # both sides find these loaded
    for name in ("nomlex[500]", "cotterell"):
        train, dev, test = data.load(name)
        theirs = seconds(partial(whole_system, train, dev, test))
        ours = seconds(partial(scoring.our_ranking, train, test))
        compare(f"deriving, {name}", ours, "AGGR+FREQ+DICT", theirs)


def labelling() -> None:
    model = mv.learn_cells(mv.read_corpus("brown"))
    seconds(partial(mv.tag, mv.read_corpus("brown[100]")))  # loads the tagger
    for name in ("ewt-test", "brown[200000]"):
        text = mv.read_corpus(name)
        theirs = seconds(partial(mv.tag, text))
        compare(
            f"labelling cells, {name}",
            seconds(partial(model.label, text), 3),
            "spaCy's tagger",
            theirs,
        )


def in_new_process(measure: Callable[[str], str], folder: str) -> None:
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        print(process.submit(measure, folder).result(), flush=True)


def scale() -> None:
    """Each size is read from a text file and trained for an epoch, in a process of its own."""
    english = mv.read_corpus("english-15m")
    print("     tokens   reading  one epoch  peak memory")
    for size, copies in ((1_500_000, 1), (5_000_000, 1), (15_000_000, 1), (14_300_000, 6)):
        text = " ".join(english.sample(size).tokens["form"].tolist()) + "\n"
        with TemporaryDirectory() as folder:
            with Path(folder, "corpus").open("w", encoding="utf-8") as file:
                file.writelines([text] * copies)
            in_new_process(measure_size, folder)
            if size == 15_000_000:
                in_new_process(measure_learning, folder)


def whole_bnc() -> None:
    """As many tokens as the BNC has: six links to each file of a 17M-token corpus."""
    with TemporaryDirectory() as folder, TemporaryDirectory() as once:
        Path(folder, "corpus").mkdir()
        for copy, name in product(range(6), as_bnc(mv.read_corpus("english-15m"), once)):
            Path(folder, "corpus", f"{copy}-{name}").symlink_to(Path(once, name))
        in_new_process(measure_loading, folder)


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (
            reading,
            bnc,
            voting,
            labelling,
            smoothing,
            derivation,
            training,
            scale,
            whole_bnc,
        )
    }
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
