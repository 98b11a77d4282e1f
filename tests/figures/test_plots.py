"""Each kind of figure draws the right numbers, and its text can be read."""

import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.text import Text
from scipy.stats import zscore

from kmeans import InputError, KMeans, figures, find_clusters
from kmeans.analysis import interpret
from kmeans.cli.plot import KINDS
from kmeans.figures.style import MISSING_COLOUR, cluster_colour, figure_bytes
from tests.conftest import ROOT
from tests.figures.tables import AWKWARD, MARKUP, dataset, experiment, odd_names, tumours
from tests.generated import blobs, overlapping


def clustered(data, k):
    kmeans = KMeans(data)
    kmeans.perform_clustering(k, "euclidean")
    return kmeans


def drawn_texts(figure, monkeypatch):
    """Each piece of text that reaches the picture, with its box in pixels."""
    found, draw = [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            found.append((text.get_text(), text.get_window_extent(renderer)))
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record)
        FigureCanvasAgg(figure).draw()
    return found


def assert_legible(figure, monkeypatch):
    texts = [(text, box.padded(-1)) for text, box in drawn_texts(figure, monkeypatch)]
    assert texts
    clipped = [text for text, box in texts if figure.bbox.count_contains(box.corners()) < 4]
    assert clipped == []
    assert [(a, b) for (a, one), (b, other) in combinations(texts, 2) if one.overlaps(other)] == []


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("case", AWKWARD)
def test_no_text_is_clipped_or_overlaps(kind, case, monkeypatch):
    assert_legible(getattr(figures, kind)(clustered(*AWKWARD[case]())), monkeypatch)


@pytest.mark.parametrize("kind", KINDS)
def test_thirty_clusters_and_two_hundred_long_names_are_legible(kind, monkeypatch):
    conditions = [f"patient_{n}_tumour_biopsy_replicate_{'AB'[n % 2]}" for n in range(200)]
    kmeans = clustered(dataset(blobs(200, 200, 30)[0], conditions), 30)
    some = {"conditions": conditions[:22]} if kind in ("histograms", "density") else {}
    assert_legible(getattr(figures, kind)(kmeans, **some), monkeypatch)


def test_the_yeast_overview_has_terms_and_logos(monkeypatch):
    figure = figures.overview(clustered(ROOT / "data" / "yeast_stress.pcl", 3))
    texts = [text for text, _ in drawn_texts(figure, monkeypatch)]
    assert any("ribosome" in text or "translation" in text for text in texts)
    assert any("Gene Ontology" in text for text in texts)
    assert len(figure.axes) > 1 + 2 * 3  # the key, a profile and a heatmap each, and logos
    assert_legible(figure, monkeypatch)


def test_profiles_are_pandas_means_and_deviations_on_one_scale_spaced_by_hours():
    values, labels = blobs(50, 4, 3)
    frame = pd.DataFrame(values, columns=["0h", "1h", "2h", "24h"])
    figure = figures.profiles(frame, labels, clusters=[3, 1])
    means, deviations = frame.groupby(labels).mean(), frame.groupby(labels).std()
    for axes, label in zip(figure.axes, [2, 0], strict=True):
        line, band = axes.lines[-1], axes.collections[0].get_paths()[0].vertices
        assert axes.get_title("left") == f"Cluster {label + 1}"
        assert to_hex(line.get_color()) == cluster_colour(label).lower()
        assert line.get_xdata().tolist() == [0, 1, 2, 24]
        assert line.get_ydata() == pytest.approx(means.loc[label].to_numpy())
        assert np.ptp(band[band[:, 0] == 24, 1]) == pytest.approx(2 * deviations.loc[label, "24h"])
    assert figure.axes[0].get_ylim() == figure.axes[1].get_ylim()


def test_lines_are_real_genes_of_their_cluster():
    values, labels = blobs(90, 5, 2)
    axes = figures.lines(values, labels, genes=10).axes[1]
    drawn = {tuple(segment[:, 1]) for segment in axes.collections[0].get_segments()}
    assert len(drawn) == 10
    assert drawn <= set(map(tuple, values[labels == 1]))
    assert axes.get_title("right") == f"10 of {np.sum(labels == 1)} genes"


def test_histograms_count_measured_cells_of_the_chosen_clusters():
    values, labels = blobs(80, 3, 2)
    values[np.flatnonzero(labels == 1)[:5], 2] = np.nan
    figure = figures.histograms(values, labels, clusters=[2], conditions=["3", "1"])
    totals = [axes.patches[0].get_data().values.sum() for axes in figure.axes]
    assert totals == [np.sum(labels == 1) - 5, np.sum(labels == 1)]


