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
from morphvec.data.readers import spelling
from morphvec.data.readers.layouts import MARKUP, sample, share, tag_mark, token_lines
from morphvec.data.readers.streams import read_blocks, read_lines
from morphvec.data.readers.text import PARAGRAPH, check_length, runs
from morphvec.errors import MorphvecError

_ENDS_SENTENCE = {"s", "p", "u", "text", "doc", "head", "sentence"}
_STOPS = tuple(".!?" + spelling.STOPS)
_MISSING = ("", "<unknown>")
_TITLES = re.compile(r"(?i)(word|token|form)\s.*\b(lemma|[ux]?pos|tag)\b.*")


def read_tagged(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """A sentence a line; in a file that is one line, stops end them. The last mark splits an item."""
    start = sample(file, encoding)
    mark, _ = tag_mark(start)
    stops = () if "\n" in start.strip() else _STOPS

    @lru_cache(2**20)
    def split(item: str) -> tuple[Token | None, ...]:
        check_length(item)
        form, _, tag = item.rpartition(mark)
        token = (form, None, tag) if form and tag else (item, None, None)
        if item == PARAGRAPH:
            return (None,)
        return (token, None) if token[0] in stops else (token,)

    blocks = (block.replace("\n", "\n\n") for block in read_blocks(file, encoding))
    return chain.from_iterable(map(split, chain.from_iterable(runs(blocks))))


def _places(lines: list[list[str]]) -> tuple[int, int, int]:
    """The columns of the lemma, the tag and UD's features, by what they hold. -1 stands for none."""
    table = pd.DataFrame(lines or [[""]], dtype="str").fillna("")
    forms = table[0]
    others = table.loc[:, 1:]
    featured = [at for at in others if share(others[at].str.match(r"\w+=\w")) > 0.2]
    # A lemma mostly starts as its form does. So does a normalised spelling, but it differs less.
    akin = {at: others[at].str[:1].str.lower() == forms.str[:1].str.lower() for at in others}
    tagness = {
        at: tagsets.fits(others[at]).max() + share(others[at].str.isupper()) - share(akin[at])
        for at in others.columns.difference(featured)
    }
    universal = [at for at in tagness if featured and others[at].str.fullmatch(tagsets.UPOS).all()]
    tags = universal or [at for at in tagness if tagness[at] > -0.3]
    tag = max(tags, key=tagness.__getitem__, default=-1)
    changes = {at: share(akin[at] & (others[at] != forms)) for at in tagness if tagness[at] < 0.6}
    lemmas = [at for at in changes if at != tag and (at < 3 or share(akin[at]) > 0.5)]
    return max(lemmas, key=changes.__getitem__, default=-1), tag, [*featured, -1][0]


def read_vertical(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The form, and then the tag, the lemma and UD's features in any order, among other columns.

    A blank line or an element such as `s` ends a sentence; in a file without them, a stop does.
    """
    start = sample(file, encoding)
    titled = bool(_TITLES.fullmatch(start.partition("\n")[0]))
    places = _places(token_lines(start)[titled:])
    separator = "\t" if "\t" in start else None
    marks = {markup[1] for markup in map(MARKUP.fullmatch, start.split("\n")) if markup}
    divided = bool(marks & {"s", "sentence"}) or "\n\n" in start.strip()

    @lru_cache(2**20)
    def split(line: str) -> tuple[Token | None, ...]:
        if (markup := MARKUP.fullmatch(line)) or not line.strip() or line.startswith("-DOCSTART-"):
            return (None,) * (not markup or markup[1] in _ENDS_SENTENCE)
        if line.startswith("# ") and separator and separator not in line:  # a comment
            return ()
        line = unescape(line, {"&quot;": '"', "&apos;": "'"}) if marks else line
        fields = [*map(str.strip, line.split(separator)), *[""] * (max(places) + 2)]
        if not (form := fields[0]):
            raise MorphvecError(f"{file}: the line {line[:60]!r} lacks a form. Mend or remove it.")
        check_length(form)
        lemma, tag, features = (None if fields[at] in _MISSING else fields[at] for at in places)
        if features and "=" in features:
            category = [f"UPosTag={tag}"] if tag and "UPosTag" not in features else []
            tag = "|".join(category + features.split())
        token = form, lemma, tag
        return (token, None) if not divided and form in _STOPS else (token,)

    return chain.from_iterable(map(split, islice(read_lines(file, encoding), titled, None)))
