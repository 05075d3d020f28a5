"""Student copies: the committed notebooks, less their solutions."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import nbformat

from morphvec.cache import replacing
from morphvec.commands.runner import book
from morphvec.errors import MorphvecError
from morphvec.notebook.exercises import blank


def without_solutions(notebook: nbformat.NotebookNode, number: str) -> nbformat.NotebookNode:
    """A cell tagged `solution` becomes a place to answer, and a `check` loses its output."""
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None], strict=True):
        tags = cell.metadata.get("tags", [])
        if "solution" in tags:
            checked = following and "check" in following.metadata.get("tags", [])
            code = blank(number) if checked else "# Try it here."
            cell.source = code if cell.cell_type == "code" else "*Your answer:*"
        if {"solution", "check"} & set(tags):
            cell.metadata = {}
            cell.update({"outputs": [], "execution_count": None} if "outputs" in cell else {})
    return notebook


def _copies(folder: Path) -> dict[Path, str]:
    return {
        folder / file.name: nbformat.writes(without_solutions(nbformat.read(file, 4), name[:2]))
        + "\n"
        for name, file in book().items()
    }


def _write_missing(copies: dict[Path, str]) -> list[Path]:
    for file, text in copies.items():
        if not file.exists():
            with replacing(file) as draft:
                draft.write_text(text, "utf-8")
    return list(copies)


def write_handouts(folder: Path) -> list[Path]:
    """Write a copy of each notebook. A file that differs may hold answers, and is never replaced."""
    copies = _copies(folder)
    for file, text in copies.items():
        if file.exists() and file.read_text("utf-8") != text:
            raise MorphvecError(
                f"{file} exists, and may hold someone's work. Move it, or choose another folder."
            )
    return _write_missing(copies)


def open_handouts(folder: Path) -> None:
    """Become JupyterLab, with only the handouts in view. Those that exist keep their answers."""
    if find_spec("jupyterlab") is None:
        raise MorphvecError("JupyterLab is not installed. Run: pip install jupyterlab")
    first = _write_missing(_copies(folder))[0]
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this environment's kernel, not the user's
    os.chdir(folder)
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", first.name])
