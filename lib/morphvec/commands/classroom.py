"""One data folder for a class without a network."""

import json
import os
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from morphvec.commands.runner import defaults, find_notebooks, run_notebooks
from morphvec.notebook.results import PROJECT
from morphvec.vectors.contextual import REVISIONS, Encoder

_WITH_ENCODERS = ["13", "14", "15"]  # a student who types a new sentence needs the encoder itself


def pinned_environment() -> str:
    """This environment's packages at their versions, which the cache's keys depend on."""
    records = [json.loads(file.read_bytes()) for file in Path(sys.prefix).glob("conda-meta/*.json")]
    versions = {record["name"]: record["version"] for record in records}
    lines = (PROJECT / "environment.yml").read_text("utf-8").splitlines()
    for place, line in enumerate(lines):
        if name := re.match(r" {6}- ([\w.-]+)(\[\w+\])?", line):  # one that pip installs
            lines[place] = f"{name[0]}=={version(name[1])}"
        elif (name := re.match(r"  - ([\w.-]+)(?!\w*:)", line)) and name[1] in versions:
            lines[place] = f"  - {name[1]}={versions[name[1]]}"
    return "\n".join([*lines, ""])


def prepare(folder: Path, names: Sequence[str] = ()) -> None:
    """Run the notebooks (by default, all) as a student will, with `folder` as the data folder."""
    os.environ["MORPHVEC_DATA"] = str(folder.resolve())
    chosen: dict[str, list[str]] = {}
    for file in find_notebooks(names, "smoke"):  # that profile has every notebook
        profile = defaults(file).get("profile", "seminar").strip("'")
        chosen.setdefault(profile, []).append(str(file))
    for profile, files in chosen.items():
        with TemporaryDirectory() as scratch:
            run_notebooks(files, {"profile": [profile]}, Path(scratch))
    if any(Path(file).name[:2] in _WITH_ENCODERS for file in chosen.get("full", ())):
        for name in REVISIONS:
            Encoder(name).keep()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "environment.yml").write_text(pinned_environment(), "utf-8")
