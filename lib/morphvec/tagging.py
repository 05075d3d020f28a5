"""Machine-made tags for a corpus, computed in cached chunks."""

from itertools import batched, pairwise

import numpy as np
import pandas as pd

from morphvec.corpus import Corpus
from morphvec.errors import MorphvecError
from morphvec.spacy_tagger import tag_chunk

_SENTENCES_PER_CHUNK = 10_000


def chunks(corpus: Corpus) -> list[str]:
    """A corpus in the pieces that `tag_chunk` takes."""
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
    tags = tag_chunk.many([(chunk,) for chunk in chunks(corpus)], "Tagging")
    return corpus.with_tags(pd.Series(pd.api.types.union_categoricals(tags, sort_categories=True)))
