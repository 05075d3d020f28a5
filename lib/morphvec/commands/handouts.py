"""Student copies: the committed notebooks, less their solutions."""

from pathlib import Path

import nbformat

from morphvec.errors import MorphvecError
from morphvec.notebook.results import PROJECT


def without_solutions(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """A cell tagged `solution` becomes a place to answer, and a `check` loses its output."""
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "solution" in tags:
            checked = cell.source.splitlines()[-1].startswith("answer")
            blank = (
                "answer = ...  # put your answer in place of the dots"
                if checked
                else "# Try it here."
            )
            cell.source = blank if cell.cell_type == "code" else "*Your answer:*"
        if {"solution", "check"} & set(tags):
            cell.metadata = {}
            cell.update({"outputs": [], "execution_count": None} if "outputs" in cell else {})
    return notebook


def write_handouts(folder: Path) -> list[Path]:
    """Write a copy of each notebook. A file that differs may hold answers, and is never replaced."""
    copies = {
        folder / file.name: nbformat.writes(without_solutions(nbformat.read(file, 4))) + "\n"
        for file in sorted(PROJECT.glob("notebooks/*.ipynb"))
    }
    for file, text in copies.items():
        if file.exists() and file.read_text("utf-8") != text:
            raise MorphvecError(
                f"{file} exists, and may hold someone's work. Move it, or choose another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in copies.items():
        file.write_text(text, "utf-8")
    return list(copies)
