"""A user's own vectors, in word2vec's text or binary format, or in GloVe's."""

import re
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

import numpy as np
from gensim.models import KeyedVectors

from morphvec.data.readers.streams import as_file, first_bytes, read_lines
from morphvec.data.readers.tables import FilePath, is_number
from morphvec.errors import MorphvecError

MOST_NUMBERS = 2_000_000_000
_FASTTEXT = (793712314).to_bytes(4, "little")  # how its models start
_PICKLES = (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5")  # how gensim's own files start
_KEEP = "surrogateescape"  # bytes that cannot be decoded become the characters of `_UNDECODED`
_UNDECODED = re.compile("[\udc80-\udcff]")
# The word2vec tool cuts a long word after so many bytes, even inside a character.
_CUT = re.compile("([^\udc80-\udcff]+)[\udcc2-\udcf4][\udc80-\udcbf]{0,2}")


def _key(word: str, place: str) -> str:
    """A word with its accents composed, as in any text that we read."""
    if (cut := _CUT.fullmatch(word)) and not cut[1].isascii():
        return normalize("NFC", cut[1]) + "\N{REPLACEMENT CHARACTER}"
    if _UNDECODED.search(word):
        raise ValueError(
            f"{place} is not in the encoding that was expected. Name the right one, as in "
            "encoding='cp1252'"
        )
    return normalize("NFC", word)


def _space(rows: dict[str, np.ndarray], size: int) -> KeyedVectors:
    space = KeyedVectors(size)
    space.add_vectors(list(rows), list(rows.values()))
    return space


def _read_binary(file: Path, encoding: str | None) -> KeyedVectors:
    space = KeyedVectors.load_word2vec_format(
        file, binary=True, encoding=encoding or "utf-8", unicode_errors=_KEEP
    )
    keys = [_key(word, f"word {row + 1}") for word, row in space.key_to_index.items()]
    if keys == space.index_to_key:
        return space
    rows: dict[str, np.ndarray] = {}
    for key, vector in zip(keys, space.vectors, strict=False):
        rows.setdefault(key, vector)
    return _space(rows, space.vector_size)


def _read_text(file: Path, encoding: str | None) -> KeyedVectors:
    """gensim's own reader trips on words with spaces, and believes a first line that is wrong."""
    rows: dict[str, np.ndarray] = {}
    announced = None
    size = 0
    lines = 0
    for number, line in enumerate(read_lines(file, encoding, _KEEP), 1):
        fields = line.rstrip(" \t").replace("\t", " ").split(" ")
        if number == 1 and len(fields) == 2 and all(map(str.isdigit, fields)):
            announced, size = map(int, fields)
        elif line.strip():
            lines += 1
            size = size or len([*takewhile(_is_value, fields[:0:-1])])
            word = fields[:-size]
            if not word or (word[1:] and _is_value(word[-1])) or not _is_value(fields[-1]):
                raise ValueError(f"line {number} is not a word and {size or 'some'} numbers")
            key = _key(" ".join(word), f"line {number}")
            rows.setdefault(key, np.array(fields[-size:], np.float32))
        if max(lines, announced or 0) * size > MOST_NUMBERS:
            raise ValueError(f"it has over {MOST_NUMBERS:,} numbers")
    if not rows or announced not in (None, lines):
        raise ValueError(f"it has {lines} vectors, and its first line says {announced}")
    return _space(rows, size)


def _is_value(text: str) -> bool:
    return is_number(text) or text.lower().lstrip("-") in ("nan", "inf")


def read_vectors(path: FilePath, encoding: str | None = None) -> KeyedVectors:
    """Read word vectors.

    Parameters
    ----------
    path
        A text file of word2vec, GloVe or fastText (`.vec`), or word2vec's binary file, whose name
        must have `.bin`. It may be compressed.
    encoding
        The words' encoding, if it is not UTF-8.

    Returns
    -------
    KeyedVectors
        gensim's table of vectors. Of a word that is listed twice, the first vector is kept.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("vectors.txt").write_text("New York 0.5 1")
    >>> mv.read_vectors("vectors.txt")["New York"].tolist()
    [0.5, 1.0]
    """
    file = as_file(path)
    if first_bytes(file) == _FASTTEXT:
        raise MorphvecError(f"{file} is a fastText model. Give the .vec file that comes with it.")
    if first_bytes(file).startswith(_PICKLES):
        raise MorphvecError(
            f"{file} is a pickle, such as gensim's save() writes, and opening one can run code. If "
            "you trust it, save its vectors: model = gensim.utils.SaveLoad.load(path), and then "
            "getattr(model, 'wv', model).save_word2vec_format('vectors.txt')."
        )
    try:
        read = _read_binary if ".bin" in file.suffixes else _read_text
        space = read(file, encoding)
        if not np.isfinite(space.vectors).all():
            raise ValueError("some of its values are not numbers")
    except (ValueError, EOFError, OSError, MemoryError) as error:
        raise MorphvecError(
            f"{file} cannot be read as word2vec vectors: {str(error).rstrip('.')}. The name of a "
            "binary file must end in .bin."
        ) from error
    return space
