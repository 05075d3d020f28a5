"""What every syncretism notebook starts from: a corpus, two cells, their lexemes and the spaces."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from gensim.models import KeyedVectors

from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus
from morphvec.data.paradigms.tables import Paradigms, for_text
from morphvec.errors import MorphvecError
from morphvec.syncretism import lexemes as lexicon
from morphvec.syncretism.analogies import Solver, solve
from morphvec.vectors.training import PAST, check_options, count_words, train_many, two_cells

type Names = str | Sequence[str] | None
# A language's usual cells and paradigms. The German table has no participles.
_USUAL = {"en": (PAST, "en"), "de": (lexicon.GERMAN_CELLS, "attested")}
_UNLIKE_THE_BNC = {
    "framenet": "sentences chosen by lexicographers",
    "english": "mostly novels of 1840 to 1920, tagged by spaCy",
    "eltec": "novels of 1840 to 1920, tagged by spaCy",
}


@dataclass(eq=False, repr=False)
class Setting:
    """One corpus and one pair of cells. There is a space for each seed."""

    corpus: Corpus
    cells: tuple[str, ...]
    paradigms: pd.DataFrame
    attested: bool  # whether the paradigms come from tagged text, and not from a lexicon
    counted: pd.DataFrame  # every lexeme that occurs in either cell
    lexemes: pd.DataFrame  # those with a vector for both
    references: pd.DataFrame
    training: Mapping[str, Any]
    tagged: list[KeyedVectors] = field(default_factory=list)
    untagged: list[KeyedVectors] = field(default_factory=list)

    @property
    def syncretic(self) -> pd.DataFrame:
        """The lexemes to test."""
        return self.lexemes[self.lexemes["syncretic"]]

    @property
    def as_published(self) -> bool:
        """Whether these are the paper's language and cells."""
        return self.corpus.language == "en" and self.cells == PAST

    @property
    def names(self) -> tuple[str, ...]:
        """What to call the two cells."""
        return ("preterit", "participle") if self.as_published else self.cells

    @property
    def label(self) -> str:
        """What tables call the data."""
        return self.corpus.name + ", with paradigms from tagged text" * self.attested

    @property
    def caption(self) -> str:
        """The data, for a figure's title. It tells the book's small run from its full one."""
        small = self.corpus.name.partition("[")[0] == "framenet"
        return f"the small run, on {self.label}" if small else self.label

    @property
    def coverage(self) -> float:
        """The share of the corpus's syncretic lexemes that have both vectors."""
        return len(self.syncretic) / len(lexicon.frequent(self.counted).query("syncretic"))

    def __str__(self) -> str:
        return (
            f"In {self.label}, {len(self.syncretic):,} syncretic lexemes have a vector for both "
            f"{' and '.join(self.names)}: {self.coverage:.0%} of those that occur. "
            f"The references are *{', '.join(self.references.index)}*."
        )

    def differs(self, vectors: bool = True) -> str:
        """How this setting differs from the paper's, for a claim that uses `vectors` or not."""
        name = self.corpus.name
        notes = {
            f"{self.corpus.words / 1e6:.1f}M words, not the paper's corpus": name != "brown",
            **{note: name.startswith(start) for start, note in _UNLIKE_THE_BNC.items()},
            f"{' and '.join(self.cells)} in {self.corpus.language}": not self.as_published,
            "paradigms from tagged text": self.attested,
            "our trainer": vectors and self.training.get("trainer") != "gensim",
        }
        return "; ".join(note for note, holds in notes.items() if holds)

    @property
    def about(self) -> dict[str, Any]:
        """What a claim's row says of its data."""
        return {"corpus": self.corpus.name, "coverage": self.coverage, "differs": self.differs()}

    def each(
        self, measure: Callable[..., pd.DataFrame], *args: Any, **options: Any
    ) -> pd.DataFrame:
        """`measure(space, ...)` for each seed's tagged space, as one table."""
        tables = [measure(space, *args, **options) for space in self.tagged]
        return pd.concat(tables, ignore_index=True)

    def solve(self, solvers: Mapping[str, Solver], **options: Any) -> pd.DataFrame:
        """Each solver's answer for each syncretic lexeme and seed."""
        return self.each(solve, self.syncretic, self.references, solvers, **options)


