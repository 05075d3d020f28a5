"""Plain text: from blocks of characters to tokens and sentences."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, zip_longest
from pathlib import Path

import regex

from morphvec.data.corpus import Token, is_word
from morphvec.data.readers import clitics, spelling
from morphvec.data.readers.streams import read_blocks
from morphvec.data.readers.words import WordSplitter
from morphvec.errors import MorphvecError

LONGEST_RUN = 10_000  # characters without a space
PARAGRAPH = "\0"
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_OWN_STOPS = {"el": ";", "grc": ";", "hy": ":", "hyw": ":"}  # as keyboards type them
_CLOSER = regex.compile(r"\p{Sentence_Break=Close}")  # any quote or bracket
_WESTERN_CLOSER = regex.compile(r"[\"')\]»]")  # in English and French, « only ever opens
_STARTS_CLOSING = regex.compile(r"[)\]»」』）》]")
_LOWER = regex.compile(r"\p{Sentence_Break=Lower}")  # Georgian's letters are not
_EBOOK_EDGE = re.compile(
    r"\n(?:\*\*\* ?)?(START|END|End) (?:OF|of) (?:THE |THIS |the )?(?i:Project Gutenberg)"
    r"(?:[^*]{0,300}\*\*\*(?! ?END))?"
)

# The tokens between two spaces; the punctuation with which they may end a sentence, or ""; and
# whether they are only closing punctuation, and so belong to what came before.
type Run = tuple[list[str], str, bool]


def check_length(run: str) -> None:
    """Refuse a run that cannot be a word."""
    if len(run) > LONGEST_RUN:
        raise MorphvecError(
            f"The text has over {LONGEST_RUN:,} characters without a space, from {run[:30]!r}. "
            "Remove them, or put spaces between the words."
        )


@cache
def _analyser(language: str) -> tuple[Callable[[str], Run], set[str] | None]:
    """What to make of a run, and the only plain words that need it. None if they all do."""
    by_unicode = language not in clitics.LANGUAGES
    split = WordSplitter(language) if by_unicode else clitics.CliticSplitter(language)
    stops = ".!?" + spelling.STOPS + _OWN_STOPS.get(language, "")
    closer = _WESTERN_CLOSER if language in ("en", "fr") else _CLOSER

    @lru_cache(2**20)
    def analyse(run: str) -> Run:
        check_length(run)
        if spelling.BROKEN in run:
            run = spelling.mend(run, language)
        forms = split(run)
        last = next((form for form in reversed(forms) if not closer.fullmatch(form)), "")
        stop = run[run.rindex(last) :] if last and not last.strip(stops) else ""
        if by_unicode and stop == "." and re.search(r"\d\.$|\w\.\w+\.$", run):
            stop = run  # perhaps an ordinal or an abbreviation: what follows will show
        closes = bool(stop or _STARTS_CLOSING.match(run)) and not is_word(run)
        return forms, stop, closes

    return analyse, split.listed


def runs(blocks: Iterable[str], tidy: Callable[[str], str] = str) -> Iterator[list[str]]:
    """Block by block, what stands between spaces, and `PARAGRAPH` for a blank line."""
    rest = ""
    for block in blocks:
        text = _BLANK_LINE.sub(f" {PARAGRAPH} ", tidy(rest + block))
        whole = text.split()
        # What ends a block may go on in the next: a word, or the first half of a blank line.
        last = whole.pop() if whole else ""
        check_length(last)
        soft = "\xad" * (rest + block).rstrip().endswith(f"{last[-1:]}\xad")
        space = text[len(text.rstrip()) :]
        rest = last + soft + ("\n" if "\n" in space else space[:1])
        yield whole
    yield tidy(rest).split()


def tokenize(blocks: Iterable[str], language: str) -> Iterator[Token | None]:
    """The tokens of a text that arrives in pieces.

    A blank line or a full stop ends a sentence. So do `!`, `?`, `...` and a stop inside closing
    quotes, unless lower case follows, as in `"Why?" she asked`. A line break is only a space.
    """
    analyse, listed = _analyser(language)
    pending = ""  # the punctuation with which the sentence may have ended
    if language in clitics.LANGUAGES:  # elsewhere this is a letter, such as the glottal stop
        blocks = (block.replace("ʼ", "'") for block in blocks)
    for run in chain.from_iterable(runs(blocks, spelling.tidy)):
        # Nine runs in ten are a plain word, alone or before a comma or a full stop.
        word, mark = (run, "") if run.isalpha() else (run[:-1], run[-1])
        plain = not mark or (mark in ",." and word.isalpha() and word[-1].islower())
        if plain and listed is not None and word not in listed and len(run) <= LONGEST_RUN:
            if pending and (pending == "." or not _LOWER.match(run)):
                yield None
            yield word
            if mark:
                yield mark
            pending = mark if mark == "." else ""
            continue
        if run == PARAGRAPH:
            pending = ""
            yield None
            continue
        tokens, stop, closes = analyse(run)
        if pending and closes:
            pending += run
        else:
            if pending and (pending == "." or not _LOWER.match(run)):
                yield None
            pending = stop
        yield from tokens
    if pending:
        yield None


def _without_licence(blocks: Iterable[str]) -> Iterator[str]:
    """A text, less what Project Gutenberg puts around a book, and its underscores for italics."""
    inside = True
    ebook = False
    for block in blocks:
        pieces = _EBOOK_EDGE.split("\n" + block)
        pieces[0] = pieces[0][1:]
        for piece, edge in zip_longest(pieces[::2], pieces[1::2], fillvalue=""):
            if inside and edge != "START":
                yield piece.replace("_", "") if ebook else piece
            if edge:
                inside = edge == "START"
                ebook = True
                yield "\n\n"


def read_text(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The tokens of a plain text file."""
    return tokenize(_without_licence(read_blocks(file, encoding)), language)
