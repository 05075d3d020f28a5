"""The quick learner."""

from functools import partial

import morphvec as mv
from timing import compare, seconds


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


PARTS = [labelling]
