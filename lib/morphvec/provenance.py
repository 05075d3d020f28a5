"""What a run used: its parameters, its data and its libraries."""

import json
import platform
from collections.abc import Mapping
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from morphvec.cache import CHECKSUMS, replacing

_PACKAGES = set(
    "morphvec gensim numba numpy pandas scikit-learn scipy spacy statsmodels torch wordfreq "
    "en_core_web_lg de_core_news_sm".split()
)


def write(file: Path, parameters: Mapping[str, Any], seeds: list[int]) -> None:
    """Write the record as JSON. The checksums are of all that this process has read so far."""
    versions = {found.name: found.version for found in distributions() if found.name in _PACKAGES}
    record = {
        "parameters": parameters,
        "seeds": seeds,
        "data": CHECKSUMS,
        "versions": versions | {"python": platform.python_version()},
    }
    with replacing(file) as draft:
        draft.write_text(json.dumps(record, indent=1, sort_keys=True, default=str) + "\n", "utf-8")
