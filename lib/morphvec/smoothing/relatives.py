"""Proposing a word's relatives from spelling alone: words that share its stem, or are its parts."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

_LONGEST = 40  # letters in a word that has relatives
_PER_PIECE = 6  # words proposed for each shared piece
PROPOSED = 24  # for each word
# The columns that name what is left over: of the word, and of both words at either end.
AFFIXES = ["before", "after", "starts", "ends"]


def bare(word: str) -> str:
    """Without capitals and accents, so that *Häuschen* can find *Haus*."""
    letters = unicodedata.normalize("NFD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _codes(strings: list[str]) -> np.ndarray:
    """A number for each string, the same in every run. Numbers are much quicker to compare."""
    return pd.util.hash_array(np.array(strings, object)).view(np.int64)


def _cut(words: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The code of `word[start:end]`, for each word."""
    spans = zip(words.tolist(), starts.tolist(), ends.tolist(), strict=True)
    return _codes([word[start:end] for word, start, end in spans])


def _pieces(words: np.ndarray, inner: bool) -> pd.DataFrame:
    """Each word's stems, beginnings and endings; with `inner`, all its runs of three letters up.

    A stem is the word less a short prefix and suffix at most. `lead` and `tail` count the letters
    that a piece leaves on either side.
    """
    size, start, end = np.indices((_LONGEST + 1,) * 3).reshape(3, -1)
    spans = pd.DataFrame({"size": size, "lead": start, "shared": end - start, "tail": size - end})
    spans = spans.query("shared >= 3 and tail >= 0").astype(np.int8)
    spans["stem"] = spans.eval("lead <= 3 and tail <= 4 and 2 * shared >= size")
    if not inner:
        spans = spans.query("stem or (shared > 3 and (lead == 0 or tail == 0))")
    sizes = pd.DataFrame({"size": [len(word) for word in words]}).reset_index(names="row")
    pieces = sizes.merge(spans).drop(columns="size")
    start = pieces["lead"].to_numpy()
    return pieces.assign(piece=_cut(words[pieces["row"]], start, start + pieces["shared"].array))


@dataclass(frozen=True, eq=False)
class Spellings:
    """The words that can be leant on, indexed by their pieces."""

    words: pd.Index
    bare: np.ndarray  # the same words, without capitals and accents
    as_a_word: pd.Series  # the log of the tokens of each bare word, by its code
    pieces: pd.DataFrame  # each piece, with the few words that are best proposed for it

    def propose(self, words: pd.Index) -> pd.DataFrame:
        """Each word (`row`) with each possible relative (`row2`), and what their spellings show."""
        spelt = np.array([bare(word) for word in words.tolist()], object)
        pairs = _pieces(spelt, inner=True).merge(self.pieces, on="piece", suffixes=("", "2"))
        itself = self.words.get_indexer(words)[pairs["row"]] == pairs["row2"]
        pairs = pairs[~itself & (pairs["stem"] | pairs["stem2"])]
        pairs = pairs.iloc[np.lexsort([pairs["cost"] / 2 - pairs["shared"], pairs["row"]])]
        pairs = pairs.drop_duplicates(["row", "row2"]).groupby("row").head(PROPOSED)
        pairs = pairs.reset_index(drop=True)
        for side, written in (("", words), ("2", self.words)):
            pairs[f"capital{side}"] = written.str[:1].str.isupper()[pairs[f"row{side}"]]
        return self._describe(pairs, spelt)

    def _describe(self, pairs: pd.DataFrame, spelt: np.ndarray) -> pd.DataFrame:
        """Add what is left over of each word (a column ending in 2 is the relative's)."""
        for side, vocabulary in (("", spelt), ("2", self.bare)):
            words = vocabulary[pairs[f"row{side}"]]
            start = pairs[f"lead{side}"].to_numpy()
            end = start + pairs["shared"].to_numpy()
            size = end + pairs[f"tail{side}"].to_numpy()
            pairs[f"before{side}"] = _cut(words, 0 * start, start)
            pairs[f"after{side}"] = _cut(words, end, size)
            pairs[f"share{side}"] = pairs["shared"] / size
        # What is left over may be a compound's other part.
        for part in ("before", "after", "before2", "after2", "piece"):
            pairs[f"{part} as a word"] = pairs[part].map(self.as_a_word).fillna(0)
        # Does a longer piece of the word start or end at the same place, or anywhere?
        for place in (["row"], ["row", "lead"], ["row", "tail"]):
            longest = pairs.groupby(place)["shared"].transform("max")
            pairs[f"beaten at {place[-1]}"] = longest - pairs["shared"]
        for name, columns in {"starts": ["before", "before2"], "ends": ["after", "after2"]}.items():
            pairs[name] = pd.util.hash_pandas_object(pairs[columns], index=False).astype(np.int64)
        pairs["sharers"] = np.log(pairs["sharers"])
        return pairs.drop(columns=["piece", "shared2", "before2", "after2"])


def index_spellings(counts: pd.Series) -> Spellings:
    """Index some words. A piece proposes the commonest words that leave least of themselves over."""
    spelt = np.array([bare(word) for word in counts.index.tolist()], object)
    as_a_word = np.log1p(counts.groupby(_codes(spelt.tolist())).sum())
    pieces = _pieces(spelt, inner=False)
    pieces["tokens"] = np.log(counts.to_numpy(np.float32))[pieces["row"]]
    pieces["sharers"] = pieces.groupby("piece")["row"].transform("size")
    pieces["cost"] = pieces["lead"] + pieces["tail"] - pieces["tokens"] / 2
    best = pieces.sort_values("cost", kind="stable").groupby("piece").head(_PER_PIECE)
    return Spellings(counts.index, spelt, as_a_word, best)
