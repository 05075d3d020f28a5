"""`CellModel`: from what has been learnt to each token's probabilities, and its label."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from morphvec.data.corpus import Corpus
from morphvec.data.readers.text import tokenize
from morphvec.errors import check_kind
from morphvec.recovery.contexts import Contexts
from morphvec.recovery.learning import State
from morphvec.recovery.lexicon import FIRST_CELL, NOUN, OTHER, shares
from morphvec.recovery.priors import markedness

type Encoder = bool | str | os.PathLike[str] | None
_TRUST = 0.6  # the power of a learnt prior: EM is surer of a form's mix than a new token warrants
_WELL_SHOWN = 0.2  # the share of tokens that must show a contrast for it to be trusted in full


@dataclass(frozen=True, eq=False)
class CellModel:
    """The quick learner after learning, with the encoder that is to refine its answers, if any."""

    state: State
    before: State  # what it knew before it read the corpus
    table: pd.DataFrame
    corpus: Corpus
    encoder: Encoder
    seed: int
    # A huge table is cut to one corpus's lexemes. This then gives the model for another text.
    for_text: Callable[[Corpus], "CellModel"] | None = None

    def as_corpus(self, text: Corpus | str) -> Corpus:
        """A corpus as it is, and a string as a text in the model's language."""
        if isinstance(text, str):
            language = self.corpus.language
            return Corpus.from_tokens("the text", tokenize([text], language), language)
        check_kind("corpus", text, Corpus, "read_corpus")
        return text

    def _covering(self, corpus: Corpus) -> "CellModel":
        if self.for_text is None or corpus is self.corpus:
            return self
        return replace(self.for_text(corpus), encoder=self.encoder)

    def contexts(self, corpus: Corpus) -> Contexts:
        """A corpus as this model sees it."""
        return Contexts(corpus, self.state.lexicon, self.state.classes)

    def _weigh(self, forms: np.ndarray, places: np.ndarray, clues: csr_array) -> pd.DataFrame:
        """The readings of the tokens at `places`: first as another word, and then in each cell.

        The less the text shows a cell apart from the likeliest one, the more their odds are left
        to markedness. Otherwise EM grows sure of contrasts that it has made up.
        """
        state = self.state
        token, reading = state.lexicon.readings(forms[places])
        cell, prior = state.lexicon.cell[reading], state.prior[reading]
        suitability = state.suitability(clues)[token, cell].astype(float)
        outside = np.bincount(token, shares(suitability * prior, token) * (cell < FIRST_CELL))
        outside = outside.clip(max=1 - 1e-9)[token]
        guess = markedness(state.lexicon.cells)[cell] * (cell >= FIRST_CELL)
        learnt = suitability * (prior / guess.clip(1e-12)) ** _TRUST * (cell >= FIRST_CELL)
        best = pd.Series(learnt * guess).groupby(token).idxmax().to_numpy(int)[token]
        shown = (state.shown[cell[best], cell] / _WELL_SHOWN).clip(max=1)
        among_cells = shares(guess * (learnt / learnt[best]) ** shown, token)
        probability = np.where(cell == OTHER, outside, (1 - outside) * among_cells)
        columns = {"token": places[token], "cell": state.lexicon.cells[cell]}
        return pd.DataFrame(columns | {"probability": probability})[cell != NOUN]

    def quick_readings(self, corpus: Corpus, syncretic: bool = True) -> pd.DataFrame:
        """The quick learner's `readings`: of the syncretic tokens, or else of the unambiguous."""
        contexts, cells = self.contexts(corpus), self.state.lexicon.cell_counts()
        places = np.flatnonzero((cells > 1 if syncretic else cells == 1)[contexts.forms])
        batches = self.state.clues(contexts, places)
        parts = [self._weigh(contexts.forms, *batch) for batch in batches]
        return pd.concat(parts, ignore_index=True)

    def readings(self, text: Corpus | str) -> pd.DataFrame:
        """The `probability` of each `cell` of each syncretic `token`. Another word has no cell."""
        corpus = self.as_corpus(text)
        model = self._covering(corpus)
        readings = model.quick_readings(corpus)
        if not self.encoder or readings.empty:
            return readings
        from morphvec.recovery.encoded import refine

        return refine(corpus, model.table, readings, self.encoder, self.seed)

    def lexemes(self, corpus: Corpus, readings: pd.DataFrame) -> pd.Series:
        """The lexeme of each reading. Of several with that form in that cell, it is the commonest."""
        lexicon = self.state.lexicon
        form = lexicon.look_up(corpus.folded())[readings["token"]].astype(int)
        cell = lexicon.number(readings["cell"])
        width = len(lexicon.cells)
        reading = (lexicon.form * width + lexicon.cell).searchsorted(form * width + cell)
        names = lexicon.lexemes[self.state.lexeme[reading].clip(0)]
        return pd.Series(names, readings.index).where(readings["cell"].notna())

    def choose(self, corpus: Corpus, readings: pd.DataFrame) -> pd.DataFrame:
        """The labels that follow from a table such as `readings` gives."""
        cells = readings.dropna(subset="cell")
        by_token = cells.groupby("token")["probability"]
        in_table, best = by_token.sum(), cells.loc[by_token.idxmax()]
        best = best.assign(lexeme=self.lexemes(corpus, best)).set_index("token")
        homograph = (1 - in_table).clip(0, 1)
        labels = {
            "form": corpus.tokens["form"].iloc[best.index].astype("str"),
            "cell": best["cell"].mask(homograph > 0.5),
            "probability": (best["probability"] / in_table).mask(homograph > 0.5, homograph),
            "lexeme": best["lexeme"].mask(homograph > 0.5),
            "homograph": homograph,
        }
        return pd.DataFrame(labels).rename_axis(None)

    def label(self, text: Corpus | str) -> pd.DataFrame:
        """What `recover_cells` gives, and `homograph`: the chance that the token is another word."""
        corpus = self.as_corpus(text)
        model = self._covering(corpus)
        return model.choose(corpus, model.readings(corpus))

    def twins(self, corpus: Corpus) -> pd.DataFrame:
        """Each `cell` and `twin` that the quick learner cannot tell apart, with the tokens at stake."""
        lexicon = self.state.lexicon
        counts = np.bincount(lexicon.look_up(corpus.folded()), minlength=len(lexicon.forms) + 1)
        readings = pd.DataFrame({"form": lexicon.form, "cell": lexicon.cell})
        readings = readings.assign(
            tokens=(counts * self.state.in_table()).round().astype(int)[lexicon.form]
        ).query("tokens > 0")
        followers = readings.assign(twin=readings["cell"], cell=self.state.twin[readings["cell"]])
        shared = followers.query("cell != twin").merge(readings)
        pairs = shared.groupby(["cell", "twin"], as_index=False)["tokens"].sum()
        guess = markedness(lexicon.cells)
        odds = guess[pairs["twin"]] / guess[pairs["cell"]]
        order = np.argsort(-pairs["tokens"] * np.minimum(odds, 1 / odds), kind="stable")
        named = pairs.assign(cell=lexicon.cells[pairs["cell"]], twin=lexicon.cells[pairs["twin"]])
        return named.iloc[order].reset_index(drop=True)
