"""Word vectors from a corpus: everything around the two trainers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from morphvec.data.cells import PARTICIPLE, PRETERIT, features, match
from morphvec.data.corpus import Corpus, fold, is_word
from morphvec.errors import MorphvecError, check_kind, check_share, check_whole, unknown
from morphvec.vectors.reference import gensim_skip_gram
from morphvec.vectors.shared import shared_skip_gram

type Cells = bool | str | Sequence[str]
PAST = (PRETERIT, PARTICIPLE)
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


def two_cells(tagged: Cells) -> tuple[str, ...]:
    """The cells that a space keeps apart: none, the English past cells, or the two that are named."""
    if not tagged or isinstance(tagged, int | np.bool_):
        return PAST if tagged else ()
    cells = tuple(map(str, tagged) if isinstance(tagged, list | tuple) else str(tagged).split())
    if len(cells) != 2 or features(cells[0]) == features(cells[1]):
        raise MorphvecError(f"Name two different cells, as in 'N;NOM;SG N;ACC;SG', not {tagged!r}.")
    return cells


def marks(cells: Sequence[str]) -> list[str]:
    """What a key ends with in each cell. Words are lower case, so none can be taken for a mark."""
    if set(cells) == set(PAST):
        return ["/PST" if cell == PRETERIT else "/PTCP" for cell in cells]
    return [f"/{cell.upper()}" for cell in cells]


def labels_for(cells: Sequence[str], labels: Iterable[str]) -> list[set[str]]:
    """For each of two cells, the labels that fit it best. One that fits both belongs to neither."""
    labels = list(labels)
    fitting = []
    for cell in cells:
        shared = {label: len(features(label) & features(cell)) for label in match(cell, labels)}
        fitting.append({label for label in shared if shared[label] == max(shared.values())})
    first, second = fitting
    return [first - second, second - first]


def tagged_with(corpus: Corpus, cells: Sequence[str]) -> list[np.ndarray]:
    """For each of two cells, whether each token is tagged with it."""
    tags = corpus.tokens["cell"]
    used = tags.value_counts().loc[lambda counts: counts > 0].index
    labels = labels_for(cells, used)
    if used.empty:
        raise MorphvecError(
            f"{corpus.name} has no tokens tagged with a cell. Use a tagged corpus, or add spaCy's "
            "tags with tagset='spacy'."
        )
    if not all(labels):
        raise MorphvecError(
            f"{corpus.name} has no tokens tagged {cells[bool(labels[0])]}, as against "
            f"{cells[not labels[0]]}. Name two of its own cells, such as {', '.join(used[:12])}."
        )
    return [tags.isin(fitting).to_numpy() for fitting in labels]


@lru_cache(2)
def _words(spellings: tuple[str, ...], language: str) -> tuple[np.ndarray, np.ndarray]:
    """Each spelling's place among the distinct words (-1: punctuation), and those words."""
    folded = [fold(form, language) if is_word(form) else None for form in spellings]
    return pd.factorize(np.array(folded, object))


def _number_tokens(corpus: Corpus, tagged: Cells) -> tuple[np.ndarray, pd.DataFrame]:
    """A number for each token (below 0: punctuation), and each key's `number` and `count`."""
    check_kind("corpus", corpus, Corpus, "mv.read_corpus")
    forms = corpus.tokens["form"].cat
    cells = two_cells(tagged)
    endings = np.array(["", *marks(cells)], object)
    places, words = _words(tuple(forms.categories.tolist()), corpus.language)
    numbers = (places * len(endings)).astype(np.int32)[forms.codes.to_numpy()]
    for place, chosen in enumerate(tagged_with(corpus, cells) if cells else [], 1):
        numbers[chosen] += place
    counts = np.zeros((len(words) + 1) * len(endings), np.int64)  # punctuation counts at the end
    np.add.at(counts, numbers, 1)
    used = np.flatnonzero(counts[: -len(endings)])
    word, ending = np.divmod(used, len(endings))
    keys = pd.Index(words[word] + endings[ending], dtype="str")
    return numbers, pd.DataFrame({"number": used, "count": counts[used]}, keys)


def _commonest_first(keys: pd.DataFrame) -> pd.DataFrame:
    return keys.sort_index().sort_values("count", ascending=False, kind="stable")


def count_words(corpus: Corpus, tagged: Cells = False) -> pd.Series:
    """The frequency of each key that a space could hold, commonest first."""
    _, keys = _number_tokens(corpus, tagged)
    return _commonest_first(keys)["count"].rename(None)


