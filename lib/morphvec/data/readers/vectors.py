"""A user's own vectors, in word2vec's text or binary format, or in GloVe's."""

from itertools import takewhile
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from morphvec.data.readers.streams import as_file, first_bytes, read_lines
from morphvec.data.readers.tables import FilePath, is_number
from morphvec.errors import MorphvecError

MOST_NUMBERS = 2_000_000_000
_FASTTEXT = (793712314).to_bytes(4, "little")  # how its models start


def _read_text(file: Path, encoding: str | None) -> KeyedVectors:
    """gensim's own reader trips on words with spaces, and believes a first line that is wrong."""
    rows: dict[str, np.ndarray] = {}
    announced, size, lines = None, 0, 0
    for number, line in enumerate(read_lines(file, encoding), 1):
        fields = line.rstrip(" \t").replace("\t", " ").split(" ")
        if number == 1 and len(fields) == 2 and all(map(str.isdigit, fields)):
            announced, size = map(int, fields)
        elif line.strip():
            size, lines = size or len([*takewhile(_is_value, fields[:0:-1])]), lines + 1
            word = fields[:-size]
            if not word or (word[1:] and _is_value(word[-1])) or not _is_value(fields[-1]):
                raise ValueError(f"line {number} is not a word and {size or 'some'} numbers")
            rows.setdefault(" ".join(word), np.array(fields[-size:], np.float32))
        if max(lines, announced or 0) * size > MOST_NUMBERS:
            raise ValueError(f"it has over {MOST_NUMBERS:,} numbers")
    if not rows or announced not in (None, lines):
        raise ValueError(f"it has {lines} vectors, and its first line says {announced}")
    space = KeyedVectors(size)
    space.add_vectors(list(rows), list(rows.values()))
    return space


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
    try:
        if ".bin" in file.suffixes:
            space = KeyedVectors.load_word2vec_format(
                file, binary=True, encoding=encoding or "utf-8"
            )
        else:
            space = _read_text(file, encoding)
        if not np.isfinite(space.vectors).all():
            raise ValueError("some of its values are not numbers")
    except (ValueError, EOFError, OSError, MemoryError) as error:
        raise MorphvecError(
            f"{file} cannot be read as word2vec vectors: {str(error).rstrip('.')}. The name of a "
            "binary file must end in .bin."
        ) from error
    return space
