"""Machine-made tags and parses for a corpus, computed in cached chunks."""

from dataclasses import replace
from itertools import batched, pairwise

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from morphvec.corpus import Corpus
from morphvec.errors import MorphvecError
from morphvec.sources import ENGLISH_MODEL, GERMAN_MODEL
from morphvec.spacy_parser import parse_chunk
from morphvec.spacy_tagger import tag_chunk

_SENTENCES_PER_CHUNK = 10_000
_PARSERS = {"en": ENGLISH_MODEL, "de": GERMAN_MODEL}


def chunks(corpus: Corpus) -> list[str]:
    """A corpus in the pieces that spaCy's tagger and parser take."""
    forms = corpus.tokens["form"].cat
    spelt = np.array(forms.categories.tolist(), object)[forms.codes.to_numpy()]
    lines = ("\t".join(spelt[start:end]) for start, end in pairwise(corpus.bounds()))
    return ["\n".join(chunk) for chunk in batched(lines, _SENTENCES_PER_CHUNK)]


def tag(corpus: Corpus) -> Corpus:
    """The same tokens with spaCy's tags and cells in place of their own. It resumes if stopped."""
    if corpus.language != "en":
        raise MorphvecError(
            f"The tagger is for English, and {corpus.name} is in {corpus.language!r}."
        )
    ENGLISH_MODEL.require()
    tags = tag_chunk.many([(chunk,) for chunk in chunks(corpus)], "Tagging")
    return corpus.with_tags(pd.Series(union_categoricals(tags, sort_categories=True)))


def parse(corpus: Corpus) -> Corpus:
    """The same tokens with spaCy's lemma, and the further columns pos, relation and head.

    `head` says how many rows away a token's head is. It resumes if stopped.
    """
    if corpus.language not in _PARSERS:
        raise MorphvecError(
            f"There are parsers for en and de, and {corpus.name} is in {corpus.language!r}."
        )
    _PARSERS[corpus.language].require()
    parts = parse_chunk.many([(chunk, corpus.language) for chunk in chunks(corpus)], "Parsing")
    columns = {
        name: union_categoricals([part[name] for part in parts], sort_categories=True)
        for name in ("lemma", "pos", "relation")
    }
    heads = np.concatenate([part["head"] for part in parts])
    return replace(corpus, tokens=corpus.tokens.assign(**columns, head=heads))
