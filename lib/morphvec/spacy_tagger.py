"""spaCy's English tagger, for text that is already split into tokens."""

import re
from functools import cache
from itertools import batched, chain
from typing import TYPE_CHECKING

import pandas as pd

from morphvec.cache import cached

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_lg"
_LONGEST = 1_000  # tokens that the tagger sees at once
# The tagger reads spacing too. A corpus does not record it, so it gets English's usual spacing.
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?)\]]|['’]\w|n['’]t$")


@cache
def load_tagger() -> "Language":
    """The model's tagger alone."""
    import spacy

    return spacy.load(MODEL, exclude=["parser", "senter", "attribute_ruler", "lemmatizer", "ner"])


@cached("spacy", MODEL)
def tag_chunk(text: str) -> pd.Categorical:
    """A Penn tag for each token of `text`, which has a sentence a line and tabs between tokens."""
    from spacy.tokens import Doc

    tagger = load_tagger()
    sentences = chain.from_iterable(
        batched(line.split("\t"), _LONGEST) for line in text.split("\n")
    )
    docs = (
        Doc(
            tagger.vocab,
            list(forms),
            [not _NO_SPACE_BEFORE.match(form) for form in (*forms[1:], ".")],
        )
        for forms in sentences
    )
    return pd.Categorical([token.tag_ for doc in tagger.pipe(docs, batch_size=64) for token in doc])
