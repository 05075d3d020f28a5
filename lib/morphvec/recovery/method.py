"""What the three methods have in common: each gives tokens their chances of being in each cell."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from morphvec.data.corpus import Corpus
from morphvec.recovery.frequencies import Frequencies


class Batch(NamedTuple):
    """Some tokens, as a method has read them."""

    places: np.ndarray  # their rows in the corpus
    chances: np.ndarray  # a row for each token, which adds up to 1, and a column for each cell
    inputs: Any  # what the method saw of their contexts, for corrections to learn from


class Method(Protocol):
    @property
    def cells(self) -> pd.Index:
        """The answers that it can give. The first is no cell."""

    @property
    def frequencies(self) -> Frequencies:
        """By these, a form that two lexemes share goes to the commoner."""

    def read(self, corpus: Corpus, places: np.ndarray) -> Iterator[Batch]:
        """The tokens at some ascending `places`, in order."""
