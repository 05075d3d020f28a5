"""Twins: cells that nothing in a text tells apart, as Dutch's infinitive and present plural."""

from functools import cache
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from morphvec.data.cells import features
from morphvec.recovery.lexicon import FIRST_CELL, Lexicon

_STRAY = 2  # so many tokens show nothing
_LEAST = 0.005  # the share of its tokens in which a cell must be shown apart from another


def find_twins(lexicon: Lexicon, tokens: np.ndarray) -> np.ndarray:
    """For each cell, a commoner one that nothing tells it from; or else the cell itself.

    `tokens` are those expected of each reading. Two cells are told apart if the text shows their
    difference, or a part of it, in any pair of cells: *mangerai* and *mangeras* show 1 against 2.
    """
    shape = len(lexicon.forms) + 1, len(lexicon.cells)
    expected = csr_array((tokens, (lexicon.form, lexicon.cell)), shape)
    fills = csr_array((np.ones(len(tokens)), (lexicon.form, lexicon.cell)), shape)
    together, totals = (expected.T @ fills).toarray(), expected.sum(axis=0)
    parts = {cell: features(lexicon.cells[cell]) for cell in range(FIRST_CELL, len(totals))}
    numbers = {own: cell for cell, own in parts.items()}

    @cache
    def shown(lost: frozenset[str], gained: frozenset[str]) -> bool:
        """Whether cells with `lost` have forms that they don't share when it turns to `gained`."""
        others = {cell: own - lost | gained for cell, own in parts.items() if lost <= own}
        cells = [cell for cell, other in others.items() if other in numbers]
        shared = together[cells, [numbers[others[cell]] for cell in cells]].sum()
        return bool((1 - _LEAST) * totals[cells].sum() - shared > _STRAY)

    def told_apart(first: int, second: int) -> bool:
        lost, gained = parts[first] - parts[second], parts[second] - parts[first]
        singly = [(frozenset([one]), frozenset([other])) for one, other in product(lost, gained)]
        return any(shown(*pair) and shown(*pair[::-1]) for pair in [(lost, gained), *singly])

    twin, leaders = np.arange(len(totals)), list[int]()
    for cell in sorted(parts, key=lambda cell: -totals[cell]):
        mostly_with = (other for other in leaders if together[cell, other] > totals[cell] / 2)
        twin[cell] = next((other for other in mostly_with if not told_apart(other, cell)), cell)
        if twin[cell] == cell:
            leaders.append(cell)
    return twin
