"""A user's own vectors, in word2vec's text or binary format."""

from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from morphvec.cache import checksum
from morphvec.data.readers.streams import read_lines
from morphvec.data.readers.tables import FilePath, is_number
from morphvec.errors import MorphvecError

MOST_NUMBERS = 2_000_000_000


def _read_text(file: Path, encoding: str | None) -> KeyedVectors:
    """gensim's own reader trips on a byte-order mark, and believes a first line that is wrong."""
    rows: dict[str, np.ndarray] = {}
    announced, size, lines = None, 0, 0
    for number, line in enumerate(read_lines(file, encoding), 1):
        fields = line.rstrip().replace("\t", " ").split(" ")
        if number == 1 and len(fields) == 2 and all(map(str.isdigit, fields)):
            announced, size = map(int, fields)
        elif line.strip():
            size, lines = size or len(fields) - 1, lines + 1
            if len(fields) != size + 1 or not size or not is_number(fields[-1]):
                raise ValueError(f"line {number} is not a word and {size or 'some'} numbers")
            rows.setdefault(fields[0], np.array(fields[1:], np.float32))
        if max(lines, announced or 0) * size > MOST_NUMBERS:
            raise ValueError(f"it has over {MOST_NUMBERS:,} numbers")
    if not rows or announced not in (None, lines):
        raise ValueError(f"it has {lines} vectors, and its first line says {announced}")
    space = KeyedVectors(size)
    space.add_vectors(list(rows), list(rows.values()))
    return space


def read_vectors(path: FilePath, encoding: str | None = None) -> KeyedVectors:
    """Vectors from a file, which is binary if its name has `.bin`. Text needs no first line."""
    file = Path(path).expanduser()
    try:
        checksum([file], file.name)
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
