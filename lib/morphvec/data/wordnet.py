"""WordNet's synonym sets and derivational links. (NLTK's reader refuses conda's hard-linked files.)"""

import re

import pandas as pd

from morphvec.cache import read_once
from morphvec.data.sources import SOURCES

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_POINTER = re.compile(r"[+\\] (\d{8}) ([nvar]) (..)(..)")  # derived from, or pertaining to


@read_once
def read() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The senses (synset, pos, word), and the links between derivationally related words."""
    synsets, pointers = {}, []
    for pos, name in _FILES.items():
        for line in SOURCES["wordnet"].files(f"data.{name}")[0].read_text("utf-8").splitlines():
            if not line.startswith(" "):
                entry = re.sub(r"\(\w+\)", "", line.partition("|")[0])
                offset, _, _, size, *rest = entry.split()
                words = synsets[pos + offset] = rest[: 2 * int(size, 16) : 2]
                pointers += [
                    (words[int(source, 16) - 1], kind + other, int(target, 16) - 1)
                    for other, kind, source, target in _POINTER.findall(entry)
                ]
    senses = [(name, name[0], word) for name, words in synsets.items() for word in words]
    links = [(word.lower(), synsets[other][place].lower()) for word, other, place in pointers]
    return (
        pd.DataFrame(senses, columns=["synset", "pos", "word"]),
        pd.DataFrame(links, columns=["word1", "word2"]).drop_duplicates(ignore_index=True),
    )
