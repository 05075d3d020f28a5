"""Streaming a user's file, compressed or not, with a clear message when it cannot be read."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from html.entities import name2codepoint
from os import PathLike
from pathlib import Path
from typing import IO, Any

import smart_open
from lxml import etree

from morphvec.cache import checksum
from morphvec.errors import MorphvecError, missing

LONGEST_LINE = 1_000_000  # characters, in a format whose lines mean something
_ENCODING_HINT = "name its encoding, as in encoding='cp1252' or encoding='utf-16'"
NOT_TEXT_HINT = (
    "Unpack a .zip or .tar, and give what was in it. Export a PDF, a web page or a word "
    "processor's file as text, and an old spreadsheet as .xlsx."
)
_XML_BLOCK = 2**16
_UNDECLARED = [etree.ErrorTypes.WAR_UNDECLARED_ENTITY, etree.ErrorTypes.ERR_UNDECLARED_ENTITY]


def as_file(path: object) -> Path:
    """The file that a user names. Its checksum is noted for the run's record."""
    if isinstance(path, str | PathLike) and not Path(path).expanduser().exists():
        raise MorphvecError(f"{path} cannot be read. {missing(Path(path).expanduser())}")
    if not isinstance(path, str | PathLike) or not (file := Path(path).expanduser()).is_file():
        raise MorphvecError(f"{path!r:.200} cannot be read. Give the path of a file that exists.")
    first_bytes(file)  # to say why, if it cannot be read
    checksum([file], file.name)
    return file


@contextmanager
def _open(
    file: Path, mode: str, encoding: str | None = None, errors: str | None = None
) -> Iterator[IO[Any]]:
    try:
        with smart_open.open(file, mode, encoding=encoding, errors=errors) as stream:
            yield stream
    except UnicodeError as error:
        raise MorphvecError(
            f"{file} is not {encoding} text. If it is text, {_ENCODING_HINT}."
        ) from error
    except etree.XMLSyntaxError as error:
        raise MorphvecError(
            f"{file} is not well-formed XML, or is past a limit: {error.msg}. Check that the file "
            f"is whole; if it is not in the encoding that it declares, {_ENCODING_HINT}."
        ) from error
    except (OSError, EOFError, LookupError, lzma.LZMAError, zlib.error) as error:
        raise MorphvecError(f"{file} cannot be read: {error}.") from error


def first_bytes(file: Path, size: int = 4) -> bytes:
    """The start of a file, by which many formats are known."""
    with _open(file, "rb") as stream:
        return bytes(stream.read(size))


def read_blocks(
    file: Path, encoding: str | None, size: int = 2**20, *, errors: str | None = None
) -> Iterator[str]:
    """A text file in pieces of `size` characters, with plain line ends and no byte-order marks."""
    if first_bytes(file) in (b"PK\3\4", b"%PDF", b"{\\rt", b"\xd0\xcf\x11\xe0"):
        raise MorphvecError(f"{file} is not plain text. {NOT_TEXT_HINT}")
    with _open(file, "r", encoding or "UTF-8", errors) as stream:
        while block := stream.read(size):
            if "\0" in block:
                raise MorphvecError(
                    f"{file} is not plain text. {NOT_TEXT_HINT} If it is text, {_ENCODING_HINT}."
                )
            block += stream.readline(1_000)  # a block ends with its line, if that is not too long
            block += stream.read(1) if block.endswith("\r") else ""
            yield block.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def read_lines(file: Path, encoding: str | None, errors: str | None = None) -> Iterator[str]:
    """A text file's lines, without their ends."""
    rest = ""
    for block in read_blocks(file, encoding, 2**16, errors=errors):
        *lines, rest = (rest + block).split("\n")
        if max(len(rest), len(lines[0]) if lines else 0) > LONGEST_LINE:
            raise MorphvecError(f"{file} has a line of over {LONGEST_LINE:,} characters.")
        yield from lines
    yield rest


class _StandardEntities(etree.Resolver):
    """Stands in for any external DTD, which is never read. It declares `&eacute;` and its like."""

    def resolve(self, url: str, name: str, context: Any) -> Any:
        declared = (f'<!ENTITY {name} "&#38;#{code};">' for name, code in name2codepoint.items())
        return self.resolve_string("".join(declared), context, base_url=None)


def feed_xml(file: Path, parser: etree.XMLParser) -> Iterator[None]:
    """Give a file to a parser, and pause after each block. No entity is fetched from outside."""
    parser.resolvers.add(_StandardEntities())
    with _open(file, "rb") as stream:
        while block := stream.read(_XML_BLOCK):
            parser.feed(block)
            for fault in parser.feed_error_log.filter_types(_UNDECLARED):
                raise MorphvecError(
                    f"{file}, line {fault.line}: {fault.message}, and no other file is read for it. "
                    "Write the character itself in its place."
                )
            yield
        parser.close()
        yield


def xml_root(file: Path, encoding: str | None) -> str:
    """The name of an XML file's root, or "" if the file does not start as XML."""
    parser = etree.XMLPullParser(["start"], encoding=encoding, recover=True)
    with _open(file, "rb") as stream:
        parser.feed(stream.read(_XML_BLOCK // 4))
    return next((root.tag.rpartition("}")[2] for _, root in parser.read_events()), "")


def read_xml(file: Path) -> etree._Element:
    """A small XML file's root, without comments."""
    with _open(file, "rb") as stream:
        return etree.fromstring(stream.read(), etree.XMLParser(remove_comments=True))
