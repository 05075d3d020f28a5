"""What the rules of some pairs make of a base, and how likely each result is by its spelling."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator
from itertools import islice, product

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from morphvec.derivation.rules import Rule, align, move_accents
from morphvec.derivation.writing import find_vowels

# What a rule's chance may depend on. Along each chain, a context backs off to the one before it.
_CHAINS = [
    [f"ending {size}" for size in range(1, 7)],
    ["start 1", "start 2"],
    ["short shape", "shape", "shape and last letter"],
    ["last vowel", "last vowel and shape"],
]
_HINTS = ["any base", "start 1", "ending 1", "ending 2", "ending 3", "shape", "last vowel"]
_USUAL = 4  # so many of a hint's commonest rules may make a word that no list attests
_BACKOFF = 3  # a shorter context weighs as much as this many pairs
_CLOSEST_KIN = 0.2  # what a pair is worth to another transformation with the very same affixes


class Tally:
    """How many training pairs have each key, for each transformation and those akin to it."""

    def __init__(self, keys: Iterable[Hashable], weights: sparse.csr_array) -> None:
        """`weights` has a row for each pair: how much it counts toward each transformation."""
        self._rows: dict[Hashable, int] = {}
        rows = [self._rows.setdefault(key, len(self._rows) + 1) for key in keys]  # 0: unseen keys
        self._counts = sparse.csr_array((np.ones(len(rows)), (rows, range(len(rows))))) @ weights

    def __call__(self, keys: Iterable[Hashable], kinds: pd.Series) -> np.ndarray:
        return self._counts[[self._rows.get(key, 0) for key in keys], kinds.to_numpy()]


class Spelling:
    """The rules of pairs of plain words: `stem` and `word`, with a transformation's number, `kind`.

    A base's own pairs never speak for it, so that a training base looks as a new one will.
    """

    def __init__(self, pairs: pd.DataFrame) -> None:
        stems = pairs["stem"].tolist()
        words = pairs["word"].tolist()
        kinds = pairs["kind"].tolist()
        self._vowels = find_vowels(stems + words)
        self._suffixes = Counter(rule.new_end for rule in map(align, stems, words))
        self.rules = list(map(self.align, stems, words))
        self._numbers = {rule: number for number, rule in enumerate(dict.fromkeys(self.rules))}
        kinship = self._kinship(kinds)
        self._kin = [np.flatnonzero(row).tolist() for row in kinship]
        weights = sparse.csr_array(kinship)[kinds]
        keys = self._keys(stems, words, self.rules)
        self._tallies = {name: Tally(column, weights) for name, column in keys}
        self._teachers: dict[Rule, set[str]] = defaultdict(set)
        self._by_hint: dict[tuple[int, str, str], Counter[Rule]] = defaultdict(Counter)
        for stem, kind, rule in zip(stems, kinds, self.rules, strict=True):
            self._teachers[rule].add(stem)
            contexts = self._contexts(stem)
            for hint in _HINTS:
                self._by_hint[kind, hint, contexts[hint]][rule] += 1

    def align(self, stem: str, word: str) -> Rule:
        return align(stem, word, self._suffixes)

    def _kinship(self, kinds: list[int]) -> np.ndarray:
        """What a pair of one transformation is worth to another. It is more if their affixes agree."""
        affixes = [f"{rule.new_start}-{rule.new_end[-3:]}" for rule in self.rules]
        counts = sparse.csr_array(
            (np.ones(len(kinds)), (kinds, pd.factorize(np.array(affixes))[0]))
        )
        profiles = normalize(counts.sqrt())
        cosines = (profiles @ profiles.T).toarray()
        kinship = _CLOSEST_KIN * cosines**4  # the power leaves only those that are much alike
        kinship[kinship <= _CLOSEST_KIN / 100] = 0
        np.fill_diagonal(kinship, 1)
        return kinship

    def _contexts(self, stem: str) -> dict[str, str]:
        shape = "".join("V" if letter in self._vowels else "C" for letter in stem)
        last_vowel = stem[shape.rfind("V")]
        return {
            "any base": "",
            "this base": stem,
            **{f"ending {size}": stem[-size:] for size in range(1, 7)},
            "start 1": stem[:1],
            "start 2": stem[:2],
            "short shape": shape[-3:],
            "shape": shape[-5:],
            "shape and last letter": shape[-5:] + stem[-1],
            "last vowel": last_vowel,
            "last vowel and shape": last_vowel + shape[-2:],
        }

    def _keys(
        self, stems: list[str], words: list[str], rules: list[Rule]
    ) -> Iterator[tuple[tuple[str, str], Iterable[Hashable]]]:
        """Each thing that is counted, with its value in every row."""
        contexts = {stem: self._contexts(stem) for stem in stems}
        numbers = [self._numbers.get(rule) for rule in rules]
        for name in contexts[stems[0]]:
            values = [contexts[stem][name] for stem in stems]
            yield ("pairs", name), values
            yield ("with the rule", name), zip(values, numbers, strict=True)
        for size in range(1, 6):
            ends = [word[-size:] for word in words]
            yield ("any base", f"derived ending {size}"), ends
            yield ("this base", f"derived ending {size}"), zip(stems, ends, strict=True)

    def propose(self, stem: str, kind: int, attested: Container[str]) -> Iterator[str]:
        """What the usual rules make of a base, and the attested words that looser ones make."""
        contexts = self._contexts(stem)
        for hint in _HINTS:
            rules = self._by_hint.get((kind, hint, contexts[hint]), Counter())
            words = (rule.apply(stem) for rule in self._of_others(rules, stem))
            yield from islice(filter(None, words), _USUAL)
        for relative in self._kin[kind]:
            for rule in self._of_others(self._by_hint[relative, "any base", ""], stem):
                if (word := rule.apply(stem)) and word in attested:
                    yield word
        yield from (word for word in self._loosely(stem, kind) if word in attested)

    def _loosely(self, stem: str, kind: int) -> Iterator[str]:
        """The commonest affixes, in the place of any short ending, with any known change of accent."""
        rules = self._by_hint[kind, "any base", ""]
        stems = dict.fromkeys(move_accents(stem, rule.lost, rule.gained) for rule in rules)
        for rule, changed in product(islice(self._of_others(rules, stem), 2 * _USUAL), stems):
            for kept in range(max(3, len(changed) - 4), len(changed) + 1):
                yield rule.new_start + changed[:kept] + rule.new_end

    def _of_others(self, rules: Counter[Rule], stem: str) -> Iterator[Rule]:
        """The rules that some other base has taught, commonest first."""
        return (
            rule for rule, count in rules.most_common() if count > (stem in self._teachers[rule])
        )

    def describe(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """The evidence of spelling, for rows of stem, kind, word and rule."""
        keys = self._keys(*(candidates[name].tolist() for name in ("stem", "word", "rule")))
        counts = {name: self._tallies[name](column, candidates["kind"]) for name, column in keys}
        evidence = _rule_chances(counts) | _ending_chances(counts) | _rule_sizes(candidates)
        return pd.DataFrame(evidence, candidates.index)


type Counts = dict[tuple[str, str], np.ndarray]


def _rule_chances(counts: Counts) -> dict[str, np.ndarray]:
    """The log-probability of the candidate's rule, among other bases in each context."""

    def others(what: str, context: str) -> np.ndarray:
        return (counts[what, context] - counts[what, "this base"]).clip(0)

    overall = (others("with the rule", "any base") + 0.01) / (others("pairs", "any base") + 1)
    evidence = {"overall": np.log(overall), "pairs": np.log1p(others("pairs", "any base"))}
    for chain in _CHAINS:
        chance = overall
        for context in chain:
            hits = others("with the rule", context)
            pairs = others("pairs", context)
            chance = (hits + _BACKOFF * chance) / (pairs + _BACKOFF)
            evidence[context] = np.log(chance + 1e-6)
    return evidence


def _ending_chances(counts: Counts) -> dict[str, np.ndarray]:
    """How often the transformation's words end as the candidate does, whatever their rule."""
    evidence = {}
    for ending in (f"derived ending {size}" for size in range(1, 6)):
        others = (counts["any base", ending] - counts["this base", ending]).clip(0)
        evidence[ending] = np.log((others + 0.05) / counts["pairs", "any base"])
    return evidence


def _rule_sizes(candidates: pd.DataFrame) -> dict[str, np.ndarray]:
    """How many letters the rule cuts, adds and keeps."""
    sizes = np.array([list(map(len, rule[:4])) for rule in candidates["rule"]]).T
    evidence = dict(zip(Rule._fields, sizes, strict=False))
    evidence["kept"] = candidates["stem"].str.len() - evidence["old_start"] - evidence["old_end"]
    evidence["same"] = candidates["stem"] == candidates["word"]
    return evidence
