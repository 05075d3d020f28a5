"""A model's file: a ZIP archive of `model.json` and, if the user gave vectors, `vectors.npy`."""

import json
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile
from zlib import error as BadStream

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from morphvec.cache import replacing
from morphvec.errors import MorphvecError

VERSION = 1
_DAMAGE = (BadZipFile, BadStream, EOFError, LookupError, TypeError, ValueError)


def _is_model(file: Path) -> bool:
    """Whether a file is a saved model, and holds nothing else."""
    try:
        with ZipFile(file) as archive:
            record = json.loads(archive.read("model.json"))
            nothing_else = set(archive.namelist()) <= {"model.json", "vectors.npy"}
        return nothing_else and {"version", "settings", "pairs"} <= set(record)
    except (OSError, *_DAMAGE):
        return False


def write(file: Path, pairs: pd.DataFrame, vectors: KeyedVectors | None, **settings: Any) -> None:
    if file.is_file() and file.stat().st_size and not _is_model(file):
        raise MorphvecError(
            f"{file} exists and is not a saved model, so it is left as it is. Choose another name, "
            "such as 'model.zip'."
        )
    record = {"version": VERSION, "settings": settings, "pairs": pairs.to_dict("list")}
    try:
        with replacing(file) as draft, ZipFile(draft, "w") as archive:
            if vectors is not None:
                record["words"] = vectors.index_to_key
                with archive.open("vectors.npy", "w", force_zip64=True) as stream:
                    np.save(stream, vectors.vectors, allow_pickle=False)
            archive.writestr("model.json", json.dumps(record, ensure_ascii=False), ZIP_DEFLATED)
    except OSError as error:
        raise MorphvecError(f"Cannot write {file}: {error.strerror}. Give another path.") from error


def read(file: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The pairs, and the model's arguments."""
    try:
        with ZipFile(file) as archive:
            record = json.loads(archive.read("model.json"))
            if record["version"] <= VERSION:
                settings = {
                    name: record["settings"][name] for name in ("language", "seed", "without")
                }
                if "words" in record:
                    vectors = np.load(archive.open("vectors.npy"), allow_pickle=False)
                    settings["vectors"] = KeyedVectors(vectors.shape[1])
                    settings["vectors"].add_vectors(record["words"], vectors)
                return pd.DataFrame(record["pairs"]), settings
    except OSError as error:
        raise MorphvecError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except _DAMAGE as error:
        raise MorphvecError(
            f"{file} is damaged, or DerivationModel.save did not write it. Fit and save the model "
            "again. For a table of pairs, use morphvec.read_derivations."
        ) from error
    raise MorphvecError(f"A later release of morphvec wrote {file}. Upgrade morphvec to open it.")
