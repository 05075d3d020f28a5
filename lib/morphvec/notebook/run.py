"""`Run`: one execution of a notebook, with its parameters and the place for its outputs."""

import os
import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any, cast

import joblib
import numpy as np
import pandas as pd
from IPython.display import Image, display
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from morphvec.cache import replacing
from morphvec.data.corpus import Corpus
from morphvec.errors import MorphvecError, check_kind, check_share, check_whole, unknown
from morphvec.notebook import claims, leftovers, parameters, plots, provenance
from morphvec.notebook.profiles import find_profile
from morphvec.notebook.prose import say
from morphvec.notebook.results import (
    OUT_VARIABLE,
    PROJECT,
    check_apart,
    files_in,
    named_paths,
    read_table,
    results_folder,
    results_of,
    set_aside,
    write_table,
)
from morphvec.notebook.summary import conclusion
from morphvec.stats import Score

_TRAINING = ["vector_size", "window", "min_count", "epochs", "negative"]
_READING = ["language", "format", "tagset", "encoding"]
_ABOUT = ["sign", "decides", "choice", "corpus", "coverage", "differs", "seeds"]


def _check_about(about: Mapping[str, Any]) -> None:
    for name, value in about.items():
        if name not in _ABOUT:
            raise unknown("keyword", name, _ABOUT)
        if name == "sign" and value not in (1, 0, -1):
            raise MorphvecError(f"sign must be 1, -1 or 0, not {value!r}.")
        if name == "decides" and value not in (True, False):
            raise MorphvecError(f"decides must be True or False, not {value!r}.")
        if name == "coverage" and pd.notna(value):
            check_share(name, value)
        if name == "seeds":
            check_whole(name, value)


