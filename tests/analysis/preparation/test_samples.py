from dataclasses import replace

import numpy as np
import pytest

from kmeans import InputError, InputWarning, Table
from kmeans.analysis import annotate, average, prepare
from tests.simulated_counts import simulate


def table_of(conditions, **annotations):
    values = np.arange(len(conditions), dtype=float)[None]
    return Table(["g"], values, list(conditions), annotations=annotations)


@pytest.mark.parametrize(
    "levels",
    [
        ["Day2", "Day10", "Day100"],
        ["-30", "-5", "0", "0.25", "0.5", "2", "10"],
        ["0", "30 min", "2h", "12 hours", "1 day", "2 weeks"],
        ["T-2", "T-10"],
        ["DMSO", "10nM", "100 nM", "1uM", "10\u00b5M", "1mM"],
        ["0", "50 ng/ml", "1 ug/ml"],
        ["mock", "2 hpi", "10 hpi"],
        ["untreated", "dex"],
        ["WT", "KO1", "KO2"],
    ],
)
def test_levels_come_in_their_natural_order(levels):
    table = annotate(table_of("abcdefg"[: len(levels)], x=levels[::-1]), group="x")
    assert table.annotations["x"] == levels
    assert table.values[0].tolist() == list(range(len(levels)))[::-1]


def test_plain_words_keep_the_tables_order_unless_one_is_given():
    table = table_of("abcd", stage=["early", "mid", "late", "mid"])
    assert annotate(table, group="Stage").conditions == list("abdc")
    assert annotate(table, group="stage", order=["late"]).conditions == list("cabd")
    with pytest.raises(InputError, match="'lat', which is no level"):
        annotate(table, group="stage", order=["lat"])


@pytest.mark.parametrize(
    "levels",
    [
        ["E12.5", "P0", "adult"],
        ["P14", "E9.5"],
        ["2h", "1uM"],
        ["Week1", "Day2"],
        ["6m", "1y", "2h"],
    ],
)
def test_levels_that_are_not_comparable_keep_their_order(levels):
    assert annotate(table_of(levels, x=levels), group="x").conditions == levels


def test_labels_are_taken_as_written():
    table = table_of("abcdef", x=["AABB", "AaBb", "aabb"] * 2)
    with pytest.warns(InputWarning, match="'AABB' and 'AaBb' and 'aabb' of x differ only in case"):
        assert average(annotate(table, group="x"), "x").conditions == ["AABB", "AaBb", "aabb"]
    sheet = {"a": "null", "b": "None", "c": "wt"}
    assert annotate(table_of("abc"), sheet, "group").annotations["group"] == ["None", "wt", "null"]
    joined_alike = table_of("ab", x=["p q", "p"], y=["r", "q r"])
    assert average(joined_alike, "x", "y").values.shape == (1, 2)


def test_a_group_is_taken_unasked_only_where_it_plainly_is_one():
    def group(**annotations):
        return prepare(table_of("abcdef", **annotations), auto=True, values="log-ratios").group

    assert group(tissue=list("aaabbb"), batch=list("121212")) == "tissue"
    assert group(tissue=list("aaabbb"), dose=list("121212")) is None
    assert group(medium=["rich"] * 5 + ["rcih"], organism=["yeast"] * 6) is None
    with pytest.warns(InputWarning, match="grouped by treatment, but also differ in p53"):
        assert group(treatment=list("aaabbb"), p53=list("121212")) == "treatment"


def test_real_designs(reference):
    folder = reference / "studies"
    assert prepare(folder / "GSE3431_series_matrix.txt.gz", auto=True).group is None
    counts, sheet = folder / "p53_counts.csv.gz", folder / "p53_samples.csv"
    means = prepare(counts, samples=sheet, group="Treatment", by="p53", average=True).table
    assert means.conditions == ["mock wt", "mock null", "IR wt", "IR null"]


@pytest.mark.parametrize(
    "form", ["{}_{}", "{} rep{}", "{}, biological replicate {}", "a/{}-R{}.bam"]
)
def test_titles_lose_their_replicate_numbers(form):
    names = [form.format(level, n) for n in (1, 2) for level in ("liver 6h", "liver 2h")]
    for table in (table_of(names), table_of("abcd", title=names)):
        levels = annotate(table, group="title").annotations["title"]
        assert levels == ["liver 2h", "liver 2h", "liver 6h", "liver 6h"]


def test_columns_are_named_by_the_sheet_or_else_by_their_groups():
    sheet = {"group": ["b", "a", "b"], "Name": ["x", "y", "z"]}
    assert annotate(table_of("pqr"), sheet).conditions == ["x", "z", "y"]
    assert annotate([[1, 2, 3]], ["T", "N", "T"]).conditions == ["T 1", "T 3", "N 2"]


def test_a_sample_without_a_group_must_be_left_out():
    table = table_of("abc", x=["p", "", "q"])
    with pytest.raises(InputError, match="sample b has no x"):
        annotate(table, group="x")
    assert annotate(table, group="x", drop_conditions=["b"]).conditions == ["a", "c"]


def test_averages_pass_over_gaps_and_keep_what_replicates_share():
    table = table_of("abcd", day=list("1122"), sex=list("fmfm"), infected=list("nnyy"))
    table.values[0, 0] = np.nan
    means = average(table, "day")
    assert means.values.tolist() == [[1, 2.5]]
    assert means.annotations == {"day": ["1", "2"], "infected": ["n", "y"]}
    assert average(table, "day", "sex").conditions == ["1 f", "1 m", "2 f", "2 m"]


def cautions(change, **options):
    table = simulate(genes=3000, per_module=40, donor_sd=0.4 if options else 0).table
    values = table.values.copy()
    change(values)
    return prepare(replace(table, values=values), auto=True, group="day", **options).cautions


@pytest.mark.parametrize("options", [{}, {"batch": "donor"}])
def test_both_halves_of_a_swap_are_pointed_out(options):
    def swap(values):
        values[:, [0, 6]] = values[:, [6, 0]]

    assert cautions(lambda values: None, **options) == []
    first, second = cautions(swap, **options)
    assert "s1 may be swapped: it is labelled Day0, but is much more like the Day4" in first
    assert "s7 may be swapped" in second


def test_a_failed_sample_is_pointed_out_and_its_replicates_are_not():
    (caution,) = cautions(lambda values: np.random.default_rng(0).shuffle(values[:, 4]))
    assert "s5 may have failed" in caution


@pytest.mark.parametrize("share", [0, 0.005])
def test_a_sample_with_hardly_any_reads_is_left_out(share):
    def thin(values):
        values[:, 4] = np.floor(values[:, 4] * share)

    (caution,) = cautions(thin)
    assert "left out as failed: s5" in caution


def test_sex_is_not_mistaken_for_a_swap(reference):
    folder = reference / "rnaseq"
    sheet = folder / "GSE96870_coldata_cerebellum.csv"
    counts = folder / "GSE96870_counts_cerebellum.csv.gz"
    assert prepare(counts, samples=sheet, group="time", auto=True).cautions == []


def test_a_title_keeps_its_sign():
    titles = ["CD4-_1", "CD4-_2", "CD4_1", "CD4_2", "p53-/- rep 1", "p53-/- rep 2", "WT-1", "WT-2"]
    table = annotate(Table(["g"], np.ones((1, 8)), titles), group="title")
    assert set(table.annotations["title"]) == {"CD4-", "CD4", "p53-/-", "WT"}
