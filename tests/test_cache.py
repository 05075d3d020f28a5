import os
import shutil
import subprocess
import sys
from types import ModuleType

import pandas as pd
import pytest

import morphvec as mv
from morphvec import cache
from morphvec.notebook import claims

SCRIPT = '''
import os, resource, sys
from morphvec.cache import cached

class Fatal:
    def __reduce__(self):
        os._exit(9)

@cached({version})
def step(number):
    """{doc}"""
    print("computed")
    return [number * {factor}, bytes(100_000), Fatal() if "die" in sys.argv else None]

if "full" in sys.argv:
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
print(step(int(sys.argv[1]))[0])
'''


@pytest.fixture
def start(tmp_path):
    def start(*arguments, factor=2, doc="Doubles.", folder="", version=1):
        script, text = (
            tmp_path / "script.py",
            SCRIPT.format(factor=factor, doc=doc, version=version),
        )
        if not script.exists() or script.read_text() != text:
            script.write_text(text)
        environment = os.environ | {"MORPHVEC_DATA": str(tmp_path / folder)}
        return subprocess.Popen(
            [sys.executable, script, *arguments], stdout=subprocess.PIPE, text=True, env=environment
        )

    return start


def output(process):
    return process.communicate()[0].split()


def test_the_key_holds_arguments_and_code_but_not_prose(start):
    assert output(start("3")) == ["computed", "6"]
    assert output(start("3", doc="Reworded.")) == ["6"]
    assert output(start("4")) == ["computed", "8"]
    assert output(start("3", factor=5)) == ["computed", "15"]
    assert output(start("3", version=2)) == ["computed", "6"]


def test_moving_or_documenting_a_step_of_ours_keeps_its_key():
    def key(module, source, *how):
        scope = {"__name__": module}
        exec(source, scope)
        return cache.cached(*how)(scope["step"])._file(3)

    plain = "def step(n):\n    from morphvec.stats import mean\n    return mean(n) or None"
    worded = '''\n\ndef step(n):
    """A docstring."""
    from morphvec.stats import mean  # a comment

    return mean(
        n
    ) or None'''
    keys = [key("morphvec.here", plain, *how) for how in ([], [2], ["numpy"])]
    assert key("morphvec.there", worded) == keys[0]
    assert len(set(keys)) == 3


