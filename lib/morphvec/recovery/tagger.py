"""The tagger: a small network on the encoder's vectors, which treebanks have taught."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from morphvec.data.cells import dimension, features, part_of_speech
from morphvec.recovery import settings
from morphvec.recovery.regression import reweighed

PACKAGED = Path(__file__).with_name("tagger.safetensors")
PART_OF_SPEECH = "UPosTag"
UNMARKED = ""  # the first value of each dimension


@cache
def values_of(cell: str) -> dict[str, frozenset[str]]:
    """What a cell says in each dimension that it marks. A proper noun is a noun."""
    values: dict[str, frozenset[str]] = {}
    for feature in features(cell):
        if name := dimension(feature):
            values[name] = values.get(name, frozenset()) | {feature}
    values.pop(PART_OF_SPEECH, None)
    part = part_of_speech(cell)
    return {PART_OF_SPEECH: frozenset([part])} | values if part else values


class Tagger(NamedTuple):
    weights: dict[str, np.ndarray]  # the network's
    values: dict[str, list[str]]  # of each dimension, in the order of the network's outputs
    cells: dict[str, list[str]]  # of the nouns, adjectives and verbs of each language that taught
    encoder: str  # the fingerprint of the one whose vectors it reads

    def save(self, file: Path, **notes: str) -> None:
        """Write it as `safetensors`, a format that holds no code."""
        from safetensors.numpy import save

        about = {name: json.dumps(getattr(self, name)) for name in ("values", "cells", "encoder")}
        file.write_bytes(save(self.weights, about | notes))

    @classmethod
    def load(cls, file: Path = PACKAGED) -> "Tagger":
        from safetensors import safe_open

        with safe_open(file, "numpy") as saved:
            about = [json.loads(saved.metadata()[name]) for name in ("values", "cells", "encoder")]
            return cls({name: saved.get_tensor(name) for name in saved.offset_keys()}, *about)

    def read(self, vectors: np.ndarray, sentences: np.ndarray) -> tuple[dict[str, Any], np.ndarray]:
        """For each dimension, the tokens' chances of each value; and the network's hidden layer."""
        import torch
        from scipy.special import expit, softmax

        from morphvec.recovery.network import Network
        from morphvec.vectors.repeatable import repeatable

        with repeatable(), torch.inference_mode():
            network = Network(vectors.shape[1], *self.weights["output.weight"].T.shape).eval()
            network.load_state_dict({name: torch.tensor(w) for name, w in self.weights.items()})
            hidden = network.hidden(torch.tensor(vectors), torch.tensor(sentences))
            outputs = network.output(hidden).numpy()
        chances = {}
        edges = np.cumsum([len(values) for values in self.values.values()])
        for name, scores in zip(self.values, np.split(outputs, edges[:-1], axis=1), strict=True):
            unmarked = expit(scores[:, :1])
            chances[name] = np.hstack([unmarked, (1 - unmarked) * softmax(scores[:, 1:], axis=1)])
        return chances, hidden.numpy()

    def knows(self, cell: str) -> bool:
        """Whether it was taught a value of the cell in each of its own dimensions."""
        own = values_of(cell)
        return all(own[name] & set(self.values[name]) for name in own.keys() & self.values.keys())

    def _fit(self, name: str, chances: np.ndarray, cells: pd.Index) -> np.ndarray:
        """How well each token fits each of one part of speech's `cells`, in one dimension.

        A cell that is silent there stands for all the values that the other cells do not name. So
        a table that marks only the passive takes the active for its unmarked cells.
        """
        known = self.values[name]
        kind, kinds = pd.factorize(pd.Series([values_of(c).get(name, frozenset()) for c in cells]))
        unnamed = set(known).difference(*kinds)
        meant = np.array([[value in (own or unnamed) for own in kinds] for value in known])
        fits = np.where(meant.any(axis=0), chances @ meant, settings.UNTAUGHT)
        return np.log(fits + 1e-6, dtype=np.float32)[:, kind]

    def cell_chances(
        self, chances: dict[str, np.ndarray], cells: pd.Index, prior: np.ndarray
    ) -> np.ndarray:
        """From `read`'s chances to each cell's. The first column, no cell, gets what is left over.

        The part of speech is decided apart from which of its cells a word has.
        """
        parts = cells.map(part_of_speech)
        result = np.zeros((len(chances[PART_OF_SPEECH]), len(cells)), np.float32)
        for number, part in enumerate(self.values[PART_OF_SPEECH]):
            if part and (own := parts == part).any():
                marked = set().union(*map(values_of, cells[own]))
                scores = np.zeros((len(result), own.sum()), np.float32)
                for name in filter(marked.__contains__, list(self.values)[1:]):
                    scores += self._fit(name, chances[name], cells[own])
                result[:, own] = chances[PART_OF_SPEECH][:, [number]] * reweighed(
                    prior[own], scores
                )
        result[:, 0] = 1 - result.sum(axis=1)
        return result.clip(1e-9)
