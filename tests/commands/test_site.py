import os
import re
import shutil
from urllib.parse import unquote

import pytest
from lxml import html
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


@pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and its driver")
def test_no_page_overflows_and_the_search_works(folder, pages):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    quiet = "disable-background-networking disable-component-update disable-sync no-first-run"
    for flag in ["headless", *quiet.split(), *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    # A table may be wider than the screen only inside something that scrolls.
    faults = """const width = document.documentElement.clientWidth;
        const scrolls = box => box && !box.matches('article') &&
            (getComputedStyle(box).overflowX == 'auto' || scrolls(box.parentElement));
        return [document.documentElement.scrollWidth > width + 1, ...[
            ...document.querySelectorAll('article table, article img, article math')
        ].map(box => box.getBoundingClientRect().right > width + 1 && !scrolls(box))]"""
    with webdriver.Chrome(options, service) as browser:
        for page in pages:
            browser.get(page.as_uri())
            for width in (390, 1280):
                screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
                browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
                assert not any(browser.execute_script(faults)), (page.name, width)
        browser.get((folder / "search.html").as_uri() + "?q=morphome")
        hit = "ul.search a[href*='glossary']"
        assert WebDriverWait(browser, 30).until(
            lambda _: browser.find_elements("css selector", hit)
        )
