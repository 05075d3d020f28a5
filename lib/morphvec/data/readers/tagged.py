"""Tagged text: `word/TAG` or `word_TAG` items, and vertical files with a token a line."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from xml.sax.saxutils import unescape

import pandas as pd

from morphvec.data import tagsets
from morphvec.data.corpus import Token
from morphvec.data.readers.streams import read_blocks, read_lines
from morphvec.data.readers.text import LONGEST_RUN, PARAGRAPH, runs
from morphvec.errors import MorphvecError

SAMPLE = 2**14  # characters at the start of a file that show its layout
_MARKUP = re.compile(r"\s*<[/?!]?([\w-]*)[^\t]*>\s*")
_ENDS_SENTENCE = {"s", "p", "u", "text", "doc", "head", "sentence"}


def sample(file: Path, encoding: str | None) -> str:
    return next(read_blocks(file, encoding, SAMPLE), "")


def separator(text: str) -> tuple[str, float]:
    """The slash or the underscore, whichever more of the items have, and their share."""
    items = text.split()
    counts = {mark: sum(mark in item[1:-1] for item in items) for mark in "/_"}
    mark = max(counts, key=counts.__getitem__)
    return mark, counts[mark] / max(1, len(items))


def token_lines(text: str) -> list[list[str]]:
    """The fields of each line that is neither blank nor markup."""
    lines = (line for line in text.split("\n") if line.strip() and not _MARKUP.fullmatch(line))
    return [[field.strip() for field in line.rstrip().split("\t")] for line in lines]


def read_tagged(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """A sentence a line; in a file that is one line, stops end them. The last mark splits an item."""
    start = sample(file, encoding)
    mark, stops = separator(start)[0], () if "\n" in start.strip() else (".", "!", "?")

    @lru_cache(2**20)
    def split(item: str) -> Token:
        if len(item) > LONGEST_RUN:
            raise MorphvecError(f"{file} has over {LONGEST_RUN:,} characters without a space.")
        form, _, tag = item.rpartition(mark)
        return (form, None, tag) if form and tag else (item, None, None)

    blocks = (block.replace("\n", "\n\n") for block in read_blocks(file, encoding))
    for item in chain.from_iterable(runs(blocks)):
        token = None if item == PARAGRAPH else split(item)
        yield token
        if token and token[0] in stops:
            yield None


def read_vertical(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The form, and then the tag and the lemma in either order. Later columns are not read.

    A blank line or an element such as `s` ends a sentence; in a file without them, a stop does.
    """
    top = list(islice(read_lines(file, encoding), 500))
    columns = pd.DataFrame(token_lines("\n".join(top))).reindex(columns=[1, 2]).astype("str")
    tag = max(
        [1, 2], key=lambda at: tagsets.fits(columns[at]).max() + columns[at].str.isupper().mean()
    )
    marks = {found[1] for found in map(_MARKUP.fullmatch, top) if found}
    divided = bool(marks & {"s", "sentence"}) or "\n\n" in "\n".join(top).strip()

    @lru_cache(2**20)
    def split(line: str) -> tuple[Token | None, ...]:
        if (markup := _MARKUP.fullmatch(line)) or not line.strip():
            return (None,) * (not markup or markup[1] in _ENDS_SENTENCE)
        line = unescape(line, {"&quot;": '"', "&apos;": "'"}) if marks else line
        fields = [field.strip() for field in f"{line}\t\t".split("\t")]
        if not 0 < len(fields[0]) <= LONGEST_RUN:
            raise MorphvecError(
                f"{file}: the line {line[:60]!r} does not start with a form of 1 to "
                f"{LONGEST_RUN:,} characters."
            )
        lemma = fields[3 - tag]
        token = fields[0], None if lemma in ("", "<unknown>") else lemma, fields[tag] or None
        return (token, None) if not divided and fields[0] in (".", "!", "?") else (token,)

    for line in read_lines(file, encoding):
        yield from split(line)
