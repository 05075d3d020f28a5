"""Twins: cells that nothing in a text tells apart, as Dutch's infinitive and present plural."""

import numpy as np
from scipy.sparse import csr_array

from morphvec.data.cells import features
from morphvec.recovery.lexicon import FIRST_CELL, Lexicon

_STRAY = 2  # so many tokens show nothing
_LEAST = 0.005  # the share of its tokens in which a cell must be shown apart from another


def find_twins(lexicon: Lexicon, tokens: np.ndarray) -> np.ndarray:
    """For each cell, a commoner one that nothing tells it from; or else the cell itself.

    `tokens` are those expected of each reading. Two cells are told apart if each has tokens
    whose form lacks the other, or if other cells with the same difference in features have.
    """
    shape = len(lexicon.forms) + 1, len(lexicon.cells)
    expected = csr_array((tokens, (lexicon.form, lexicon.cell)), shape)
    fills = csr_array((np.ones(len(tokens)), (lexicon.form, lexicon.cell)), shape)
    together, totals = (expected.T @ fills).toarray(), expected.sum(axis=0)
    parts = {cell: features(lexicon.cells[cell]) for cell in range(FIRST_CELL, len(totals))}
    numbers = {own: cell for cell, own in parts.items()}

    def shown(these: np.ndarray, those: np.ndarray) -> bool:
        alone = (totals[these] - together[these, those]).sum()
        return bool(alone > _STRAY + _LEAST * totals[these].sum())

    def told_apart(first: int, second: int) -> bool:
        lost, gained = parts[first] - parts[second], parts[second] - parts[first]
        alike = {
            cell: numbers.get(own - lost | gained) for cell, own in parts.items() if lost <= own
        }
        pairs = [pair for pair in (alike | {first: second}).items() if pair[1] is not None]
        these, those = np.array(pairs).T
        return shown(these, those) and shown(those, these)

    twin, leaders = np.arange(len(totals)), []
    for cell in sorted(parts, key=lambda cell: -totals[cell]):
        mostly_with = (other for other in leaders if together[cell, other] > totals[cell] / 2)
        twin[cell] = next((other for other in mostly_with if not told_apart(other, cell)), cell)
        if twin[cell] == cell:
            leaders.append(cell)
    return twin
