"""Every public name has a docstring with an example, and the example runs."""

import doctest
import inspect

import numpy as np
import pandas as pd
import pytest

import morphvec as mv


@pytest.mark.parametrize("name", mv.__all__)
def test_a_public_names_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = getattr(mv, name)
    text = inspect.getdoc(value)
    assert "Examples\n--------" in text
    if inspect.isfunction(value):
        described = text.partition("Parameters\n")[2]
        assert [each for each in inspect.signature(value).parameters if each not in described] == []
        assert "Returns\n" in text or value.__annotations__["return"] is None
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(value, name, extraglobs=dict(mv=mv, np=np, pd=pd)):
        runner.run(example)
    assert runner.tries and not runner.failures
