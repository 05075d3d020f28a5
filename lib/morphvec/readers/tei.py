"""TEI: running text, or words already marked up as `w` elements."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from morphvec.corpus import Token
from morphvec.errors import MorphvecError
from morphvec.readers.streams import read_xml
from morphvec.readers.text import tokenize


def _any_namespace(names: str) -> list[str]:
    return [f"{{*}}{name}" for name in names.split()]


_NOT_TEXT = _any_namespace("teiHeader note fw del gap figDesc")
_PARAGRAPHS = _any_namespace("p ab s u head lg div item cell label trailer speaker stage text")
_BREAKS = _any_namespace("l lb pb cb milestone")
_WORDS = _any_namespace("w pc c")


def _name(element: etree._Element) -> str:
    return "{*}" + element.tag.rpartition("}")[2]


def _marked_words(root: etree._Element) -> Iterator[Token | None]:
    for event, element in etree.iterwalk(root, ("start", "end"), tag=_WORDS + _PARAGRAPHS):
        if _name(element) in _PARAGRAPHS:
            yield None
        elif event == "start" and next(element.iterancestors(*_WORDS), None) is None:
            get = element.get
            if form := " ".join("".join(element.itertext()).split()):
                features = get("msd") if "VerbForm=" in get("msd", "") else None
                yield (
                    form,
                    get("lemma") or get("hw"),
                    features or get("c5") or get("pos") or get("type"),
                )


def _running_text(element: etree._Element) -> Iterator[str]:
    """The text under an element. Only markup ends a paragraph, never the layout of the file."""
    name = _name(element)
    edge = "\n\n" if name in _PARAGRAPHS else " " if name in _BREAKS else ""
    if element.get("break") == "no":
        edge = ""
    yield edge + (element.text or "").replace("\n", " ")
    for child in element:
        yield from _running_text(child)
    yield edge + (element.tail or "").replace("\n", " ")


def read_tei(file: Path, language: str, encoding: str | None) -> Iterator[Token | None]:
    """The text without its header, notes and deletions. Of a `choice`, the edited reading."""
    root = read_xml(file, encoding)
    if (kind := etree.QName(root).localname) not in ("TEI", "TEI.2", "teiCorpus", "bncDoc"):
        raise MorphvecError(f"{file} is XML but not TEI: its root is <{kind}>. Convert it to text.")
    for choice in list(root.iter("{*}choice")):
        etree.strip_elements(choice, *_any_namespace("sic orig abbr"))
    etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
    if next(root.iter("{*}w"), None) is not None:
        return _marked_words(root)
    return tokenize(["".join(_running_text(root))], language)
