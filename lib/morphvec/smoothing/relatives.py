"""Finding a word's relatives in the corpus itself, with no lexicon.

Spelling proposes them: any word that shares a stem with it, or is one of its parts. The vectors
say which kinds of proposal to trust: a model learns, on words whose vectors are sound, to predict
a pair's cosine from what the two spellings share and what they leave over.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

from morphvec.errors import MorphvecError
from morphvec.smoothing.spaces import Space, dots

_LONGEST = 40  # letters in a word that has relatives
_FEWEST_TOKENS = 3  # of a word that is leant on
_PER_PIECE = 6  # words proposed for each shared piece
_TEACHERS = 3_000
_KEPT = 12  # relatives of a word


def _bare(word: str) -> str:
    """Without capitals and accents, so that *Häuschen* can find *Haus*."""
    letters = unicodedata.normalize("NFD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _pieces(words: Sequence[str], inner: bool) -> pd.DataFrame:
    """The pieces of each word. A stem is the word less a short prefix and suffix at most."""

    def cut() -> Iterator[tuple[int, str, str, str, bool]]:
        for row, word in enumerate(map(_bare, words)):
            size = len(word) if len(word) <= _LONGEST else 0
            for start in range(size - 2):
                for end in range(start + 3, size + 1):
                    stem = start <= 3 and size - end <= 4 and 2 * (end - start) >= size
                    if stem or inner or (end - start > 3 and (start == 0 or end == size)):
                        yield row, word[:start], word[start:end], word[end:], stem

    kinds = {"row": int, "before": "str", "piece": "str", "after": "str", "stem": bool}
    return pd.DataFrame(cut(), columns=list(kinds)).astype(kinds)


def _index(counts: pd.Series) -> pd.DataFrame:
    """For each piece, the few words that it is most of."""
    rows = np.flatnonzero(counts >= _FEWEST_TOKENS)
    pieces = _pieces(counts.index[rows].tolist(), inner=False)
    pieces["row"] = rows[pieces["row"]]
    pieces["tokens"] = np.log(counts.to_numpy()[pieces["row"]])
    pieces["sharers"] = pieces.groupby("piece")["row"].transform("size")
    cost = pieces["before"].str.len() + pieces["after"].str.len() - pieces["tokens"]
    return pieces.iloc[np.argsort(cost, kind="stable")].groupby("piece").head(_PER_PIECE)


def _propose(words: pd.Index, index: pd.DataFrame, space: Space) -> pd.DataFrame:
    """Each word with each possible relative, and the longest piece that they share."""
    pairs = _pieces(words.tolist(), inner=True).merge(index, on="piece", suffixes=("", "2"))
    other = space.words.get_indexer(words)[pairs["row"]] != pairs["row2"]
    pairs = pairs[other & (pairs["stem"] | pairs["stem2"])]
    pairs = pairs.assign(shared=pairs["piece"].str.len())
    pairs = pairs.sort_values(["row", "shared"], ascending=[True, False], kind="stable")
    return pairs.drop_duplicates(["row", "row2"], ignore_index=True)


def _describe(pairs: pd.DataFrame, words: pd.Index, space: Space) -> tuple[pd.DataFrame, ...]:
    """Each pair's numbers, and its affixes."""
    known = np.log1p(space.counts.groupby(space.words.map(_bare)).sum())
    numbers = pairs[["shared", "tokens", "sharers"]].astype(float)
    for name in ("before", "after", "before2", "after2"):
        numbers[name] = pairs[name].str.len()
        # What is left over may be a compound's other part, perhaps with a linking letter.
        trimmed = pairs[name].str[:-1] if name.startswith("before") else pairs[name].str[1:]
        numbers[f"{name} as a word"] = np.fmax(pairs[name].map(known), trimmed.map(known)).fillna(0)
    numbers["piece as a word"] = pairs["piece"].map(known).fillna(0)
    for side, spelt in (("", words), ("2", space.words)):
        rest = numbers[f"before{side}"] + numbers[f"after{side}"]
        numbers[f"share{side}"] = pairs["shared"] / (pairs["shared"] + rest)
        numbers[f"capital{side}"] = spelt.str[:1].str.isupper()[pairs[f"row{side}"]]
    for name in ("row", "before", "after"):  # does a longer piece start or end at the same place?
        numbers[f"beaten at {name}"] = (
            pairs.groupby(list({"row": 0, name: 0}))["shared"].transform("max") - pairs["shared"]
        )
    starts, ends = (pairs[name] + ">" + pairs[f"{name}2"] for name in ("before", "after"))
    affixes = {"starts": starts, "ends": ends, "both": starts + "|" + ends}
    return numbers, pd.DataFrame(affixes | {name: pairs[name] for name in ("before", "after")})


@dataclass(frozen=True, eq=False)
class Relatives:
    """What `learn` found out about a space's spellings. The space has unit vectors."""

    space: Space
    index: pd.DataFrame
    affixes: TargetEncoder
    model: HistGradientBoostingRegressor

    def find(self, words: pd.Index) -> pd.DataFrame:
        """The likeliest relatives of each word, known or not, and the cosine expected of each."""
        pairs = _propose(words, self.index, self.space)
        pairs["expected"] = 0.0
        if len(pairs):
            numbers, affixes = _describe(pairs, words, self.space)
            pairs["expected"] = self.model.predict(np.c_[numbers, self.affixes.transform(affixes)])
        pairs = pairs.sort_values("expected", ascending=False, kind="stable")
        best = pairs.groupby("row").head(_KEPT).sort_values("row", kind="stable", ignore_index=True)
        found = {"word": words[best["row"]], "relative": self.space.words[best["row2"]]}
        return pd.DataFrame(found | {"expected": best["expected"]})


def learn(space: Space, seed: int = 0) -> Relatives:
    """Learn from words that are frequent enough to trust, and rare enough to be like rare ones."""
    counts, index = space.counts, _index(space.counts)
    sound = counts[counts >= min(30, counts.quantile(0.9))]
    teachers = sound.sample(min(_TEACHERS, len(sound)), random_state=seed).index
    pairs = _propose(teachers, index, space)
    if len(pairs) < 100:
        raise MorphvecError("Too few of the corpus's words share a stem. Use more text.")
    cosines = dots(
        space.vectors, space.words.get_indexer(teachers)[pairs["row"]], pairs["row2"].to_numpy()
    )
    numbers, affixes = _describe(pairs, teachers, space)
    encoder = TargetEncoder(target_type="continuous", smooth=10.0, cv=KFold(5))
    features = np.c_[numbers, encoder.fit_transform(affixes, cosines)]
    model = HistGradientBoostingRegressor(max_iter=150, early_stopping=False, random_state=seed)
    return Relatives(space, index, encoder, model.fit(features, cosines))
