"""spaCy's dependency parsers, for text that is already split into sentences and tokens."""

from functools import cache
from itertools import batched, chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from morphvec.cache import cached

if TYPE_CHECKING:
    from spacy.language import Language

# Each language's model, and those of its parts that lemmas and dependencies do not need.
MODELS = {
    "en": ("en_core_web_lg", ["senter", "ner"]),
    "de": ("de_core_news_sm", ["senter", "ner", "tagger", "attribute_ruler"]),
}
_LONGEST = 200  # tokens that the parser sees at once


@cache
def load_parser(language: str) -> "Language":
    """The model's lemmatiser and parser."""
    import spacy

    model, unused = MODELS[language]
    return spacy.load(model, exclude=unused)


@cached("spacy")
def parse_chunk(text: str, language: str) -> pd.DataFrame:
    """Each token's lemma, part of speech, relation, and how many tokens away its head is.

    `text` has a sentence a line and tabs between tokens.
    """
    from spacy.tokens import Doc

    parser = load_parser(language)
    pieces = chain.from_iterable(batched(line.split("\t"), _LONGEST) for line in text.split("\n"))
    docs = (
        Doc(
            parser.vocab,
            list(forms),
            [form[0] not in ".,;:!?)]'" and form != "n't" for form in (*forms[1:], ".")],
            sent_starts=[True] + [False] * (len(forms) - 1),  # type: ignore[arg-type]
        )
        for forms in pieces
    )
    columns = ["LEMMA", "POS", "DEP", "HEAD"]
    rows = np.vstack([doc.to_array(columns) for doc in parser.pipe(docs, batch_size=128)])  # type: ignore[arg-type]
    table = pd.DataFrame({"head": rows[:, 3].astype(np.int16)})
    for name, hashes in zip(("lemma", "pos", "relation"), rows.T, strict=False):
        codes, distinct = pd.factorize(hashes)
        spelt = pd.Index([parser.vocab.strings[int(key)] for key in distinct], dtype="str")
        table[name] = pd.Categorical.from_codes(codes, spelt)
    return table
