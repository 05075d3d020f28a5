"""Opening a user's file, compressed or not, with a clear message when it cannot be read."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import smart_open
from lxml import etree

from morphvec.errors import MorphvecError

_ENCODING_HINT = "name its encoding, as in encoding='cp1252' or encoding='utf-16'"


@contextmanager
def _open(file: Path, mode: str, encoding: str | None = None) -> Iterator[IO[Any]]:
    try:
        with smart_open.open(file, mode, encoding=encoding) as stream:
            yield stream
    except UnicodeError as error:
        raise MorphvecError(
            f"{file} is not {encoding} text. If it is text, {_ENCODING_HINT}."
        ) from error
    except (OSError, EOFError, LookupError, lzma.LZMAError, zlib.error) as error:
        raise MorphvecError(f"{file} cannot be read: {error}.") from error


def read_blocks(file: Path, encoding: str | None, size: int = 2**20) -> Iterator[str]:
    """A text file in pieces of `size` characters, without byte-order marks."""
    with _open(file, "r", encoding or "UTF-8") as stream:
        while block := stream.read(size):
            if "\0" in block or block.startswith(("%PDF-", "{\\rtf")):
                raise MorphvecError(
                    f"{file} is not plain text. Export a PDF or a word processor's file as text; "
                    f"if it is text already, {_ENCODING_HINT}."
                )
            yield block.replace("\ufeff", "").replace("\r\n", "\n")


def read_lines(file: Path, encoding: str | None) -> Iterator[str]:
    """A text file's lines, without their ends."""
    rest = ""
    for block in read_blocks(file, encoding):
        *lines, rest = (rest + block).split("\n")
        yield from (line.rstrip("\r") for line in lines)
    yield rest


def read_xml(file: Path, encoding: str | None = None) -> etree._Element:
    """An XML file's root, without comments. Entities are never fetched from outside the file."""
    parser = etree.XMLParser(encoding=encoding, remove_comments=True, remove_pis=True)
    with _open(file, "rb") as stream:
        content = stream.read()
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise MorphvecError(
            f"{file} is not well-formed XML: {error.msg}. Check that the file is whole; "
            f"if it is not in the encoding that it declares, {_ENCODING_HINT}."
        ) from error
