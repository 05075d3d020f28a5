"""The data sources of `sources.toml`, by name."""

import tomllib
from pathlib import Path
from typing import Any

from morphvec.data import fetching

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
SOURCES: dict[str, Any] = {
    name: getattr(fetching, card.pop("kind"))(name, **card) for name, card in _TABLE.items()
}


def cards() -> str:
    """A Markdown card for each source, as `data/README.md` shows them."""
    return "\n".join(
        f"### {source.name}\n\n{source.holds}\n\n- From: {source.origin}\n"
        f"- Size: {source.size}\n"
        f"- Licence: {source.licence}\n- Credit: {source.credit}\n"
        for source in SOURCES.values()
    )
