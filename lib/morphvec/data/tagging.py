"""spaCy's tags and parses for a corpus that is already split into tokens, in cached chunks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import metadata
from itertools import batched, chain, pairwise
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from morphvec.cache import cached
from morphvec.data.corpus import Corpus
from morphvec.data.sources import SOURCES
from morphvec.errors import MorphvecError, check_kind

if TYPE_CHECKING:
    from spacy.language import Language

# The book's results rest on these two, so they are pinned. Other languages take what is installed.
_MODELS = {"en": SOURCES["en_core_web_lg"], "de": SOURCES["de_core_news_sm"]}
_TAGGER = ("tok2vec", "tagger")
_PARSERS = {
    "en": (*_TAGGER, "parser", "attribute_ruler", "lemmatizer"),
    "de": ("tok2vec", "morphologizer", "parser", "lemmatizer"),
}
_MORPHOLOGY = (*_TAGGER, "morphologizer", "attribute_ruler", "lemmatizer")
_SIZES = ("lg", "md", "sm")  # the endings of pipelines' names, the most accurate first
_ATTRIBUTES = {"tag": "TAG", "lemma": "LEMMA", "pos": "POS", "features": "MORPH", "relation": "DEP"}
_LONGEST = 200  # tokens that a model sees at once
_CHUNK = 500  # sentences, on average
# The models read spacing too. A corpus does not record it, so it gets the usual spacing.
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?)\]']|n't$")


@cache
def _load(model: str, parts: tuple[str, ...]) -> "Language":
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))  # numpy's own matrix products are quicker
    every = {"ner", "senter", *chain.from_iterable(_PARSERS.values())}
    return spacy.load(model, exclude=list(every - {*parts}))


@cached(1, "spacy")
def annotate(text: str, model: str, release: str, parts: tuple[str, ...]) -> pd.DataFrame:
    """What some `parts` of a model say of each token. `release` names the model's weights.

    `text` has a sentence a line, and tabs between tokens.
    """
    from spacy.tokens import Doc

    pipeline = _load(model, parts)
    docs = []
    for line in text.split("\n"):
        for forms in batched(line.split("\t"), _LONGEST):
            spaces = [not _NO_SPACE_BEFORE.match(form) for form in (*forms[1:], ".")]
            starts: list[Any] = [True] + [False] * (len(forms) - 1)
            docs.append(Doc(pipeline.vocab, list(forms), spaces, sent_starts=starts))
    wanted: list[Any] = [*_ATTRIBUTES.values(), "HEAD"]
    rows = np.vstack([doc.to_array(wanted) for doc in pipeline.pipe(docs, batch_size=64)])
    table = pd.DataFrame({"head": rows[:, -1].astype(np.int16)})
    for name, hashes in zip(_ATTRIBUTES, rows.T, strict=False):
        codes, distinct = pd.factorize(hashes)
        spelt = pd.Index([pipeline.vocab.strings[int(key)] for key in distinct], dtype="str")
        table[name] = pd.Categorical.from_codes(codes, spelt)
    return table


def chunks(corpus: Corpus) -> Iterator[str]:
    """A corpus in the pieces that `annotate` takes.

    A sentence's own letters say whether a chunk ends with it. So an edit to a corpus costs only
    the chunks that it touches.
    """
    forms = corpus.tokens["form"].cat
    spelt = np.array(forms.categories.tolist(), object)[forms.codes.to_numpy()]
    lines = []
    for start, end in pairwise(corpus.bounds()):
        lines.append("\t".join(spelt[start:end]))
        chosen = len(lines) >= _CHUNK // 10 and crc32(lines[-1].encode()) % _CHUNK == 0
        if chosen or len(lines) == 10 * _CHUNK or end == len(spelt):
            yield "\n".join(lines)
            lines = []


def pipeline_for(language: str) -> str:
    """The name of the spaCy pipeline that tags a language: the largest that is installed."""
    if language in _MODELS:
        return _MODELS[language].name
    installed = metadata.entry_points(group="spacy_models").names
    for size in _SIZES:
        for name in sorted(installed):
            if name.startswith(f"{language}_") and name.endswith(f"_{size}"):
                return name
    example = f"{language}_core_news_md"
    raise MorphvecError(
        f"No spaCy pipeline of size sm, md or lg is installed for the language {language!r}. If "
        f"https://spacy.io/models lists one, install it, as in `python -m spacy download {example}`."
    )


def _release(language: str) -> str:
    """What stands for a pipeline's weights in the cache's keys. A pinned one is fetched if need be."""
    if language not in _MODELS:
        return metadata.version(pipeline_for(language))
    _MODELS[language].require()
    return _MODELS[language].sha256


def _annotations(corpus: Corpus, columns: list[str], parts: tuple[str, ...]) -> pd.DataFrame:
    model = pipeline_for(corpus.language)
    release = _release(corpus.language)
    calls = [(chunk, model, release, parts) for chunk in chunks(corpus)]
    tables = annotate.many(calls, "Parsing" if "parser" in parts else "Tagging")
    joined = pd.DataFrame({"head": np.concatenate([table["head"] for table in tables])})
    for name in columns:
        joined[name] = union_categoricals([table[name] for table in tables], sort_categories=True)
    return joined


def tag(corpus: Corpus) -> Corpus:
    """Give a corpus spaCy's tags and cells in place of its own. It resumes if stopped.

    Parameters
    ----------
    corpus
        From `read_corpus`: English, German, or any language whose spaCy pipeline is installed.

    Returns
    -------
    Corpus
        The same tokens. English gets Penn's tags, and other languages UD's features and lemmas.

    Examples
    --------
    >>> mv.tag(mv.read_corpus("brown").sample(200)).tags.notna().all()
    np.True_
    """
    check_kind("corpus", corpus, Corpus, "mv.read_corpus")
    corpus = replace(corpus, tagger="spacy")
    if corpus.language == "en":
        return corpus.with_tags(_annotations(corpus, ["tag"], _TAGGER)["tag"])
    # German is parsed as it is tagged, so that `tag` and `parse` share one cached pass.
    parts = _PARSERS.get(corpus.language, _MORPHOLOGY)
    parsed = _annotations(corpus, ["lemma", "pos", "features"], parts)
    readings = parsed.groupby(["pos", "features"], observed=True)
    tags = [f"UPosTag={pos}|{features}".rstrip("|_") for pos, features in readings.size().index]
    lemmatised = replace(corpus, tokens=corpus.tokens.assign(lemma=parsed["lemma"]))
    return lemmatised.with_tags(pd.Series(pd.Categorical(tags).take(readings.ngroup().to_numpy())))


def parse(corpus: Corpus) -> Corpus:
    """Give a corpus spaCy's lemmas and dependencies. It resumes if stopped.

    Parameters
    ----------
    corpus
        English or German text, from `read_corpus`.

    Returns
    -------
    Corpus
        The same tokens, with spaCy's `lemma` and the further columns `pos`, `relation` and `head`.
        `head` says how many rows away a token's head is.

    Examples
    --------
    >>> list(mv.parse(mv.read_corpus("brown").sample(200)).tokens)
    ['sentence', 'form', 'lemma', 'cell', 'head', 'pos', 'relation']
    """
    if not isinstance(corpus, Corpus) or corpus.language not in _PARSERS:
        raise MorphvecError(
            "The parsers here are for English and German. Give a corpus that read_corpus has "
            "read with language='en' or 'de'."
        )
    parsed = _annotations(corpus, ["lemma", "pos", "relation"], _PARSERS[corpus.language])
    return replace(corpus, tokens=corpus.tokens.assign(**parsed))
