"""Sentences whose figures are computed."""

from html import escape
from inspect import cleandoc

from IPython.display import Markdown, display


def say(text: str) -> None:
    """Show a paragraph of Markdown. HTML in it, such as a corpus might hold, stays text."""
    display(Markdown(escape(cleandoc(text), quote=False)))
