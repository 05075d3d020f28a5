"""DIST: from a base's vector to the derived word's, and from there to the nearest words."""

import numpy as np
import pandas as pd
import torch
from gensim.models import KeyedVectors
from torch import nn

from morphvec.derivation.words import rows
from morphvec.vectors.repeatable import repeatable

NEAREST = 60  # words that are tried
PREFIX = 4  # letters that must be the base's


def predict(
    pairs: pd.DataFrame, questions: pd.DataFrame, space: KeyedVectors, seed: int = 0
) -> np.ndarray:
    """Where each question's answer should lie, by a network for each transformation. Zeros: unknown."""
    guesses = np.zeros((len(questions), space.vector_size), np.float32)
    bases = rows(space, questions["base"])
    for name, group in pairs.groupby("transformation"):
        x = torch.from_numpy(rows(space, group["base"]))
        y = torch.from_numpy(rows(space, group["derived"]))
        known = x.any(1) & y.any(1)
        asked = (questions["transformation"] == name).to_numpy() & bases.any(axis=1)
        if not known.any() or not asked.any():
            continue
        scale = space.vector_size**0.5  # so that a coordinate is about 1, as the layers expect
        x = scale * x[known]
        y = scale * y[known]
        with repeatable(seed):
            size = space.vector_size
            network = nn.Sequential(nn.Linear(size, 100), nn.Tanh(), nn.Linear(100, size))
            optimizer = torch.optim.Adam(network.parameters(), 0.003)
            for _ in range(200):
                optimizer.zero_grad()
                nn.functional.mse_loss(network(x / 3), y).backward()
                optimizer.step()
            outputs = network(scale * torch.from_numpy(bases[asked]) / 3).detach()
        guesses[asked] = nn.functional.normalize(outputs).numpy()
    return guesses


def nearest(guesses: np.ndarray, bases: pd.Series, space: KeyedVectors) -> dict[str, pd.DataFrame]:
    """The 60 nearest words to each guess but its base, by cosine and by CSLS.

    CSLS takes from a word half its mean cosine with the ten nearest guesses, which is high for a hub.
    """
    asked = np.flatnonzero(guesses.any(axis=1))
    queries = torch.from_numpy(guesses[asked])
    lists: dict[str, list[tuple[torch.Tensor, torch.Tensor]]] = {"cosine": [], "CSLS": []}
    with repeatable():
        for start in range(0, len(space), 20_000):
            words = nn.functional.normalize(torch.tensor(space.vectors[start : start + 20_000]))
            cosines = words @ queries.T
            crowding = cosines.topk(min(10, len(asked)))[0].mean(1)
            cosines = cosines.T.contiguous()
            for name, scores in ("cosine", cosines), ("CSLS", cosines - crowding / 2):
                best, places = scores.topk(min(NEAREST + 1, len(words)))
                lists[name].append((best, places + start))
    nearest_words = {}
    for name, parts in lists.items():
        scores, places = (torch.cat(side, 1) for side in zip(*parts, strict=True))
        best, order = scores.topk(min(NEAREST + 1, len(space)))
        spelt = np.array(space.index_to_key, object)[places.gather(1, order).numpy().ravel()]
        table = pd.DataFrame(
            {"row": asked.repeat(best.shape[1]), "derived": spelt, "score": best.ravel()}
        )
        table = table[table["derived"] != bases.to_numpy()[table["row"]]]
        nearest_words[name] = table.groupby("row").head(NEAREST)
    return nearest_words


def filtered(near: pd.DataFrame, bases: pd.Series) -> pd.DataFrame:
    """The near words that start with their base's first four letters."""
    starts = bases.str[:PREFIX].to_numpy()[near["row"]]
    return near[np.array(list(map(str.startswith, near["derived"], starts)), bool)]