def test_each_ridge_peaks_at_its_cluster():
    values = np.concatenate([overlapping(200, 1) / 4 - 5, overlapping(30, 1) / 4 + 5])
    ridges = figures.density(values, [0] * 200 + [1] * 30).axes[0].collections[0].get_paths()
    peaks = [ridge.vertices[ridge.vertices[:, 1].argmax(), 0] for ridge in ridges]
    assert peaks == pytest.approx([-5, 5], abs=0.5)


def test_the_heatmap_names_its_rows_and_greys_what_was_missing():
    values = [[1, 1, 1], [3, np.nan, 3], [-2, -2, -2]]
    data = dataset(values, names=["a", "b", "c"], descriptions=["", "BEE1", "c"])
    _, first, second = figures.heatmap(data, [0, 0, 1]).axes
    assert [label.get_text() for label in first.get_yticklabels()] == ["BEE1", "a"]
    assert [label.get_text() for label in second.get_yticklabels()] == ["c"]
    cells = first.images[0].get_array() / 255
    assert to_hex(cells[0, 1].tolist()) == MISSING_COLOUR
    assert cells[0, 0, 0] > cells[0, 0, 2]  # red above zero
    assert second.images[0].get_array()[0, 0, 2] > second.images[0].get_array()[0, 0, 0]


def test_two_conditions_are_projected_as_they_are():
    values, labels = blobs(40, 2, 2)
    axes = figures.projection(dataset(values, ["heat", "cold"]), labels).axes[0]
    points, centres = (dots.get_offsets() for dots in axes.collections[:2])
    assert sorted(points.tolist()) == sorted(values.tolist())
    assert centres[1].tolist() == pytest.approx(values[labels == 1].mean(axis=0))
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("heat", "cold")


def test_groups_average_replicates_with_a_line_for_each_level():
    result = find_clusters(experiment(), 2, "pearson")
    scores = pd.DataFrame(zscore(result.data.values, axis=1, ddof=1))[result.labels == 1].mean()
    notes = pd.DataFrame(result.table.annotations)
    expected = scores.groupby([notes.sex, notes.time]).mean()
    axes = figures.profiles(result, group="time", by="sex").axes[1]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["Day0", "Day2", "Day10"]
    for line, sex in zip(axes.lines[1:], "FM", strict=True):
        assert line.get_xdata().tolist() == [0, 2, 10]
        assert line.get_ydata() == pytest.approx(expected[sex][["Day0", "Day2", "Day10"]].tolist())


def test_a_pair_of_levels_that_no_sample_has_is_passed_over():
    notes = {"time": ["0h", "1h", "2h", "0h", "2h", ""], "strain": [*"aaabb", "b"]}
    data = dataset([[1, 2, 3, 4, 6, 99]], annotations=notes)
    lines = figures.profiles(data, group="time", by="strain").axes[0].lines[1:]
    assert [line.get_ydata().tolist() for line in lines] == [[1, 2, 3], [4, 6]]


def test_bars_lie_over_their_own_columns():
    data = experiment()
    _, bars, cells = figures.heatmap(data, group="time").axes
    assert [label.get_text() for label in bars.get_yticklabels()] == ["time", "sex"]
    columns = [int(label.get_text()[1:]) for label in cells.get_xticklabels()]
    assert columns[:4] == [1, 4, 7, 10]
    for key, colours in zip(["time", "sex"], bars.images[0].get_array().tolist(), strict=True):
        levels = [data.table.annotations[key][column] for column in columns]
        pairs = set(zip(levels, map(tuple, colours), strict=True))
        assert len(pairs) == len(set(levels)) == len(set(map(tuple, colours)))


@pytest.mark.parametrize("metric", ["pearson", "spearman", "spearman-avg"])
@pytest.mark.parametrize("kind", ["profiles", "heatmap", "density"])
def test_under_a_shape_metric_a_genes_level_and_scale_change_no_picture(kind, metric):
    values, labels = blobs(20, 3, 2)
    scaled = (values + 2.0 ** np.arange(20)[:, None] % 7) * 2.0 ** np.arange(20)[:, None]
    pictures = []
    for table in (values, scaled):
        canvas = FigureCanvasAgg(getattr(figures, kind)(table, labels, metric=metric))
        canvas.draw()
        pictures.append(np.array(canvas.buffer_rgba(), int))
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.05


@pytest.mark.parametrize("size", [(7, 6), 3.5])
@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_for_a_paper_has_its_size_names_and_marks(kind, size, monkeypatch):
    result = find_clusters(experiment(), 2, "pearson").named({2: "Late"})
    size = 5.5 if (kind, size) == ("overview", 3.5) else size
    marks = ["sym00000000003", "ENSXXXG00000000005", "Sym00000000007"]
    figure = getattr(figures, kind)(result, group="time", by="sex", mark=marks, size=size)
    assert figure.get_size_inches()[: np.size(size)] == pytest.approx(np.ravel(size))
    assert_legible(figure, monkeypatch)
    text = " ".join(text for text, _ in drawn_texts(figure, monkeypatch))
    assert kind == "projection" or "z-score" in text
    if kind not in ("histograms", "density"):
        assert all(part in text for part in ["2. Late", *(f"Sym{n:011}" for n in (3, 5, 7))])
        assert "ENSXXXG" not in text


