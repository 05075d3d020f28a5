import hashlib
import json
import subprocess
import sys

import nbformat
import numpy
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import morphvec as mv
from morphvec.commands import runner
from morphvec.commands.cli import main
from morphvec.notebook.results import OUT_VARIABLE, PROJECT
from morphvec.notebook.run import Run
from morphvec.syncretism.setting import prepare

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(OUT_VARIABLE, "")


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The one notebook of a checkout of its own."""
    cells = [
        new_code_cell('profile = "seminar"\nseed = 0', metadata={"tags": ["parameters"]}),
        new_code_cell(
            "import sys\nsys.stderr.write('\\r 50%|##  |\\r     \\r')\nprint(10 // (seed + 1))"
        ),
    ]
    file = tmp_path / "checkout/notebooks/07_toy.ipynb"
    file.parent.mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), file)
    monkeypatch.setattr(runner, "PROJECT", file.parents[1])
    return file


def printed(file):
    return [output.text for output in nbformat.read(file, 4).cells[-1].outputs]


def test_only_an_unchanged_run_writes_to_the_checkout(toy, tmp_path):
    assert main(["run", "7"]) == 0
    assert printed(toy) == ["10\n"]
    assert "papermill" not in toy.read_text()
    assert main(["run", "07_toy", "-p", "seed", "4"]) == 0
    assert printed(tmp_path / "runs/seminar-seed=4/notebooks" / toy.name) == ["2\n"]
    assert printed(toy) == ["10\n"]


def test_a_failure_is_one_line_and_keeps_the_notebook(toy, capsys):
    before = toy.read_text()
    assert main(["run", "7", "-p", "seed", "-1"]) == 1
    assert (
        capsys.readouterr()
        .err.splitlines()[-1]
        .startswith("morphvec: 07_toy failed. ZeroDivisionError")
    )
    assert toy.read_text() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "sede", "7"], "Did you mean 'seed'"),
        (["--profile", "semnar"], "Did you mean 'seminar'"),
        (["99"], "Unknown notebook '99'"),
        (["-p", "seed", "7", "--out", str(PROJECT)], "may not overwrite"),
        (["02", "-p", "corpus", "browne"], "02_single_shift failed. Unknown corpus 'browne'"),
    ],
)
def test_bad_commands(arguments, message, capsys):
    assert main(["run", *arguments]) == 1
    (line,) = capsys.readouterr().err.strip().splitlines()
    assert message in line


def test_a_notebook_on_its_own_writes_under_runs(tmp_path):
    roots = {
        Run("03_multi_shift_voting", {"profile": "seminar", "window": window, "k": k}).root
        for window in (5, 7)
        for k in (1, 3)
    }
    assert len(roots) == 4
    assert {root.parent for root in roots} == {tmp_path / "runs"}


def test_a_run_records_what_it_used(write):
    values = {"profile": "seminar", "corpus": str(write("in/a.txt", "Hello.")), "seed": 4}
    run = Run("11_your_own_corpus", values | {"other": 1})
    run.save("tokens", run.read().tokens)
    record = json.loads(next(run.root.rglob("*_run.json")).read_text())
    assert (record["parameters"], record["seeds"]) == (values, [4])
    assert record["data"]["a.txt"] == hashlib.sha256(hashlib.sha256(b"Hello.").digest()).hexdigest()
    assert record["versions"]["numpy"] == numpy.__version__


def test_a_run_never_writes_into_or_over_its_input(write, capsys):
    export = write("out/exports/cells.conllu", "mine")
    for corpus in (export, "."):
        assert main(["run", "11", "-p", "corpus", str(corpus), "--out", "out"]) == 1
        assert "its own input" in capsys.readouterr().err
    assert export.read_text() == "mine"


def test_a_failure_keeps_what_finished_beside_it(toy, tmp_path, capsys):
    toy.with_name("08_broken.ipynb").write_text(toy.read_text().replace("seed + 1", "seed"))
    assert main(["run", "7", "8", "--out", "out"]) == 1
    assert "08_broken failed" in capsys.readouterr().err
    assert printed(tmp_path / "out/notebooks" / toy.name) == ["10\n"]


def test_untagged_text_is_offered_spacys_tags(write):
    run = Run("02_single_shift", {"profile": "seminar", "corpus": write("in/a.txt", "She ate.")})
    with pytest.raises(mv.MorphvecError, match="tagset='spacy'"):
        prepare([run.read()], run.seeds, run.training)
    run.parameters["tagset"] = "spacy"
    assert run.read().tokens["cell"][1] == "V;PST"


def test_nbval_fails_on_a_changed_stored_value(tmp_path):
    text = (PROJECT / "notebooks/00_start_here.ipynb").read_text()
    (tmp_path / "changed.ipynb").write_text(
        text.replace(" of the lexicon's ", "0 of the lexicon's ").replace(":,}0", ":,}")
    )
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "changed.ipynb"]
    assert "1 failed" in subprocess.run(command, capture_output=True, text=True).stdout


def test_import_is_light():
    script = (
        "import sys, morphvec; print({'pandas', 'numba', 'spacy', 'gensim'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
