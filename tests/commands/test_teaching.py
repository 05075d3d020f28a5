import os
import re
from pathlib import Path

import nbformat
import numpy
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from morphvec.commands.cli import main
from morphvec.commands.runner import book
from morphvec.errors import MorphvecError
from morphvec.notebook import plots, saving, widgets
from morphvec.notebook.exercises import find_key, judge
from morphvec.notebook.widgets import Explorer

NOTEBOOKS = list(book().values())
EXERCISED = [file for file in NOTEBOOKS if file.name[:2] not in ("00", "12")]


def tagged(file, tag):
    return [cell for cell in nbformat.read(file, 4).cells if tag in cell.metadata.get("tags", ())]


@pytest.mark.parametrize("file", EXERCISED, ids=lambda file: file.stem)
def test_each_worked_solution_satisfies_its_checker(file):
    replies = [check.outputs[0].data["text/markdown"] for check in tagged(file, "check")]
    assert replies
    assert all(reply.endswith("**Right.**") for reply in replies)


@pytest.mark.parametrize(
    ("exercise", "answer", "reply"),
    [
        ("08", 0.2, "Right"),
        ("08", 0.8, "That is maxSim"),
        ("08", 7, "all four pairs"),
        ("08", "0.3", "a number"),
        ("08", ..., "Not answered"),
        ("10", " BZ", "Right"),
        ("10", "...", "Not answered"),
        ("03", "*walked", r"Your answer is \*walked. **Not yet.**"),
        ("10", 0.36, "a word in quotes"),
    ],
)
def test_the_checker_says_what_is_wrong(exercise, answer, reply):
    assert reply in judge(find_key(exercise), answer)


def test_handouts_have_no_solutions_and_spare_a_students_work(tmp_path, capsys):
    assert main(["handouts", str(tmp_path)]) == main(["handouts", str(tmp_path)]) == 0
    for file in NOTEBOOKS:
        copy = nbformat.read(tmp_path / file.name, 4)
        nbformat.validate(copy)
        sources = [cell.source for cell in copy.cells]
        assert not any(cell.source in sources for cell in tagged(file, "solution"))
        assert "Right." not in str(copy)
        blanks = [source for source in sources if re.match(r'answer = "?\.\.\.', source)]
        assert len(blanks) == len(tagged(file, "check"))
    (tmp_path / file.name).write_text("my answers")
    assert main(["handouts", str(tmp_path)]) == 1
    assert (tmp_path / file.name).read_text() == "my answers"


def test_study_opens_the_handouts_and_keeps_answers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.setattr(os, "execv", lambda _, words: started.append((Path.cwd(), words[-2:])))
    started, mine = [], tmp_path / "class" / NOTEBOOKS[3].name
    assert main(["study", "class"]) == 0
    mine.write_text("my answers")
    assert main(["study", str(mine.parent)]) == 0
    assert started == [(mine.parent, ["jupyterlab", "00_start_here.ipynb"])] * 2
    assert mine.read_text() == "my answers"


def test_every_link_in_the_handouts_leads_to_a_file_among_them(tmp_path):
    assert main(["handouts", str(tmp_path)]) == 0
    assert (tmp_path / "manual/docs/glossary.ipynb").exists()
    for page in tmp_path.rglob("*.ipynb"):
        for link in re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", page.read_text("utf-8")):
            target = (page.parent / link).resolve()
            assert target.exists() and target.is_relative_to(tmp_path), (page.name, link)


def test_a_lecturers_own_notebook_becomes_a_handout(write, tmp_path, capsys):
    call = """mv.check("ox", plural, right="oxen", hint="Older.", mistakes={"oxes": "Regular."})"""
    cells = [
        new_markdown_cell("![An ox](pictures/an%20ox.png), a [cell](../docs/glossary.md#cell)"),
        new_code_cell('plural = "oxen"', metadata={"tags": ["solution"]}),
        new_code_cell(f"import morphvec as mv\n{call}", metadata={"tags": ["check"]}),
        new_markdown_cell("It is *oxen*.", metadata={"tags": ["solution"]}),
    ]
    write("course/pictures/an ox.png", "a picture")
    mine = write("course/mine.ipynb", nbformat.writes(new_notebook(cells=cells)))
    assert main(["handouts", str(tmp_path / "class"), str(mine)]) == 0
    assert "2 cells of solutions" in capsys.readouterr().out
    (copy,) = (tmp_path / "class").glob("*.ipynb")
    assert not re.search("oxen|Regular", copy.read_text())
    question, blank, check, _ = (cell.source for cell in nbformat.read(copy, 4).cells)
    assert question == "![An ox](pictures/an%20ox.png), a [cell](manual/docs/glossary.ipynb#cell)"
    assert (tmp_path / "class/pictures/an ox.png").exists()
    for word, reply in {
        "...": "Not answered",
        "oxes": "Regular.",
        "ox": "Older.",
        "Oxen": "Right",
    }.items():
        exec(blank.replace("...", word) + "\n" + check, {})
        assert reply in capsys.readouterr().out
    mine.write_text(mine.read_text().replace('right=\\"oxen\\"', "right=plural"))
    assert main(["handouts", str(tmp_path / "other"), str(mine)]) == 1
    assert "values written out" in capsys.readouterr().err


def test_a_box_follows_its_text_and_shows_a_fault_as_text():
    def draw(word):
        if not word.isalpha():
            raise MorphvecError(f"{word} is no word.")
        return plots.canvas(word)

    explorer = Explorer(draw, {"word": "ask"})
    shown = []
    explorer.picture.update = lambda picture, **_: shown.append(picture)
    explorer.boxes["word"].value = "look"
    assert shown[-1].data == plots.render(draw("look")).data
    explorer.boxes["word"].value = "<look"
    assert "&lt;look is no word" in explorer.message.value
    assert shown[-1] == {"text/plain": ""}


def test_a_saved_box_becomes_a_note_and_other_widgets_stay(monkeypatch):
    shown = []
    monkeypatch.setattr(widgets, "display", lambda data, raw: shown.append(data))
    Explorer(plots.canvas, {"title": "ask"}).show(MorphvecError("No picture."))
    outputs = [{"data": shown[0]}, {"data": {saving.WIDGET: "theirs"}}]
    assert saving.WIDGET in shown[0]
    saving.drop_boxes({"type": "notebook", "content": {"cells": [{"outputs": outputs}]}})
    assert [saving.WIDGET in output["data"] for output in outputs] == [False, True]
    assert "run the notebook" in shown[0]["text/markdown"]


def test_a_classroom_folder_serves_a_student_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("MORPHVEC_DATA", "restored afterwards")
    cell = "from morphvec.cache import cached\n@cached(1)\ndef slow():\n    open(LOG, 'a').write('x')\nslow()"
    cells = [new_code_cell(f"LOG = {str(tmp_path / 'log')!r}"), new_code_cell(cell)]
    nbformat.write(new_notebook(cells=cells), lesson := tmp_path / "lesson.ipynb")
    assert main(["classroom", str(tmp_path / "room"), str(lesson)]) == 0
    monkeypatch.setenv("MORPHVEC_DATA", str((tmp_path / "room").rename(tmp_path / "copy")))
    assert main(["run", str(lesson), "--out", str(tmp_path / "out")]) == 0
    assert (tmp_path / "log").read_text() == "x"
    pinned = (tmp_path / "copy/environment.yml").read_text()
    assert f"  - numpy={numpy.__version__}\n" in pinned
    assert ">=" not in pinned and "  - pip:\n" in pinned
