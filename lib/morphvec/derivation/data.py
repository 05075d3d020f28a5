"""Derivation pairs, as tables of base, transformation and derived word."""

import re
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from morphvec.data.readers.streams import read_lines
from morphvec.data.readers.wordlists import read_derivations
from morphvec.data.sources import SOURCES
from morphvec.derivation.words import fold
from morphvec.errors import MorphvecError, own_file

COLUMNS = ["base", "transformation", "derived"]
KINDS = {"ADJ-ADV": "adverb", "SUBJECT": "agent", "VERB-NOM": "result", "ADJ-NOM": "nominal"}
NAMES = ["nomlex", "cotterell", "unimorph-deu", "unimorph-rus"]
PARTS = ["train", "dev", "test"]


def read_spaced(source: Path, target: Path) -> pd.DataFrame:
    """Cotterell's two files: spaced letters, and after a base's its tags, of which the first counts."""
    rows = []
    lines = ([line for line in read_lines(file, None) if line.strip()] for file in (source, target))
    for given, derived in zip(*lines, strict=True):
        letters, _, tags = given.partition("(")
        tag = re.split(r"[\s()]", tags.lstrip("( "))[0]
        rows.append((letters.replace(" ", ""), tag, derived.replace(" ", "")))
    return pd.DataFrame(rows, columns=COLUMNS)


def nomlex() -> pd.DataFrame:
    """The pairs of the four transformations in NOMLEX-plus and ADJADV."""
    rows: list[tuple[str | None, ...]] = []
    for file in ("NOMLEX-plus-training.1.0", "ADJADV.1.0"):
        for entry in SOURCES["nombank"].files(file)[0].read_text("latin-1").split("\n("):
            fields = dict(
                reversed(re.findall(r':(ORTH|VERB|ADJ|ADV|NOM-TYPE) [("]+([^")]+)', entry))
            )
            if entry.startswith("ADJADV "):
                rows.append((fields["ORTH"], "ADJ-ADV", fields.get("ADV")))
            elif entry.startswith(("NOM ", "NOMADJ ", "NOMING ")):
                base = fields.get("VERB") or fields.get("ADJ")
                rows.append((base, fields.get("NOM-TYPE"), fields["ORTH"]))
    pairs = pd.DataFrame(rows, columns=COLUMNS).dropna()
    kept = pairs["transformation"].isin(list(KINDS)) & (pairs["base"] != pairs["derived"])
    kept &= (pairs["base"] + pairs["derived"]).str.fullmatch("[a-z-]+")
    return pairs[kept].drop_duplicates(["base", "transformation"], ignore_index=True)


def split(pairs: pd.DataFrame, seed: int = 0) -> list[pd.DataFrame]:
    """70% to train on, 15% for development and 15% to test on, as Cotterell et al. divide them."""
    if len(pairs) < 100:
        raise MorphvecError(f"{len(pairs)} pairs are too few to split and score. Give 100 or more.")
    order = np.random.default_rng(seed).permutation(len(pairs))
    parts = np.split(order, [round(0.7 * len(pairs)), round(0.85 * len(pairs))])
    return [pairs.iloc[part].reset_index(drop=True) for part in parts]


def without_bases(pairs: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose base is not in `test`, however it is stressed or capitalised."""
    plain = partial(fold, language=None)
    shared = pairs["base"].map(plain).isin(test["base"].map(plain))
    return pairs[~shared].reset_index(drop=True)


def load(source: str | PathLike[str], seed: int = 0) -> list[pd.DataFrame]:
    """Train, dev and test for one of `NAMES`, a sample such as "nomlex[500]", or a file."""
    if sample := re.fullmatch(r"nomlex\[(\d+)\]", str(source)):
        return split(nomlex().sample(frac=1, random_state=0).head(int(sample[1])), seed)
    if file := own_file("pairs", source, NAMES):
        return split(read_derivations(file).drop_duplicates(), seed)
    if source == "cotterell":
        return [read_spaced(*SOURCES["cotterell"].files(f"*.{part}.*")) for part in PARTS]
    if source == "nomlex":
        return split(nomlex().sample(frac=1, random_state=0), seed)
    return load(SOURCES[str(source)].files("*.derivations")[0], seed)
