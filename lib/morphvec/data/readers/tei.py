"""TEI: running text, in which any of the words may be marked up as `w` elements."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import cast

from lxml import etree

from morphvec.data.corpus import Token, is_word
from morphvec.data.readers import spelling
from morphvec.data.readers.streams import feed_xml
from morphvec.data.readers.text import tokenize
from morphvec.errors import MorphvecError

DEEPEST = 256  # elements inside each other, as in libxml2

_NOT_TEXT = set(
    "teiHeader standOff facsimile fsdDecl note fw del surplus gap metamark am rt figDesc desc index"
    " listApp listWit wit witDetail interp interpGrp span fs formula binaryObject".split()
)
_ALTERNATIVES = {"choice", "app", "rdgGrp"}
# Of alternatives, the first with the lowest rank is read. Those that are not named here rank 0.
_RANKS = {"rdgGrp": 1} | dict.fromkeys(["rdg", "sic", "orig", "abbr"], 2)
_PARAGRAPHS = set(
    "p ab s u head lg div div1 div2 div3 div4 div5 div6 div7 item cell label trailer speaker stage"
    " text salute signed dateline byline opener closer titlePart docAuthor docImprint docEdition"
    " castItem addrLine figure entry surface".split()
)
_LINES = {"l", "lb", "pb", "cb", "gb", "milestone", "line"}
_APART = set(
    "q said quote bibl space caesura pause vocal kinesic incident forename surname zone".split()
)
_WORDS = {"w", "pc", "c"}
_NO_BREAK = "\x01"  # stands for break="no"; XML cannot hold it
_BLANKS = re.compile(r"\n\s+")
_UNBROKEN = re.compile(rf"([-‐¬]?)(?<!\s)\s*{_NO_BREAK}[\s{_NO_BREAK}]*")

type Piece = Token | None  # running text, a marked word, or the end of a sentence


@dataclass(slots=True)
class _Element:
    name: str
    marks: Mapping[str, str]
    pieces: list[Piece]  # its parent's own list, unless what it holds is settled when it ends
    rank: int = len(_RANKS)  # of the alternative that it holds so far


def _joined(text: str) -> str:
    """Running text with its words whole. The source's blank lines end no paragraph."""
    text = _BLANKS.sub("\n", text)
    if _NO_BREAK not in text:
        return text
    return _UNBROKEN.sub(lambda joint: f"{joint[1]}\n" if joint[1] else "", text)


def _tag(marks: Mapping[str, str]) -> str | None:
    features = marks.get("msd", "")
    category = marks.get("pos")
    if "=" in features:
        return f"UPosTag={category}|{features}" if category and "UPos" not in features else features
    tags = (marks[name] for name in ("c5", "xpos", "pos", "msd", "type", "ana") if name in marks)
    return next(tags, "").removeprefix("#") or None


class _Collector:
    """What lxml's parser reports to. The outermost element's pieces are the text so far."""

    def __init__(self, file: Path, language: str) -> None:
        self.file = file
        self.language = language
        self.open = [_Element("", {}, [])]
        self.seen: set[str] = set()
        self.parts: list[tuple[str, Mapping[str, str]]] = []  # of a word that elements split

    def start(self, tag: str, marks: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        parent = self.open[-1]
        if len(self.open) > DEEPEST:
            raise MorphvecError(f"{self.file} has elements nested over {DEEPEST} deep.")
        if name == "include" and any(outer.name == "text" for outer in self.open):
            raise MorphvecError(
                f"{self.file} takes text from another file, which is never read. Put it in first, "
                "as `xmllint --xinclude` does."
            )
        if name == "text" and "sourceDoc" in self.seen:
            raise MorphvecError(
                f"{self.file} has its text twice, in sourceDoc and in text. Remove one of them."
            )
        self.seen.add(name)
        held = name in _NOT_TEXT or name in _WORDS or _ALTERNATIVES & {name, parent.name}
        self.open.append(_Element(name, marks, [] if held else parent.pieces))
        self._edge(self.open[-1])

    def _edge(self, element: _Element) -> None:
        if element.marks.get("break") == "no":
            element.pieces.append(_NO_BREAK)
        elif element.name in _PARAGRAPHS:
            element.pieces.append(None)
        elif element.name in _LINES or element.name in _APART:
            element.pieces.append("\n" if element.name in _LINES else " ")

    def data(self, text: str) -> None:
        element = self.open[-1]
        if element.name not in _ALTERNATIVES and element.name != "subst":
            element.pieces.append(text)

    def end(self, tag: str) -> None:
        element = self.open.pop()
        parent = self.open[-1]
        self._edge(element)
        standoff = element.name == "app" and "from" in element.marks
        if element.pieces is parent.pieces or element.name in _NOT_TEXT or standoff:
            return
        pieces = self._word(element) if element.name in _WORDS else element.pieces
        if parent.name not in _ALTERNATIVES:
            parent.pieces += pieces
        elif (rank := _RANKS.get(element.name, 0)) < parent.rank:
            parent.pieces = pieces
            parent.rank = rank

    def _word(self, element: _Element) -> list[Piece]:
        """A `w`, `pc` or `c`: one token, the words inside it, or only characters."""
        marks = element.marks
        nested = self.open[-1].name in _WORDS
        inner = [piece for piece in element.pieces if isinstance(piece, tuple)]
        parts = (piece[0] if isinstance(piece, tuple) else piece or "" for piece in element.pieces)
        form = " ".join(self._whole("".join(parts)).split()) or marks.get("norm", "") * nested
        if len(inner) > 1:
            return [*inner]
        if marks.get("force") == "weak" and form in ("-", "¬"):
            return ["\xad"]
        punctuation = not nested and not is_word(form) and ("w" in self.seen or _tag(marks))
        if element.name != "w" and not punctuation:
            return element.pieces
        self.parts.append((form, marks))
        if marks.get("part") in ("I", "M"):
            return []
        form = "".join(part.rstrip("-¬") for part, _ in self.parts[:-1]) + form
        _, marks = self.parts[0]
        self.parts = []
        if not form:
            return element.pieces
        ends = form in (".", "!", "?") and not any(around.name == "s" for around in self.open)
        return [(form, marks.get("lemma") or marks.get("hw"), _tag(marks)), *[None] * ends]

    def _whole(self, word: str) -> str:
        if "\n" not in word.strip() and _NO_BREAK not in word:
            return word
        return spelling.mend(spelling.tidy(_joined(word)), self.language).replace("\n", "")

    def close(self) -> None:
        pass


def _pieces(file: Path, language: str, encoding: str | None) -> Iterator[Piece]:
    collector = _Collector(file, language)
    pieces = collector.open[0].pieces
    for _ in feed_xml(file, etree.XMLParser(encoding=encoding, target=collector, load_dtd=True)):
        yield from pieces
        pieces.clear()


def read_tei(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The text without its header, notes and deletions. Of alternatives, the editor's reading."""
    for running, pieces in groupby(_pieces(file, language, encoding), lambda p: type(p) is str):
        if not running:
            yield from pieces
        elif (text := _joined("".join(cast(Iterator[str], pieces)))).strip():
            yield from tokenize([text], language)
