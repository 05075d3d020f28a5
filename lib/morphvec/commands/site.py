"""The executed notebooks and the manual as linked HTML pages, with no script and no network."""

import re
import shutil
from html import escape
from pathlib import Path

import mistune
import nbformat
from latex2mathml.converter import convert
from mistune.toc import add_toc_hook
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from morphvec.errors import MorphvecError
from morphvec.notebook.results import PROJECT

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="{up}site.css"></head>
<body><nav>{links}</nav><main>
{body}
</main></body></html>
"""


class _Renderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        own = url if "://" in url else re.sub(r"\.(md|ipynb)(?=#|$)", ".html", url)
        return super().link(text, re.sub(r"(^|\.\./)LICENSE$", r"\1LICENSE.txt", own), title)

    def inline_math(self, text: str) -> str:
        return convert(text)

    def block_math(self, text: str) -> str:
        return convert(text, display="block")


def _markdown(text: str) -> str:
    render = mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["table", "math"])
    add_toc_hook(
        render,
        1,
        4,
        lambda token, _: re.sub(r"[^\w-]", "", token["text"].lower().replace(" ", "-")),
    )
    return str(render(text))


def _output(output: nbformat.NotebookNode) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        words = output.metadata.get("image/png", {}).get("alt", data.get("text/plain", ""))
        return f'<img src="data:image/png;base64,{data["image/png"]}" alt="{escape(words)}">'
    if "text/html" in data:
        return f'<div class="table">{data["text/html"]}</div>'
    if "text/markdown" in data:
        return f'<div class="computed">{_markdown(data["text/markdown"])}</div>'
    return f"<pre>{escape(data.get('text/plain', output.get('text', '')))}</pre>"


def _notebook(file: Path) -> str:
    parts, hidden = [], False
    for cell in nbformat.read(file, 4).cells:
        solution = bool({"solution", "check"} & set(cell.metadata.get("tags", ())))
        if solution != hidden:
            parts.append(
                '<details class="solution"><summary>Solution</summary>'
                if solution
                else "</details>"
            )
        hidden = solution
        if cell.cell_type == "markdown":
            parts.append(_markdown(cell.source))
        else:
            code = highlight(cell.source, PythonLexer(), HtmlFormatter())
            parts.append(
                code
                if solution
                else f'<details class="code"><summary>code</summary>{code}</details>'
            )
            parts += map(_output, cell.outputs)
    return "\n".join(parts)


def write_site(folder: Path) -> Path:
    """Write the pages in the checkout's layout, so that their links hold, and give the first."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "site.css").exists():
        raise MorphvecError(f"{folder} holds other files. Choose a new or empty folder.")
    notebooks = sorted(PROJECT.glob("notebooks/*.ipynb"))
    folder.mkdir(parents=True, exist_ok=True)
    style = Path(__file__).with_name("site.css").read_text("utf-8")
    (folder / "site.css").write_text(style + HtmlFormatter().get_style_defs(".highlight"), "utf-8")
    shutil.copytree(PROJECT / "figures", folder / "figures", dirs_exist_ok=True)
    shutil.copy(PROJECT / "LICENSE", folder / "LICENSE.txt")
    for file in [*notebooks, *PROJECT.glob("*.md"), *PROJECT.glob("d*/*.md")]:
        body = _notebook(file) if file in notebooks else _markdown(file.read_text("utf-8"))
        page = folder / file.relative_to(PROJECT).with_suffix(".html")
        page = page.with_stem("index") if file == PROJECT / "README.md" else page
        up = "../" * (page.parent != folder)
        links = [f'<a href="{up}index.html">morphvec</a>'] + [
            f'<a href="{up}notebooks/{other.stem}.html" title="{other.stem[3:].replace("_", " ")}"'
            f"{' aria-current="page"' * (other == file)}>{other.stem[:2]}</a>"
            for other in notebooks
        ]
        title = re.findall(r"<h1.*?>(.*)</h1>", body)[0]
        page.parent.mkdir(exist_ok=True)
        page.write_text(_PAGE.format(title=title, up=up, links=" ".join(links), body=body), "utf-8")
    return folder / "index.html"
