"""Spelling rules: how a base is rewritten at its two ends, and how likely each rewrite is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from difflib import SequenceMatcher
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

_DOUBLE = "\0"  # stands for the stem's last letter, so *plod* and *run* share a rule


class Rule(NamedTuple):
    """*able* to *inability* is ("", "in", "le", "ility")."""

    old_start: str
    new_start: str
    old_end: str
    new_end: str

    def apply(self, base: str) -> str:
        stem = base[len(self.old_start) : len(base) - len(self.old_end)]
        return self.new_start + stem + self.new_end.replace(_DOUBLE, stem[-1:])


def align(base: str, derived: str) -> Rule:
    """The rule that keeps the longest stretch of letters."""
    start, other, size = 0, 0, len(commonprefix([base, derived]))
    if 2 * size < len(base):
        start, other, size = SequenceMatcher(None, base, derived, False).find_longest_match()
    old_end, new_end = base[start + size :], derived[other + size :]
    if size and not old_end and re.match(f"{re.escape(base[-1])}[aeiou]", new_end):
        new_end = _DOUBLE + new_end[1:]
    return Rule(base[:start], derived[:other], old_end, new_end)


def _shape(base: str) -> str:
    """Consonants and vowels: *plod* is CCVC, and a longer word keeps its last five."""
    return re.sub("[^V]", "C", re.sub("[aeiou]", "V", base.lower()))[-5:]


# What a rule's chance may depend on. Along each list, a context backs off to the one before it.
_CONTEXTS: dict[str, list[Callable[[str], str]]] = {
    "ending": [lambda base, size=size: base[-size:] for size in range(1, 7)],  # type: ignore[misc]
    "start": [lambda base: base[:1], lambda base: base[:2]],
    "shape": [lambda base: _shape(base)[-3:], _shape, lambda base: _shape(base) + base[-1]],
}


class Rules:
    """The rules of some training pairs."""

    def __init__(self, pairs: pd.DataFrame) -> None:
        found = list(map(align, pairs["base"].tolist(), pairs["derived"].tolist()))
        self.numbers = {rule: number for number, rule in enumerate(dict.fromkeys(found))}
        self.kinds = pairs["transformation"].value_counts().index  # commonest first
        kinds = self.kinds.get_indexer(pairs["transformation"])
        self.pairs = pairs.assign(kind=kinds, rule=[self.numbers[rule] for rule in found])
        self._by_end: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.numbers:
            self._by_end[rule.old_end].append(rule)
        self._usual: dict[tuple[int, str], Counter[Rule]] = defaultdict(Counter)
        self._bases: dict[Rule, set[str]] = defaultdict(set)
        for kind, base, rule in zip(kinds.tolist(), pairs["base"].tolist(), found, strict=True):
            self._bases[rule].add(base)
            for context in self._hints(base):
                self._usual[kind, context][rule] += 1
        # A transformation with few pairs borrows from those whose derived words end like its own.
        ends = normalize(np.sqrt(pd.crosstab(kinds, pairs["derived"].str[-2:].to_numpy())))
        self._kinship = np.maximum(0.2 * (ends @ ends.T) ** 4, np.eye(len(ends)))

    @staticmethod
    def _hints(base: str) -> list[str]:
        return ["", f"{base[0]}-", f"-{base[-1]}", f"-{base[-2:]}", f"-{base[-3:]}", _shape(base)]

    def propose(self, base: str, kind: int, attested: Container[str]) -> Iterator[str]:
        """What the usual rules make of a base, and any attested word that another rule makes.

        A rule that only this base has taught is left out, as it would be for a new base.
        """
        tallies = (self._usual.get((kind, context), Counter()) for context in self._hints(base))
        usual = {
            rule
            for tally in tallies
            for rule, count in tally.most_common(4)
            if count > (base in self._bases[rule])
        }
        for cut in range(len(base), -1, -1):
            for rule in self._by_end.get(base[cut:], ()):
                if base.startswith(rule.old_start, 0, cut) and self._bases[rule] != {base}:
                    word = rule.apply(base)
                    if word.lower() in attested or (rule in usual and cut > len(rule.old_start)):
                        yield word

    def _tally(self, asked: pd.DataFrame, context: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """For each asked row, the training pairs of its kind that have the same key."""
        places, known = pd.factorize(context)
        counts = np.zeros((len(known) + 1, len(self.kinds)))
        np.add.at(counts, (places, self.pairs["kind"]), 1)
        return (counts @ self._kinship)[pd.Index(known).get_indexer(keys), asked["kind"]]

    def describe(self, asked: pd.DataFrame) -> pd.DataFrame:
        """The evidence of spelling for rows of base, kind and candidate.

        A base's own pairs are never counted, so a training row looks as a new one will.
        """
        rules = list(map(align, asked["base"].tolist(), asked["candidate"].tolist()))
        size = len(self.numbers) + 1
        numbers = np.array([self.numbers.get(rule, size - 1) for rule in rules], int)
        places, bases = pd.factorize(pd.concat([self.pairs["base"], asked["base"]]))

        def counts(context: Callable[[str], str]) -> np.ndarray:
            codes = pd.factorize(np.array(list(map(context, bases.tolist())), object))[0][places]
            taught, new = np.split(codes, [len(self.pairs)])
            with_rule = taught * size + self.pairs["rule"].to_numpy(), new * size + numbers
            return np.array([self._tally(asked, *with_rule), self._tally(asked, taught, new)])

        own = counts(lambda base: base)
        hits, total = (counts(lambda base: "") - own).clip(0)
        overall = (hits + 0.01) / (total + 1)
        found = {"overall": np.log(overall), "pairs": np.log1p(total)}
        for name, contexts in _CONTEXTS.items():
            chance = overall
            for step, context in enumerate(contexts):
                hits, total = (counts(context) - own).clip(0)
                chance = (hits + 3 * chance) / (total + 3)
                found[f"{name} {step}"] = np.log(chance + 1e-6)
        lengths = np.array([list(map(len, rule)) for rule in rules]).reshape(-1, 4)
        found |= dict(zip(Rule._fields, lengths.T, strict=True))
        found["kept"] = asked["base"].str.len() - found["old_start"] - found["old_end"]
        found["same"] = asked["base"] == asked["candidate"]
        found["growth"] = found["new_end"] - found["old_end"]
        return pd.DataFrame(found | self._endings(asked), asked.index)

    def _endings(self, asked: pd.DataFrame) -> dict[str, np.ndarray]:
        """How often the kind's derived words end as the candidate does, whatever their rule."""
        bases = pd.factorize(pd.concat([self.pairs["base"], asked["base"]]))[0]
        words = pd.concat([self.pairs["derived"], asked["candidate"]])
        total = self._tally(asked, np.zeros(len(self.pairs)), np.zeros(len(asked)))
        found = {}
        for size in range(1, 6):
            ends = pd.factorize(words.str[-size:])[0]
            every, own = (
                self._tally(asked, *np.split(keys, [len(self.pairs)]))
                for keys in (ends, ends * (bases.max() + 1) + bases)
            )
            found[f"derived ending {size}"] = np.log(((every - own).clip(0) + 0.05) / total)
        return found
