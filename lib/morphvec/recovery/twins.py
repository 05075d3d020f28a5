"""Twins: cells that nothing in a text tells apart, as Dutch's infinitive and present plural."""

from functools import cache
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from morphvec.data.cells import features
from morphvec.recovery.lexicon import FIRST_CELL, Lexicon

_STRAY = 2  # so many tokens show nothing
_LEAST = 0.005  # the share of its tokens in which a cell must be shown apart from another


def compare_cells(lexicon: Lexicon, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each two cells, the share of tokens that show them apart; and each cell's twin.

    `tokens` are those expected of each reading. The text may show the difference, or a part of it,
    in any pair of cells: *mangerai* and *mangeras* show 1 against 2. A cell's twin is a commoner
    one that nothing tells it from, or else the cell itself.
    """
    shape = len(lexicon.forms) + 1, len(lexicon.cells)
    expected = csr_array((tokens, (lexicon.form, lexicon.cell)), shape)
    fills = csr_array((np.ones(len(tokens)), (lexicon.form, lexicon.cell)), shape)
    together, totals = (expected.T @ fills).toarray(), expected.sum(axis=0)
    parts = {cell: features(lexicon.cells[cell]) for cell in range(FIRST_CELL, len(totals))}
    numbers = {own: cell for cell, own in parts.items()}

    @cache
    def alone(lost: frozenset[str], gained: frozenset[str]) -> float:
        """The share of the tokens with `lost` whose form would change if that became `gained`."""
        others = {cell: own - lost | gained for cell, own in parts.items() if lost <= own}
        cells = [cell for cell, other in others.items() if other in numbers]
        shared = together[cells, [numbers[others[cell]] for cell in cells]].sum()
        return max(0, totals[cells].sum() - shared - _STRAY) / (totals[cells].sum() + 1)

    shown = np.ones(together.shape, np.float32)
    for first, second in np.argwhere(np.triu(together[FIRST_CELL:, FIRST_CELL:], 1)) + FIRST_CELL:
        lost, gained = parts[first] - parts[second], parts[second] - parts[first]
        singly = [(frozenset([one]), frozenset([other])) for one, other in product(lost, gained)]
        both_ways = (min(alone(*pair), alone(*pair[::-1])) for pair in [(lost, gained), *singly])
        shown[first, second] = shown[second, first] = max(both_ways)
    twin, leaders = np.arange(len(totals)), list[int]()
    for cell in sorted(parts, key=lambda cell: -totals[cell]):
        alike = (together[cell] > totals[cell] / 2) & (shown[cell] < _LEAST)
        twin[cell] = next((other for other in leaders if alike[other]), cell)
        if twin[cell] == cell:
            leaders.append(cell)
    return shown, twin
