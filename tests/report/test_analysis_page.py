"""The report of `analyze` answers a reader's questions, in Chromium and Firefox."""

import re
from dataclasses import replace

import numpy as np
import pytest

from kmeans import analyze, figures, find_clusters
from kmeans.report.findings import explain
from tests.figures.conftest import chromium  # noqa: F401
from tests.figures.test_reading import browser, go_to  # noqa: F401
from tests.simulated_counts import simulate

# ruff: noqa: F811 (fixtures are imported)
SIMULATION = simulate(genes=2000, per_module=60)
TABLE = replace(SIMULATION.table, descriptions=[f"SYM{n}" for n in range(2000)])
TWO_DAYS = TABLE.with_conditions(np.arange(6))
PULSE = np.array(TABLE.names)[SIMULATION.modules == 1].tolist()


def written(tmp_path_factory, table, **options):
    folder = tmp_path_factory.mktemp("analysis")
    found = analyze(table, folder, group="day", **options)
    return found, folder / "report.html"


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    others = {f"part {n}": PULSE[n : n + 30] for n in range(8)}
    others["unrelated"] = TABLE.names[::2]
    return written(tmp_path_factory, TWO_DAYS, gene_sets={"pulse": PULSE, **others})


@pytest.fixture
def page(browser, analysis, request):
    browser.open(analysis[1], getattr(request, "param", 1280))
    yield browser
    assert browser.run("window.errors ?? []") == []


def click(page, selector):
    page.run(f"document.querySelector({selector!r}).click()")


def test_every_gene_is_found_with_what_became_of_it(page, analysis):
    found = analysis[0]
    genes = found.to_frame()
    strongest = genes.loc[genes["difference"].idxmax()]
    go_to(page, strongest["symbol"])
    (facts,) = page.text("#gene-facts")
    fold = float(re.search(r"([\d.]+)-fold higher in Day2 than in Day0", facts)[1])
    assert fold == pytest.approx(2 ** strongest["difference"], rel=0.01)
    assert "Means, in log2 of normalised counts" in facts
    go_to(page, genes["fdr"].idxmax())
    assert "the test found no such change" in page.text("#gene-facts")[0]
    go_to(page, "SYM" + next(iter(found.prepared.removed))[1:])
    assert page.text("#gene-facts") == ["Too weakly expressed to be used."]


def test_every_term_opens_its_genes(page, analysis):
    terms = analysis[0].interpretation.significant(1)
    click(page, "#cluster-2 button.term")
    genes = page.text("#list details[open] .genes")[0].split()
    assert len(genes) > 20
    assert {f"g{symbol[3:]}" for symbol in genes} <= set(PULSE)
    assert len(page.text("#list summary")) == sum(map(len, terms.values())) > 5


def test_the_samples_have_a_section(page):
    assert page.text("#samples .lede b")[0].startswith("No sample looks failed")
    assert page.text("#samples th")[:3] == ["sample", "reads", "size factor"]
    assert page.text("#samples td")[1] == f"{TABLE.values[:, 0].sum():,.0f}"
    assert "across 6 samples" in page.text(".lede")[0]


def test_each_gene_is_a_step_back(page):
    for gene in PULSE[:3]:
        go_to(page, gene)
    for gene in PULSE[1::-1]:
        page.run("history.back()")
        page.wait_for(f"document.getElementById('gene-common').textContent === {gene!r}")
    page.run("history.back()")
    page.wait_for("location.hash.startsWith('#overview')")


def test_a_link_takes_a_symbol_and_names_an_unknown_gene(browser, analysis):
    browser.open(analysis[1], fragment="#explore&gene=SYM12")
    assert browser.text("#gene-name") == ["SYM12"]
    browser.open(analysis[1], fragment="#explore&gene=SYM")
    assert browser.text("#gene-facts") == ["This page has nothing called SYM."]


def test_the_bar_does_not_scroll_and_the_focus_follows_a_link(page):
    page.run("scrollTo(0, 900); document.querySelector('nav a').focus()")
    page.press(*["Tab"] * 6)
    assert page.run("[document.activeElement.id, scrollY]") == ["search", 900]
    click(page, "#cluster-2 .who")
    page.wait_for("document.activeElement.id === 'scroller'")


def test_paper_lists_a_large_clusters_genes(page, analysis):
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert len(page.text("#explored-names")[0].split(", ")) == analysis[0].clustering.sizes[0]


@pytest.mark.parametrize("page", [390], indirect=True)
def test_on_a_phone_each_band_has_its_axis(page):
    assert page.text("#cluster-2 .own-axis span") == ["Day0", "Day2"]
    assert page.run("document.documentElement.scrollWidth <= innerWidth")


def test_without_a_change_there_is_still_a_page(browser, tmp_path_factory):
    found, path = written(tmp_path_factory, simulate(genes=2000, per_module=0).table)
    browser.open(path)
    assert browser.text(".lede")[0] == found.verdict
    assert len(browser.text("#samples canvas")) == 2
    go_to(browser, found.prepared.table.names[0])
    assert "FDR" in browser.text("#gene-facts")[0]


def test_clusters_of_samples_have_all_their_markers(browser, tmp_path_factory):
    found, path = written(tmp_path_factory, TWO_DAYS, cluster="samples", k=2)
    browser.open(path)
    assert all(f"their {key} is" in " ".join(browser.text(".notice")) for key in ("day", "donor"))
    go_to(browser, found.markers[1][20].gene)
    assert browser.text("#gene-facts")[0].startswith("A marker of Cluster 2")
    click(browser, "[data-markers='1']")
    assert len(browser.text("#list-items p")) == len(found.markers[1]) > 20


def four_groups():
    """The first four genes are from only two of them."""
    centres = np.array([[0, 9, 3, 1, 5], [9, 0, 1, 7, 2], [40, 30, 60, 0, 9], [43, 30, 50, 20, 0]])
    groups = np.array([0, 0, 1, 2, *np.arange(196) % 4])
    return centres[groups] + np.random.default_rng(0).normal(0, 0.4, (200, 5))


def test_a_bad_run_is_called_bad_and_too_many_clusters_are_too_many():
    bad = explain(find_clusters(four_groups(), 4, init="first")).captions
    assert bad["elbow"].verdict.startswith("K is right, but this run is bad")
    assert not any(caption.verdict.startswith("Yes") for caption in bad.values())
    verdict = explain(find_clusters(four_groups(), 9)).captions["elbow"].verdict
    assert verdict.startswith("No: the data show 4 separate clusters")


def test_levels_do_not_make_euclidean_distance_disagree(analysis):
    assert explain(analysis[0].clustering).captions["overlap"].verdict.startswith("Yes")


def test_the_strongest_genes_are_not_flat_ones_of_the_right_shape():
    noise = np.random.default_rng(0).normal(0, 0.3, (10, 4))
    step = np.array([0, 0, 1, 1])
    values = 5 + np.vstack([np.outer(np.arange(1, 11), step) / 1000, 4 * step + noise])
    page = figures.report(find_clusters(values, 1, "pearson"))
    assert min(map(int, re.findall(r"#explore&amp;gene=(\d+)", page))) >= 10
