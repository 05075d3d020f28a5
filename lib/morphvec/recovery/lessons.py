"""A text and a table, laid out as what a map from vectors to cells can be learnt from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.preprocessing import OneHotEncoder

from morphvec.data.cells import match
from morphvec.data.corpus import Corpus
from morphvec.vectors.contextual import Encoder

_MOST, _STRETCH = 40_000, 500  # tokens to learn from, and how many of them are drawn together
_PLENTY = 5  # the tokens of a form with more count for less, so that a few don't teach everything
_MODELS = 50_000  # forms of the table, from whose endings other forms' cells are guessed
_PLAUSIBLE = 0.1  # the share of an ending's forms that fill a cell, if it is to be guessed


@dataclass(frozen=True, eq=False)
class Lesson:
    """A row for each token that has cells to choose from. No tag is among these."""

    rows: np.ndarray  # in the corpus
    cells: pd.Index
    allowed: np.ndarray  # 0 for each cell that the token's form can fill, and else minus infinity
    listed: np.ndarray  # whether those cells come from the table, and are not guessed
    weights: np.ndarray
    vectors: np.ndarray
    contexts: csr_array  # the small words before the token, and the kinds of its neighbours
    moments: np.ndarray  # the mean and the variance of the vectors of all the tokens read
    size: int  # their number


def guess_cells(forms: pd.Series, table: pd.DataFrame) -> pd.DataFrame:
    """The cells that each of some unlisted forms may fill, by its longest well-attested ending."""
    models = table["form"].sample(min(_MODELS, len(table)), random_state=0)
    known = table.loc[table["form"].isin(models), ["form", "cell"]].drop_duplicates()
    guesses = []
    for length in (5, 4, 3, 2):
        asked = pd.DataFrame({"form": forms, "ending": forms.str[-length:]})
        alike = known.assign(ending=known["form"].str[-length:])
        alike = alike[alike["ending"].isin(asked["ending"])]
        support = alike.groupby("ending")["form"].transform("nunique")
        share = alike.groupby(["ending", "cell"])["form"].transform("size") / support
        likely = alike.loc[(support >= 8) & (share >= _PLAUSIBLE), ["ending", "cell"]]
        guesses.append(asked.merge(likely.drop_duplicates())[["form", "cell"]])
        forms = forms[~forms.isin(guesses[-1]["form"])]
    return pd.concat(guesses)


def _contexts(forms: pd.Series, sentences: pd.Series, listed: pd.DataFrame) -> csr_array:
    """For each token, clues that cannot show its own ending. Articles and prepositions are small."""
    patterns = forms.map((listed["cell"] + " ").groupby(listed["form"]).sum()).astype("str")
    frequent = forms.map(forms.value_counts()) >= max(4, len(forms) / 3_000)
    small = frequent & (patterns.isna() | (forms.str.len() < 4))
    kinds = forms.where(small, patterns.fillna("-" + forms.str[-2:])).groupby(sentences)
    before, second, after = (kinds.shift(step, fill_value="") for step in (1, 2, -1))
    last = pd.DataFrame({"word": before, "earlier": second, "place": forms.index})
    last = last[small.groupby(sentences).shift(fill_value=True)].reindex(forms.index).ffill(limit=3)
    word, earlier = last["word"].fillna("?"), last["earlier"].fillna("?")
    distance = (forms.index - last["place"].fillna(0)).clip(upper=3).astype("str")
    clues = [before, second, after, word, earlier, word + distance, earlier + " " + word]
    return csr_array(OneHotEncoder(dtype=np.float32).fit_transform(pd.concat(clues, axis=1).values))


def prepare(
    corpus: Corpus, table: pd.DataFrame, readings: pd.DataFrame, encoder: Encoder, seed: int = 0
) -> Lesson:
    """The lesson of a text, or of a sample of a long one. `readings` are the quick learner's."""
    stretch = np.arange(len(corpus.tokens)) // _STRETCH
    drawn = np.random.default_rng(seed).random(stretch[-1] + 1) * len(stretch) < _MOST
    drawn[stretch[readings["token"].iloc[0]]] = True  # so that the lesson is never empty
    read = np.flatnonzero(drawn[stretch])
    forms = pd.Series(corpus.folded().array[read], dtype="str", name="form")
    counts = forms.value_counts()
    listed = table.loc[table["form"].isin(counts.index), ["form", "cell"]].drop_duplicates()
    rare = counts.index[counts <= len(forms) / 2_000].difference(listed["form"]).to_series()
    guessed = guess_cells(rare[rare.str.isalpha() & (rare.str.len() > 4)], table)

    options = forms.rename_axis("place").reset_index().merge(pd.concat([listed, guessed]))
    options = options.assign(token=read[options["place"]]).merge(readings, how="left")
    row, places = pd.factorize(options["place"], sort=True)
    cells = pd.Index(sorted({*options["cell"], *readings["cell"].dropna()}))
    allowed = np.full((len(places), len(cells)), -np.inf, np.float32)
    allowed[row, cells.get_indexer(options["cell"])] = 0

    in_table = forms[places].isin(listed["form"]).to_numpy()
    no_homograph = options["probability"].groupby(row).sum(min_count=1).fillna(1).to_numpy()
    weights = np.minimum(1, np.sqrt(_PLENTY / counts[forms[places]].to_numpy())) * no_homograph
    vectors = np.concatenate([part for _, part in encoder.vectors(corpus, read)], dtype=np.float32)
    moments = np.array([vectors.mean(axis=0), vectors.var(axis=0)])
    sentences = corpus.tokens["sentence"].iloc[read].reset_index(drop=True)
    contexts = _contexts(forms, sentences, listed.sort_values("cell"))[places]
    rows, vectors = read[places], vectors[places]
    return Lesson(rows, cells, allowed, in_table, weights, vectors, contexts, moments, len(read))


def with_gold(lesson: Lesson, corpus: Corpus) -> Lesson:
    """For the supervised ceiling alone: the lesson in which only a token's gold cell is allowed."""
    golds = corpus.tokens["cell"].array[lesson.rows]
    allowed, weights = lesson.allowed.copy(), np.zeros(len(golds))
    for row in np.flatnonzero(pd.notna(golds)):
        if cells := match(golds[row], lesson.cells[allowed[row] == 0], corpus.language):
            allowed[row, ~lesson.cells.isin(cells)], weights[row] = -np.inf, 1
    return replace(lesson, allowed=allowed, weights=weights)
