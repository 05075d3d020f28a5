import os
import shutil
import subprocess
import sys
from pathlib import Path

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

@cached()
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
    def start(*arguments, factor=2, doc="Doubles.", folder=""):
        script, text = tmp_path / "script.py", SCRIPT.format(factor=factor, doc=doc)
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


def test_the_key_follows_imports(monkeypatch):
    corpora, parse = Path(cache.__file__).with_name("corpora.py"), cache._parse
    before = cache._code_digest(corpora)
    monkeypatch.setattr(
        cache, "_parse", lambda file: ("edited", []) if file.name == "tei.py" else parse(file)
    )
    assert cache._code_digest(corpora) != before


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
