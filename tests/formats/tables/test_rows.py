"""Every gene is a row, and nothing else is: headers, summaries and long tables."""

import numpy as np
import pandas as pd
import pytest

from kmeans import (
    Clustering,
    InputError,
    InputWarning,
    as_table,
    centroids,
    find_clusters,
    read_table,
)
from kmeans.analysis import adjusted_rand_index, silhouette
from tests.formats.tables.made import GENES, KINDS, LOGS, N, made, text_of

BODY = "".join(f"Abc{n}\t{n}.5\t-1.25\t0.75\t{n % 3}\n" for n in range(12))
NAMES, GROUPS = "gene\ts1\ts2\ts3\ts4\n", {"group": ["a", "a", "b", "b"]}


@pytest.mark.parametrize(
    ("top", "conditions", "annotations"),
    [
        (NAMES + "group\ta\ta\tb\tb\n", "s1,s2,s3,s4", GROUPS),
        ("group\ta\ta\tb\tb\n" + NAMES, "s1,s2,s3,s4", GROUPS),
        ("\ta\t\tb\t\n" + NAMES, "s1,s2,s3,s4", GROUPS),
        (NAMES + "\ta\ta\tb\tb\n", "s1,s2,s3,s4", GROUPS),
        ("A title\n" + NAMES + "Time (h)\t0\t1\t2\t8\n", "s1,s2,s3,s4", {"Time (h)": [*"0128"]}),
        (NAMES + "p53\twt\tnull\tnull\tnull\n", "s1,s2,s3,s4", {"p53": ["wt", *["null"] * 3]}),
        (
            NAMES + "batch\t1\t2\t1\t2\nmedium\ta\ta\tb\tb\n",
            "s1,s2,s3,s4",
            {"batch": [*"1212"], "medium": [*"aabb"]},
        ),
        (
            "group\ta\ta\tb\tb\nrep\t1\t2\t1\t2\ngene\t\t\t\t\n",
            "a 1,a 2,b 1,b 2",
            {**GROUPS, "rep": [*"1212"]},
        ),
        ("miRNA\t101\t102\t103\t104\n", "101,102,103,104", {}),
        ("0\t15\t30\t60\n", "0,15,30,60", {}),
    ],
)
def test_header_rows_name_and_describe_the_samples(read, top, conditions, annotations):
    for header in (None, True):
        table = read(top + BODY, header=header)
        assert (",".join(table.conditions), table.annotations) == (conditions, annotations)
        assert table.values.shape == (12, 4)


@pytest.mark.parametrize(
    "gene",
    ["Set", "SET", "Ids", "IDS", "Min", "Total", "tX(A)", "test", "Aid", "Rep", "rep", "MT-CO1"],
)
@pytest.mark.parametrize("header", [NAMES, NAMES.removeprefix("gene"), NAMES[5:], ""])
def test_a_first_gene_is_never_a_header(read, gene, header):
    for promise in (None, bool(header)):
        assert (
            read(f"{header}{gene}\t3000\t1000\t4000\t1000\n{BODY}", header=promise).names[0] == gene
        )


@pytest.mark.parametrize("header", ['"0" "15"\n', '"","0","15"\n'])
def test_r_tables_with_numbers_for_both_kinds_of_names(read, header):
    rows = '"7157" 5 9\n"672" 3 1\n"1956" 0 4\n'
    table = read(header + (rows.replace(" ", ",") if "," in header else rows))
    assert (table.names, table.conditions) == (["7157", "672", "1956"], ["0", "15"])


def test_r_escapes_quotes_with_a_backslash(read):
    table = read('"what" "a" "b"\n"g1" "5\\" end" 1 2\n"g2" "the \\"x y\\" one" 3 4\n')
    assert table.descriptions == ['5" end', 'the "x y" one']
    assert table.values.tolist() == [[1, 2], [3, 4]]