def _cells_and_source(corpus: Corpus, cells: Names, paradigms: Paradigms) -> tuple[Any, Any]:
    """The cells and the source of paradigms: those that were given, or the language's usual ones."""
    if cells:
        return two_cells(cells), paradigms
    if corpus.language not in _USUAL:
        commonest = corpus.tokens["cell"].value_counts().index[:12]
        raise MorphvecError(
            "Name two cells that some lexemes keep apart and others do not, as in cells = "
            f"'N;NOM;SG N;ACC;SG'. {corpus.name} has tags for {', '.join(commonest) or 'no cell'}."
        )
    usual_cells, usual_paradigms = _USUAL[corpus.language]
    return usual_cells, usual_paradigms if paradigms is None else paradigms


def _named_references(references: Names, pairs: pd.DataFrame) -> list[str]:
    if not isinstance(references, list | tuple):
        references = re.findall(r"[^\s,]+", str(references))
    names = list(dict.fromkeys(references))
    lexicon = pairs.query("not syncretic")["lexeme"]
    if wrong := [name for name in names if not (lexicon == name).any()]:
        raise MorphvecError(
            f"A reference must be a lexeme with two forms in these cells, such as "
            f"{lexicon.iloc[0]!r}; {wrong[0]!r} is not."
        )
    if len(names) < 2:
        raise MorphvecError("Name at least two references, with a space between them.")
    return names


def _setting(
    corpus: Corpus, training: Mapping[str, Any], references: Names, cells: Names, source: Paradigms
) -> Setting:
    pair, source = _cells_and_source(corpus, cells, source)
    counts = count_words(corpus, pair)
    from_tags = isinstance(source, str) and source == "attested"
    table = lexicon.from_tags(corpus) if from_tags else for_text(source, corpus)
    pairs = lexicon.pair_forms(table, pair)
    if from_tags and corpus.language == "de" and set(pair) == set(lexicon.GERMAN_CELLS):
        pairs = pairs[~pairs["syncretic"] | pairs["source"].str.match(lexicon.WITHOUT_GE)]
    counted = lexicon.count_lexemes(pairs, counts, pair)
    lexemes = lexicon.with_vectors(counted, check_options(training)[1].min_count, corpus.name)
    usual = lexicon.SLIDES_REFERENCES if corpus.language == "en" and set(pair) == set(PAST) else []
    chosen = lexicon.choose_references(
        lexemes, _named_references(references, pairs) if references else usual
    )
    from_text = from_tags or ".conllu" in str(source)
    return Setting(corpus, pair, table, from_text, counted, lexemes, chosen, training)


def prepare(
    sources: Sequence[str | Corpus],
    seeds: Sequence[int],
    training: Mapping[str, Any],
    references: Names = None,
    untagged: bool = False,
    cells: Names = None,
    paradigms: Paradigms = None,
) -> list[Setting]:
    """A setting for each corpus. Everything is checked first, and then trained side by side.

    `paradigms` is what `read_paradigms` takes, or "attested" for the corpus's own. The references
    are the slides' ten for English, and otherwise the ten commonest discriminating lexemes.
    """
    corpora = [source if isinstance(source, Corpus) else read_corpus(source) for source in sources]
    settings = [_setting(corpus, training, references, cells, paradigms) for corpus in corpora]
    jobs = [
        (setting, {**training, "tagged": tagged, "seed": seed})
        for setting in settings
        for tagged in ([setting.cells, False] if untagged else [setting.cells])
        for seed in seeds
    ]
    spaces = train_many((setting.corpus, options) for setting, options in jobs)
    for (setting, options), space in zip(jobs, spaces, strict=True):
        (setting.tagged if options["tagged"] else setting.untagged).append(space)
    return settings
