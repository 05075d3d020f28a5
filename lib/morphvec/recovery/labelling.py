"""`CellModel`: from a method's chances to the tables of readings and labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from morphvec.data.cells import part_of_speech
from morphvec.data.corpus import Corpus
from morphvec.data.readers.text import tokenize
from morphvec.data.review import answers
from morphvec.errors import check_kind
from morphvec.recovery import settings
from morphvec.recovery.forms import NO_CELL, is_spelt, rows_of
from morphvec.recovery.method import Method
from morphvec.recovery.tagging import Tagging
from morphvec.recovery.twins import find_twins

_ALTERNATIVES = 3  # beside a label
_PLAUSIBLE = 0.02  # the least chance of one


def _missing_for_no_cell(cells: pd.Index) -> pd.api.extensions.ExtensionArray:
    return cells.where(cells != NO_CELL).array


@dataclass(frozen=True, eq=False)
class CellModel:
    """A method that is ready to label, with the table and the corpus that it was made for."""

    method: Method
    table: pd.DataFrame
    corpus: Corpus
    corrections: pd.DataFrame  # of that corpus's tokens
    seed: int

    @property
    def cells(self) -> pd.Index:
        """The cells that it can give."""
        return self.method.cells[1:]

    @property
    def uses_tagger(self) -> bool:
        """Whether the answers come from the tagger, which treebanks have taught."""
        return isinstance(getattr(self.method, "method", self.method), Tagging)

    def as_corpus(self, text: Corpus | str) -> Corpus:
        """A corpus as it is, and a string as a text in the model's language."""
        if isinstance(text, str):
            language = self.corpus.language
            return Corpus.from_tokens("the text", tokenize([text], language), language)
        check_kind("corpus", text, Corpus, "read_corpus")
        return text

    def _corrected(self, corpus: Corpus) -> pd.Series:
        """The user's cells, if this is the text that they corrected."""
        tokens = self.corpus.tokens["form"]
        same = len(self.corrections) and corpus.tokens["form"].equals(tokens)
        return self.corrections["cell"] if same else self.corrections["cell"][:0]

    def _rows(self, corpus: Corpus) -> tuple[np.ndarray, pd.DataFrame]:
        """Each token's form as a number, and the table's rows for those forms, commonest first."""
        words = corpus.folded()
        forms = words.cat.categories
        rows = rows_of(self.table, forms)
        rows = rows.iloc[np.argsort(-self.method.frequencies.expected(rows), kind="stable")]
        rows = rows.drop_duplicates(["form", "cell"])
        return words.cat.codes.to_numpy(), rows.assign(form=forms.get_indexer(rows["form"]))

    def _lexemes(self, corpus: Corpus, tokens: np.ndarray, cells: pd.Series) -> pd.DataFrame:
        """For some tokens in some cells: the `lexeme`, and whether that row is `listed`.

        Where the table has the form but not in that cell, it is the form's lexeme of that part of
        speech.
        """
        form, rows = self._rows(corpus)
        cell, labels = pd.factorize(pd.concat([rows["cell"], cells]).fillna(NO_CELL))
        part = pd.factorize(labels.map(part_of_speech).where(labels != NO_CELL, "none"))[0][cell]
        forms = np.concatenate([rows["form"], form[tokens]]).astype(np.int64) * len(labels)
        found = []
        for key in (forms + cell, forms + part):
            listed, first = np.unique(key[: len(rows)], return_index=True)
            found.append(np.append(first, -1)[pd.Index(listed).get_indexer(key[len(rows) :])])
        row = np.where(found[0] < 0, found[1], found[0])
        lexemes = rows["lexeme"].array.take(row, allow_fill=True)
        return pd.DataFrame({"lexeme": lexemes, "listed": found[0] >= 0}, cells.index)

    def _chances(
        self, corpus: Corpus, places: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        spelt = is_spelt(corpus.tokens["form"].cat.categories)[corpus.tokens["form"].cat.codes]
        for batch in self.method.read(corpus, places):
            batch.chances[~spelt[batch.places]] = np.arange(len(self.method.cells)) == 0
            yield batch.places, batch.chances

    def _with_corrections(self, readings: pd.DataFrame, corrected: pd.Series) -> pd.DataFrame:
        """The readings, in which each corrected token has just the user's."""
        if corrected.empty:
            return readings
        certain = corrected.rename_axis("token").reset_index().assign(probability=1.0)
        both = pd.concat([readings[~readings["token"].isin(corrected.index)], certain])
        return both.sort_values("token", kind="stable", ignore_index=True)

    def all_readings(self, text: Corpus | str) -> pd.DataFrame:
        """The `probability` and `lexeme` of each likely `cell` of every `token` that is a word."""
        corpus = self.as_corpus(text)
        parts = []
        for places, chances in self._chances(corpus, np.flatnonzero(corpus.word_mask())):
            kept = chances * (chances >= settings.NEGLIGIBLE * chances.max(axis=1, keepdims=True))
            parts.append(self._as_table(places, kept, kept > 0))
        readings = self._with_corrections(
            pd.concat(parts, ignore_index=True), self._corrected(corpus)
        )
        lexemes = self._lexemes(corpus, readings["token"].to_numpy(), readings["cell"])
        return readings.assign(lexeme=lexemes["lexeme"])

    def _as_table(self, places: np.ndarray, chances: np.ndarray, kept: np.ndarray) -> pd.DataFrame:
        row, column = kept.nonzero()
        weights = chances[row, column].astype(float)
        return pd.DataFrame(
            {
                "token": places[row],
                "cell": _missing_for_no_cell(self.method.cells).take(column),
                "probability": weights / np.bincount(row, weights)[row],
            }
        )

    def readings(self, text: Corpus | str) -> pd.DataFrame:
        """The `probability` of each `cell` of each syncretic `token`.

        A part of speech that the table lacks counts as another word, which has no cell.
        """
        corpus = self.as_corpus(text)
        form, rows = self._rows(corpus)
        cells = self.method.cells
        rows = rows[rows["form"].duplicated(keep=False)]
        places = np.flatnonzero(np.isin(form, rows["form"]))
        listed = rows["form"].to_numpy(np.int64) * len(cells) + cells.get_indexer(rows["cell"])
        parts_of_speech = set(map(part_of_speech, self.table["cell"].unique()))
        outside = ~cells.map(part_of_speech).isin(parts_of_speech) & (cells != NO_CELL)
        parts = []
        for tokens, chances in self._chances(corpus, places):
            chances[:, 0] += chances[:, outside].sum(axis=1)
            chances[:, outside] = 0
            keys = form[tokens, None].astype(np.int64) * len(cells) + np.arange(len(cells))
            kept = np.isin(keys, listed) | (chances >= settings.NEGLIGIBLE) | (cells == NO_CELL)
            parts.append(self._as_table(tokens, chances, kept))
        corrected = self._corrected(corpus)
        readings = pd.concat(parts, ignore_index=True)
        return self._with_corrections(readings, corrected[corrected.index.isin(places)])

    def choose(self, corpus: Corpus, readings: pd.DataFrame) -> pd.DataFrame:
        """The labels that follow from a table such as `readings` gives."""
        token, tokens = pd.factorize(readings["token"].to_numpy(), sort=True)
        chances = readings["probability"].to_numpy()
        named = readings["cell"].notna().to_numpy()
        in_table = np.bincount(token, chances * named, len(tokens))
        order = np.lexsort([-np.where(named, chances, -1), token])
        best = order[token[order].searchsorted(range(len(tokens)))]
        homograph = (1 - in_table).clip(0, 1)
        cells = pd.Series(readings["cell"].array[best], tokens).mask(homograph > 0.5)
        labels = {
            "form": corpus.tokens["form"].iloc[tokens].astype("str"),
            "cell": cells,
            "probability": np.where(cells.isna(), homograph, chances[best] / in_table.clip(1e-12)),
            "lexeme": self._lexemes(corpus, tokens, cells)["lexeme"],
            "homograph": homograph,
        }
        return pd.DataFrame(labels)

    def label(self, text: Corpus | str) -> pd.DataFrame:
        """What `recover_cells` gives, and `homograph`: the chance that the token is another word."""
        corpus = self.as_corpus(text)
        labels = self.choose(corpus, self.readings(corpus))
        corrected = self._corrected(corpus)
        if len(corrected):
            sources = self._sources(corpus, labels.index.to_numpy(), labels["cell"])
            return labels.assign(source=sources["source"])
        return labels

    def _sources(self, corpus: Corpus, tokens: np.ndarray, cells: pd.Series) -> pd.DataFrame:
        """The `lexeme` of each label, and its `source`."""
        found = self._lexemes(corpus, tokens, cells)
        source = np.where(found["listed"], "table", "guess").astype(object)
        source[np.isin(tokens, self._corrected(corpus).index)] = "correction"
        return found.assign(source=pd.array(source, dtype="str"))[["lexeme", "source"]]

    def label_all(self, text: Corpus | str) -> pd.DataFrame:
        """What `annotate` gives."""
        corpus = self.as_corpus(text)
        names = self.method.cells.where(self.method.cells != NO_CELL, answers.NO_CELL)
        parts = []
        for places, chances in self._chances(corpus, np.flatnonzero(corpus.word_mask())):
            ranked = np.argsort(-chances, axis=1, kind="stable")[:, : 1 + _ALTERNATIVES]
            likeliest = np.take_along_axis(chances, ranked, axis=1)
            others = np.where(likeliest >= _PLAUSIBLE, ranked, -1)[:, 1:]
            kind, kinds = pd.factorize(
                pd.MultiIndex.from_arrays([*others.T, np.full(len(others), -1)])
            )
            spelt = [" | ".join(names[n] for n in each if n >= 0) for each in kinds]
            columns = {
                "cell": _missing_for_no_cell(self.method.cells).take(ranked[:, 0]),
                "probability": likeliest[:, 0].astype(float).clip(max=1),
                "alternatives": pd.array(spelt, dtype="str").take(kind),
            }
            parts.append(pd.DataFrame(columns, places))
        labels = pd.concat(parts)
        corrected = self._corrected(corpus)
        if len(corrected):
            certain = corrected.to_frame().assign(probability=1.0, alternatives="")
            labels = pd.concat(
                [labels.drop(corrected.index, errors="ignore"), certain]
            ).sort_index()
        tokens = labels.index.to_numpy()
        labels = labels.join(self._sources(corpus, tokens, labels["cell"])).rename_axis(None)
        labels["form"] = corpus.tokens["form"].iloc[tokens].astype("str")
        return labels[["form", "cell", "probability", "lexeme", "source", "alternatives"]]

    def twins(self, corpus: Corpus) -> pd.DataFrame:
        """Each `cell` and `twin` that no form of the text tells apart, with the `tokens` at stake."""
        return find_twins(self.as_corpus(corpus), self.table, self.method.frequencies)
