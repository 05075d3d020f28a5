"""`Corpus`: a text as one compact table of tokens."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from morphvec.cache import digest_of
from morphvec.data import tagsets
from morphvec.data.cells import as_written, cells_of, lexical
from morphvec.data.languages import language_code
from morphvec.errors import MorphvecError, check_whole

# What readers yield: a bare form or (form, lemma, tag) for a token, and None where a sentence ends.
type Token = str | tuple[str, str | None, str | None]


# Ligatures, the long s, and characters that cannot be seen.
PRINTERS_MARKS = {mark: unicodedata.normalize("NFKC", mark) for mark in "ﬀﬁﬂﬃﬄﬅﬆĳĲſ"}
PRINTERS_MARKS |= dict.fromkeys("\xad\u200b\u2060", "")
PRINTERS_MARKS |= dict.fromkeys("’‘´", "'") | dict.fromkeys("‐‑", "-")
_VARIANTS = PRINTERS_MARKS | {"İ": "i"}
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")


def fold(form: str, language: str = "") -> str:
    """The spelling under which a form is counted: lower case, plain letters, straight apostrophes.

    Texts, tables and vectors' keys all go by this rule. Turkish and Azerbaijani keep their two i's
    apart, and a Greek word ends in the final sigma.
    """
    form = unicodedata.normalize("NFC", form)
    if language in ("tr", "az"):
        form = form.replace("I", "ı")
    if not form.isascii():
        form = _VARIANT.sub(lambda variant: _VARIANTS[variant[0]], form)
    form = form.lower()
    return form[:-1] + "ς" if form.endswith("σ") and len(form) > 1 else form


def is_word(form: str) -> bool:
    """Whether a token is a word or a number, and not punctuation."""
    return form.isalpha() or any(map(str.isalnum, form))


def _spread(values: Iterable[str | None], codes: np.ndarray) -> pd.Categorical:
    """The categorical `values[codes]`, with a missing value for the code -1."""
    distinct = pd.Categorical(pd.array([*values, None], dtype="str"))
    return pd.Categorical.from_codes(distinct.codes[codes], dtype=distinct.dtype, validate=False)


def _fold_all(forms: pd.Index, language: str) -> pd.Categorical:
    return _spread((fold(form, language) for form in forms.tolist()), np.arange(len(forms)))


def map_types(column: pd.Series, change: Callable[[str], str | None]) -> pd.Series:
    """Apply `change` once to each distinct value of a categorical column."""
    changed = map(change, column.cat.categories.tolist())
    return pd.Series(_spread(changed, column.cat.codes.to_numpy()), index=column.index, copy=False)


def _tally(counts: pd.Series, find: Callable[[str], Iterable[str]]) -> Counter[str]:
    """How often each thing is found, in labels that have these counts."""
    found: Counter[str] = Counter()
    for label, tokens in counts[counts > 0].items():
        found.update(dict.fromkeys(sorted(find(label)), tokens))
    return found


@dataclass(frozen=True, eq=False)
class Corpus:
    """A text, a row for each token.

    Parameters
    ----------
    name
        What tables and messages call it.
    tokens
        The columns sentence, form, lemma and cell. The last two are missing where unknown.
    tags
        The source's own tag for each row.
    language
        Its ISO 639 code: two letters where it has such a code, as "en", and else three.
    files, encoding, rows
        A treebank keeps its files, so that an export can carry all their annotation over, and a
        sample of one keeps its rows among their words.
    tagger
        The program that guessed the tags, such as "spacy". Empty if they are the source's own.

    Returns
    -------
    Corpus
        `read_corpus` makes one. Shown in a notebook, it is its `summary`.

    Examples
    --------
    >>> corpus = mv.Corpus.from_tokens("toy", [("She", None, "PRP"), ("sang", "sing", "VBD")])
    >>> corpus.tokens["cell"].dropna().tolist()
    ['V;PST']
    """

    name: str
    tokens: pd.DataFrame
    tags: pd.Series
    language: str = "en"
    files: tuple[Path, ...] = ()
    encoding: str | None = None
    rows: np.ndarray | None = None
    tagger: str = ""

    @property
    def cache_key(self) -> str:
        """What stands for the corpus in the cache's keys: its contents, wherever they came from."""
        return digest_of((self.tokens, self.tags, self.language))

    def __repr__(self) -> str:
        facts = "; ".join(f"{name}: {value}" for name, value in self.summary().items())
        return f"<Corpus {self.name}. {facts}>"

    def _repr_html_(self) -> str:
        return self.summary().to_frame().to_html()

    def summary(self) -> pd.Series:
        """What was read, and how many of its tags were understood.

        A token is set aside if its tag hesitates over a past cell. Tags that are of no known set
        give no cells; if there are any, they are counted and the commonest are shown. So are the
        features that have no UniMorph name, and those that belong to a lexeme and not to a cell.
        """
        cells = self.tokens["cell"]
        tags = self.tags.value_counts().loc[lambda counts: counts > 0]
        facts = {
            "tokens": f"{len(self.tokens):,}",
            "sentences": f"{self.sentences:,}",
            "tagset": tagsets.identify(self.tags),
            "cells found": f"{cells.nunique()}, in {cells.count():,} tokens",
            "tokens set aside": f"{sum(n for tag, n in tags.items() if tagsets.hesitates(tag)):,}",
        }
        strange = {tag: n for tag, n in tags.items() if not tagsets.understood(tag, self.language)}
        if strange:
            examples = ", ".join([*strange][:3])
            facts["tags not understood"] = f"{sum(strange.values()):,}, such as {examples}"
        for title, counts, find in (
            ("features kept as written", cells.value_counts(), as_written),
            ("features in no cell", tags, lexical),
        ):
            if found := _tally(counts, find):
                examples = ", ".join(name for name, _ in found.most_common(3))
                facts[title] = f"{found.total():,}, such as {examples}"
        return pd.Series(facts, name=self.name)

    @classmethod
    def from_tokens(
        cls, name: str, stream: Iterable[Token | None], language: str = "en"
    ) -> "Corpus":
        """A corpus of some tokens, each a form or (form, lemma, tag). None ends a sentence."""
        corpus = collect(stream)
        return replace(corpus, name=name, language=language_code(language)).with_tags(corpus.tags)

    def with_tags(self, tags: pd.Series) -> "Corpus":
        """The same tokens with other tags, and the cells that those name."""
        cells = map_types(tags, cells_of(tags.cat.categories.tolist(), self.language).get)
        return replace(self, tokens=self.tokens.assign(cell=cells), tags=tags)

    @property
    def sentences(self) -> int:
        """The number of sentences."""
        return len(self.bounds()) - 1

    @property
    def words(self) -> int:
        """The number of tokens that are not punctuation."""
        return int(self.word_mask().sum())

    def bounds(self) -> np.ndarray:
        """The row where each sentence starts, and then the number of rows."""
        sentence = self.tokens["sentence"].to_numpy()
        if not len(sentence):
            return np.zeros(1, int)
        return np.flatnonzero(np.concatenate([[True], sentence[1:] != sentence[:-1], [True]]))

    def word_mask(self) -> np.ndarray:
        """For each token, whether it is a word."""
        forms = self.tokens["form"].cat
        return np.fromiter(map(is_word, forms.categories.tolist()), bool)[forms.codes.to_numpy()]

    def folded(self) -> pd.Series:
        """Each token's form, spelt as `fold` spells it."""
        forms = self.tokens["form"].cat
        known, spellings = self._spellings
        if known is not forms.categories:  # the table has been edited since
            spellings = _fold_all(forms.categories, self.language)
        folded = spellings.take(forms.codes.to_numpy(), allow_fill=True)
        return pd.Series(folded, index=self.tokens.index, copy=False)

    @cached_property
    def _spellings(self) -> tuple[pd.Index, pd.Categorical]:
        """The distinct forms, and each one folded. The learners ask for these many times."""
        forms = self.tokens["form"].cat.categories
        return forms, _fold_all(forms, self.language)

    def sample(self, words: int, seed: int = 0) -> "Corpus":
        """Random sentences, in text order, that just reach `words` words.

        With one seed, a smaller sample is part of every larger one.
        """
        check_whole("words", words)
        bounds = self.bounds()
        sizes = np.add.reduceat(self.word_mask(), bounds[:-1], dtype=np.int64)
        if words > sizes.sum():
            raise MorphvecError(
                f"{self.name} has {sizes.sum():,} words: too few for a sample of {words:,}."
            )
        order = np.random.default_rng(seed).permutation(len(sizes))
        chosen = np.zeros(len(sizes), bool)
        chosen[order[: np.searchsorted(sizes[order].cumsum(), words) + 1]] = True
        return self.part(f"{self.name}[{words}]", np.repeat(chosen, np.diff(bounds)))

    def part(self, name: str, rows: np.ndarray) -> "Corpus":
        """The tokens for which `rows` is true, with their sentences numbered afresh."""
        tokens = self.tokens[rows].reset_index(drop=True)
        tokens["sentence"] = pd.factorize(tokens["sentence"])[0].astype(np.int32)
        kept = np.flatnonzero(rows) if self.rows is None else self.rows[rows]
        return replace(
            self,
            name=name,
            tokens=tokens,
            tags=self.tags[rows].reset_index(drop=True),
            rows=kept if self.files else None,
        )


