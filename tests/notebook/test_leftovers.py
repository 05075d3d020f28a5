"""Cells run one after another in a shell, as they do in a live notebook."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from morphvec.notebook.leftovers import LeftOver


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def outcomes(shell, *cells):
    results = [shell.run_cell(cell, store_history=True) for cell in cells]
    errors = [result.error_before_exec or result.error_in_exec for result in results]
    return ["refused" if isinstance(e, LeftOver) else "failed" if e else "ran" for e in errors]


def test_nothing_after_an_error_runs_on_old_values(shell):
    cells = [
        'import morphvec as mv\nrun = mv.Run("mine", globals())\nsize = 2\ntext = "ab"[corpus]',
        "def twice():\n    return text * size",
        "labels = twice()",
        'run.export("cells.txt").write_text(labels)',
        "[text * size for text in 'xy']",
        "for labels in 'xy':\n    print(labels)",
        "text = text.upper()",
    ]
    assert outcomes(shell, "corpus = 0", *cells) == ["ran"] * 8
    assert outcomes(shell, "corpus = 9", *cells)[1:] == [
        *("failed", "refused", "refused", "refused", "ran", "ran", "refused")
    ]
    assert not shell.user_ns["run"].root.exists()
    assert outcomes(shell, "corpus = 1", *cells) == ["ran"] * 8
    assert (shell.user_ns["run"].root / "exports/cells.txt").read_text() == "bb"


def test_a_cell_that_changes_its_own_input_can_be_mended(shell):
    start = 'import morphvec as mv\nrun = mv.Run("mine", {})\ntext = "ab"'
    cells = [start, "text = text.uper()", "text = text.upper()", "print(text)"]
    assert outcomes(shell, *cells) == ["ran", "failed", "ran", "ran"]


@pytest.mark.parametrize("slip", ["answer = hiked", 'answer = "hiked', "answer = 1 / 0"])
@pytest.mark.parametrize("checked_before", [True, False])
def test_a_checker_never_judges_an_earlier_answer(shell, capsys, slip, checked_before):
    check = 'mv.check("a", answer, right="strolled")'
    outcomes(shell, "import morphvec as mv", 'answer = "strolled"', *[check] * checked_before)
    capsys.readouterr()
    assert outcomes(shell, slip, check, check) == ["failed", "refused", "refused"]
    assert "Your answer" not in capsys.readouterr().out
    assert outcomes(shell, 'answer = "hiked"', check) == ["ran", "ran"]
    assert "Not yet" in capsys.readouterr().out
