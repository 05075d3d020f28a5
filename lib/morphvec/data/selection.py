"""Parts of a corpus, as brackets after its name ask for them: `[5000]` or `[speaker_role=Mother]`."""

import re
from itertools import chain
from pathlib import Path

import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.data.readers.conllu import read_comments
from morphvec.errors import MorphvecError, unknown

_BRACKET = re.compile(r"(.+)\[(\d+|[^\[\]=]+=[^\[\]]+)\]")


def split_requests(source: str) -> tuple[str, list[str]]:
    """A name or path, and what stands in each bracket after it. A file's own name may have one."""
    requests: list[str] = []
    while (bracket := _BRACKET.fullmatch(source)) and not Path(source).expanduser().exists():
        source = bracket[1]
        requests.insert(0, bracket[2])
    return source, requests


def _by_comment(corpus: Corpus, request: str) -> Corpus:
    if not corpus.files:
        raise MorphvecError(
            f"{corpus.name} is not CoNLL-U, so its sentences have no comments to choose them by. "
            f"Leave [{request}] out."
        )
    left, _, right = request.partition("=")
    name = left.removesuffix("!").strip()
    wanted = [value.strip() for value in right.split(",")]
    of_files = (read_comments(file, name, corpus.encoding) for file in corpus.files)
    values = pd.Series(chain.from_iterable(of_files), dtype="category")
    if values.isna().all():
        raise MorphvecError(
            f"No sentence of {corpus.name} has a comment '# {name} = ...'. Check its spelling."
        )
    for value in wanted:
        if value not in values.cat.categories:
            raise unknown(name, value, values.cat.categories)
    chosen = values.isin(wanted).to_numpy() != left.endswith("!")
    chosen = chosen if corpus.rows is None else chosen[corpus.rows]
    if not chosen.any():
        raise MorphvecError(f"[{request}] leaves no sentence of {corpus.name}.")
    return corpus.part(f"{corpus.name}[{request}]", chosen)


def select(corpus: Corpus, request: str) -> Corpus:
    """A sample of so many words, or the sentences whose comment has, or lacks, one of some values."""
    return corpus.sample(int(request)) if request.isdigit() else _by_comment(corpus, request)
