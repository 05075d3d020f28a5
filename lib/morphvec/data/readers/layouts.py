"""What the start of a text file shows: prose, tags, or something else that must not pass for prose."""

import re
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from morphvec.data.readers.streams import read_blocks

MARKUP = re.compile(r"\s*<[/?!]?([\w-]*)[^\t]*>\s*")
_SAMPLE = 2**14  # characters
_TAG = re.compile(r"[A-Z][^a-z\s]*|[^\w\s]+")
_NOT_PROSE = {  # each is a pattern for a line
    "bracketed trees": r"(\( ?)+[A-Z][^\s()]* ?(\(.*|[^\s()]+\).*)?",
    "JSON": r'[\[{]\s*["{].*|"\w+": .*',
    "markup": r"<[/?!]?\w.*>.*",
    "columns": r".*\t.*|.*[^\d\s][,;|]\w+|\w+[,;|](\"|[^\W\d]).*",
    "numbered lines": r"(\w+ \d+:|\[|[a-zA-Z]+[_-]?)?\d[\d.:]*[\]).]?(\s.*)?",
    "labelled lines": r".*\D[,;|] ?\d+|__label__.*|\\\w+ .*|[*%]\w+:.*|([^\s|]+\|\S+( |$))+",
}


def sample(file: Path, encoding: str | None) -> str:
    """The start of a file."""
    return next(read_blocks(file, encoding, _SAMPLE), "")


def share(answers: Iterable[object]) -> float:
    """The share that are true, or 0 of none."""
    return fmean([*map(bool, answers)] or [0])


def tag_mark(text: str) -> tuple[str, float]:
    """The slash or the underscore, whichever more of the items have, and their share."""
    shares = {mark: share(mark in item[1:-1] for item in text.split()) for mark in "/_"}
    return max(shares.items(), key=lambda pair: pair[1])


def token_lines(text: str) -> list[list[str]]:
    """The fields of each line that is neither blank nor markup. Only without tabs do spaces count."""
    lines = (line for line in text.split("\n") if line.strip() and not MARKUP.fullmatch(line))
    separator = "\t" if "\t" in text else None
    return [[*map(str.strip, line.rstrip().split(separator))] for line in lines if line[:2] != "# "]


def _spaced_columns(lines: list[list[str]]) -> bool:
    """Whether all lines have the same few items, and either tags or a stop stand in a column."""
    if len(lines) < 2 or len({*map(len, lines)}) > 1 or len(lines[0]) < 2:
        return False
    forms, *others = zip(*lines, strict=True)
    tagged = any(
        share(map(_TAG.fullmatch, column)) > 0.9 and share(map(str.isupper, column)) >= 0.5
        for column in others
    )
    return "." in forms or (tagged and share(map(_TAG.fullmatch, forms)) < 0.9)


def layout(start: str) -> str:
    """The name of a format, or else a few words for what the text looks like."""
    lines = token_lines(start)
    _, marked = tag_mark(start)
    numbered = share(fields[0][:1].isdigit() for fields in lines) > 0.9
    if "\t" in start:
        if numbered and len(lines[0]) == 10:
            return "conllu"
        columns = (fields[0] and fields[1:] and " " not in "".join(fields[:2]) for fields in lines)
        if share(columns) >= 0.8 and not numbered:
            return "vertical"
    elif _spaced_columns(lines) and marked < 0.8:
        return "numbered columns" if numbered else "vertical"
    filled = [line.strip()[:1_000] for line in start.split("\n") if line.strip()]
    for kind, pattern in _NOT_PROSE.items():
        matching = share(re.fullmatch(pattern, line) for line in filled)
        if matching > 0.5 and (filled[1:] or kind != "numbered lines"):
            return kind
    if marked >= 0.8:
        return "tagged"
    return "text" if marked < 0.4 else "text with tags on only some of its words"
