import os
import subprocess
import sys
from pathlib import Path

import pytest

from morphvec import cache

SCRIPT = '''
import os, sys
from morphvec.cache import cached

class Fatal:
    def __reduce__(self):
        os._exit(9)

@cached()
def step(number):
    """{doc}"""
    print("computed")
    return [number * {factor}, bytes(100_000), Fatal() if "die" in sys.argv else None]

print(step(int(sys.argv[1]))[0])
'''


@pytest.fixture
def start(tmp_path):
    def start(*arguments, factor=2, doc="Doubles."):
        script, text = tmp_path / "script.py", SCRIPT.format(factor=factor, doc=doc)
        if not script.exists() or script.read_text() != text:
            script.write_text(text)
        environment = os.environ | {"MORPHVEC_DATA": str(tmp_path)}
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


def test_two_processes_can_compute_one_entry(start):
    assert [output(process)[-1] for process in [start("3"), start("3")]] == ["6", "6"]
    assert output(start("3"))[-1] == "6"
