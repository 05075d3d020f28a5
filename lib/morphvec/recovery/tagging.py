"""The tagger at work on one language: what the context says, times what the table allows."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from morphvec.data.cells import agree, part_of_speech
from morphvec.data.corpus import Corpus
from morphvec.recovery import settings
from morphvec.recovery.endings import Endings
from morphvec.recovery.forms import cells_of, count_forms, is_spelt, rows_of
from morphvec.recovery.frequencies import Frequencies
from morphvec.recovery.method import Batch
from morphvec.recovery.tagger import PART_OF_SPEECH, Tagger, values_of
from morphvec.vectors.contextual import Encoder

# Treebanks differ too much in the other dimensions for a new language to be given them.
_COMMON = {PART_OF_SPEECH, *"VerbForm Mood Tense Case Person Number Gender Degree".split()}
_BARE = ["N", "ADJ"]  # a word with no inflectional feature has no cell


def _common_cells(tagger: Tagger) -> list[str]:
    """The cells that two teachers or more have, in the dimensions that they commonly mark."""

    def reduced(cell: str) -> str:
        return ";".join(
            p for p in cell.split(";") if values_of(p).keys() <= _COMMON and "/" not in p
        )

    languages = Counter(cell for own in tagger.cells.values() for cell in set(map(reduced, own)))
    return [cell for cell, number in languages.items() if number > 1 and cell != "V"]


def _cases(cell: str) -> frozenset[str]:
    return values_of(cell).get("Case", frozenset())


def _inventory(tagger: Tagger, language: str, listed: list[str]) -> pd.Series:
    """The cells of a language, each with its prior: the table's, and the teachers' that it lacks.

    A language's own treebank, or else its table, says which cases it has. Any other case is next
    to impossible, and so is a noun with no case where the nouns have them.
    """
    taught = tagger.cells.get(language)
    lacking = [
        cell
        for cell in taught or _common_cells(tagger)
        if not any(agree(cell, other) for other in listed)
    ]
    cells = cells_of([*listed, *lacking])
    own = [cell for cell in taught or listed if part_of_speech(cell) == "N"]
    cases = set().union(*map(_cases, own))

    def is_foreign(cell: str) -> bool:
        if _cases(cell):
            return cases.isdisjoint(_cases(cell))
        return not taught and cell in lacking and part_of_speech(cell) in _BARE

    return pd.Series([1e-5 if cases and is_foreign(cell) else 1.0 for cell in cells], cells)


class Tagging(NamedTuple):
    """A token's answer depends on its own sentence alone."""

    tagger: Tagger
    encoder: Encoder
    table: pd.DataFrame
    inventory: pd.Series
    endings: Endings
    frequencies: Frequencies

    @classmethod
    def prepare(
        cls, tagger: Tagger, encoder: Encoder, table: pd.DataFrame, corpus: Corpus
    ) -> "Tagging":
        inventory = _inventory(tagger, corpus.language, table["cell"].unique().tolist())
        endings = Endings.of_table(table, inventory.index)
        frequencies = Frequencies.estimate(table, inventory.index, count_forms(corpus.folded()))
        return cls(tagger, encoder, table, inventory, endings, frequencies)

    @property
    def cells(self) -> pd.Index:
        return self.inventory.index.drop(_BARE, errors="ignore")

    def _listed(self, forms: pd.Index, rows: pd.DataFrame) -> np.ndarray:
        """For each form and cell, whether the table has that row."""
        rows = rows_of(rows, forms)
        listed = np.zeros((len(forms), len(self.inventory)), bool)
        listed[forms.get_indexer(rows["form"]), self.inventory.index.get_indexer(rows["cell"])] = 1
        return listed

    def _allowed(self, forms: pd.Index, rows: pd.DataFrame) -> np.ndarray:
        """How far each form allows each cell: by its rows if it is listed, and else by its ending."""
        parts = self.inventory.index.map(part_of_speech)
        shares = self.endings.shares(forms, settings.BACKOFF).toarray()
        in_table = self.endings.counts[[0]].toarray()[0] > 0
        # Of a value that no teacher has, the table is the only evidence.
        untaught = np.array([not self.tagger.knows(cell) for cell in self.inventory.index])
        by_ending = np.ones(shares.shape)
        # An ending chooses among a part of speech's cells, since a table may lack a part of speech.
        for part in parts[in_table].unique():
            own = in_table & (parts == part)
            relative = (shares[:, own] + 1e-9) / (shares[:, own] + 1e-9).max(axis=1, keepdims=True)
            hint = np.maximum(relative**settings.ENDING, settings.UNLISTED_CELL)
            by_ending[:, own] = np.where(untaught[own], relative, hint)

        listed = self._listed(forms, rows)
        by_rows = np.where(listed, 1, settings.UNLISTED_CELL ** (1 + untaught))
        allowed = np.where(listed.any(axis=1, keepdims=True), by_rows, by_ending)
        allowed[~is_spelt(forms), 1:] = 0
        return allowed.astype(np.float32)

    def _from_context(self, corpus: Corpus) -> Iterator[Batch]:
        sentences = corpus.tokens["sentence"].to_numpy()
        cells = self.inventory.index
        for places, vectors in self.encoder.vectors(corpus):
            values, hidden = self.tagger.read(vectors, sentences[places])
            chances = self.tagger.cell_chances(values, cells, self.inventory.to_numpy(np.float32))
            yield Batch(places, chances, hidden)

    def read(self, corpus: Corpus, places: np.ndarray) -> Iterator[Batch]:
        words = corpus.folded()
        rows = rows_of(self.table, words.cat.categories)
        bare = self.inventory.index.isin(_BARE)
        for chunk, chances, hidden in self._from_context(corpus):
            asked = np.isin(chunk, places)
            word, forms = pd.factorize(words.iloc[chunk[asked]].astype("str"))
            chances = chances[asked] * self._allowed(forms, rows)[word]
            chances[:, 0] += chances[:, bare].sum(axis=1)
            chances = chances[:, ~bare]
            # Of about the size of a few clues, so that one penalty suits corrections of both kinds.
            inputs = hidden[asked] / np.linalg.norm(hidden[asked], axis=1, keepdims=True).clip(1e-6)
            yield Batch(chunk[asked], chances / chances.sum(axis=1, keepdims=True), 3 * inputs)

    def agreement(self, corpus: Corpus) -> float:
        """How often the tagger alone picks a cell that the table lists for the form.

        It is asked about the start of the text. With no listed token there, the result is 1.
        """
        places, chances, _ = next(self._from_context(corpus))
        word, forms = pd.factorize(corpus.folded().iloc[places].astype("str"))
        listed = self._listed(forms, self.table)[word]
        fits = listed[range(len(listed)), chances.argmax(axis=1)]
        return (fits.sum() + 1) / (listed.any(axis=1).sum() + 1)
