"""Derivation pairs, as tables of base, transformation and derived word."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from morphvec.data.readers.streams import read_lines
from morphvec.data.readers.wordlists import read_derivations
from morphvec.data.sources import SOURCES
from morphvec.errors import MorphvecError, unknown

COLUMNS = ["base", "transformation", "derived"]
KINDS = {"ADJ-ADV": "adverb", "SUBJECT": "agent", "VERB-NOM": "result", "ADJ-NOM": "nominal"}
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


def name(source: str) -> str:
    """A source as result tables name it: a file without its folder."""
    return Path(source).name


def load(source: str, seed: int = 0) -> list[pd.DataFrame]:
    """Train, dev and test for "cotterell", "nomlex", a sample such as "nomlex[500]", or a file."""
    if source == "cotterell":
        return [read_spaced(*SOURCES["cotterell"].files(f"*.{part}.*")) for part in PARTS]
    if named := re.fullmatch(r"nomlex(?:\[(\d+)\])?", source):
        pairs = nomlex()
        return split(pairs.sample(frac=1, random_state=0).head(int(named[1] or len(pairs))), seed)
    if not Path(source).expanduser().is_file():
        raise MorphvecError(
            f"{unknown('pairs', source, ['nomlex', 'cotterell'])} Nor is it a file."
        )
    return split(read_derivations(source).drop_duplicates(), seed)
