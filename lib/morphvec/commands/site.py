"""The executed notebooks and the manual as a site that opens offline, built by MyST-NB."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

import morphvec
from morphvec.commands.runner import book
from morphvec.errors import MorphvecError
from morphvec.notebook.results import PROJECT, files_in, listing

# Only these are published: each part's notebooks by number, and its pages by path.
_PARTS = {
    "Start": "00",
    "Syncretism and analogy": "01 02 03 04 05 17",
    "The cell of each token": "06 07 13 14 15 16",
    "Families and rare words": "08 09 18",
    "Derived words": "10 19",
    "Your text, and the findings": "11 12",
    "Manual": "docs/glossary docs/running docs/teaching docs/api docs/formats docs/cells "
    "docs/vectors docs/recovery docs/encoders docs/review docs/smoothing docs/derivation "
    "docs/reference docs/results data/README docs/performance docs/code CHANGELOG",
}
_SETTINGS = {
    "project": "morphvec",
    "html_title": "morphvec",
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {"use_download_button": False, "navbar_persistent": []},
    "html_context": {"default_mode": "light"},
    "html_static_path": [str(Path(__file__).with_name("theme"))],
    "html_css_files": ["book.css"],
    "html_js_files": ["book.js"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_math_renderer": "mathml",
    "author": "the morphvec project",
    "extensions": [
        "myst_nb",
        "sphinx.ext.autodoc",
        "sphinx.ext.napoleon",
        "morphvec.commands.pages",
    ],
    "autodoc_typehints": "none",
    "default_role": "literal",
    "myst_enable_extensions": ["dollarmath", "html_image"],
    "myst_heading_anchors": 3,
    "nb_execution_mode": "off",
    "nb_render_markdown_format": "myst",
    "nb_code_prompt_show": "Show the code",
    "nb_code_prompt_hide": "Hide the code",
    "suppress_warnings": ["myst.mathjax", "misc.highlighting_failure"],
}
_SET_UP = {"code_prompt_show": "Show the set-up", "code_prompt_hide": "Hide the set-up"}
_CONTENTS = ".morphvec-site.json"  # the files that were written, with their checksums


def _folded(file: Path) -> nbformat.NotebookNode:
    """A notebook with its code folded away, and its solutions marked for `pages` to fold."""
    notebook = nbformat.read(file, 4)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "check" in tags:
            cell.metadata = {"tags": ["remove-cell"]}
        elif "solution" in tags and cell.cell_type == "markdown":
            cell.source = f"````{{container}} explanation\n{cell.source}\n````"
        elif "solution" in tags:
            cell.metadata = {"tags": ["solution"]}
        elif cell.cell_type == "code" and cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata = {"tags": ["hide-input", "set-up"], "mystnb": _SET_UP}
        elif cell.cell_type == "code":
            cell.metadata = {"tags": ["hide-input"]}
    return notebook


def _reference() -> str:
    entries = ["Reference\n========="]
    for name in morphvec.__all__:
        kind = "class" if isinstance(getattr(morphvec, name), type) else "function"
        members = "\n   :members:" * (kind == "class")
        entries.append(f"{name}\n{'-' * len(name)}\n\n.. auto{kind}:: morphvec.{name}{members}")
    return "\n\n".join(entries)


def _gather(folder: Path) -> None:
    """Copy the listed pages, and the files that they link to."""
    notebooks = {name[:2]: f"notebooks/{name}" for name in book()}
    index = (PROJECT / "README.md").read_text("utf-8")
    for name in ("notebooks", "docs", "data"):
        (folder / name).mkdir()
    for caption, listed in _PARTS.items():
        pages = [notebooks.get(name, name) for name in listed.split()]
        pages = [
            page for page in pages if page == "docs/reference" or any(PROJECT.glob(f"{page}.*"))
        ]
        index += "\n".join(
            ["\n```{toctree}", ":hidden:", f":caption: {caption}\n", *pages, "```\n"]
        )
        for page in pages:
            if page in notebooks.values():
                nbformat.write(_folded(PROJECT / f"{page}.ipynb"), folder / f"{page}.ipynb")
            elif page == "docs/reference":
                (folder / f"{page}.rst").write_text(_reference(), "utf-8")
            else:
                shutil.copy(PROJECT / f"{page}.md", folder / f"{page}.md")
    (folder / "index.md").write_text(index, "utf-8")
    shutil.copytree(PROJECT / "figures", folder / "figures", ignore=shutil.ignore_patterns("*.md"))
    for name in ("LICENSE", "CITATION.cff"):
        shutil.copy(PROJECT / name, folder)


def _earlier_site(folder: Path, new: dict[str, str]) -> dict[str, str]:
    """The files that an earlier site wrote into a folder, with their checksums as they were then."""
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads((folder / _CONTENTS).read_bytes()))
    index = folder / "index.html"
    if index.is_file() and b"By the morphvec project" in index.read_bytes():  # of version 0.3
        return listing(folder, filter(Path.is_file, (folder / name for name in new)))
    return {}


def _publish(pages: Path, folder: Path) -> None:
    """Copy the pages into a folder. Only what an earlier site wrote there is replaced or removed."""
    new = listing(pages, files_in(pages))
    earlier = _earlier_site(folder, new)
    names = sorted(name for name in new | earlier if ".." not in Path(name).parts)
    present = listing(folder, filter(Path.is_file, (folder / name for name in names)))
    ours = [name for name, now in present.items() if now in (earlier.get(name), new.get(name))]
    if theirs := [name for name in present if name in new and name not in ours]:
        raise MorphvecError(
            f"The site would replace {folder / theirs[0]}, which it did not write or which has been "
            "changed since. Move that file, or choose another folder."
        )
    for name in ours:
        (folder / name).unlink()
    shutil.copytree(pages, folder, dirs_exist_ok=True)
    (folder / _CONTENTS).write_text(json.dumps(new, indent=0), "utf-8")


def write_site(folder: Path) -> Path:
    """Write the site's pages into a folder, and return its first page."""
    with TemporaryDirectory() as scratch, docutils_namespace():
        source = Path(scratch, "source")
        pages = Path(scratch, "pages")
        source.mkdir()
        _gather(source)
        trees = Path(scratch, "trees")
        Sphinx(source, None, pages, trees, "html", dict(_SETTINGS), status=None).build()
        _publish(pages, folder)
    return folder / "index.html"
