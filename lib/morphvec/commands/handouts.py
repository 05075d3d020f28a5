"""Student copies: the committed notebooks, less their solutions."""

import ast
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from textwrap import wrap

import nbformat

from morphvec.cache import replacing
from morphvec.commands.runner import book
from morphvec.errors import MorphvecError
from morphvec.notebook.exercises import Key, find_key


def _call_of_check(source: str) -> ast.Call:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "check":
            return node
    raise ValueError("There is no call of check.")


def _seal(source: str) -> tuple[str, str]:
    """From a checking cell: the line that a student fills in, and the cell with its key sealed."""
    try:
        call = _call_of_check(source)
        exercise, variable = call.args
        given = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
        key = find_key(ast.literal_eval(exercise), **given)
    except (SyntaxError, ValueError, TypeError) as error:
        raise MorphvecError(
            'A cell that is tagged "check" must hold a call such as mv.check("name", answer, '
            f"right=0.5), with its values written out. This one does not: {source!r:.80}"
        ) from error
    blank = _blank(ast.unparse(variable), key)
    if not given:
        return blank, source
    lines = "\n".join(f'    "{line}"' for line in wrap(key.sealed(), 88))
    opening = f"{ast.unparse(call.func)}({ast.unparse(exercise)}, {ast.unparse(variable)}"
    sealed = f"{opening}, sealed=(\n{lines}\n))"
    return blank, source.replace(str(ast.get_source_segment(source, call)), sealed)


def _blank(variable: str, key: Key) -> str:
    """A word's blank starts in quotes, without which the word would be a name."""
    if isinstance(key.right, str):
        return f'{variable} = "..."  # put your word in place of the dots, and keep the quotes'
    return f"{variable} = ...  # put your number in place of the dots"


def without_solutions(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """A cell tagged `solution` becomes a place to answer, and a `check` hides its key."""
    place = None  # the latest code cell that a student fills in
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "solution" in tags and cell.cell_type == "code":
            cell.source = "# Try it here."
            place = cell
        elif "solution" in tags:
            cell.source = "*Your answer:*"
            cell.pop("attachments", None)
        elif "check" in tags:
            blank, cell.source = _seal(cell.source)
            if place:
                place.source = blank
            place = None
        else:
            continue
        cell.metadata = {}
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def _copies(folder: Path) -> dict[Path, str]:
    return {
        folder / file.name: nbformat.writes(without_solutions(nbformat.read(file, 4))) + "\n"
        for file in book().values()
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