def test_summary_rows(read):
    star = "N_unmapped\t9000\t8000\t7000\t10\nN_noFeature\t5\t6\t7\t8\n"
    values = read(BODY).values
    sums, means = ("\t".join(map(str, row)) for row in (values.sum(0), values.mean(0)))
    for text in (
        star + BODY,
        f"{BODY}__ambiguous\t100\t0\t0\t0\nTotal\t172\t-15\t9\t12\n",
        f"{NAMES}{BODY}Total\t{sums}\nMean\t{means}\n",
        f"Sum\t{sums}\n{BODY}",
    ):
        table = read(text, header=text.startswith("gene"))
        assert np.array_equal(table.values, values)
        assert "set aside: " in table.notes[-1]
    with pytest.raises(InputError, match="only one sample"):
        read("N_unmapped\t90\t90\t90\nN_noFeature\t5\t60\t7\ng1\t3\t0\t3\ng2\t8\t1\t7\n")


@pytest.mark.parametrize(
    ("order", "conditions", "annotations"),
    [
        ("gene sample count", "s1,s2,s3,s4", ""),
        ("count sample gene", "s1,s2,s3,s4", ""),
        ("sample gene count", "s1,s2,s3,s4", ""),
        ("gene symbol group sample Length count", "s1,s2,s3,s4", "group"),
        ("gene time count", "0,5,10,20", ""),
        ("gene group rep count", "a 1,a 2,b 1,b 2", "group rep"),
        ("sample age gene count padj", "s1,s2,s3,s4", "age"),
        ("entrez_id sample count", "s1,s2,s3,s4", ""),
    ],
)
@pytest.mark.parametrize("sort", ["gene", "sample"])
def test_long_tables(read, order, conditions, annotations, sort):
    values = np.random.default_rng(0).integers(0, 500, (N, 4))
    genes = pd.DataFrame(
        {"gene": GENES, "symbol": KINDS["symbol"](0), "entrez_id": range(7, N + 7)}
    )
    samples = {"sample": ["s1", "s2", "s3", "s4"], "time": [0, 5, 10, 20], "rep": [1, 2, 1, 2]}
    samples = pd.DataFrame(samples | GROUPS | {"age": [3, 3, 3, 9]})
    frame = genes.merge(samples, "cross").assign(count=values.ravel(), Length=2000, padj=0.5)
    frame = frame.sort_values(sort, kind="stable")[order.split()]
    for table in read(text_of(frame)), as_table(frame):
        assert (",".join(table.conditions), " ".join(table.annotations)) == (
            conditions,
            annotations,
        )
        assert np.array_equal(table.values, values)
        assert "symbol" not in order or table.descriptions[2] == "SYM2"
    assert np.isnan(read(text_of(frame[:-1])).values[-1, -1])
    with pytest.raises(InputError, match="tells them apart"):
        read(text_of(pd.concat([frame, frame[:1].assign(count=1)])))


def test_bare_numbers_keep_columns_that_are_only_odd(read):
    frame = made("size=big|value=log|x1=count|x2=count|score=p")[0]
    assert as_table(frame).conditions == list(frame)


def test_repeated_genes_alone_do_not_make_a_table_long(read):
    text = "gene\tprobe\tvalue\n" + "".join(f"g{n // 2}\tp{n}\t{n}.5\n" for n in range(40))
    assert read(text).values.shape == (40, 1)


def test_common_names_come_from_a_column_of_names(read):
    frame = made(f"gene=id|Name=dash|kind=class|about=text|{LOGS}")[0]
    assert read(text_of(frame)).descriptions[0] == "binds thing 0"
    assert read(text_of(frame.drop(columns="about"))).descriptions is None
    frame.loc[5, "Name"] = "TP53"
    assert read(text_of(frame)).descriptions[4:6] == ["", "TP53"]


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#ZAHL!", "Err:502"])
def test_spreadsheet_errors_are_missing(read, error):
    rows = f"Name\tDescription\ta\tb\ng1\tx\t{error}\t{error}\ng2\ty\t1\t2\ng3\tz\t3\t4\n"
    for text in rows, "#1.2\n3\t2\n" + rows:
        assert np.isnan(read(text).values).sum(axis=1).tolist() == [2, 0, 0]


