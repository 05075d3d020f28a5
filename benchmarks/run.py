"""`make bench`: each speed beside its peer's, in one run, on one core, with an empty cache.

Name some parts to run only those, as in `make bench ONLY="voting reading"`.
"""

import os
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import nltk
import pandas as pd
from gensim.models import KeyedVectors
from threadpoolctl import threadpool_limits

import morphvec as mv
from morphvec.sources import BROWN
from morphvec.spacy_tagger import tag_chunk
from morphvec.syncretism import solvers
from morphvec.syncretism.analogies import solve
from morphvec.syncretism.verbs import choose_references, space_verbs
from morphvec.tagging import chunks
from scale import measure_learning, measure_size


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
        names = [Path(shutil.copy(file, folder)).name for file in BROWN.files("c[a-r][0-9][0-9]")]
        nltk.data.path.append(folder)
        reader = nltk.corpus.reader.TaggedCorpusReader(folder, names)
        theirs = seconds(lambda: list(reader.tagged_sents()), 3)
    compare("reading, brown", seconds(lambda: mv.read_corpus("brown"), 3), "NLTK", theirs)


def labelling() -> None:
    model, tagger = mv.learn_cells(mv.read_corpus("brown")), tag_chunk.__wrapped__
    tagger("Load\tthe\tmodel")
    for name in ("ewt-test", "brown[200000]"):
        text = mv.read_corpus(name)
        theirs = seconds(lambda text=text: [tagger(chunk) for chunk in chunks(text)])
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
    for words, copies in ((1_500_000, 1), (5_000_000, 1), (15_000_000, 1), (14_300_000, 6)):
        text = " ".join(english.sample(words).tokens["form"].tolist()) + "\n"
        with TemporaryDirectory() as folder:
            with Path(folder, "corpus.txt").open("w", encoding="utf-8") as file:
                file.writelines([text] * copies)
            in_new_process(measure_size, folder)
            if words == 15_000_000:
                in_new_process(measure_learning, folder)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (reading, voting, labelling, training, scale)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
