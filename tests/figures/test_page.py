"""The report in a real browser. Every test also fails on an error, a dialog or a request."""

import csv
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import zscore

from kmeans import Clustering, KMeans, figures, find_clusters
from kmeans.cli.main import main
from kmeans.report import payload
from tests.figures.tables import (
    AWKWARD,
    MARKUP,
    ODD_GENES,
    dataset,
    experiment,
    tumours,
    write_table,
)
from tests.generated import overlapping

CONDITIONS = ["0h", "1h", "2h", "8h", "<b>late</b>"]
NAMES = [*ODD_GENES, *(f"gene{n:03}" for n in range(len(ODD_GENES), 300))]
VALUES = overlapping(300, 5).round(2)
VALUES[20, 1] = VALUES[21, :4] = np.nan
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    common = [f"SYM{n}" for n in range(300)]
    table = write_table(folder / "table.tsv", VALUES, CONDITIONS, NAMES, common)
    assert main(["report", str(table), "3", "euclidean", str(folder / "t")]) == 0
    return folder


@pytest.fixture(scope="module")
def kmeans(folder):
    kmeans = KMeans(folder / "table.tsv")
    kmeans.perform_clustering(3, "euclidean")
    return kmeans


@contextmanager
def opened(chromium, path, width=1280):
    permissions = ["clipboard-read", "clipboard-write"]
    viewport = {"width": width, "height": 900}
    with chromium.new_context(viewport=viewport, permissions=permissions, offline=True) as context:
        page, trouble, requests = context.new_page(), [], []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        expect(page.locator('main[aria-busy="false"], #trouble:visible')).to_have_count(1)
        assert trouble == []
        yield page
        assert trouble == []
        assert requests == [path.as_uri()]


@pytest.fixture
def page(chromium, folder):
    with opened(chromium, folder / "t_euclidean_3.html") as page:
        yield page