class Run:
    """One execution of a notebook: its parameters, and the place for its tables and figures.

    Parameters
    ----------
    notebook
        A name, with which the run's files start. It need not be one of the book's.
    values
        The notebook's `globals()`. The plain values that were assigned before this call are the
        parameters. `profile` is "seminar" and `seed` is 0 unless they are among them.

    Examples
    --------
    >>> run = mv.Run("my_notebook", {"seed": 3, "window": 2})
    >>> run.parameters, run.profile
    ({'seed': 3, 'window': 2}, 'seminar')
    """

    def __init__(self, notebook: str, values: Mapping[str, Any]) -> None:
        leftovers.guard()
        check_kind("values", values, Mapping, "globals()")
        given = parameters.find(values)
        self.notebook = Path(notebook).name.removesuffix(".ipynb")
        self.parameters = given
        self.profile = given.get("profile", "seminar")
        self.defaults = find_profile(self.profile)
        self.training = {name: given[name] for name in _TRAINING if name in given}
        self.training["trainer"] = given.get("trainer") or self.defaults.trainer
        folder = f"runs/{self.notebook}-{joblib.hash(str(given))[:8]}"
        self.root = Path(os.environ.get(OUT_VARIABLE) or folder).absolute()
        check_apart(self.root, given)
        self._stated: dict[str, dict[str, str]] = {}
        self._tests: dict[tuple[Any, ...], tuple[dict[str, Any], tuple[Any, ...]]] = {}
        self._exported: set[str] = set()
        self._has_written = False
        plots.use_theme()

    @property
    def cache_key(self) -> str:
        """What a cached step that uses the run depends on."""
        return str(self.parameters)

    @cached_property
    def seeds(self) -> list[int]:
        """The seeds to average over: `seed`, and in `full` the next two. They can be assigned."""
        return [self.parameters.get("seed", 0) + step for step in range(self.defaults.seeds)]

    def _used_seeds(self) -> list[int]:
        """A notebook that has never asked for `seeds` has used `seed` alone."""
        return list(vars(self).get("seeds", [self.parameters.get("seed", 0)]))

    def choose[T](self, *, smoke: T, seminar: T | None = None, full: T) -> T:
        """The value for this run's profile. A notebook with no `seminar` value needs downloads."""
        if self.profile == "seminar" and seminar is None:
            raise MorphvecError(f"{self.notebook} needs downloads. Run it with the full profile.")
        return {"smoke": smoke, "seminar": cast(T, seminar)}.get(self.profile, full)

    def read(self, default: str | None = None) -> Corpus:
        """The corpus that the parameters name and describe; failing that, `default` or the profile's."""
        from morphvec.data.corpora import read_corpus

        source = self.parameters.get("corpus")
        options = {name: self.parameters[name] for name in _READING if name in self.parameters}
        if source is None and options.get("language", "en") != "en":
            raise MorphvecError(
                f"The example text is English. For language {options['language']!r}, give a text "
                "of your own as corpus."
            )
        return read_corpus(
            (default or self.defaults.corpus) if source is None else source, **options
        )

    def _result(self, name: str, root: Path | None = None, profile: str = "") -> Path:
        folder = results_folder(root or self.root, profile or self.profile)
        return folder / f"{self.notebook}_{name}"

    def _make_room(self) -> None:
        """Before the first table or figure, set aside those of this notebook's earlier run.

        The checkout's are always of the same parameters, and git keeps the earlier ones.
        """
        if not self._has_written and self.root != PROJECT:
            earlier = results_of(self.notebook, self.root, self.profile)
            set_aside(self.root, earlier, self.root / "earlier-results")
        self._has_written = True

    def save(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Write a table to the run's results, with the run's record beside it, and hand it back."""
        self._make_room()
        write_table(table, self._result(f"{name}.csv"))
        provenance.write(self._result("run.json"), self.parameters, self._used_seeds())
        return table

    def from_full(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """A slow table. The full profile computes it, and the others read the committed one."""
        if self.profile == "full":
            self.save(name, compute())
        root = self.root if self.profile == "full" else PROJECT
        return read_table(self._result(f"{name}.csv", root, "full"))

    def _draw(self, name: str, axes: Axes) -> Image:
        picture = plots.render(axes)
        self._make_room()
        file = self.root / "figures" / self.profile / f"{self.notebook}_{name}.png"
        with replacing(file) as draft:
            draft.write_bytes(picture.data)
        return picture

    def show(self, name: str, axes: Axes) -> None:
        """Write a figure to the run's figures, and display it."""
        display(self._draw(name, axes))

    def explore(self, name: str, draw: Callable[..., Axes], **fields: str) -> None:
        """A box to type in for each of `draw`'s arguments. Without a kernel, the first picture."""
        from morphvec.notebook.widgets import Explorer

        first: Image | MorphvecError
        try:
            first = self._draw(name, draw(**fields))
        except MorphvecError as error:  # a reader's own corpus may lack the example
            first = error
        Explorer(draw, fields).show(first)

    def export(self, name: str) -> Path:
        """The path for a file to take away. The exports of an earlier run are first set aside.

        Those that this run takes as its `corrections` stay where they are. If one of them is
        review.xlsx, the new file is review-2.xlsx.
        """
        folder = self.root / "exports"
        if not self._exported or name in self._exported:
            self._exported.clear()
            inputs = named_paths(self.parameters.get("corrections"))
            earlier = [file for file in files_in(folder) if file.resolve() not in inputs]
            kept = set_aside(folder, earlier, self.root / "earlier-exports")
            # A committed notebook must read the same whether or not it has been run before.
            if kept and self.root != PROJECT:
                say(f"The earlier exports are now in `{kept.relative_to(self.root)}`.")
        self._exported.add(name)
        folder.mkdir(parents=True, exist_ok=True)
        stem, dot, ending = name.partition(".")
        numbered = (folder / f"{stem}-{number}{dot}{ending}" for number in count(2))
        return next(file for file in chain([folder / name], numbered) if not file.is_file())

    def state(self, code: str, words: str, whose: str) -> None:
        """State a claim, under a short code such as "L5", before any test of it.

        `whose` is "paper" if a paper makes it, and "inferred" if we read it into one. It is "ours"
        for a method of our own, which is judged better or worse than a rival, or level with it.
        """
        if not isinstance(code, str) or not re.fullmatch(r"[A-Za-z]+\d+", code):
            raise MorphvecError(f'A code is letters and then a number, as in "L5", not {code!r}.')
        if not isinstance(words, str) or not words.strip():
            raise MorphvecError(f"Put claim {code} in words.")
        if whose not in claims.WHOSE:
            raise unknown("value of whose", whose, claims.WHOSE)
        self._stated[code] = {"statement": " ".join(words.split()).rstrip("."), "whose": whose}

    def claim(
        self,
        name: str,
        measure: str,
        outcomes: pd.Series | Score,
        control: pd.Series | Score,
        *,
        paper: float = np.nan,
        lexemes: ArrayLike | None = None,
        **about: Any,
    ) -> None:
        """Note a test of a stated claim: that `outcomes` beat the `control`, or match the `paper`.

        Two Series with one index are paired, and resampled by their `lexemes` if given. `about`
        sets other columns of `claims.csv`: `sign` (-1 if less is claimed, 0 if no difference is),
        `decides` (False for a test that only informs), `choice` (one that the paper leaves open),
        `corpus`, `coverage`, `differs` and `seeds`. Any other keyword is refused.
        """
        _check_about(about)
        if name not in self._stated:
            raise MorphvecError(f"State claim {name!r} first: run.state({name!r}, words, whose).")
        if isinstance(outcomes, Score) != isinstance(control, Score):
            raise MorphvecError("The outcomes and the control must be two Series or two Scores.")
        test = {"claim": name, "measure": measure, "paper_value": paper} | about
        key = name, measure, about.get("choice"), about.get("corpus"), np.isnan(paper)
        self._tests[key] = test, deepcopy((outcomes, control, lexemes))

    def conclude(self, **about: Any) -> None:
        """Write the tests, with `about` where they lack it, and give each claim's verdict."""
        _check_about(about)
        usual: dict[str, Any] = {"sign": 1, "decides": True, "coverage": 1}
        usual |= {"seeds": len(self._used_seeds()), "notebook": self.notebook} | about
        tests = [
            claims.judge(usual | self._stated[test["claim"]] | test, *data)
            for test, data in self._tests.values()
        ]
        table = self.save("claims", pd.DataFrame(tests, columns=claims.COLUMNS))
        say(conclusion(table, own=(self.root, self.profile) != (PROJECT, "full")))