def test_marker_genes_are_listed_beside_their_terms(monkeypatch, tmp_path):
    result, genes = find_clusters(tumours(), 2, init="first"), [f"g{n}" for n in range(30)]
    sets = [["EVEN", "", *genes[::2]], ["ODD", "", *genes[1::2]]]
    (tmp_path / "sets.gmt").write_text("\n".join(map("\t".join, sets)))
    terms = interpret([genes[::2], genes[1::2]], tmp_path / "sets.gmt", background=genes)
    figure = figures.overview(result, interpretation=terms)
    texts = [text.strip() for text, _ in drawn_texts(figure, monkeypatch)]
    assert "EVEN" in texts
    assert any(text.startswith("g0, ") for text in texts)
    page = figures.report(result, interpretation=terms)
    assert "<p>g0, " in page
    assert "<span>EVEN</span>" in page


def test_samples_are_named_and_their_genes_ordered(monkeypatch):
    result = find_clusters(tumours(), 2, init="first")
    genes = [label.get_text() for label in figures.heatmap(result).axes[-2].get_xticklabels()]
    assert [int(gene[1:]) % 2 for gene in genes] == [0] * 15 + [1] * 15
    assert (genes[0], genes[15]) == ("g0", "g1")
    plane = figures.projection(result)
    texts = [text for text, _ in drawn_texts(plane, monkeypatch)]
    assert {"12 samples", "Cluster 1 · 6 samples", "class", *result.data.names} <= set(texts)
    assert_legible(plane, monkeypatch)
    assert_legible(figures.overview(result, mark=["g0", "g2", "tumour1"]), monkeypatch)


@pytest.mark.parametrize("scales", [[1e-99] * 2, [1e-99] * 4, [1, 1e-322]])
@pytest.mark.parametrize("method", ["pca", "lda"])
def test_the_smallest_values_are_projected_apart(scales, method):
    values = np.array([[1, 2, 1, 0], [2, 1, 1, 1], [9, 8, 7, 9], [8, 9, 9, 9]])[:, : len(scales)]
    axes = figures.projection(values * scales, [0, 0, 1, 1], method=method).axes[0]
    pixels = axes.transData.transform(axes.collections[1].get_offsets())
    assert abs(pixels[0, 0] - pixels[1, 0]) > 200


def test_names_stay_text_in_svg():
    data = dataset([[1, 2], [3, 4]], ["$a_$", "bell\a"], ["<img src=x onerror=a()>", "$x^$"])
    svg = ElementTree.fromstring(figure_bytes(figures.heatmap(data), "svg"))
    texts = {element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")}
    assert {"<img src=x onerror=a()>", "$x^$", "$a_$"} <= texts
    assert MARKUP[:9].encode() not in figure_bytes(figures.heatmap(odd_names()), "svg")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda values: figures.overview(values), "give a listing, or labels"),
        (lambda values: figures.profiles(values, [0, 1]), "a label for each of 3 rows"),
        (lambda values: figures.profiles(values, [0.5, 1, 1]), "whole numbers"),
        (lambda values: figures.lines(values, [0, 1, 1], clusters=[3]), "choose from 1, 2"),
        (lambda values: figures.density(values, conditions=["x"]), "no condition 'x'"),
        (lambda values: figures.projection(values, method="lda"), "two or more"),
        (lambda values: figures.histograms(np.ones((2, 401))), "choose some with `conditions`"),
        (lambda values: figures.profiles(values, group="time"), "add a sample sheet"),
        (lambda values: figures.profiles(experiment(), group="day"), "from time, sex, mouse"),
        (lambda values: figures.profiles(experiment(), by="sex"), "give `group` too"),
        (lambda values: figures.heatmap(experiment(), mark="Sym0000000003"), "nearest are Sym"),
        (
            lambda values: figures.lines(dataset([[1]], annotations={"a": [""]}), group="a"),
            "no sam",
        ),
        (lambda values: figures.heatmap(values, size=(1, 1)), "does not fit"),
        (lambda values: figures.heatmap(values, size=(7, -1)), "must give a width"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(InputError, match=message):
        call(np.eye(3))


def test_a_notebook_can_show_a_figure():
    assert figures.profiles(np.eye(3))._repr_png_().startswith(b"\x89PNG")


def test_importing_the_package_leaves_matplotlib_alone():
    code = "import sys, kmeans.figures; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_values_too_small_to_draw_are_refused():
    with pytest.raises(InputError, match="too small to draw"):
        figures.projection(np.eye(4) * 1e-200)
