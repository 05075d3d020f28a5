"""The site's Sphinx extension: maths, folded solutions, links to the glossary, and search."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from anyascii import anyascii
from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx

# A notebook has cells too.
_OTHER_SENSES = re.compile(
    r"\b(next|previous|code|folded|parameters?|set-up) cells?\b|\bcells? (above|below)\b|\bprior to\b",
    re.IGNORECASE,
)
# Everyday words that are terms only in some chapters. Elsewhere a model ranks, and a pattern is any.
_CHAPTERS_OF = {
    "base": "08 09 10 18 19",
    "family": "00 08 09 12 18",
    "pattern": "06 07 11 13 14",
    "rank": "02 03 04 05 17",
    "reference": "00 01 02 03 04 05 06 07 11 12 13 14 17",
    "shift": "00 01 02 03 04 05 06 07 12 13 17",
}


def _write_maths(writer: Any, node: nodes.Element) -> None:
    """MathML, which a browser draws with no script."""
    block = isinstance(node, nodes.math_block)
    formula = convert(node.astext(), display="block" if block else "inline")
    writer.body.append(f'<div class="formula">{formula}</div>' if block else formula)
    raise nodes.SkipNode


def _is_solution(node: nodes.Node) -> bool:
    """A cell of code has a class for its tag, and `site` gives a cell of text the other."""
    classes = node["classes"] if isinstance(node, nodes.Element) else []
    return "tag_solution" in classes or "explanation" in classes


def _in_solution(node: nodes.Node) -> bool:
    return node is not None and (_is_solution(node) or _in_solution(node.parent))


def _fold_solutions(app: Sphinx, page: nodes.document) -> None:
    """Put each exercise's cells of solution into one fold, which the search leaves out."""
    for section in list(page.findall(nodes.section)):
        children: list[nodes.Node] = []
        for solution, cells in groupby(section.children, _is_solution):
            if not solution:
                children += cells
                continue
            opening = nodes.raw("", "<details><summary>Show the solution</summary>", format="html")
            closing = nodes.raw("", "</details>", format="html")
            classes = ["solution", "no-search"]
            children.append(nodes.container("", opening, *cells, closing, classes=classes))
        section[:] = children


def _add_plain_spellings(app: Sphinx, page: nodes.document) -> None:
    """Let a search for Pado find Padó."""
    prose = (text for text in page.findall(nodes.Text) if not _in_solution(text))
    words = {word for text in prose for word in re.findall(r"\w+", text) if not word.isascii()}
    if plain := sorted(filter(str.isalpha, map(anyascii, words))):
        page += nodes.meta(name="keywords", content=", ".join(plain))


def _uses(term: str, page: nodes.document) -> Iterator[tuple[nodes.Text, re.Match[str]]]:
    """Each use of a term in the glossary's sense, in the paragraphs that are in view."""
    for text in page.findall(nodes.Text):
        if isinstance(text.parent, nodes.paragraph | nodes.strong) and not _in_solution(text):
            for use in re.finditer(rf"(?<![\w-]){re.escape(term)}s?(?![\w-])", text):
                others = _OTHER_SENSES.finditer(text)
                if not any(other.start() <= use.start() < other.end() for other in others):
                    yield text, use


def _link_terms(app: Sphinx, page: nodes.document, name: str) -> None:
    """Link a chapter's first use of each of the glossary's terms. The longer terms go first."""
    if not name.startswith("notebooks/"):
        return
    glossary = app.builder.get_relative_uri(name, "docs/glossary")
    terms = re.findall(r"(?m)^### (.+)", Path(app.srcdir, "docs/glossary.md").read_text("utf-8"))
    number = name.removeprefix("notebooks/")[:2]
    terms = [term for term in terms if number in _CHAPTERS_OF.get(term, number).split()]
    for term in sorted(terms, key=len, reverse=True):
        if first := next(_uses(term, page), None):
            text, use = first
            address = f"{glossary}#{nodes.make_id(term)}"
            link = nodes.reference("", use[0], refuri=address, internal=True, classes=["term"])
            before = nodes.Text(text[: use.start()])
            after = nodes.Text(text[use.end() :])
            text.parent.replace(text, [before, link, after])


def _link_figures(app: Sphinx, page: nodes.document, name: str) -> None:
    """Sphinx links a figure that has a size to its file, and book.js enlarges it."""
    for image in page.findall(nodes.image):
        image.setdefault("width", "100%")


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    app.connect("doctree-read", _fold_solutions)
    app.connect("doctree-read", _add_plain_spellings)
    app.connect("doctree-resolved", _link_terms)
    app.connect("doctree-resolved", _link_figures)