def test_annotations_of_real_tables(reference):
    geo = read_table(reference / "tables" / "GSE20986_series_matrix.txt.gz")
    assert (geo.annotations["title"][0], geo.annotations["tissue"][:2]) == (
        "iris-cellline-1",
        ["iris", "retina"],
    )
    gct = read_table(reference / "tables" / "p100_v13.gct")
    assert (len(gct.annotations), gct.annotations["det_well"][1]) == (19, "A2")
    assert gct.descriptions[0] == "DYRK1A"


@pytest.mark.parametrize("header", [NAMES, "gene\t0\t15\t30\t60\n", ""])
def test_our_own_result_tables(read, tmp_path, header):
    result = find_clusters(read(header + BODY), 3)
    result.save(tmp_path / "r", heatmaps=False, tables=True)
    centroids = read_table(tmp_path / "r_centroids.tsv")
    assert (centroids.names, centroids.conditions) == (["1", "2", "3"], result.table.conditions)
    assert np.array_equal(centroids.values, result.centroids)
    with pytest.raises(InputError, match=r"no samples, only .*cluster, distance"):
        read_table(tmp_path / "r_genes.tsv")


FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 4)), [f"g{n}" for n in range(50)])
TWO_LEVELS = pd.MultiIndex.from_product([["ctl", "trt"], [1, 2]])


@pytest.mark.parametrize(
    "frame",
    [
        FRAME.set_axis(TWO_LEVELS, axis=1),
        FRAME.set_axis(TWO_LEVELS, axis=1).reset_index(drop=True),
        FRAME.set_axis(pd.MultiIndex.from_product([[0, 6], [1, 2]]), axis=1),
        *(FRAME.rename({"g0": name}) for name in ("Age", "time", "gene", "#1", "")),
        FRAME.mul([1000] + [1] * 49, axis=0).round({0: 0}),
    ],
)
def test_each_row_of_numbers_in_a_frame_is_a_gene(frame):
    result = find_clusters(frame, 3)
    assert np.array_equal(result.table.values, frame)
    assert result.labels.shape == (50,)
    assert result.labels.min() == 0


def test_a_frames_rows_that_are_no_genes_still_get_a_label():
    groups = pd.DataFrame([list("aabb")], ["group"])
    frame = pd.concat([groups, FRAME.rename({"g7": "__no_feature"})])
    with pytest.warns(InputWarning, match="summary rows, set aside: 1"):
        result = find_clusters(frame, 3)
    expected = find_clusters(FRAME.drop("g7"), 3)
    assert result.labels.tolist() == np.insert(expected.labels, [0, 7], -1).tolist()
    assert result.predict(frame).tolist() == result.labels.tolist()
    assert np.flatnonzero(np.isnan(silhouette(result))).tolist() == [0, 8]
    assert np.allclose(centroids(frame, result.labels), expected.centroids)
    assert Clustering.from_labels(frame, result.labels).listing == expected.listing
    assert adjusted_rand_index(result, expected) == adjusted_rand_index(result, result.labels) == 1


def test_each_row_of_a_long_frame_gets_its_genes_label():
    long = FRAME.rename_axis("gene").reset_index().melt("gene", var_name="sample")
    assert find_clusters(long, 3).labels.tolist() == find_clusters(FRAME, 3).labels.tolist() * 4


def test_a_row_of_totals_may_stand_anywhere_but_must_add_up(read):
    frame = pd.concat([FRAME[:20], FRAME.sum().to_frame("Total").T, FRAME[20:]]).round(4)
    assert read(frame.to_csv()).names == list(FRAME.index)
    frame.loc["Total"] *= 1.005
    assert len(read(frame.to_csv()).names) == 51


@pytest.mark.parametrize("header", ["Affy_ID,18,20,22,24,26,28", "Hrs,0,15,30,0,15,30"])
def test_times_under_an_unknown_heading_are_not_clustered(tmp_path, header):
    rows = [f"{n}_at," + ",".join(f"{n + m / 7:.2f}" for m in range(6)) for n in range(9)]
    (tmp_path / "t.csv").write_text("\n".join([header, *rows]))
    with pytest.raises(InputError, match="may be a header of numbers"):
        read_table(tmp_path / "t.csv")