LEARNER = """
import re
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

DECAY = 1
TABLE = {"a": 1}
TABLE |= {"b": 2}
WORDS = {"x", "y", "z"}
PATTERN = re.compile("a+")
WEIGHTS = np.array([1.0, 2.0])
rounded = partial(round, ndigits=3)

@cache
def listed():
    return int(Path(__file__).with_name("list.txt").read_text())

@dataclass
class Model:
    rate: float = 0.5

    @cached_property
    def bias(self):
        return 7

    @classmethod
    def make(cls):
        return cls()

def unused():
    return 100

def learn(n, steps=4):
    model = Model.make()
    parts = [TABLE[name] for name in "ab"] + [len(WORDS), len(PATTERN.pattern), WEIGHTS.sum()]
    return rounded(n * DECAY + sum(parts) + listed() + model.rate + model.bias + steps + 1 / 3)
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("DECAY = 1", "DECAY = 1000"),
        ('|= {"b": 2}', '|= {"b": 3}'),
        ('"y", "z"', '"y"'),
        ('"a+"', '"ab+"'),
        ("2.0]", "3.0]"),
        ("ndigits=3", "ndigits=1"),
        ("= 0.5", "= 0.25"),
        ("return 7", "return 8"),
        ("return cls()", "return cls(2)"),
        ("steps=4", "steps=5"),
        ("n * DECAY", "n + DECAY"),
        ("the file", "6"),
    ],
)
def test_a_wrapper_gives_the_answer_of_the_edited_learner(write, monkeypatch, capsys, old, new):
    def answer(source, folder):
        file = write(f"{folder}/learner.py", source)
        learner = ModuleType("learner")
        learner.__file__ = str(file)
        monkeypatch.setitem(sys.modules, "learner", learner)
        monkeypatch.setenv("MORPHVEC_DATA", str(file.parents[1]))
        exec(source, vars(learner))
        scope = {"__name__": "__main__", "learner": learner}
        exec("def wrapper(n):\n    print('computed')\n    return learner.learn(n)", scope)
        return cache.cached()(scope["wrapper"])(3), capsys.readouterr().out.strip()

    for folder in ("first", "moved", "edited"):
        write(f"{folder}/list.txt", new if (old, folder) == ("the file", "edited") else "5")
    first, _ = answer(LEARNER, "first")
    assert answer("# A comment\n" + LEARNER.replace("100", "101"), "moved") == (first, "")
    edited, said = answer(LEARNER.replace(old, new), "edited")
    assert (edited, said) == (sys.modules["learner"].learn(3), "computed")
    assert edited != first


def test_a_constant_that_is_changed_in_a_live_notebook_counts(monkeypatch):
    scope = {"__name__": "__main__", "claims": claims, "gap": 0.05}
    exec("def verdict():\n    return claims.judge_direction(-gap, gap)", scope)
    step = cache.cached()(scope["verdict"])
    assert step() == "inconclusive"
    monkeypatch.setattr(claims, "_NEGLIGIBLE", 0.1)
    assert step() == "not replicated"
    scope["gap"] = 0.2
    assert step() == "inconclusive"


def test_a_cached_result_brings_the_checksums_of_what_it_read(write, monkeypatch):
    scope = {"__name__": "__main__", "cache": cache}
    exec("def read(file):\n    cache.checksum([file], file.name)", scope)
    step = cache.cached()(scope["read"])
    files = [write(name, name) for name in ("one.txt", "two.txt", "three.txt")]
    for _ in ("cold", "warm"):
        cache.checksum(files[:1], "earlier")
        step(files[0])
        step.many([(file,) for file in files[1:]], "")
        for file in files:
            assert cache.CHECKSUMS.pop(file.name) == cache.checksum([file])
        assert cache.CHECKSUMS.pop("earlier")


def test_a_reader_that_is_remembered_still_notes_its_checksum(write):
    file = write("list.txt", "first")
    read = cache.read_once(lambda: [cache.checksum([file], "list"), file.read_text()])
    expected = read()
    file.write_text("second")
    del cache.CHECKSUMS["list"]
    assert read() == expected == [cache.CHECKSUMS.pop("list"), "first"]
    one, two = cache.read_once(lambda: 1), cache.read_once(lambda: 2)
    assert cache.fingerprint(one) != cache.fingerprint(two)


def test_a_step_works_in_a_notebook_cell_and_follows_its_edits():
    cell = "from morphvec.cache import cached\n@cached(1)\ndef step(n):\n    return n * {}\n"
    cell += "step.many([(3,), (4,)], '')"
    script = "import IPython; run = IPython.InteractiveShell().run_cell; "
    script += f"run({cell.format(2)!r}); run({cell.format(5)!r})"
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "[6, 8]" in shown and "[15, 20]" in shown


@pytest.mark.parametrize("kept", [0, 20, 50_000])
def test_a_truncated_entry_is_computed_again(start, tmp_path, kept):
    assert output(start("3")) == ["computed", "6"]
    (entry,) = tmp_path.glob("cache/step/*.pkl")
    entry.write_bytes(entry.read_bytes()[:kept])
    assert output(start("3")) == ["computed", "6"]
    assert output(start("3")) == ["6"]


def test_a_kill_during_the_write_leaves_no_entry(start):
    assert start("3", "die").wait() == 9
    assert output(start("3")) == ["computed", "6"]


def test_two_processes_compute_one_entry_once(start):
    assert sorted(map(output, [start("3"), start("3")])) == [["6"], ["computed", "6"]]
    assert output(start("3"))[-1] == "6"


def test_a_full_disk_and_an_unwritable_folder(start, tmp_path, capfd, monkeypatch):
    process = start("3", "full")
    assert process.wait() == 1
    assert "Cannot write to" in capfd.readouterr().err.splitlines()[-1]
    assert output(start("3")) == ["computed", "6"]
    monkeypatch.setenv("MORPHVEC_DATA", str(tmp_path / "script.py"))
    with pytest.raises(mv.MorphvecError, match="Cannot write.*MORPHVEC_DATA"):
        mv.read_corpus("brown")


def test_a_copied_data_folder_serves_as_it_is(start, tmp_path):
    assert output(start("3")) == ["computed", "6"]
    shutil.copytree(tmp_path / "cache", tmp_path / "elsewhere/cache")
    assert output(start("3", folder="elsewhere")) == ["6"]


def test_equal_tables_share_a_key():
    table = pd.DataFrame({"word": ["a", "b"]})
    assert cache._contents(pd.concat([table[:1], table[1:]], ignore_index=True)) == cache._contents(
        table
    )
    assert cache._contents(table[::-1].reset_index(drop=True)) != cache._contents(table)
