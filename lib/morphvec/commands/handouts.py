"""Student copies: notebooks less their solutions, with the pages that they link to."""

import ast
import os
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from textwrap import wrap
from urllib.parse import quote, unquote

import nbformat

from morphvec.cache import replacing
from morphvec.commands.kernel import METADATA
from morphvec.commands.runner import find_notebooks, read_notebook
from morphvec.errors import MorphvecError
from morphvec.notebook.exercises import Key, find_key
from morphvec.notebook.profiles import BOOK
from morphvec.notebook.results import PROJECT

_LINK = re.compile(r'(?:(?<=\]\()|(?<=src="))(?![\w+]+:|/)[^\s#)"]+')  # the path of a local one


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


def _as_notebook(page: str) -> bytes:
    cell = nbformat.v4.new_markdown_cell(page, id="page")
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=[cell], metadata=METADATA))).encode()


class _Handouts:
    """The files to hand out, each under its path in the students' folder.

    The notebooks lie at the top. The pages of the manual that they link to lie under manual/.
    """

    def __init__(self, notebooks: Sequence[Path]) -> None:
        self.files: dict[Path, bytes] = {}
        self.solutions: dict[Path, int] = {}
        for source in dict.fromkeys(notebooks):
            self._add_notebook(source)

    def _add_notebook(self, source: Path) -> None:
        place = Path(source.name)
        if place in self.solutions:
            raise MorphvecError(f"Two of the notebooks are called {place}. Rename one.")
        notebook = read_notebook(source)
        tags = [tag for cell in notebook.cells for tag in cell.metadata.get("tags", [])]
        self.solutions[place] = tags.count("solution")
        for cell in without_solutions(notebook).cells:
            if cell.cell_type == "markdown":
                cell.source = self._relink(cell.source, source, place)
        self.files[place] = f"{nbformat.writes(notebook)}\n".encode()

    def _add_linked(self, link: str, page: Path) -> Path | None:
        """Add the file that a page links to, and give its place. No notebook is added by a link."""
        source = (page.parent / unquote(link)).resolve()
        if not source.exists():  # the page is a copy of one of our notebooks
            source = (PROJECT / "notebooks" / unquote(link)).resolve()
        if source.suffix == ".ipynb":
            return Path(source.name) if source.stem in BOOK else None
        if not source.is_file():
            return None
        if page.suffix == ".ipynb" and source.is_relative_to(page.parent):
            place = source.relative_to(page.parent)
        elif source.is_relative_to(PROJECT):
            place = "manual" / source.relative_to(PROJECT)
        else:
            return None
        is_page = source.suffix == ".md" and place.parts[0] == "manual"
        if is_page:  # JupyterLab would open Markdown in its editor, so the page becomes a notebook
            place = place.with_suffix(".ipynb")
        if place not in self.files:
            self.files[place] = source.read_bytes()
            if is_page:
                self.files[place] = _as_notebook(
                    self._relink(source.read_text("utf-8"), source, place)
                )
        return place

    def _relink(self, text: str, source: Path, place: Path) -> str:
        def moved(link: re.Match[str]) -> str:
            target = self._add_linked(link[0], source)
            return quote(os.path.relpath(target, place.parent)) if target else link[0]

        return _LINK.sub(moved, text)

    def write_missing(self, folder: Path) -> None:
        for place, contents in self.files.items():
            if not (folder / place).exists():
                with replacing(folder / place) as draft:
                    draft.write_bytes(contents)


def write_handouts(folder: Path, names: Sequence[str] = ()) -> dict[Path, int]:
    """Write a copy of each notebook (by default, the book's), and count its solutions.

    A notebook that differs may hold answers, and no file is ever replaced.
    """
    handouts = _Handouts(find_notebooks(names or BOOK, "seminar"))
    for place in handouts.solutions:
        if (folder / place).exists() and (folder / place).read_bytes() != handouts.files[place]:
            raise MorphvecError(
                f"{folder / place} exists, and may hold someone's work. Move it, or choose another "
                "folder."
            )
    handouts.write_missing(folder)
    return {folder / place: count for place, count in handouts.solutions.items()}


def open_handouts(folder: Path) -> None:
    """Become JupyterLab, with only the handouts in view. Those that exist keep their answers."""
    if find_spec("jupyterlab") is None:
        raise MorphvecError("JupyterLab is not installed. Run: pip install jupyterlab")
    _Handouts(find_notebooks(BOOK, "seminar")).write_missing(folder)
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this environment's kernel, not the user's
    os.chdir(folder)
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", f"{BOOK[0]}.ipynb"])
