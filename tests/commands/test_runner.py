import hashlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import numpy
import psutil
import pytest
from filelock import FileLock
from nbformat.v4 import new_code_cell, new_notebook

import morphvec as mv
from morphvec.commands import runner
from morphvec.commands.cli import main
from morphvec.notebook.results import OUT_VARIABLE, PROJECT, read_table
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
    file = tmp_path / "checkout/notebooks/07_french_conjugation.ipynb"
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
    assert main(["run", toy.stem, "-p", "seed", "4"]) == 0
    assert printed(tmp_path / "runs/seminar-seed=4/notebooks" / toy.name) == ["2\n"]
    assert printed(toy) == ["10\n"]


def test_a_failure_is_one_line_and_keeps_the_notebook(toy, capsys):
    before = toy.read_text()
    assert main(["run", "7", "-p", "seed", "-1"]) == 1
    assert (
        capsys.readouterr()
        .err.splitlines()[-1]
        .startswith("morphvec: 07_french_conjugation failed. ZeroDivisionError")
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
    run = Run("11_your_own_corpus", values | {"_other": 1, "module": json})
    run.save("tokens", run.read().tokens)
    record = json.loads(next(run.root.rglob("*_run.json")).read_text())
    assert (record["parameters"], record["seeds"]) == (values, [4])
    assert record["data"]["a.txt"] == hashlib.sha256(hashlib.sha256(b"Hello.").digest()).hexdigest()
    assert record["versions"]["numpy"] == numpy.__version__


def test_a_run_never_writes_into_or_over_its_input(write, capsys):
    export = write("out/exports/cells.conllu", "mine")
    for corpus in (export, ".", f"{export}[3]"):
        assert main(["run", "11", "-p", "corpus", str(corpus), "--out", "out"]) == 1
        assert "its own input" in capsys.readouterr().err
    assert export.read_text() == "mine"


def test_a_failure_keeps_what_finished_beside_it(toy, tmp_path, capsys):
    toy.with_name("08_derivational_smoothing.ipynb").write_text(
        toy.read_text().replace("seed + 1", "seed")
    )
    assert main(["run", "7", "8", "--out", "out"]) == 1
    assert "08_derivational_smoothing failed" in capsys.readouterr().err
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


def own_notebook(write, *cells):
    first = new_code_cell(cells[0], metadata={"tags": ["parameters"]})
    notebook = new_notebook(cells=[first, *map(new_code_cell, cells[1:])])
    return str(write("mine.ipynb", nbformat.writes(notebook)))


def test_a_grid_runs_a_notebook_of_ones_own_in_this_interpreter(write, tmp_path, monkeypatch):
    other = {"argv": ["false"], "display_name": "Other", "language": "python"}
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    write("jupyter/kernels/python3/kernel.json", json.dumps(other))
    notebook = own_notebook(
        write,
        'window = 7\nquery = "count == 1"  # a = in a default',
        'import morphvec as mv, pandas as pd\nrun = mv.Run("mine", globals())',
        'run.state("X1", "The window is over three", "paper")',
        'run.claim("X1", query, pd.Series([window] * 9), pd.Series([3] * 9, name="three"))',
        'run.conclude(corpus="toy")',
    )
    assert main(["run", notebook, *"-p window 2 -p window 5 -p query a=b --out grid".split()]) == 0
    table = read_table(tmp_path / "grid/claims.csv")
    assert table[["window", "query", "measure", "value", "verdict"]].to_numpy().tolist() == [
        [2, "a=b", "a=b", 2, "not replicated"],
        [5, "a=b", "a=b", 5, "replicated"],
    ]
    record = json.loads(Path("grid/window=2/data/results/seminar/mine_run.json").read_text())
    assert record["parameters"] == {"window": 2, "query": "a=b"}


def test_parameters_follow_a_live_notebook_that_is_run_again():
    history = ["seed = 0", 'import os\nrun = mv.Run("a", globals())', "sizes = [1]"]
    history += ["seed = 1\nnew = 'x'", history[1]]
    values = {"In": history, "seed": 1, "new": "x", "sizes": [1], "os": os}
    assert Run("a", values).parameters == {"seed": 1, "new": "x"}


def test_an_edited_export_is_kept_and_none_goes_stale():
    def export(*names):
        run = Run("a", {})
        for name in names:
            run.export(name).write_text("ours")
        return run.root

    root = export("cells.conllu", "vectors.txt")
    (root / "exports/cells.conllu").write_text("mine")
    for _ in range(4):
        export("cells.conllu")
    assert [file.name for file in (root / "exports").iterdir()] == ["cells.conllu"]
    kept = sorted(file.read_text() for file in root.glob("earlier-exports/*/cells.conllu"))
    assert kept == ["mine", "ours"]


def test_corrections_among_the_exports_stay_where_they_are(write):
    notebook = own_notebook(
        write,
        "corrections = None",
        'import morphvec as mv\nrun = mv.Run("mine", globals())',
        'run.export("cells.csv").write_text("cells")\nrun.export("review.csv").write_text("blank")',
    )
    assert main(["run", notebook, "--out", "out"]) == 0
    write("out/exports/review.csv", "filled in")
    sheets = "['out/exports/review.csv']"
    assert main(["run", notebook, "--out", "out", "-p", "corrections", sheets]) == 0
    assert {file.name: file.read_text() for file in Path("out/exports").iterdir()} == {
        "cells.csv": "cells",
        "review.csv": "filled in",
        "review-2.csv": "blank",
    }
    Path("out/exports/review-2.csv").write_text("filled in too")
    assert main(["run", notebook, "--out", "out"]) == 0
    kept = {file.read_text() for file in Path("out/earlier-exports").glob("*/review*")}
    assert kept == {"filled in", "filled in too"}


def test_two_runs_into_one_folder_do_not_mix(write, capsys):
    notebook = own_notebook(
        write,
        "corpus = 'a'\nname = 'mine'",
        "import morphvec as mv, pandas as pd\nrun = mv.Run(name, globals())",
        "run.save(f'of_{corpus}', pd.DataFrame({'a': [1]}))",
        """if corpus:
            run.state("X1", "A claim", "ours")
            run.claim("X1", "share", pd.Series([1] * 9), pd.Series([0] * 9, name="rival"))
            run.conclude()""",
    )
    assert main(["run", notebook, "--out", "out"]) == 0
    assert "X1. A claim. In this run: better." in capsys.readouterr().out
    other = Run("mine_2", {})
    other.root = Path("out").absolute()
    other.save("claims", read_table(Path("out/data/results/seminar/mine_claims.csv")))
    assert main(["run", notebook, "--out", "out", "-p", "corpus", "None"]) == 0
    assert "X1" not in capsys.readouterr().out
    names = sorted(file.name for file in Path("out/data/results/seminar").iterdir())
    assert names == ["mine_2_claims.csv", "mine_2_run.json", "mine_of_None.csv", "mine_run.json"]
    assert list(Path("out/earlier-results").rglob("mine_of_a.csv"))


def test_a_folder_in_use_is_refused(toy, tmp_path, capsys):
    with FileLock(tmp_path / "out/.morphvec.lock"):
        assert main(["run", "7", "--out", "out"]) == 1
    assert "in use by another run" in capsys.readouterr().err


def test_sigterm_stops_the_kernel_and_its_workers(write, tmp_path):
    start = "import pathlib, subprocess\nworker = subprocess.Popen(['sleep', '600'])"
    notebook = own_notebook(write, start, "pathlib.Path('started').touch(); worker.wait()")
    command = subprocess.Popen([sys.executable, "-m", "morphvec", "run", notebook])
    while not (tmp_path / "started").exists():
        assert command.poll() is None
        time.sleep(0.1)
    children = psutil.Process(command.pid).children(recursive=True)
    command.send_signal(signal.SIGTERM)
    assert command.wait(60) == 130
    _, left = psutil.wait_procs(children, 5)
    assert len(children) >= 2
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []


def test_the_version_is_the_one_to_cite(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"morphvec {mv.__version__}\n"
    assert f"version: {mv.__version__}\n" in (PROJECT / "CITATION.cff").read_text()


def test_another_language_needs_its_own_text():
    with pytest.raises(mv.MorphvecError, match="example text is English"):
        Run("a", {"language": "de"}).read()


def test_a_folder_may_be_named_after_the_language(tmp_path, monkeypatch):
    (tmp_path / "nl").mkdir()
    monkeypatch.setenv(OUT_VARIABLE, "nl")
    assert Run("a", {"language": "nl"}).root == tmp_path / "nl"
