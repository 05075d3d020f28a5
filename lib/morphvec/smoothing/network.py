"""The small network that estimates a word's vector from its relatives.

It is taught with words whose vectors are sound: each is hidden in turn, and must be rebuilt. So it
learns from the space itself which likenesses of spelling to trust, and what each affix adds.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.functional import embedding_bag, mse_loss, normalize

from morphvec.cache import progress

AFFIX_SLOTS = 2**14  # affixes are hashed into so many
_PAIR = 32  # numbers that describe a word and one relative
_HIDDEN = 384  # the width of the layer that finds the shift
_EPOCHS = 4
_STEPS = 200  # in each epoch
_RATE = 6e-3


class Evidence(NamedTuple):
    """What is known of some words: a row for each word, and a column for each of its relatives."""

    relatives: np.ndarray  # rows of the space; -1 where a word has no more
    likeness: np.ndarray  # numbers that describe the two spellings
    affixes: np.ndarray

    def take(self, rows: np.ndarray) -> "Evidence":
        return Evidence(*(part[rows] for part in self))


class Network(nn.Module):
    """A weighted sum of the relatives, moved by a shift."""

    def __init__(self, vectors: np.ndarray, features: int) -> None:
        super().__init__()
        size = vectors.shape[1]
        self.vectors = torch.from_numpy(vectors)
        self.spelling = nn.Linear(features, _PAIR)
        self.affixes = nn.Parameter(torch.zeros(AFFIX_SLOTS, _PAIR))
        self.first_look = nn.Linear(_PAIR, 1)
        self.agreement = nn.Linear(1, _PAIR)
        self.others = nn.Linear(_PAIR, _PAIR)
        self.second_look = nn.Sequential(nn.Linear(_PAIR, _PAIR), nn.ReLU(), nn.Linear(_PAIR, 1))
        self.none = nn.Sequential(nn.Linear(_PAIR, _PAIR), nn.ReLU(), nn.Linear(_PAIR, 1))
        shift = nn.Linear(_HIDDEN, size)
        self.shift = nn.Sequential(
            nn.Linear(size + _PAIR, _HIDDEN), nn.GELU(), nn.Dropout(0.1), shift
        )
        nn.init.zeros_(shift.weight)
        nn.init.zeros_(shift.bias)

    def forward(self, known: Evidence) -> tuple[torch.Tensor, torch.Tensor]:
        """Each word's estimate, which is longer the surer it is, and its relatives' weights."""
        rows, likeness, affixes = map(torch.from_numpy, known)
        relatives = self.vectors[rows]
        absent = -1e4 * (rows < 0)  # a score that gives an empty column no weight
        pairs = self.spelling(likeness)
        usual = embedding_bag(affixes.flatten(0, 1), self.affixes, mode="sum")
        pairs = (pairs + 3 * usual.view_as(pairs)).relu()

        # Spelling alone gives a first guess at the word's vector.
        first_scores = self.first_look(pairs)[..., 0] + absent
        first_weights = first_scores.softmax(1)[:, None] * (rows >= 0)[:, None]
        guess = normalize(first_weights @ relatives, dim=2)
        best_pair = first_weights @ pairs

        # Relatives that agree with that guess may gain. The last score is for trusting none.
        cosines = (guess @ relatives.mT).mT
        seen_again = pairs + self.agreement(5 * cosines) + self.others(best_pair)
        scores = self.second_look(seen_again)[..., 0] + absent
        shares = torch.cat([scores, self.none(best_pair[:, 0]) + 2], 1).softmax(1)
        weights = 2 * shares[:, None, :-1]  # a compound may need all of both its parts

        mixed = (weights @ relatives)[:, 0]
        scale = self.vectors.shape[1] ** 0.5  # gives a unit vector's numbers a spread of 1
        clues = torch.cat([scale * mixed, (weights @ pairs)[:, 0]], 1)
        return mixed + self.shift(clues) / scale, weights[:, 0]


def teach(vectors: np.ndarray, known: Evidence, truth: np.ndarray) -> dict[str, np.ndarray]:
    """The weights of a network that rebuilds the unit vectors `truth` from what is `known`."""
    network = Network(vectors, known.likeness.shape[2])
    rng = np.random.default_rng(0)
    steps = int(np.clip(len(truth) // 32, 1, _STEPS))
    batches = [
        rows for _ in range(_EPOCHS) for rows in np.array_split(rng.permutation(len(truth)), steps)
    ]
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for rows in progress(batches, "Learning to smooth"):
        estimates, _ = network(known.take(rows))
        optimiser.zero_grad()
        mse_loss(estimates, torch.from_numpy(truth[rows]), reduction="sum").backward()
        optimiser.step()
        schedule.step()
    return {name: weights.numpy() for name, weights in network.state_dict().items()}


def restore(vectors: np.ndarray, features: int, weights: dict[str, np.ndarray]) -> Network:
    """The network whose `weights` were taught on these vectors."""
    with torch.random.fork_rng():  # making the layers draws random numbers
        network = Network(vectors, features)
    network.load_state_dict({name: torch.from_numpy(part) for name, part in weights.items()})
    return network.eval().requires_grad_(False)
