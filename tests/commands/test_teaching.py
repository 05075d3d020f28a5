import re
from functools import partial

import nbformat
import pytest
from lxml import html

from morphvec.commands.classroom import pinned_environment
from morphvec.commands.cli import main
from morphvec.notebook import pictures, plots
from morphvec.notebook.exercises import judge
from morphvec.notebook.results import PROJECT
from morphvec.notebook.widgets import Explorer
from morphvec.syncretism.setting import prepare

NOTEBOOKS = sorted(PROJECT.glob("notebooks/*.ipynb"))


def tagged(file, tag):
    return [cell for cell in nbformat.read(file, 4).cells if tag in cell.metadata.get("tags", ())]


@pytest.mark.parametrize("file", NOTEBOOKS[1:-1], ids=lambda file: file.stem)
def test_each_worked_solution_satisfies_its_checker(file):
    (check,) = tagged(file, "check")
    assert check.outputs[0].data["text/markdown"] == "**Right.**"
    assert len([cell for cell in tagged(file, "solution") if cell.cell_type == "markdown"]) == 3


@pytest.mark.parametrize(
    ("exercise", "answer", "reply"),
    [
        ("08", 0.2, "Right"),
        ("08", 0.8, "That is maxSim"),
        ("08", 7, "all four pairs"),
        ("08", "0.3", "a number"),
        ("08", ..., "Not answered"),
        ("10", " BZ", "Right"),
        ("10", 0.36, "a word in quotes"),
    ],
)
def test_the_checker_says_what_is_wrong(exercise, answer, reply):
    assert reply in judge(exercise, answer)


def test_handouts_have_no_solutions_and_spare_a_students_work(tmp_path, capsys):
    assert main(["handouts", str(tmp_path)]) == main(["handouts", str(tmp_path)]) == 0
    for file in NOTEBOOKS:
        copy = nbformat.read(tmp_path / file.name, 4)
        nbformat.validate(copy)
        sources = [cell.source for cell in copy.cells]
        assert not any(cell.source in sources for cell in tagged(file, "solution"))
        assert "Right." not in str(copy)
        assert sum(source.startswith("answer = ...") for source in sources) == len(
            tagged(file, "check")
        )
    (tmp_path / file.name).write_text("my answers")
    assert main(["handouts", str(tmp_path)]) == 1
    assert (tmp_path / file.name).read_text() == "my answers"


def test_the_site_is_whole_and_needs_no_network(tmp_path):
    assert main(["site", str(tmp_path)]) == 0
    pages = {page.resolve(): html.parse(page).getroot() for page in tmp_path.rglob("*.html")}
    for page, root in pages.items():
        assert not root.xpath(
            "//script | //*[starts-with(@src, 'http')] | //link[contains(@href, '//')]"
        )
        for link in root.xpath("//@href | //@src"):
            if not re.match("https?:|data:", link):
                path, _, anchor = link.partition("#")
                target = (page.parent / path).resolve() if path else page
                assert target.exists(), (page.name, link)
                assert not anchor or anchor in pages[target].xpath("//@id"), (page.name, link)
    shifts = pages[(tmp_path / "notebooks/02_single_shift.html").resolve()]
    assert shifts.xpath("//math//mfrac") and shifts.xpath("//details[@class='code']//pre")
    assert "$$" not in shifts.text_content()


def test_a_widget_follows_its_box_and_suggests_words(brown):
    (setting,) = prepare([brown], [0], {})
    draw = partial(pictures.votes, setting, 3)
    explorer = Explorer(draw, {"verb": "ask"})
    explorer.boxes["verb"].value = "Looked"
    assert bytes(explorer.picture.value) == plots.render(draw("look")).data
    explorer.boxes["verb"].value = "<look"
    assert re.search("&lt;look.*Try.*look", explorer.message.value)
    assert not explorer.picture.value


def test_the_classrooms_environment_names_exact_versions():
    import numpy

    assert f"  - numpy={numpy.__version__}\n" in pinned_environment()
    assert ">=" not in pinned_environment()
