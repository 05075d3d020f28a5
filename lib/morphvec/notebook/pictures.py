"""The pictures behind the widgets. Each answers "what about this word?" for one method.

Each imports its experiment when it is called, so that a notebook loads only its own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from morphvec.errors import MorphvecError, unknown_word
from morphvec.notebook import plots

if TYPE_CHECKING:
    from morphvec.derivation.model import DerivationModel
    from morphvec.recovery.learning import CellModel
    from morphvec.smoothing.spaces import Space
    from morphvec.syncretism.setting import Setting


def _bars(title: str, x: str, shares: pd.Series, colours: str | list[str]) -> Axes:
    axes = plots.canvas(title, x, percent="x", height=1.8 + 0.36 * len(shares))
    bars = axes.barh(range(len(shares)), shares, color=colours, tick_label=shares.index)
    axes.bar_label(bars, fmt="{:.0%}", padding=3)
    axes.set(xlim=(0, 1.08), ylim=(len(shares) - 0.5, -0.5))
    return axes


def votes(setting: Setting, k: int, verb: str) -> Axes:
    """A verb's own neighbours, and the words that each reference's shift votes for."""
    from morphvec.syncretism import analogies, solvers

    verbs, space, verb = setting.verbs, setting.tagged[0], verb.lower()
    verbs = verbs[
        (verbs.index == verb) | (verbs["preterit"] == verb) | (verbs["participle"] == verb)
    ][:1]
    if verbs.empty:
        raise unknown_word(verb, setting.verbs.index, "is not a verb with both vectors here")
    references = setting.references.drop(verbs.index, errors="ignore")
    problem, (query, target) = analogies.pose(space, references), analogies.rows(space, verbs)
    listed, cosines = (found[0] for found in solvers.ballots(problem, query, k))
    plain = solvers.no_shift(problem, query)[0]
    nearest = np.argsort(-plain)[:k]
    listed, cosines = np.vstack([nearest, listed]), np.vstack([plain[nearest], cosines])
    keys, winner = np.array(space.index_to_key), solvers.voting(problem, query, k=k).argmax()
    axes = plots.canvas(
        f"For {keys[query[0]]}, the vote goes to {keys[winner]}, which {np.sum(listed[1:] == winner)} "
        f"of {len(references)} shifts list",
        "nearest words, with their cosines; the target is in bold blue",
        height=5.5,
    )
    for (row, place), word in np.ndenumerate(listed[:, :4]):
        style: dict[str, Any] = (
            {"color": plots.METHOD, "weight": "bold"} if word == target[0] else {}
        )
        axes.annotate(
            f"{keys[word]} {cosines[row, place]:.2f}", (place, row), va="center", size=12, **style
        )
    shifts = ["no shift", *(references["preterit"] + " → " + references["participle"])]
    axes.set_yticks(range(len(shifts)), shifts)
    axes.set(xlim=(-0.1, min(k, 4)), ylim=(len(shifts) - 0.5, -0.5), xticks=[])
    axes.grid(False)
    return axes


def cells(model: CellModel, sentence: str) -> Axes:
    """The recovered cell of each syncretic token of an English sentence."""
    from morphvec.data.corpus import Corpus, fold
    from morphvec.data.readers.text import tokenize

    text = Corpus.from_tokens("", tokenize([sentence], "en"))
    labels = model.label(text)[:15] if len(text.tokens) else pd.DataFrame()
    if not len(labels):
        words = [fold(form) for form in text.tokens["form"].tolist()] or [sentence]
        word = max(words, key=lambda form: (form.endswith("ed"), len(form)))
        known = model.lexicon.forms[model.lexicon.syncretic[:-1]]
        raise unknown_word(word, known, "is no syncretic form, nor is any other word here")
    names = labels["form"] + ": " + labels["cell"]
    names += np.where(labels["homograph"] > 0.5, " (if it is a verb)", "")
    return _bars(
        sentence[:150], "probability of the cell", labels["probability"].set_axis(names), plots.OURS
    )


def families(space: Space, table: pd.DataFrame, first: str, second: str) -> Axes:
    """The cosine of each member of one word's family with each member of the other's."""
    from morphvec.smoothing import schemes

    sides = []
    for word in (first.lower(), second.lower()):
        members = schemes.members(space, pd.Index([word]), table).indices
        if not len(members):
            raise unknown_word(word, space.words[:20_000], "has no vector here, nor has its family")
        sides.append(list(dict.fromkeys([word, *space.words[np.sort(members)]]))[:8])
    across = pd.MultiIndex.from_product(sides, names=["word1", "word2"]).to_frame(index=False)
    scores = schemes.grid(space, table, across[:1]).iloc[0].fillna(0)
    found = ", ".join(f"{name} {scores[f'{name}, always']:.3f}" for name in schemes.SCHEMES)
    axes = plots.canvas(f"{first} and {second}: unsmoothed {scores['unsmoothed']:.3f}, {found}")
    cosines = np.nan_to_num(space.similarity(across)).reshape(len(sides[0]), -1)
    names = [[f"{word} ({space.counts.get(word, 0):,})" for word in side] for side in sides]
    plots.shaded(axes, pd.DataFrame(cosines, *names), "cosine")
    axes.set(ylabel=f"the family of {first} (tokens)", xlabel=f"the family of {second} (tokens)")
    return axes


def derivations(model: DerivationModel, base: str) -> Axes:
    """A base's three best candidates under each of the commonest transformations."""
    from morphvec.derivation.data import KINDS
    from morphvec.derivation.words import frequencies

    if not base.replace("-", "").isalpha():
        raise MorphvecError("Type one word, such as 'employ'.")
    best = model.rank(
        pd.DataFrame({"base": base.lower(), "transformation": model.transformations[:4]}), 3
    )
    title = f"What {base} would give, if it could undergo each transformation"
    if base.lower() not in frequencies():
        common = [word for word, zipf in frequencies().items() if zipf > 3]
        title = str(unknown_word(base, common, "is not attested, so spelling alone decides"))
    names = best["transformation"].replace(KINDS) + ": " + best["derived"]
    colours = np.where(best["rank"] == 1, plots.OURS, plots.SKY).tolist()
    return _bars(
        title, "share among the transformation's candidates", best["score"].set_axis(names), colours
    )
