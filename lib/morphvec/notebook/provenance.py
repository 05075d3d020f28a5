"""What a run used: its parameters, its data and its libraries."""

import json
import platform
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from morphvec import __version__
from morphvec.cache import CHECKSUMS, replacing

_PACKAGES = """
    gensim numba numpy onnxruntime pandas scikit-learn scipy spacy statsmodels torch transformers
    wordfreq en_core_web_lg de_core_news_sm de_core_news_md fi_core_news_md fr_core_news_md
    sl_core_news_md
""".split()


@cache
def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "morphvec": __version__}
    for name in _PACKAGES:
        with suppress(PackageNotFoundError):  # under pip, spaCy's models are downloads
            versions[name] = version(name)
    return versions


def write(file: Path, parameters: Mapping[str, Any], seeds: list[int]) -> None:
    """Write the record as JSON. The checksums are of all that this process has read so far."""
    record = {
        "parameters": parameters,
        "seeds": seeds,
        "data": CHECKSUMS,
        "versions": _versions(),
    }
    with replacing(file) as draft:
        draft.write_text(json.dumps(record, indent=1, sort_keys=True, default=str) + "\n", "utf-8")