def encode(
    corpus: Corpus, tagged: Cells, min_count: int
) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    """The frequent words as numbers, the span of each sentence among them, and their counts."""
    numbers, keys = _number_tokens(corpus, tagged)
    frequent = _commonest_first(keys[keys["count"] >= min_count])
    counts = frequent["count"].rename(None)
    if len(counts) < 2:
        raise MorphvecError(
            f"{corpus.name} is too small: fewer than two words occur {min_count} times. "
            "Use more text, or lower min_count."
        )
    ranks = np.full(keys["number"].max() + 2, -1, np.int32)  # the last is for punctuation
    ranks[frequent["number"]] = range(len(frequent))
    numbers = ranks[numbers.clip(-1)]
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


def _space(
    counts: pd.Series, tagged: Cells, vectors: np.ndarray, contexts: np.ndarray
) -> KeyedVectors:
    if not np.isfinite(vectors).all():
        raise MorphvecError("Training diverged. Lower alpha, the learning rate.")
    space = KeyedVectors(vectors.shape[1])
    space.add_vectors(counts.index.tolist(), vectors)
    space.expandos["count"] = counts.to_numpy(copy=True)
    space.context_vectors = contexts
    space.marks = marks(two_cells(tagged))
    return space


def train_many(jobs: Iterable[tuple[Corpus, Mapping[str, Any]]]) -> list[KeyedVectors]:
    """Train several spaces side by side, each on one core and so repeatably.

    Parameters
    ----------
    jobs
        For each space, a corpus and a dict of `train_vectors`'s keywords.

    Returns
    -------
    list of KeyedVectors
        In the order of the jobs.

    Examples
    --------
    >>> text = mv.read_corpus("brown[20000]")
    >>> spaces = mv.train_many([(text, {"min_count": least}) for least in (10, 20)])
    >>> len(spaces[0]) > len(spaces[1])
    True
    """
    checked = []
    for job in jobs if isinstance(jobs, Iterable) else [jobs]:
        if not isinstance(job, tuple | list) or len(job) != 2 or not isinstance(job[1], Mapping):
            raise MorphvecError("Give a list of jobs such as [(corpus, {'seed': 1}), ...].")
        checked.append((job[0], job[1].get("tagged", False), *check_options(job[1])))
    calls: dict[str, list[tuple[Any, ...]]] = {}
    vocabularies = []
    for corpus, tagged, trainer, settings in checked:
        ids, spans, counts = encode(corpus, tagged, settings.min_count)
        trainer = trainer if len(counts) >= _FEWEST_TO_SHARE else "gensim"
        # A corpus comes sorted by genre or by headword, and the last part would weigh most.
        spans = np.random.default_rng(settings.seed).permutation(spans)
        call = ids, spans, counts.to_numpy(), settings.for_trainer()
        calls.setdefault(trainer, []).append(call)
        vocabularies.append((trainer, counts, tagged))
    trained = {
        trainer: iter(TRAINERS[trainer].many(batch, "Training spaces"))
        for trainer, batch in calls.items()
    }
    return [_space(counts, tagged, *next(trained[name])) for name, counts, tagged in vocabularies]


def train_vectors(
    corpus: Corpus,
    tagged: Cells = False,
    seed: int = 0,
    *,
    trainer: str = "shared",
    **settings: Any,
) -> KeyedVectors:
    """Train skip-gram vectors for a corpus's words, in lower case and without punctuation.

    Parameters
    ----------
    corpus
        From `read_corpus`.
    tagged
        True gives English preterits and past participles keys of their own, `walked/PST` and
        `walked/PTCP`. Two cells, as in "N;NOM;SG N;ACC;SG", give keys such as `stol/N;NOM;SG`.
    seed
        With one worker, the same seed gives the same vectors.
    trainer
        "shared" is ours. "gensim" is the paper's algorithm, and much slower.
    **settings
        gensim's, with the paper's values: `vector_size=152`, `window=7`, `min_count=20`,
        `epochs=10`, `negative=15`, `sample=0.001`, `alpha=0.025`, `min_alpha=0.0001`,
        `ns_exponent=0.75` and `workers=1`. More workers give up repeatability.

    Returns
    -------
    KeyedVectors
        gensim's, commonest word first. `context_vectors` holds each word's vector as a context.
        The result is cached.

    Examples
    --------
    >>> space = mv.train_vectors(mv.read_corpus("brown[20000]"), tagged=True, min_count=10)
    >>> space["said/PST"].shape
    (152,)
    """
    options = {"tagged": tagged, "seed": seed, "trainer": trainer, **settings}
    return train_many([(corpus, options)])[0]
