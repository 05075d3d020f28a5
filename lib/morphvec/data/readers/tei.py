"""TEI: running text, or words already marked up as `w` elements."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lxml import etree

from morphvec.data.corpus import Token
from morphvec.data.readers.streams import feed_xml
from morphvec.data.readers.text import tokenize
from morphvec.errors import MorphvecError

DEEPEST = 256  # elements inside each other, as in libxml2

_NOT_TEXT = set("teiHeader note fw del gap figDesc".split())
_NOT_CHOSEN = {"sic", "orig", "abbr"}
_PARAGRAPHS = set("p ab s u head lg div item cell label trailer speaker stage text".split())
_EDGES = dict.fromkeys("l lb pb cb milestone".split(), " ") | dict.fromkeys(_PARAGRAPHS, "\n\n")
_WORDS = {"w", "pc", "c"}


class _Collector:
    """What lxml's parser reports to. It gathers both the running text and the marked words."""

    def __init__(self, file: Path) -> None:
        self.file, self.has_words = file, False
        self.text: list[str] = []
        self.tokens: list[Token | None] = []
        self._open: list[tuple[str, str]] = []  # each element's name, and the space that it makes
        self._hidden = self._word = 0  # the depth of the element that is left out, or is a word
        self._letters: list[str] = []
        self._marks: Mapping[str, str] = {}

    def start(self, tag: str, marks: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        unchosen = name in _NOT_CHOSEN and any(outer == "choice" for outer, _ in self._open)
        edge = "" if marks.get("break") == "no" else _EDGES.get(name, "")
        self._open.append((name, edge))
        if len(self._open) > DEEPEST:
            raise MorphvecError(f"{self.file} has elements nested over {DEEPEST} deep.")
        if not self._hidden and (unchosen or name in _NOT_TEXT):
            self._hidden = len(self._open)
        elif not self._hidden and not self._word and name in _WORDS:
            self._word, self._marks, self._letters = len(self._open), marks, []
            self.has_words |= name == "w"
        self._edge(name, edge)

    def _edge(self, name: str, edge: str) -> None:
        if not self._hidden:
            self.text.append(edge)
            if name in _PARAGRAPHS:
                self.tokens.append(None)

    def data(self, text: str) -> None:
        if not self._hidden:
            self.text.append(text.replace("\n", " "))
            if self._word:
                self._letters.append(text)

    def end(self, tag: str) -> None:
        depth = len(self._open)
        self._edge(*self._open.pop())
        if depth == self._hidden:
            self._hidden = 0
        elif depth == self._word:
            self._word, get = 0, self._marks.get
            if form := " ".join("".join(self._letters).split()):
                features = get("msd") if "VerbForm=" in get("msd", "") else None
                mark = features or get("c5") or get("pos") or get("type")
                self.tokens.append((form, get("lemma") or get("hw"), mark))

    def close(self) -> None:
        pass


def _parts(file: Path, encoding: str | None) -> Iterator[_Collector]:
    found = _Collector(file)
    for _ in feed_xml(file, etree.XMLParser(encoding=encoding, target=found)):
        yield found
        found.text, found.tokens = [], []


def read_tei(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The text without its header, notes and deletions. Of a `choice`, the edited reading."""
    if any(part.has_words for part in _parts(file, encoding)):
        return (token for part in _parts(file, encoding) for token in part.tokens)
    return tokenize(("".join(part.text) for part in _parts(file, encoding)), language)
