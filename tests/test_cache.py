import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import morphvec as mv
from morphvec import cache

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
    def first(words):
        """One place."""

    def second(renamed):
        """Another."""

    for step, module in ((first, "morphvec.here"), (second, "morphvec.there")):
        step.__module__, step.__name__ = module, "step"
    keys = [cache.cached(*how)(first)._file(3) for how in ([1], [2], [1, "numpy"])]
    assert cache.cached(1)(second)._file(3) == keys[0]
    assert len(set(keys)) == 3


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
