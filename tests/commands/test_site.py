import json
import os
import re
import shutil
from urllib.parse import unquote

import nbformat
import pytest
from lxml import html
from nbformat.v4 import new_code_cell, new_markdown_cell
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

import morphvec as mv
from morphvec.commands import runner, site
from morphvec.commands.cli import main
from morphvec.notebook.results import PROJECT


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The site of a checkout in which some stray files lie about."""
    checkout, folder = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("site")
    for name in ("notebooks", "docs", "data", "figures"):
        shutil.copytree(PROJECT / name, checkout / name)
        (checkout / name / "NOTES.md").write_text("a private remark")
    for name in ("README.md", "CHANGELOG.md", "LICENSE", "CITATION.cff"):
        shutil.copy(PROJECT / name, checkout)
    chapter = nbformat.read(checkout / "notebooks/02_single_shift.ipynb", 4)
    chapter.cells[:1] = [
        new_markdown_cell("# 02 · A chapter\nThe next cell is by Zoë. A verb has a cell to fill."),
        new_code_cell("plumbing = 1", metadata={"jupyter": {"source_hidden": True}}),
        new_code_cell("answer = 'zyzzyva'", metadata={"tags": ["solution"]}),
        new_code_cell("mv.check('a', answer, right='zyzzyva')", metadata={"tags": ["check"]}),
        new_markdown_cell("It is *zyzzyva*.", metadata={"tags": ["solution"]}),
    ]
    nbformat.write(chapter, checkout / "notebooks/02_single_shift.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "PROJECT", checkout)
        assert main(["site", str(folder)]) == 0
    return folder.resolve()


@pytest.fixture(scope="module")
def pages(folder):
    files = (file for file in folder.rglob("*.html") if "_static" not in file.parts)
    return {file: html.parse(file).getroot() for file in files}


def test_every_link_leads_somewhere_and_nothing_needs_a_network(pages):
    anchors = {page: {"", *root.xpath("//@id")} for page, root in pages.items()}
    for page, root in pages.items():
        assert not root.xpath("//*[contains(@src, '//')] | //link[contains(@href, '//')]"), page
        assert not root.xpath("//span[contains(@class, 'xref myst')]/text()"), page
        for link in root.xpath("//@href | //@src"):
            if not re.match("https?:", link):
                path, _, anchor = unquote(re.sub(r"\?[^#]*", "", link)).partition("#")
                target = (page.parent / path).resolve() if path else page
                assert target.exists(), (page.name, link)
                assert not anchor or anchor in anchors[target], (page.name, link)


def test_it_is_a_book(folder, pages):
    chapter = pages[folder / "notebooks/02_single_shift.html"]
    assert chapter.xpath("//math//mfrac") and chapter.xpath("//details//pre")
    assert "$$" not in chapter.text_content()
    assert chapter.xpath("//a[contains(@href, 'glossary.html#cosine')]")
    assert chapter.xpath("//a[contains(@href, '.png')]/img")
    assert len(chapter.xpath("//nav//a[contains(., ' · ')]")) == len(runner.book())
    reference = pages[folder / "docs/reference.html"].xpath("//dt/@id")
    assert {f"morphvec.{name}" for name in mv.__all__} <= set(reference)
    assert not list(folder.rglob("NOTES*"))


def test_a_solution_has_one_fold_which_the_search_leaves_out(folder, pages):
    chapter = pages[folder / "notebooks/02_single_shift.html"]
    (fold,) = chapter.xpath("//details[contains(., 'zyzzyva')]")
    assert fold.findtext("summary") == "Show the solution"
    assert fold.text_content().count("zyzzyva") == chapter.text_content().count("zyzzyva") == 2
    assert chapter.xpath("//details[contains(., 'plumbing')]/summary[contains(., 'set-up')]")
    index = (folder / "searchindex.js").read_text().removeprefix("Search.setIndex(")[:-1]
    assert {"zoe", "zyzzyva"} & json.loads(index)["terms"].keys() == {"zoe"}


def test_a_term_is_linked_in_the_glossarys_sense(folder, pages):
    chapter = pages[folder / "notebooks/02_single_shift.html"]
    (link,) = chapter.xpath("//a[contains(@class, 'term')][contains(@href, '#cell')]")
    assert link.tail == " to fill."


def test_only_our_own_earlier_pages_are_replaced(write, tmp_path):
    def publish(**pages):
        shutil.rmtree(tmp_path / "pages", ignore_errors=True)
        for name, text in pages.items():
            write(f"pages/{name}.html", text)
        site._publish(tmp_path / "pages", tmp_path / "out")
        return {file.stem: file.read_text() for file in (tmp_path / "out").glob("*.html")}

    index = write("out/index.html", "mine")
    with pytest.raises(mv.MorphvecError, match=r"would replace .*index.html"):
        publish(index="first", old="first")
    index.rename(index.with_stem("home"))
    assert publish(index="first", old="first") == {"home": "mine", "index": "first", "old": "first"}
    assert publish(index="second") == {"home": "mine", "index": "second"}
    index.write_text("edited")
    with pytest.raises(mv.MorphvecError, match="changed since"):
        publish(index="third")
    assert index.read_text() == "edited"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and its driver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    quiet = "disable-background-networking disable-component-update disable-sync no-first-run"
    for flag in ["headless", *quiet.split(), *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as browser:
        yield browser


def resize(browser, width):
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)


def test_no_page_overflows_and_the_search_works(folder, pages, browser):
    # A table may be wider than the screen only inside something that scrolls, and says so.
    faults = """const width = document.documentElement.clientWidth;
        const cued = box => box?.previousElementSibling.matches('.cue:not([hidden])');
        const wide = [...document.querySelectorAll('article table, article img, article math')]
            .filter(box => box.getBoundingClientRect().right > width + 1);
        return document.documentElement.scrollWidth > width + 1 ||
            wide.some(box => !cued(box.closest('.scroller')))"""
    for page in pages:
        browser.get(page.as_uri())
        for width in (390, 1366):
            resize(browser, width)
            wait = WebDriverWait(browser, 10, 0.05)
            wait.until(lambda _: not browser.execute_script(faults), f"{page.name} at {width}")
    browser.get((folder / "search.html").as_uri() + "?q=morphome")
    hit = "ul.search a[href*='glossary']"
    assert WebDriverWait(browser, 30).until(lambda _: browser.find_elements("css selector", hit))
    excerpt = "return Search.htmlToText(arguments[0])"
    page = (folder / "notebooks/02_single_shift.html").read_text()
    assert "by Zoë" in (text := browser.execute_script(excerpt, page)) and "zyzzyva" not in text


def test_a_phone_names_the_chapter_and_enlarges_a_figure(folder, browser):
    resize(browser, 390)
    browser.get((folder / "notebooks/02_single_shift.html").as_uri())
    assert browser.find_element("css selector", ".chapter").text == "02 · A chapter"
    browser.execute_script("document.querySelector('a.image-reference').click()")
    assert browser.find_element("css selector", "dialog.enlarged img").size["width"] >= 1000