def collect(stream: Iterable[Token | None]) -> Corpus:
    """A reader's stream, as yet without cells. Only distinct tokens are ever held as Python objects."""
    numbers: dict[Token | None, int] = defaultdict(count().__next__, {None: -1})
    codes = np.fromiter(map(numbers.__getitem__, stream), np.int32)
    real = codes >= 0
    first = np.concatenate([[True], ~real])[:-1][real]
    codes = codes[real]
    sentence = np.cumsum(first, dtype=np.int32)
    sentence -= 1
    distinct = [token for token in numbers if token is not None]
    forms = [token if isinstance(token, str) else token[0] for token in distinct]
    lemmas = [None if isinstance(token, str) else token[1] for token in distinct]
    tags = [None if isinstance(token, str) else token[2] for token in distinct]
    form, lemma, tag = (
        _spread([text and unicodedata.normalize("NFC", text) for text in column], codes)
        for column in (forms, lemmas, tags)
    )
    tokens = pd.DataFrame({"sentence": sentence, "form": form, "lemma": lemma}, copy=False)
    return Corpus("", tokens, pd.Series(tag))


def join(name: str, corpora: Sequence[Corpus]) -> Corpus:
    """One corpus after another."""
    offsets = np.cumsum([0, *(part.sentences for part in corpora[:-1])], dtype=np.int32)
    sentences = [
        part.tokens["sentence"] + offset for part, offset in zip(corpora, offsets, strict=True)
    ]
    tokens = pd.DataFrame({"sentence": np.concatenate(sentences)})
    for column in ("form", "lemma", "cell"):
        tokens[column] = union_categoricals(
            [part.tokens[column] for part in corpora], sort_categories=True
        )
    tags = pd.Series(union_categoricals([part.tags for part in corpora], sort_categories=True))
    return Corpus(name, tokens, tags, corpora[0].language)
