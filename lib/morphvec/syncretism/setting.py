"""What every syncretism notebook starts from: a corpus, its verbs and its trained spaces."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from gensim.models import KeyedVectors

from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus
from morphvec.syncretism.analogies import Solver, solve
from morphvec.syncretism.verbs import (
    SLIDES_REFERENCES,
    check_enough,
    choose_references,
    corpus_verbs,
)
from morphvec.vectors.training import check_options, train_many

_UNLIKE_THE_BNC = {
    "framenet": "sentences chosen by lexicographers",
    "english": "mostly novels of 1840 to 1920, tagged by spaCy",
}


@dataclass(frozen=True, eq=False)
class Setting:
    """`verbs` are those with a vector for both cells. There is a space for each seed."""

    corpus: Corpus
    verbs: pd.DataFrame
    references: pd.DataFrame
    tagged: list[KeyedVectors]
    untagged: list[KeyedVectors]
    trainer: str
    coverage: float  # the share of the corpus's syncretic verbs that are in `verbs`

    def __repr__(self) -> str:
        return (
            f"{self.corpus.name}: {len(self.syncretic):,} syncretic verbs have both vectors "
            f"({self.coverage:.0%} of those attested)\nreferences: {', '.join(self.references.index)}"
        )

    @property
    def syncretic(self) -> pd.DataFrame:
        """The test verbs."""
        return self.verbs[self.verbs["syncretic"]]

    def differs(self, vectors: bool = True) -> str:
        """How this setting differs from the paper's, for a claim that uses `vectors` or not."""
        name = self.corpus.name
        notes = [f"{self.corpus.words / 1e6:.1f}M words, not the paper's corpus"] * (
            name != "brown"
        )
        notes += [note for start, note in _UNLIKE_THE_BNC.items() if name.startswith(start)]
        return "; ".join(notes + ["our trainer"] * (vectors and self.trainer != "gensim"))

    @property
    def about(self) -> dict[str, Any]:
        """What a claim's row says of its data."""
        return {"corpus": self.corpus.name, "coverage": self.coverage, "differs": self.differs()}

    def each(
        self, measure: Callable[..., pd.DataFrame], *args: Any, **options: Any
    ) -> pd.DataFrame:
        """`measure(space, ...)` for each seed's tagged space, as one table."""
        return pd.concat(
            [measure(space, *args, **options) for space in self.tagged], ignore_index=True
        )

    def solve(self, solvers: Mapping[str, Solver], **options: Any) -> pd.DataFrame:
        """Each solver's answer for each syncretic verb and seed."""
        return self.each(solve, self.syncretic, self.references, solvers, **options)


def prepare(
    sources: Sequence[str | Corpus],
    seeds: Sequence[int],
    training: Mapping[str, Any],
    references: str | Sequence[str] = SLIDES_REFERENCES,
    untagged: bool = False,
) -> list[Setting]:
    """A setting for each corpus. Everything is checked first, and then trained side by side."""
    trainer, settings = check_options(training)
    corpora = {
        source: source if isinstance(source, Corpus) else read_corpus(source) for source in sources
    }
    tables = {}
    for source, corpus in corpora.items():
        verbs = corpus_verbs(corpus, settings.min_count)
        check_enough(verbs, corpus.name)
        coverage = verbs["syncretic"].sum() / corpus_verbs(corpus)["syncretic"].sum()
        tables[source] = verbs, choose_references(verbs, references), coverage
    jobs = [
        (source, tagged, seed)
        for source in corpora
        for tagged in [True, False][: 1 + untagged]
        for seed in seeds
    ]
    trained = train_many(
        (corpora[source], {**training, "tagged": tagged, "seed": seed})
        for source, tagged, seed in jobs
    )

    def setting(source: str | Corpus) -> Setting:
        verbs, chosen, coverage = tables[source]
        both = [
            [space for job, space in zip(jobs, trained, strict=True) if job[:2] == (source, tagged)]
            for tagged in (True, False)
        ]
        return Setting(corpora[source], verbs, chosen, both[0], both[1], trainer, coverage)

    return [setting(source) for source in sources]
