"""Plain text: spaCy's rules split the words, and punctuation ends the sentences."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from morphvec.data.corpus import Token, is_word
from morphvec.data.readers.streams import read_blocks
from morphvec.errors import MorphvecError

LONGEST_RUN = 10_000  # characters without a space

PARAGRAPH = "\0"
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# One spelling for what editors vary: quotes, ellipses, dashes and invisible characters.
_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ`´", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("\xad\u200b", "")
    | dict.fromkeys("‐‑", "-")
    | {"…": "..."}
)
# spaCy splits at these only between letters, which would leave `said,—"No` in one piece.
_DASH = re.compile(r"(—+|-{2,})")
_CLOSERS = {'"', "'", ")", "]", "»"}


class _Run(NamedTuple):
    """The characters between two spaces."""

    tokens: tuple[Token, ...]
    stop: str  # the punctuation with which it may end a sentence, or ""
    closes: bool  # it is only closing punctuation, and so belongs to what came before
    lower: bool  # it starts in lower case


@cache
def _analyser(language: str) -> Callable[[str], _Run]:
    import spacy

    try:
        tokenizer = spacy.blank(language).tokenizer
    except ImportError as error:
        raise MorphvecError(
            f"spaCy cannot split the words of language {language!r}. Give a code such as 'en' or "
            "'fr', or 'xx' for rules that suit most languages written with spaces."
        ) from error

    @lru_cache(maxsize=2**20)
    def analyse(run: str) -> _Run:
        if len(run) > LONGEST_RUN:
            raise MorphvecError(
                f"The text has over {LONGEST_RUN:,} characters without a space, from {run[:30]!r}."
            )
        run = unicodedata.normalize("NFC", run).translate(_PLAIN)
        forms = [token.text for part in _DASH.split(run) for token in tokenizer(part)]
        last = next((form for form in reversed(forms) if form not in _CLOSERS), "")
        stops = bool(last) and not last.strip(".!?")
        closes = not is_word(run) and (stops or run.startswith((")", "]", "»")))
        stop = run[run.rindex(last) :] if stops else ""
        return _Run(tuple((form, None, None) for form in forms), stop, closes, run[:1].islower())

    return analyse


def runs(blocks: Iterable[str]) -> Iterator[str]:
    """What stands between spaces, and `PARAGRAPH` for a blank line."""
    rest = ""
    for block in blocks:
        text = _BLANK_LINE.sub(f" {PARAGRAPH} ", rest + block)
        found = text.split()
        # What ends a block may go on in the next: a word, or the first half of a blank line.
        if found and not text[-1].isspace() and len(found[-1]) <= LONGEST_RUN:
            rest = found.pop()
        else:
            rest = "\n" if "\n" in text[len(text.rstrip()) :] else ""
        yield from found
    yield from rest.split()


def tokenize(blocks: Iterable[str], language: str) -> Iterator[Token | None]:
    """The tokens of a text that arrives in pieces.

    A blank line or a full stop ends a sentence. So do `!`, `?`, `...` and a stop inside closing
    quotes, unless lower case follows, as in `"Why?" she asked`. A line break is only a space.
    """
    analyse, pending = _analyser(language), ""
    for run in runs(blocks):
        if run == PARAGRAPH:
            pending = ""
            yield None
            continue
        tokens, stop, closes, lower = analyse(run)
        if pending and closes:
            pending += run
        else:
            if pending and (pending == "." or not lower):
                yield None
            pending = stop
        yield from tokens


def read_text(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The tokens of a plain text file."""
    return tokenize(read_blocks(file, encoding), language)
