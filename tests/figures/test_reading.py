"""The report can be searched, linked to, read on a phone and printed, in Chromium and Firefox."""

import shutil
import subprocess

import numpy as np
import pytest

from kmeans import figures, find_clusters
from tests.figures import browsers
from tests.figures.tables import dataset
from tests.generated import overlapping

NAMES = ["dl", "Dl", "Café", "lost", *(f"ENSXXXG{n:011}" for n in range(4, 900))]
SYMBOLS = ["", "", "", "", "Kr", "kr", *[""] * 894]
CONDITIONS = [f"/data/run_7/aligned/{name}/sorted_reads.bam" for name in ("wt", "ko", "oe", "kd")]
K = 14


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    if request.param == "firefox":
        with browsers.firefox(tmp_path_factory.mktemp("profile")) as firefox:
            yield firefox
    else:
        context = request.getfixturevalue("chromium").new_context(offline=True)
        yield browsers.Chromium(context.new_page())


@pytest.fixture(scope="module")
def result():
    values = overlapping(900, 4).round(2)
    values[3] = np.nan
    data = dataset(values, CONDITIONS, NAMES, SYMBOLS, annotations={"batch": [*"aabb"]})
    return find_clusters(data, K, restarts=1)


@pytest.fixture(scope="module")
def path(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "report.html"
    figures.report(result, path, unit="log ratio")
    return path


@pytest.fixture
def page(browser, path, request):
    browser.open(path, getattr(request, "param", 1280))
    yield browser
    assert browser.run("window.errors ?? []") == []


def go_to(page, gene):
    page.search(gene)
    page.press("Enter")


def test_search_minds_case_first_and_ignores_accents(page):
    for query, first in [("Dl", "Dl"), ("dl", "dl"), ("kr", "kr"), ("Kr", "Kr"), ("CAFE", "Café")]:
        page.search(query)
        assert page.text("#matches b")[0] == first


def test_every_match_can_be_reached(page):
    page.search("ENSXXXG000000001")
    assert page.text("#match-count") == ["100 matches"]
    page.press(*["PageDown"] * 13)
    assert len(set(page.text("#matches b"))) == 100
    assert page.is_in_sight("#matches li:last-child[aria-selected=true]")


def test_an_unclustered_gene_leaves_no_other_genes_values_on_show(page):
    go_to(page, "Dl")
    page.press("ArrowRight")
    go_to(page, "lost")
    assert page.text("#gene-name") == ["lost"]
    assert page.text("#explore canvas, #explored, #tip, #explore [aria-pressed=true]") == []
    go_to(page, "Dl")
    assert len(page.text("#explore canvas")) == 2


def test_large_values_keep_their_digits(browser, tmp_path):
    result = find_clusters(dataset([[123456789, 0.25], [1, 2], [3, 1]]), 2)
    figures.report(result, tmp_path / "large.html")
    browser.open(tmp_path / "large.html")
    go_to(browser, "g0")
    browser.press("ArrowRight")
    assert browser.text("#gene-facts")[0].endswith(": 123,456,789")


@pytest.mark.parametrize("page", [390, 1024], indirect=True)
def test_a_narrow_window_keeps_names_headings_and_readouts(page):
    assert page.run("document.documentElement.scrollWidth <= innerWidth")
    assert page.text("#top-ruler .cells .names span") == ["wt", "ko", "oe", "kd"]
    headings = " ".join(page.text(".heads, .legend, h4"))
    assert all(words in headings for words in ["mean ± SD", "batch", "Strongest genes", "≥"])
    assert max(map(len, page.text(".leaders a"))) == len(NAMES[-1])
    fits = "(a) => a.getBoundingClientRect().right <= a.closest('ul').getBoundingClientRect().right"
    assert page.run(f"[...document.querySelectorAll('.leaders a')].every({fits})")

    page.search("ENSXXXG00000000004")
    assert page.text("#matches b") == ["Kr"]
    assert page.is_in_sight("#matches b")
    page.press("Enter", "ArrowRight", "ArrowDown")
    assert page.is_in_sight("#gene-facts")
    assert page.is_in_sight("#scroller")
    for chart in ("#plane", "#means", "#objective"):
        page.run(f"document.querySelector('{chart}').scrollIntoView({{block: 'end'}})")
        assert page.is_in_sight(chart)
        assert page.is_in_sight("#round")


def test_back_returns_to_the_overview_and_a_reload_keeps_the_gene(page, path, result):
    page.run("document.querySelector('#cluster-9').scrollIntoView({block: 'center'})")
    page.run("document.querySelector('#cluster-9 .who').click()")
    page.wait_for("explored.textContent.startsWith('Cluster 9 ')")
    assert page.is_in_sight("#explore-title")
    page.run("history.back()")
    page.wait_for("location.hash.startsWith('#overview')")
    assert page.is_in_sight("#cluster-9 .cells")

    go_to(page, "Café")
    page.wait_for("location.hash.includes('gene=')")
    page.open(path, fragment=page.run("location.hash"))
    assert page.text("#gene-name") == ["Café"]
    assert page.text("#explored")[0].startswith(f"Cluster {result.labels[2] + 1} ")
    assert page.is_in_sight("#gene")


def test_the_keyboard_reaches_the_values_of_trust(page, result):
    page.run("document.getElementById('round').focus()")
    page.press("Tab", "Enter")
    page.wait_for("document.querySelector('#trust td')")
    assert page.text("#trust td:nth-child(2)") == list(map(str, result.sizes))
    assert "black square is where a centroid started" in page.text("#watch .caption")[0]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
@pytest.mark.parametrize("page", [390], indirect=True)
def test_every_printed_page_of_bands_has_its_axis_and_key(page):
    go_to(page, "Dl")
    drawn = "Math.round(clusters[view.label].drawn * rowHeight())"
    page.run(f"addEventListener('beforeprint', () => window.printed = {drawn})")
    zoomed = page.run(drawn)
    text = subprocess.run(["pdftotext", "-", "-"], input=page.a4(), capture_output=True).stdout
    overview = text.decode().partition("Explore")[0]
    bands = [sheet for sheet in overview.split("\f") if "ENSXXXG" in sheet]
    assert len(bands) > 1
    for sheet in bands:
        assert all(words in sheet for words in ["Strongest genes", "log ratio", "≥", "kd", "batch"])
    assert page.run("printed") == 280 < zoomed == page.run(drawn)