def find(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")


def picture(page, selector):
    return page.locator(selector).evaluate("canvas => canvas.toDataURL()")


def hover(page, selector, across, down):
    """The tooltip's lines, at a place given as shares of the element's size."""
    target = page.locator(selector)
    target.scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")  # scrolling hides the tooltip
    box = target.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    expect(page.locator("#tip")).to_be_visible()
    return page.locator("#tip div").all_text_contents()


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    with open(started.value.path(), encoding="utf-8", newline="") as file:
        return started.value.suggested_filename, list(csv.DictReader(file, delimiter="\t"))


def as_number(text):
    return float(text.replace("\N{MINUS SIGN}", "-").replace(",", ""))


def blank_canvases(page):
    return page.evaluate(
        """() => [...document.querySelectorAll("canvas")].filter((canvas) => !canvas
            .getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
        ).map((canvas) => canvas.ariaLabel ?? canvas.outerHTML)"""
    )


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize("query", ["gene150", " sym150 "])
def test_search_marks_a_gene_in_its_cluster_and_heatmap(page, kmeans, query):
    band = f"#cluster-{kmeans.labels[150] + 1}"
    before = [picture(page, f"{band} {part}") for part in (".curve", ".cells")]
    find(page, query)
    expect(page.locator("#gene")).to_contain_text("SYM150 gene150")
    expect(page.locator("#explored")).to_contain_text(f"Cluster {kmeans.labels[150] + 1}")
    expect(page.locator(f"{band} .found")).to_have_text("SYM150")
    expect(page.locator("#scroller")).to_be_in_viewport()
    assert not {picture(page, f"{band} {part}") for part in (".curve", ".cells")} & set(before)
    visible = {hover(page, "#explore-cells", 0.02, (row + 0.5) / 25)[0] for row in range(25)}
    assert "SYM150 · gene150" in visible


def test_search_puts_a_whole_name_first_and_admits_to_no_match(page):
    page.fill("#search", "sym2")
    expect(page.get_by_role("option").first).to_contain_text("=1+1")
    expect(page.locator("#match-count")).to_have_text("111 matches")
    page.get_by_role("option").nth(1).click()
    expect(page.locator("#gene-name")).to_contain_text("SYM2")
    page.fill("#search", "(.*")
    expect(page.locator("#match-count")).to_have_text("No gene matches")


def test_a_gene_that_was_not_clustered_is_accounted_for(page):
    find(page, "gene021")
    expect(page.locator("#gene-facts")).to_contain_text("Not clustered")
    _, rows = download(page, "#download-left-out")
    assert [(row["gene"], row["cluster"]) for row in rows] == [("gene021", "")]


@pytest.mark.parametrize("canvas", ["#cluster-1 .cells", "#explore-cells"])
def test_hover_gives_gene_condition_and_value(page, kmeans, canvas):
    for column, down in [(0, 0.03), (2, 0.5), (4, 0.97)]:
        gene, cell = hover(page, canvas, (column + 0.7) / 5, down)
        row = NAMES.index(gene.split(" · ")[1])
        condition, value = cell.split(": ")
        assert (kmeans.labels[row], condition) == (0, CONDITIONS[column])
        assert as_number(value) == VALUES[row, column]


def test_hover_on_a_profile_gives_the_mean(page, kmeans):
    _, cell = hover(page, "#cluster-2 .curve", 0.99, 0.5)
    mean, deviation = map(as_number, cell.removeprefix("<b>late</b>: ").split(" ± "))
    members = VALUES[kmeans.labels == 1, 4]
    assert (mean, deviation) == pytest.approx((members.mean(), members.std(ddof=1)), rel=0.01)


def test_a_filled_cell_is_grey_and_says_so(page):
    find(page, "gene020")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#gene-facts")).to_contain_text("1h: missing, filled in as")
    greys = """canvas => new Uint32Array(canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.buffer)
        .filter((pixel) => pixel === 0xff999999).length"""
    assert page.locator("#explore-cells").evaluate(greys) > 500


def test_zoom_makes_room_for_names_and_goes_back(page, kmeans):
    largest = int(np.bincount(kmeans.labels + 1)[1:].argmax())
    page.locator(".chips button").nth(largest).click()
    assert len(hover(page, "#explore-cells", 0.02, 0.5)) == 2  # a cell
    page.get_by_role("button", name="Show names").click()
    assert len(hover(page, "#explore-cells", 0.03, 0.5)) == 1  # a name
    height = "element => element.scrollHeight"
    assert page.locator("#scroller").evaluate(height) == 18 * len(kmeans.clusters[largest])
    page.get_by_role("button", name="Show all").click()
    assert page.locator("#scroller").evaluate(height) == 440


def test_the_slider_steps_through_the_real_rounds(page, kmeans):
    rounds, pictures, before = kmeans.iterations, set(), -1
    expect(page.locator("#round-name")).to_have_text(f"Round {rounds} of {rounds}")
    for number in (1, 2, 3):
        early = find_clusters(kmeans.data, 3, init="first", max_iterations=number)
        page.locator("#round").fill(str(number))
        sizes = ", ".join(map(str, np.bincount(early.gene_labels)))
        expect(page.locator("#sizes")).to_have_attribute("aria-label", f"Cluster sizes: {sizes}")
        facts = page.locator("#round-facts").text_content().split()
        assert int(facts[0]) == np.count_nonzero(early.gene_labels != before)
        assert as_number(facts[-1]) == pytest.approx(early.objective, rel=1e-5)
        before = early.gene_labels
        pictures |= {picture(page, name) for name in ("#plane", "#means", "#moved", "#objective")}
    assert len(pictures) == 3 * 4


def test_play_starts_again_pauses_and_stops_at_the_end(page, kmeans):
    last = kmeans.iterations
    page.click("#play")
    expect(page.locator("#round-name")).not_to_have_text(f"Round {last} of {last}")
    page.get_by_role("button", name="Pause").click()
    page.locator("#round").fill(str(last - 2))
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#round-name")).to_have_text(f"Round {last} of {last}")
    expect(page.locator("#play")).to_have_text("Play")


def test_downloads_and_copies_hold_each_clusters_genes_as_text(page, kmeans):
    for label, cluster in enumerate(kmeans.clusters):
        expected = [name.replace("=1", "'=1") for name in sorted(gene.name for gene in cluster)]
        page.locator(".chips button").nth(label).click()
        name, rows = download(page, "#download")
        assert name == f"t_euclidean_3_cluster_{label + 1}.tsv"
        assert [row["gene"] for row in rows] == expected
        assert {row["cluster"] for row in rows} == {str(label + 1)}
        page.click("#copy")
        expect(page.locator("#toast")).to_have_text(f"Copied {len(cluster)} genes")
        assert page.evaluate("navigator.clipboard.readText()").splitlines() == expected


def test_it_works_by_keyboard_alone(page, kmeans):
    press = page.keyboard.press
    press("/")
    page.keyboard.type("gene10")
    press("ArrowDown")
    second = page.locator('[aria-selected="true"] b').text_content()
    assert second == page.locator("#matches b").nth(1).text_content()
    press("Enter")
    expect(page.locator("#gene-name")).to_have_text(second)
    expect(page.locator("#scroller")).to_be_focused()
    press("Home")
    first = page.locator("#gene-name").text_content()
    press("ArrowDown")
    press("ArrowRight")
    gene = page.locator("#gene-name").text_content()
    assert gene != first
    value = page.locator("#gene-facts").text_content().split("1h: ")[1]
    assert as_number(value) == VALUES[int(gene.removeprefix("SYM")), 1]
    press("-")
    expect(page.locator("#zoom")).to_have_value("16")
    press("Tab")
    expect(page.locator("#play")).to_be_focused()
    press("Tab")
    press("Home")
    expect(page.locator("#round-name")).to_have_text("Start")
    press("ArrowRight")
    expect(page.locator("#round-name")).to_have_text(f"Round 1 of {kmeans.iterations}")


def test_a_name_that_is_markup_stays_text(page):
    page.fill("#search", "</script>")
    expect(page.locator("#matches i")).to_have_text(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#gene-common")).to_have_text(MARKUP)
    visible = {hover(page, "#explore-cells", 0.02, (row + 0.5) / 25)[0] for row in range(25)}
    assert f"SYM0 · {MARKUP}" in visible
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_markup_in_the_files_name_and_notes_stays_text(chromium, tmp_path):
    table = write_table(tmp_path / "<img src=x>.tsv", np.eye(3), "abc", [MARKUP, MARKUP, "<!--"])
    assert main(["report", str(table), "2", "euclidean", str(tmp_path / "<i>")]) == 0
    with opened(chromium, tmp_path / "<i>_euclidean_2.html") as page:
        expect(page.locator("#method")).to_contain_text(f"{MARKUP}#2")
        expect(page.locator(".leaders").first).to_contain_text(MARKUP)
        expect(page.locator(".file")).to_have_text("<img src=x>.tsv")
        expect(page.locator("img, main i")).to_have_count(0)


def test_a_narrow_window_holds_everything(page):
    find(page, "gene150")
    scrolled = page.locator("#scroller").evaluate("element => element.scrollTop")
    page.set_viewport_size({"width": 340, "height": 700})
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.locator("#scroller").evaluate("element => element.scrollTop") == scrolled > 0
    find(page, "long_gene")
    expect(page.locator("#gene")).to_be_in_viewport()
    assert not is_too_wide(page)
    stretched = "all => all.filter((canvas) => canvas.width !== canvas.clientWidth).length"
    assert page.locator("canvas").evaluate_all(stretched) == 0
    assert blank_canvases(page) == []


def written(tmp_path, result, **options):
    figures.report(result, tmp_path / "report.html", **options)
    return tmp_path / "report.html"


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_are_drawn_with_their_own_values(chromium, tmp_path, case):
    data, k = AWKWARD[case]()
    with opened(chromium, written(tmp_path, find_clusters(data, k, init="first")), 400) as page:
        assert blank_canvases(page) == ["Heatmap of cluster 2"] * ("empty" in case)
        assert not is_too_wide(page)
        gene, cell = hover(page, "#cluster-1 .cells", 0.01, 0.01)
        value, spread = data.values[data.names.index(gene), 0], np.ptp(data.values[-9:])
        assert as_number(cell.split(": ")[1]) == pytest.approx(value, rel=0, abs=spread / 500)
        page.locator(".chips button").last.click()
        page.locator("#round").fill("0")
        assert not {"NaN", "undefined", "Infinity"} & set(page.inner_text("main").split())


def test_a_listing_of_unknown_history_shows_only_its_end(chromium, tmp_path):
    labels = np.array([0, 2, -1] * 10)
    found = Clustering.from_labels(overlapping(30, 4), labels, "spearman")
    with opened(chromium, written(tmp_path, found)) as page:
        expect(page.locator("#play")).to_be_hidden()
        expect(page.locator("h1")).to_have_text("20 genes in 3 clusters")
        assert hover(page, "#sizes", 0.9, 0.5) == ["Cluster 3", "10 genes"]
        assert blank_canvases(page) == ["Heatmap of cluster 2"]


def test_a_sampled_page_says_so_and_still_lists_every_gene(chromium, tmp_path, monkeypatch):
    monkeypatch.setattr(payload, "MAX_DRAWN_CELLS", 200)
    monkeypatch.setattr(payload, "MAX_FOLLOWED", 70)
    data = dataset(overlapping(400, 4))
    found = find_clusters(data, 2)
    members = found.members[1]
    with opened(chromium, written(tmp_path, found)) as page:
        expect(page.locator("#overview")).to_contain_text("show 50 genes, taken evenly")
        expect(page.locator("#watch")).to_contain_text("70 genes, taken at random")
        find(page, page.evaluate("packed.names[packed.labels.lastIndexOf(1)]"))
        expect(page.locator("#gene-facts")).to_contain_text("Cluster 2")
        expect(page.locator("#gene-facts")).to_contain_text("not among those")
        _, rows = download(page, "#download")
        assert {row["gene"] for row in rows} == {data.names[row] for row in members}
        assert all(-1 <= float(row["silhouette"]) <= 1 for row in rows)


def test_a_shape_metric_draws_z_scores_and_still_gives_measured_values(chromium, tmp_path):
    result = find_clusters(experiment(), 2, "pearson")
    frame = pd.DataFrame(zscore(result.data.values, axis=1, ddof=1), result.data.names)
    notes = pd.DataFrame(result.table.annotations)
    late_males = frame.loc[:, ((notes.time == "Day10") & (notes.sex == "M")).to_numpy()]
    with opened(chromium, written(tmp_path, result, group="time", by="sex")) as page:
        assert page.locator("#overview .legend p:visible").all_inner_texts() == [
            "sex F M",
            "time Day0 Day2 Day10",
        ]
        gene, cell = hover(page, "#cluster-1 .cells", 0.01, 0.5)
        name = gene.split(" · ")[1]
        value = result.data.values[result.data.names.index(name), 1]
        measured, score = cell.removeprefix("s1 (time Day0, sex F): ")[:-1].split(" (z-score ")
        assert as_number(measured) == pytest.approx(value, rel=1e-3)
        assert as_number(score) == pytest.approx(frame.loc[name, 1], abs=0.006)
        find(page, name)
        *_, mean, _, _, own = hover(page, "#cluster-1 .curve", 0.99, 0.5)
        expected = late_males[result.labels == 0].to_numpy().mean(), late_males.loc[name].mean()
        shown = [line.removeprefix("Day10, M: ").split(" ± ")[0] for line in (mean, own)]
        assert list(map(as_number, shown)) == pytest.approx(expected, rel=1e-3)


def test_samples_are_called_samples(chromium, tmp_path):
    with opened(chromium, written(tmp_path, find_clusters(tumours(), 2, init="first"))) as page:
        expect(page.locator("h1")).to_have_text("12 samples in 2 clusters")
        expect(page.locator("#cluster-1 .about")).to_contain_text("g0, ")
        name, known, cell = hover(page, "#cluster-2 .cells", 0.05, 0.5)
        assert (name[:6], known, cell[:3]) == ("tumour", "class B", "g0:")
        assert "gene" not in page.inner_text("#watch").lower() + page.inner_text("#trust").lower()


def test_remarks_names_and_the_runs_own_point_are_shown(chromium, tmp_path):
    corners = np.repeat([[0, 0], [0, 30], [30, 0], [30, 30]], 20, axis=0) + overlapping(80, 2) / 3
    merged = [2] * 10 + [5] * 10 + [6] * 40 + [7] * 20
    result = Clustering.from_labels(corners, merged).named({5: "<i>Late</i>"})
    with opened(chromium, written(tmp_path, result, remarks=["our <b>own"])) as page:
        expect(page.locator(".notice").first).to_have_text("Our <b>own.")
        expect(page.locator(".notice code")).to_contain_text("find_clusters")
        expect(page.locator("#cluster-5 .who")).to_contain_text("<i>Late</i>")
        page.locator("summary").nth(1).click()
        own = page.locator("tr", has_text="This clustering").locator("td").last.inner_text()
        assert float(own) == pytest.approx(result.distances.mean(), rel=1e-3)
