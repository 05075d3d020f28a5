"""The quick learner."""

import subprocess
import sys
import time
from functools import partial

import morphvec as mv
from morphvec.recovery import hmm
from timing import compare, seconds


def labelling() -> None:
    model = mv.learn_cells(mv.read_corpus("brown"))
    seconds(partial(mv.tag, mv.read_corpus("brown[100]")))  # loads the tagger
    for name in ("ewt-test", "brown[200000]"):
        text = mv.read_corpus(name)
        ours, theirs = seconds(partial(model.label, text), 3), seconds(partial(mv.tag, text))
        compare(f"labelling cells, {name}", ours, "spaCy's tagger", theirs)


def one_sentence() -> None:
    """In a new process, with the background cached."""
    programs = [
        "import morphvec as mv; from morphvec.data.corpus import Corpus; "
        "mv.recover_cells(Corpus.from_tokens('', [(w, None, None) for w in 'She walked'.split()]))",
        "import spacy; spacy.load('en_core_web_lg')('She walked')",
    ]
    times = []
    for program in programs * 2:  # the first round fills the caches
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", program], check=True)
        times.append(time.perf_counter() - start)
    compare("one sentence, new process", times[2], "spaCy's tagger", times[3])


def learning() -> None:
    text, table = mv.read_corpus("german-wikipedia[3000000]"), mv.read_paradigms("de")
    ours = seconds(partial(mv.recover_cells, text, table, encoder=None))
    theirs = seconds(partial(hmm.readings, text, table))
    compare("learning case, 3M words of German", ours, "a dictionary HMM", theirs)


PARTS = [labelling, one_sentence, learning]
