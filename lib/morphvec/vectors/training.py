"""Word vectors from a corpus: everything around the two trainers."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.data.corpus import Corpus, fold, is_word
from morphvec.errors import MorphvecError, check_kind, check_share, check_whole, unknown
from morphvec.vectors.reference import gensim_skip_gram
from morphvec.vectors.shared import shared_skip_gram

# A tagged space spells *walked* as walked/PST or walked/PTCP. Words are lower case, so no word
# of a corpus can be mistaken for one of these.
MARKS = {PRETERIT: "/PST", PARTICIPLE: "/PTCP"}
TRAINERS = {"shared": shared_skip_gram, "gensim": gensim_skip_gram}
_LONGEST_SENTENCE = 10_000  # gensim ignores the rest of a longer one, so those are cut up
_FEWEST_TO_SHARE = 100  # among fewer words a window's negatives repeat, and shared steps overshoot


@dataclass(frozen=True)
class Settings:
    """gensim's parameters, with the paper's values. The paper leaves the last five open."""

    seed: int = 0
    vector_size: int = 152
    window: int = 7
    min_count: int = 20
    epochs: int = 10
    negative: int = 15
    sample: float = 1e-3
    alpha: float = 0.025
    min_alpha: float = 1e-4
    ns_exponent: float = 0.75
    workers: int = 1

    def __post_init__(self) -> None:
        check_whole("seed", self.seed, 0)
        check_whole("min_count", self.min_count)
        for name in ("vector_size", "window", "epochs", "negative", "workers"):
            check_whole(name, getattr(self, name), 1, 2_000)
        for name in ("alpha", "min_alpha", "ns_exponent"):
            check_share(name, getattr(self, name))
        if not isinstance(self.sample, Real) or not 0 <= float(self.sample) < np.inf:
            raise MorphvecError(
                f"sample must be a share of the text, or from 1 up a count, not {self.sample!r}."
            )

    def for_trainer(self) -> dict[str, Any]:
        """As plain numbers, since they key the cache. `workers` is there only if there are several."""
        plain = {name: type(getattr(Settings, name))(value) for name, value in asdict(self).items()}
        del plain["min_count"]
        if self.workers == 1:
            del plain["workers"]
        return plain


def _number_tokens(corpus: Corpus, tagged: bool) -> tuple[np.ndarray, pd.Series]:
    """A number for each token, and the key that each number stands for (missing: punctuation)."""
    check_kind("corpus", corpus, Corpus, "mv.read_corpus")
    forms, cells = corpus.tokens["form"].cat, corpus.tokens["cell"]
    words = [fold(form) if is_word(form) else None for form in forms.categories.tolist()]
    marks = ["", *MARKS.values()] if tagged else [""]
    numbers = forms.codes.to_numpy().astype(np.int32)
    if tagged:
        if not cells.isin(list(MARKS)).any():
            raise MorphvecError(
                f"{corpus.name} has no tokens tagged as preterits or participles. Use a tagged "
                "corpus, or add spaCy's tags with tagset='spacy'."
            )
        for place, cell in enumerate(MARKS, 1):
            numbers[(cells == cell).to_numpy()] += place * len(words)
    return numbers, pd.Series(
        [word and word + mark for mark in marks for word in words], dtype="str"
    )


def _count(numbers: np.ndarray, keys: pd.Series) -> pd.Series:
    counts = np.zeros(len(keys), np.int64)
    np.add.at(counts, numbers, 1)
    totals = pd.Series(counts).groupby(keys).sum()
    return totals[totals > 0].sort_values(ascending=False, kind="stable")


def count_words(corpus: Corpus, tagged: bool = False) -> pd.Series:
    """The frequency of each key that a space could hold, commonest first."""
    return _count(*_number_tokens(corpus, tagged))


def _encode(
    corpus: Corpus, tagged: bool, min_count: int
) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    """The frequent words as numbers, the span of each sentence among them, and their counts."""
    numbers, keys = _number_tokens(corpus, tagged)
    counts = _count(numbers, keys)
    counts = counts[counts >= min_count]
    if len(counts) < 2:
        raise MorphvecError(
            f"{corpus.name} is too small: fewer than two words occur {min_count} times. "
            "Use more text, or lower min_count."
        )
    numbers = counts.index.get_indexer(keys).astype(np.int32)[numbers]
    kept = numbers >= 0
    edges = np.append(0, np.cumsum(kept, dtype=np.int32)[corpus.bounds()[1:] - 1])
    long = np.flatnonzero(np.diff(edges) > _LONGEST_SENTENCE)
    cuts = [np.arange(edges[row], edges[row + 1], _LONGEST_SENTENCE) for row in long]
    edges = np.unique(np.concatenate([edges, *cuts]))
    return numbers[kept], np.column_stack([edges[:-1], edges[1:]]), counts


def check_options(options: Mapping[str, Any]) -> tuple[str, Settings]:
    """The trainer and the settings that `train_vectors`'s keywords ask for."""
    known = [field.name for field in fields(Settings)]
    for name in options:
        if name not in (*known, "tagged", "trainer"):
            raise unknown("training parameter", name, [*known, "tagged", "trainer"])
    if (trainer := options.get("trainer", "shared")) not in TRAINERS:
        raise unknown("trainer", trainer, TRAINERS)
    return trainer, Settings(**{name: options[name] for name in known if name in options})


def _space(counts: pd.Series, vectors: np.ndarray, contexts: np.ndarray) -> KeyedVectors:
    if not np.isfinite(vectors).all():
        raise MorphvecError("Training diverged. Lower alpha, the learning rate.")
    space = KeyedVectors(vectors.shape[1])
    space.add_vectors(counts.index.tolist(), vectors)
    space.expandos["count"] = counts.to_numpy(copy=True)
    space.context_vectors = contexts
    return space


def train_many(jobs: Iterable[tuple[Corpus, Mapping[str, Any]]]) -> list[KeyedVectors]:
    """A space for each (corpus, keywords of `train_vectors`), trained side by side."""
    checked = [
        (corpus, options.get("tagged", False), *check_options(options)) for corpus, options in jobs
    ]
    calls: dict[str, list[tuple[Any, ...]]] = {}
    vocabularies = []
    for corpus, tagged, trainer, settings in checked:
        ids, spans, counts = _encode(corpus, tagged, settings.min_count)
        trainer = trainer if len(counts) >= _FEWEST_TO_SHARE else "gensim"
        # A corpus comes sorted by genre or by headword, and the last part would weigh most.
        spans = np.random.default_rng(settings.seed).permutation(spans)
        calls.setdefault(trainer, []).append(
            (ids, spans, counts.to_numpy(), settings.for_trainer())
        )
        vocabularies.append((trainer, counts))
    trained = {
        trainer: iter(TRAINERS[trainer].many(batch, "Training spaces"))
        for trainer, batch in calls.items()
    }
    return [_space(counts, *next(trained[trainer])) for trainer, counts in vocabularies]


def train_vectors(
    corpus: Corpus, tagged: bool = False, seed: int = 0, *, trainer: str = "shared", **settings: Any
) -> KeyedVectors:
    """Skip-gram vectors for a corpus's words, in lower case and without punctuation.

    With `tagged`, preterits and past participles get keys of their own (`MARKS`). `settings` are
    those of `Settings`. The same seed gives the same vectors, and the result is cached. The
    context vectors are in the attribute `context_vectors`.
    """
    return train_many([(corpus, {"tagged": tagged, "seed": seed, "trainer": trainer, **settings})])[
        0
    ]
