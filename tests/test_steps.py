"""A step's version must be looked at whenever code changes that its key does not follow.

`steps.txt` has each step's version and a digest of that code. After a change, raise the version if
any result can differ, and then record both with `python tests/test_steps.py`.
"""

import ast
import hashlib
import importlib
import inspect
import pkgutil
from functools import cache
from pathlib import Path

import morphvec
from morphvec.cache import Cached

RECORD = Path(__file__).with_name("steps.txt")
PLUMBING = {"morphvec.cache", "morphvec.errors"}


def code_of(node):
    """A statement, less its comments, docstrings and layout."""
    tree = ast.parse(ast.unparse(node))
    for part in ast.walk(tree):
        if isinstance(part, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(part):
            part.body = part.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


@cache
def outline(module):
    """A module's top-level definitions, and where each name that it imports comes from."""
    tree = ast.parse(inspect.getsource(importlib.import_module(module)))
    defined, imported = {}, {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined[node.name] = [node]
        else:  # every statement that sets a name or changes its value, as |= and .update() do
            changed = getattr(node, "targets", None) or [getattr(node, "target", node)]
            for name in (name for part in changed for name in ast.walk(part)):
                if isinstance(name, ast.Name):
                    defined.setdefault(name.id, []).append(node)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("morphvec"):
            imported |= {each.asname or each.name: (node.module, each.name) for each in node.names}
    return defined, imported


def reach(module, name, seen):
    """Collect the code of a definition, and of all of ours that it mentions."""
    if module in PLUMBING or (module, name) in seen:
        return
    defined, imported = outline(module)
    if name in imported:
        reach(*imported[name], seen)
    elif name in defined:
        whole = ast.Module(defined[name], [])
        seen[module, name] = code_of(whole)
        for node in ast.walk(whole):
            if isinstance(node, ast.Name):
                reach(module, node.id, seen)
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in imported:
                inner = ".".join(imported[node.value.id])
                if inner in modules():
                    reach(inner, node.attr, seen)


@cache
def modules():
    return [found.name for found in pkgutil.walk_packages(morphvec.__path__, "morphvec.")]


def steps():
    for module in modules():
        for name, step in vars(importlib.import_module(module)).items():
            if isinstance(step, Cached) and step.__module__ == module:
                yield module, name, step


def lines():
    found = []
    for module, name, step in steps():
        reach(module, name, seen := {})
        texts = [
            text
            for (home, _), text in seen.items()
            if step.by_version or home.startswith("morphvec.data.")
        ]
        code = [line for text in sorted(texts) for line in text.splitlines()]
        kept = "\n".join(line for line in code if " import " not in line)
        found.append(f"{step.name} {step.version} {hashlib.sha256(kept.encode()).hexdigest()[:12]}")
    return sorted(found)


def test_each_steps_version_was_looked_at():
    assert lines() == RECORD.read_text().splitlines(), __doc__


def test_no_two_steps_share_a_name():
    names = [line.split()[0] for line in lines()]
    assert len(set(names)) == len(names) > 3


def test_a_steps_code_includes_what_it_calls_but_not_the_licences():
    module = next(name for name in modules() if name.endswith(".loading"))
    reach(module, "_read_tokens", seen := {})
    assert {"read_tei", "Corpus", "cell_of"} <= {name for _, name in seen}
    assert "CC BY" not in "".join(seen.values())


if __name__ == "__main__":
    RECORD.write_text("\n".join([*lines(), ""]))
