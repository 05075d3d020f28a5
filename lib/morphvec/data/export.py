"""Writing a corpus with its cells, as CoNLL-U or CSV."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from morphvec.cache import replacing
from morphvec.data.corpus import Corpus, map_types
from morphvec.data.readers.tables import FilePath
from morphvec.errors import MorphvecError
from morphvec.notebook.results import as_text

_ROWS = 500_000  # written at once


def _conllu(rows: pd.DataFrame, language: str) -> Iterator[str]:
    number = rows.groupby("sentence").cumcount() + 1
    features = map_types(rows["cell"], lambda cell: None)
    chance = rows["probability"].dropna().map("|Probability={:.3f}".format).astype("str")
    notes = "Cell=" + rows["cell"].astype("str") + chance.reindex(rows.index, fill_value="")
    columns = number, rows["form"], rows["lemma"], features, notes
    place, form, lemma, feats, misc = (column.astype("str").fillna("_") for column in columns)
    lines = place + "\t" + form + "\t" + lemma + "\t_\t_\t" + feats + "\t_\t_\t_\t" + misc
    for sentence, line, opens in zip(
        rows["sentence"].tolist(), lines.tolist(), number == 1, strict=True
    ):
        yield f"{'\n' * (sentence > 0)}# sent_id = {sentence + 1}\n" * opens + line + "\n"


def write_corpus(corpus: Corpus, path: FilePath, labels: pd.DataFrame | None = None) -> Path:
    """Write a corpus to a new `.conllu` or `.csv` file, with `labels`' cells in place of its own."""
    file = Path(path).expanduser()
    if file.suffix not in (".conllu", ".csv"):
        raise MorphvecError(f"{file} must end in .conllu or .csv, which says what to write.")
    if file.exists():
        raise MorphvecError(f"{file} exists, and is never overwritten. Choose another name.")
    tokens = corpus.tokens[["sentence", "form", "lemma", "cell"]].assign(probability=np.nan)
    if labels is not None:
        cells = tokens["cell"].cat.add_categories(
            sorted({*labels["cell"]} - {*tokens["cell"].cat.categories})
        )
        cells[labels.index] = labels["cell"].astype("str")
        tokens = tokens.assign(cell=cells, probability=labels["probability"])
    bounds = corpus.bounds()
    edges = np.unique([*bounds[bounds.searchsorted(range(0, len(tokens), _ROWS))], len(tokens)])
    with replacing(file) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        for start, end in pairwise(edges):
            rows = tokens[start:end]
            if file.suffix == ".conllu":
                stream.writelines(_conllu(rows, corpus.language))
            else:
                safe = {name: map_types(rows[name], as_text) for name in ("form", "lemma", "cell")}
                rows.assign(**safe).to_csv(
                    stream, header=not start, index=False, float_format="%.3f"
                )
        stream.write("\n" * (file.suffix == ".conllu"))
    return file
