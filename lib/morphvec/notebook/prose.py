"""Sentences whose figures are computed."""

import re
from html import escape
from inspect import cleandoc

from IPython.display import display


def literal(text: object) -> str:
    """A reader's word or cell, spelt so that Markdown shows it as it is."""
    return re.sub(r"([\\`*_\[\]|$~#!])", r"\\\1", str(text))


def say(text: str) -> None:
    """Show a paragraph in a notebook, or print it outside one.

    Parameters
    ----------
    text
        Markdown, which may be indented. HTML in it, such as a corpus might hold, stays text.

    Examples
    --------
    >>> mv.say(f"{3 / 4:.0%} of the verbs are *regular*.")
    75% of the verbs are *regular*.
    """
    display(_Paragraph(cleandoc(text)))


class _Paragraph(str):
    __repr__ = str.__str__

    def _repr_markdown_(self) -> str:
        return escape(self, quote=False)
