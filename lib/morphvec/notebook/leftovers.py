"""Keeping a live notebook from running on values that are left over from before an error.

When `text = run.read()` fails, `text` still holds the earlier corpus, and Jupyter would let the next
cell use it. So the names that a failed cell did not get to set are noted, and a cell that reads one is
refused. That cell has then failed in its turn. No value is deleted.
"""

import ast
import re
import symtable
from collections.abc import Iterator
from functools import cache
from traceback import walk_tb
from typing import Any

from IPython.core.error import InputRejected
from IPython.core.getipython import get_ipython

from morphvec.errors import MorphvecError


class LeftOver(MorphvecError, InputRejected):
    """IPython lets only an `InputRejected` stop a cell before it has begun."""


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _globals_read(inner)


def _names(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The names whose earlier values a statement needs, and those that it sets."""
    try:
        scope = symtable.symtable(ast.unparse(statement), "cell", "exec")
    except SyntaxError:  # IPython will say so
        return set(), set()
    read = set(_globals_read(scope))
    bound = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_assigned()}
    variables = {  # those of a comprehension, which are its own
        name.id
        for node in ast.walk(statement)
        if isinstance(node, ast.comprehension)
        for name in ast.walk(node.target)
        if isinstance(name, ast.Name)
    }
    if isinstance(statement, ast.AugAssign):
        read |= bound
    elif not isinstance(statement, ast.Assign | ast.AnnAssign):
        read -= bound  # a loop reads its own variable
    return read - variables, bound - variables


def _inputs(statements: list[ast.stmt]) -> set[str]:
    """The names that a cell reads before it sets them."""
    inputs: set[str] = set()
    own: set[str] = set()
    for read, bound in map(_names, statements):
        inputs |= read - own
        own |= bound
    return inputs


class _Guard(ast.NodeTransformer):
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.stale: set[str] = set()

    def visit_Module(self, node: ast.Module) -> ast.Module:
        """Before a cell runs."""
        if self.stale and (names := sorted(_inputs(node.body) & self.stale)):
            raise LeftOver(
                f"This cell did not run, because `{names[0]}` still has the value that it had before "
                "an error. Mend the first cell that shows an error, and run the cells from there."
            )
        return node

    def _last_line(self, error: BaseException) -> int:
        """The line of the cell that was running, or 0 if it never began."""
        for frame, line in walk_tb(error.__traceback__):
            if frame.f_globals is self.shell.user_global_ns:
                return line
        return 0

    def note(self, result: Any) -> None:
        """After a cell has run."""
        error = result.error_before_exec or result.error_in_exec
        if not error and not self.stale:
            return
        source = self.shell.transform_cell(result.info.raw_cell)
        try:
            statements = ast.parse(source).body
        except SyntaxError:
            missed = set(re.findall(r"(?m)^(\w+)\s*=(?!=)", source))
        else:
            last = self._last_line(error) if error else float("inf")
            done = [each for each in statements if (each.end_lineno or 0) < last]
            rest = statements[len(done) :]
            self.stale -= {name for each in done for name in _names(each)[1]}
            missed = {name for each in rest for name in _names(each)[1]} - _inputs(rest)
        self.stale |= missed & self.shell.user_ns.keys()


@cache
def _guard(shell: Any) -> None:
    guard = _Guard(shell)
    shell.ast_transformers.append(guard)
    shell.events.register("post_run_cell", guard.note)
    if shell.last_execution_result:  # the cell before this one
        guard.note(shell.last_execution_result)
        guard.visit(ast.parse(shell.history_manager.input_hist_parsed[-1]))


def guard() -> None:
    """From now on, if this is a notebook's kernel."""
    if shell := get_ipython():
        _guard(shell)
