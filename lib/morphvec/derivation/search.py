"""Three ways to find the likeliest word of a model that writes letter by letter.

A search is a generator. It yields the (cost, prefix) pairs that it wants to continue, and is sent
each one's continuations: (cost, letter), cheapest first. A cost is minus a log-probability, and the
letter "" ends the word. It returns (cost, word) pairs. So `run` can serve many searches in a batch.
"""

import heapq
import math
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

type Steps = list[tuple[float, str]]
type Search = Generator[Steps, list[Steps], Steps]
# From (item, prefix) pairs to the probability of each letter of the alphabet after each.
type Model = Callable[[list[tuple[int, str]]], np.ndarray]

LONGEST = 40  # letters in a word
MOST_STATES = 20_000  # for one shortest-path search


def beam(width: int = 10) -> Search:
    """Keep the `width` cheapest prefixes of each length. A width of 1 is greedy search."""
    alive: Steps = [(0.0, "")]
    done: Steps = []
    while alive:
        continuations = yield alive
        grown = [
            (cost + more, prefix + letter, not letter)
            for (cost, prefix), steps in zip(alive, continuations, strict=True)
            for more, letter in steps[:width]
        ]
        best = sorted(grown)[: width - len(done)]
        done += [(cost, word) for cost, word, ended in best if ended]
        alive = [(cost, prefix) for cost, prefix, ended in best if not ended]
    return sorted(done)


def shortest_path() -> Search:
    """Always continue the cheapest prefix. Costs only grow, so the first word to end is the best."""
    agenda = [(0.0, "", False)]
    for _ in range(MOST_STATES):
        if not agenda:
            break
        cost, prefix, ended = heapq.heappop(agenda)
        if ended:
            return [(cost, prefix)]
        (steps,) = yield [(cost, prefix)]
        for more, letter in steps:
            heapq.heappush(agenda, (cost + more, prefix + letter, not letter))
    return []


def trie(words: Iterable[str], alphabet: Sequence[str]) -> Callable[[str], list[bool]]:
    """For a prefix, whether each letter of the alphabet leads on toward one of the words."""
    letters = set(alphabet)
    ordered = [*sorted(word for word in words if letters.issuperset(word)), "\U0010ffff"]

    @lru_cache(2**17)
    def allowed(prefix: str) -> list[bool]:
        first = bisect_left(ordered, prefix)
        end = bisect_left(ordered, prefix + ordered[-1], first)
        return [
            ordered[bisect_left(ordered, prefix + letter, first, end)].startswith(prefix + letter)
            if letter
            else ordered[first] == prefix
            for letter in alphabet
        ]

    return allowed


def _cheapest_first(chances: list[float], alphabet: Sequence[str]) -> Steps:
    letters = zip(chances, alphabet, strict=True)
    return sorted((-math.log(chance), letter) for chance, letter in letters if chance)


def run(
    model: Model,
    alphabet: Sequence[str],
    searches: Sequence[Search],
    allowed: Callable[[str], list[bool]] | None = None,
    renormalize: bool = False,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The words found (row, rank, derived, score), and the states explored (row, prefix, cost).

    The probability of a letter that is not `allowed` is lost. With `renormalize`, the others share it.
    """
    waiting = {row: next(search) for row, search in enumerate(searches)}
    words = []
    states = []
    while waiting:
        asked = [(row, prefix) for row, prefixes in waiting.items() for _, prefix in prefixes]
        states += [(row, prefix, cost) for row in waiting for cost, prefix in waiting[row]]
        chances = model(asked).astype(float)
        if allowed:
            chances *= [allowed(prefix) for _, prefix in asked]
        if renormalize:
            chances /= chances.sum(axis=1, keepdims=True).clip(1e-300)
        chances[[len(prefix) > LONGEST for _, prefix in asked]] = 0
        steps = (_cheapest_first(letters, alphabet) for letters in chances.tolist())
        for row, prefixes in list(waiting.items()):
            try:
                waiting[row] = searches[row].send([next(steps) for _ in prefixes])
            except StopIteration as stop:
                words += [(row, n, word, -cost) for n, (cost, word) in enumerate(stop.value, 1)]
                del waiting[row]
    return (
        pd.DataFrame(sorted(words), columns=["row", "rank", "derived", "score"]),
        pd.DataFrame(states, columns=["row", "prefix", "cost"]),
    )
