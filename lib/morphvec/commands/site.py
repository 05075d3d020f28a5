"""The executed notebooks and the manual as a site that opens offline, built by MyST-NB."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

import morphvec
from morphvec.commands.runner import book
from morphvec.notebook.results import PROJECT

# Only these are published: each part's notebooks by number, and its pages by path.
_PARTS = {
    "Syncretism": "00 01 02 03 04 05 06 07",
    "Derivation": "08 09 10",
    "Your text, and the findings": "11 12",
    "Beyond the papers": "13 14",
    "Manual": "docs/glossary docs/running docs/teaching docs/api docs/formats docs/cells "
    "docs/vectors docs/recovery docs/encoders docs/smoothing docs/derivation docs/reference "
    "docs/results data/README docs/performance docs/code CHANGELOG",
}
_SETTINGS = {
    "project": "morphvec",
    "html_title": "morphvec",
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {"use_download_button": False, "navbar_persistent": []},
    "html_context": {"default_mode": "light"},
    "html_static_path": [str(Path(__file__).with_name("theme"))],
    "html_css_files": ["book.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_math_renderer": "mathml",
    "author": "the morphvec project",
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", __name__],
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
_STILL = {
    "text/markdown": "*This is one example. To try your own, run the notebook in JupyterLab.*"
}


def _folded(file: Path) -> nbformat.NotebookNode:
    """A notebook with its code and its solutions folded away."""
    notebook = nbformat.read(file, 4)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown" and "solution" in tags:
            cell.source = (
                f"<details><summary>Show the solution</summary>\n\n{cell.source}\n\n</details>"
            )
        elif cell.cell_type == "code":
            hidden = "hide-cell" if "solution" in tags else "hide-input"
            if "run.explore(" in cell.source:
                cell.outputs.append(nbformat.v4.new_output("display_data", _STILL))
            cell.metadata["tags"] = ["remove-cell" if "check" in tags else hidden]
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
        index += (
            f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"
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


def _write_maths(writer: Any, node: nodes.Element) -> None:
    """MathML, which a browser draws with no script."""
    block = isinstance(node, nodes.math_block)
    formula = convert(node.astext(), display="block" if block else "inline")
    writer.body.append(f'<div class="formula">{formula}</div>' if block else formula)
    raise nodes.SkipNode


def _link_terms(app: Sphinx, page: nodes.document, name: str) -> None:
    """Link the first use of each of the glossary's terms in a chapter's paragraphs."""
    if not name.startswith("notebooks/"):
        return
    glossary = app.builder.get_relative_uri(name, "docs/glossary")
    for term in re.findall(r"(?m)^### (.+)", (PROJECT / "docs/glossary.md").read_text("utf-8")):
        for text in page.findall(nodes.Text):
            plain = isinstance(text.parent, nodes.paragraph | nodes.strong)
            if plain and (use := re.search(rf"\b{re.escape(term)}s?\b", text)):
                address = f"{glossary}#{nodes.make_id(term)}"
                link = nodes.reference("", use[0], refuri=address, internal=True, classes=["term"])
                before, after = nodes.Text(text[: use.start()]), nodes.Text(text[use.end() :])
                text.parent.replace(text, [before, link, after])
                break


def _enlarge_figures(app: Sphinx, page: nodes.document, name: str) -> None:
    """Sphinx links a figure that has a size to its file."""
    for image in page.findall(nodes.image):
        image.setdefault("width", "100%")


def setup(app: Sphinx) -> None:
    """This module is a Sphinx extension too."""
    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    app.connect("doctree-resolved", _link_terms)
    app.connect("doctree-resolved", _enlarge_figures)


def write_site(folder: Path) -> Path:
    """Write the site's pages into a folder, and return its first page."""
    with TemporaryDirectory() as scratch, docutils_namespace():
        source, pages, trees = (Path(scratch, name) for name in ("source", "pages", "trees"))
        source.mkdir()
        _gather(source)
        Sphinx(source, None, pages, trees, "html", dict(_SETTINGS), status=None).build()
        shutil.copytree(pages, folder, dirs_exist_ok=True)
    return folder / "index.html"
