"""The same table, however it was saved; and what cannot be read gets a message that says why."""

import gzip
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from kmeans import InputError
from kmeans.formats.results.treeview import pcl_pieces
from kmeans.formats.tables import files, plain_blocks
from kmeans.formats.tables import lines as lines_module
from kmeans.formats.tables.reader import read_table
from kmeans.formats.tables.table import Table
from kmeans.provided import text as text_module
from tests.conftest import ROOT

NAMES = ["YAL001C", "NA", "β-actin", "YBR002W", "YCL003W"]
VALUES = [
    [0.5, -1.25, 2],
    [np.nan, 0.75, -3.5],
    [1.5, 2.25, 0],
    [-0.5, 4, np.nan],
    [3.1, 0.2, 1e-5],
]
PLAIN = (
    "gene\t0\t9.5\t30\nYAL001C\t0.5\t-1.25\t2\nNA\t\t0.75\t-3.5\nβ-actin\t1.5\t2.25\t0\n"
    "YBR002W\t-0.5\t4\t\nYCL003W\t3.1\t0.2\t1e-05\n"
)
FILLED = PLAIN.replace("\t\t", "\tNA\t").replace("\t\n", "\tNA\n")
WORDED = FILLED.replace("gene\t0\t9.5\t30", "thing\tcold\twarm\thot")
BODY = PLAIN.partition("\n")[2]


def each_line(change, text=PLAIN):
    return "".join(change(n, line) + "\n" for n, line in enumerate(text.splitlines()))


def with_column(heading, cell, text=PLAIN):
    return each_line(lambda n, line: line.replace("\t", f"\t{cell if n else heading}\t", 1), text)


FORMS = {
    "plain": PLAIN,
    "no header": BODY,
    "worded header": WORDED,
    "commas": PLAIN.replace("\t", ","),
    "commas and spaces": PLAIN.replace("\t", ", "),
    "semicolons": PLAIN.replace("\t", ";"),
    "decimal commas": PLAIN.replace("\t", ";").replace(".", ","),
    "tabs and decimal commas": PLAIN.replace(".", ","),
    "spaces": FILLED.replace("\t", "   "),
    "quoted": each_line(lambda n, line: '"' + line.replace("\t", '","') + '"'),
    "quoted decimal commas": each_line(lambda n, s: '"' + s.replace("\t", '","') + '"').replace(
        ".", ","
    ),
    "padding": each_line(lambda n, line: " " + line.replace("\t", " \t\xa0") + " "),
    "empty rows": PLAIN.replace("\n", "\n\t\t\t\n\n"),
    "empty columns": each_line(lambda n, line: "\t" + line + "\t\t"),
    "rows end with a tab": each_line(lambda n, line: line + "\t" * bool(n), WORDED),
    "comments": "# made 2020\n# a\tb\n" + PLAIN.replace("YBR", "# see 2\nYBR"),
    "title": "Heat shock, run 2\n\n" + PLAIN,
    "padded title": "Heat shock\t\t\t\nVersion\t2\t\t\n" + PLAIN,
    "title and no header": "Heat shock\n" + BODY,
    "title as wide as the table": "My own heat data\n" + FILLED.replace("\t", " "),
    "sep line": "sep=;\n" + WORDED.replace("\t", ";"),
    "commented header": "# " + FILLED.replace("\t", " "),
    "commented worded header": "#" + WORDED,
    "R": WORDED.replace("thing\t", ""),
    "R with numbers": PLAIN.replace("gene\t", ""),
    "pandas": PLAIN.replace("gene", "").replace("\t", ","),
    "row numbers": each_line(lambda n, line: f"{n or ''}\t{line}"),
    "row numbers with gaps": each_line(lambda n, line: f"{3 * n or '#'}\t{line}"),
    "R with row numbers": each_line(lambda n, line: f"{n}\t" * bool(n) + line, WORDED),
    "row numbers and no header": each_line(lambda n, line: f"{n}\t{line}", BODY),
    "text column": with_column("what", "binds 2 ions, weakly"),
    "last text column": each_line(lambda n, line: line + ("\tseen" if n else "\tremark")),
    "numeric annotation": with_column("entrez_id", "7157"),
    "line break in a cell": with_column("what", '"one\ntwo"').replace("\t", ","),
    "stray quotes": with_column("what", '5" end'),
    "typographic minus": PLAIN.replace("\t-", "\t\u2212"),
    "words for missing": FILLED.replace("\tNA\t", "\t#N/A\t").replace("\tNA\n", "\tNULL\n"),
    "pcl": with_column("Name", "x", with_column("gweight", "1")).replace(
        "\nYAL", "\neWeight\t\t\t1\t1.0\t1\nYAL"
    ),
    "gct 1.2": "#1.2\n5\t3\n" + with_column("Description", "7"),
    "gct 1.3": "#1.3\n5\t3\t1\t1\n"
    + with_column("n", "7").replace("\nYAL", "\ndose\t\t1\t2\t3\nYAL"),
    "geo": '!Series_title\t"a\n1\t2"\n!series_matrix_table_begin\n'
    + PLAIN
    + "!series_matrix_table_end",
    "row of totals": PLAIN + "Total\t4.6\t5.95\t-1.5\n",
    "odd corner": with_column("GENE_NAME", "x").replace("gene\t", "Gène (souche)\t"),
    "cr": PLAIN.replace("\n", "\r"),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode(), mtime=0),  # a test's id must not follow the clock
}


@pytest.fixture(params=["numpy", "arrow", "neither"])
def read(read, request, monkeypatch):
    if request.param == "arrow":
        monkeypatch.setattr(plain_blocks, "MIN_BLOCKS_FOR_ARROW", 0)
    elif request.param == "neither":
        monkeypatch.setattr(plain_blocks.PlainParser, "_parse", lambda *_: None)
    return read


def assert_is_the_table(table):
    assert list(table.names) == NAMES
    np.testing.assert_array_equal(table.values, VALUES)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(read, form):
    assert_is_the_table(read(FORMS[form]))


@pytest.mark.parametrize(
    ("name", "shape", "missing", "kind"),
    [
        ("derisi_diauxic.txt", (6153, 7), 47, "plain table"),
        ("yeast_cell_cycle.csv", (6149, 17), 0, "Stanford PCL"),
        ("Dunham2002.pcl", (6694, 16), 7983, "Stanford PCL"),
        ("spellman.cdt", (97, 60), 404, "CDT"),
        ("p100_v13.gct", (96, 96), 1, "GCT 1.3"),
        ("GSE20986_series_matrix.txt.gz", (54675, 12), 0, "GEO series matrix"),
        ("counts.rpkm.csv", (38828, 12), 0, "plain table"),
        ("featCounts_genes.txt", (7126, 10), 0, "featureCounts"),
        ("dahlquist_21genes.xlsx", (21, 13), 0, "workbook"),
    ],
)
def test_real_tables_read_and_cluster(cli, reference, name, shape, missing, kind):
    path, sheet = reference / "tables" / name, "wt_log2_expression" if "xlsx" in name else None
    table = read_table(path, sheet=sheet)
    assert (table.values.shape, np.isnan(table.values).sum(), table.format) == (
        shape,
        missing,
        kind,
    )
    for metric in ("euclidean", "spearman"):
        listed = cli(path, 4, metric, "x", *(["--sheet", sheet] if sheet else [])).out.splitlines()
        genes = [line for line in listed if not re.fullmatch(r"Cluster \d|Not clustered", line)]
        assert len(genes) == len(set(genes)) == shape[0]


def test_real_values_equal_pandas(reference):
    path = reference / "tables" / "derisi_diauxic.txt"
    # Only with this option does pandas read all 17 digits.
    frame, table = pd.read_csv(path, float_precision="round_trip"), read_table(path)
    np.testing.assert_array_equal(table.values, frame.iloc[:, 2:])
    assert table.descriptions == frame.GENE_NAME.fillna("").tolist()
    assert table.conditions == list(frame.columns[2:])


def test_the_empty_geo_table_says_so(reference):
    with pytest.raises(InputError, match="table is empty"):
        read_table(reference / "tables" / "GSE99709_series_matrix.txt.gz")


@pytest.mark.parametrize(
    ("content", "names", "conditions"),
    [
        ("a\t0\nb\t0\nc\t5", "a b c", "1"),
        ("a 6 7 0\nb 2 -7 -9", "a b", "1 2 3"),
        ("g1\t0\t15\t30\ng2\t.5\t.1\t.2", "g1 g2", "1 2 3"),
        ("ACTB\t0\t0\t0\nTP53\t.5\t.1\t.2", "ACTB TP53", "1 2 3"),
        ("g1\t\t\ng2\t1\t2\ng3\t1\t3", "g1 g2 g3", "1 2"),
        ("g1\tNA\tNA\ng2\t1\t2", "g1 g2", "1 2"),
        ("a\t1\t2\n#NAME?\t3\t4", "a #NAME?", "1 2"),
        ("id\ta\tb\nAID\t1\t2\nB\t3\t4", "AID B", "a b"),
        ("ID,NAME,0,15\n1,foo,1.5,2\n2,bar,3,4", "1 2", "0 15"),
        ("MT-CO1 100 200 300\nACTB .5 .1 .2", "MT-CO1 ACTB", "1 2 3"),
        ("=up\t1\t2\t3\ng1\t3\t2\t1", "=up g1", "1 2 3"),
        ("id 0 15\n101 .5 .1\n102 .2 .4", "101 102", "0 15"),
        ("Entrez,symbol,a,b\n7157,TP53,1,2\n672,BRCA1,3,4", "7157 672", "a b"),
        (",gene_id,a\n0,7157,1.5\n1,672,2.5", "7157 672", "a"),
        ("7157\t.5\t.1\n672\t.2\t.4", "7157 672", "1 2"),
        ("7157\t5\t1\nLOC1\t2\t4\n672\t3\t3", "7157 LOC1 672", "1 2"),
        ("x,y\n0.5,1.5\n2.5,3.5", "0 1", "x y"),
        ("x,y\n1,2\n3,4", "0 1", "x y"),
        ("x,y\n1,2.5\n2,4.5", "0 1", "x y"),
        ("0.5,1.5\n2.5,3.5", "0 1", "1 2"),
        ("0.5\n2.5", "0 1", "1"),
        (",x,y\n0,1,2\n1,3,4", "0 1", "x y"),
        ("0,1,2\n.5,.1,.3\n.2,.4,.9", "0 1", "0 1 2"),
        ("x,y,kind\n.5,1,u\n.6,2,u\n.7,3,u", "0 1 2", "x y"),
        ("gene,start,end\na,1,2\nb,3,4", "a b", "start end"),
        ("gene,0h,2h\na,1,2\n,3,4", "a unnamed_2", "0h 2h"),
        ("Gene 1\t5\t6\nGene 2\t7\t8", "Gene 1 Gene 2", "1 2"),
    ],
)
def test_headers_and_names(read, content, names, conditions):
    table = read(content)
    assert (" ".join(table.names), " ".join(table.conditions)) == (names, conditions)


@pytest.mark.parametrize(
    ("content", "option", "settle", "shape"),
    [
        ("thing 0 15 30\nYAL1 .5 .1 .2\nYAL2 .5 .1 .3", "header=True", {"header": True}, (2, 3)),
        (
            "gene .53 -1.2 .1\nYAL1 .5 .1 .2\nYAL2 .1 .2 .3",
            "header=False",
            {"header": False},
            (3, 3),
        ),
        ("log2 0 15 30\nYAL1 .5 .1 .2\nYAL2 .5 .1 .3", "header=True", {"header": True}, (2, 3)),
        ("0 15 30\n.5 .1 .2\n.5 .1 .3", "header=True", {"header": True}, (2, 3)),
        ("1\t5\t6\n2\t7\t8", "id_column=1", {"id_column": 1}, (2, 2)),
        ("age,s1,s2\n31,5,6\n47,7,8", "ids=False", {"ids": False}, (2, 3)),
        ("a\t1.234\nb\t500", "`decimal=", {"decimal": "comma"}, (2, 1)),
        ("a\t1,234\nb\t2,500", "`decimal=", {"decimal": "comma"}, (2, 1)),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(read, content, option, settle, shape):
    with pytest.raises(InputError, match=option):
        read(content)
    assert read(content, **settle).values.shape == shape


def test_every_digit_is_read(read):
    values = np.random.default_rng(0).lognormal(0, 30, (40_000, 2))
    table = read("".join(f'"g{n}",{a!r},{b!r}\n' for n, (a, b) in enumerate(values.tolist())))
    assert np.array_equal(table.values, values)
    assert table.names[-1] == "g39999"


def test_thousands_separators(read):
    assert read("a\t277.667\t1024\nb\t1.333\t500").values[0].tolist() == [277.667, 1024]
    assert read('a,"1,234.5",2\nb,"2,000",3').values.tolist() == [[1234.5, 2], [2000, 3]]
    assert read("a;1.234,5;2\nb;2.000;3").values.tolist() == [[1234.5, 2], [2000, 3]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("2.25", "2.2x"), r"line 4, column 3: '2.2x' is not a number"),
        (PLAIN.replace("2.25", "2,25"), r"line 4, column 3: '2,25'"),
        (PLAIN.replace("2.25", "2,250"), r"line 4, column 3: '2,250'"),
        (PLAIN.replace("2.25", "1_0"), r"line 4, column 3"),
        (BODY.replace("-1.25", "oops"), r"line 1, column 3: 'oops'"),
        ("a\t1.o\nb\t2\nc\t3", r"line 1, column 2: '1.o'"),
        ("a\t1\nb\t2\t3\nc\t3\t4", r"line 1: the row of 'a'"),
        ("a\nb\t2\t3\nc\t3\t4", r"line 1: the row of 'a'"),
        ("x,y\n.5,1\n.6x,2\n.7,3", r"line 3, column 1"),
        ("id,a,b\ng1,5%,1\ng2,6%,2", r"line 2, column 2: '5%'"),
        (PLAIN.replace("YAL001C\t0.5\t-1.25\t2", "YAL001C\tx\ty\tz"), r"line 2"),
        (WORDED.replace("YAL001C\t0.5\t-1.25\t2", "YAL001C\tx\ty\tz"), r"line 2"),
        (PLAIN + "the end\n", r"line 7"),
        (FORMS["pcl"].replace("1.0", "0.5"), r"line 2, column 5: EWEIGHT is '0.5'"),
        (FORMS["gct 1.2"].replace("5\t3", "6\t3", 1), r"promises 6 genes x 3 samples"),
        (FORMS["geo"][:-30], r"cut short"),
        (FORMS["gzip"][:-12], r"damaged gzip"),
        ("gene\ta\tb\n", r"no numbers"),
        ("gene\t0\t15\n", r"no genes"),
        (b"PK\x03\x04 and no more", r"not a workbook"),
    ],
)
def test_faults_name_their_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_late_typo_or_a_sparse_column_in_a_long_file(read):
    rows = [f"g{n}\t\t{n}.5\t\t{n % 7}" for n in range(50_000)]
    rows[30_001], rows[40_003] = "g\tsymbol\t1\t\t2", "h\t\t1\t4.5\t2"
    table = read("id\tother\ta\tb\tc\n" + "\n".join(rows))
    assert (table.conditions, table.values[40_003, 1]) == (["a", "b", "c"], 4.5)
    rows[45_000] = "i\t\t1..5\t\t2"
    with pytest.raises(InputError, match="line 45002, column 3"):
        read("id\tother\ta\tb\tc\n" + "\n".join(rows))


def test_an_eight_bit_file_clusters_and_names_the_option(read):
    content = "gène\t1\t2\nb\t3\t4".encode("cp1252")
    assert read(content).names[0] == r"g\xe8ne"
    assert "`encoding`" in read(content).notes[-1]
    assert read(content, encoding="cp1252").names[0] == "gène"
    with pytest.raises(InputError, match="unknown encoding"):
        read(content, encoding="rot13")


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([None if cell != cell else cell for cell in row])
    book.save(file)
    return file.getvalue()


def test_workbooks(read):
    rows = [["A title"], [], ["gene", 0, 9.5, 30], *([n, *row] for n, row in zip(NAMES, VALUES))]
    assert_is_the_table(read(workbook(notes=[["read me"]], data=rows)))
    both = workbook(one=rows, two=rows)
    assert_is_the_table(read(both, sheet="two"))
    with pytest.raises(InputError, match="`sheet`: one, two"):
        read(both)
    with pytest.raises(InputError, match="no sheet 'three'"):
        read(both, sheet="three")


def test_a_sheet_with_one_far_cell_is_refused_before_it_is_unpacked(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    with pytest.raises(InputError, match="limit"):
        read(file.getvalue())


def test_standard_input(shell, tmp_path):
    (tmp_path / "t.gz").write_bytes(FORMS["gzip"])
    assert "genes: 5\n" in shell("cat t.gz | kmeans describe -").stdout


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (files, "MAX_BYTES", "GiB unpacked"),
        (lines_module, "MAX_LINE_LENGTH", "line over the limit"),
        (lines_module, "MAX_LINES", "4 lines"),
        (lines_module, "MAX_CELLS", "4 cells"),
    ],
)
def test_limits(read, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 4)
    with pytest.raises(InputError, match=message):
        read(FORMS["gzip"])


LABELS = st.text("ab1 .,;#\"'=-é\t", min_size=1, max_size=5).map(str.strip).filter(bool)


@settings(max_examples=200)
@given(st.data())
def test_a_written_table_reads_back_whole(tmp_path_factory, data):
    cells = st.floats(-1e150, 1e150) | st.just(np.nan) | st.integers(0, 3)
    values = data.draw(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=cells))
    names, common, conditions = (
        data.draw(
            st.lists(LABELS | st.sampled_from(["NA", "name", "EWEIGHT"]), min_size=n, max_size=n)
        )
        for n in (len(values), len(values), values.shape[1])
    )
    path = tmp_path_factory.getbasetemp() / "written.pcl"
    path.write_bytes(b"".join(pcl_pieces(Table(names, values, conditions, common))))
    table = read_table(path)
    assert (table.names, table.descriptions, table.conditions) == (names, common, conditions)
    np.testing.assert_array_equal(table.values, values)


@settings(max_examples=500)
@given(st.sampled_from([*FORMS.values(), workbook(a=[["a", 1], ["b", 2]])]), st.data())
def test_damaged_files_read_or_raise_one_line(tmp_path_factory, form, data):
    content = bytearray(form.encode() if isinstance(form, str) else form)
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        length = data.draw(st.sampled_from([0, 1, 2, 9, 40, 1000]))
        content[start : start + length] = data.draw(
            st.binary(max_size=2) | st.sampled_from([b"\t", b"\n", b'"', b",", b"#"])
        )
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content)
    try:
        table = read_table(path)
    except InputError as error:
        message = str(error)
    else:
        message = str(path)
        assert table.values.shape == (len(table.names), len(table.conditions))
    assert str(path) in message


def test_a_table_prepared_by_the_first_release_opens_whole():
    table = read_table(ROOT / "tests" / "released" / "1.0.0" / "prepared_odd_names.pcl")
    assert table.names == ["__no_feature", "time", "#1", "=g"]
    assert table.conditions == ["Length", "padj", "-30min", "=x"]
    np.testing.assert_array_equal(table.values[1], [1, 0.25, np.nan, 3])


def test_a_written_table_carries_its_annotations_and_preparation(read):
    extras = {
        "annotations": {"group": ['a "1"', "é\t", ""]},
        "row_annotations": {"class": list("uvwxy")},
        "preparation": ["Took log2(x + 1)."],
        "row_noun": "sample",
    }
    text = b"".join(pcl_pieces(Table(NAMES, np.array(VALUES), list("aab"), **extras))).decode()
    for form in text, text.replace("\nEWEIGHT", "\nEORDER\t\t\t1\t2\t3\nEWEIGHT"):
        assert {key: getattr(read(form), key) for key in extras} == extras
        assert_is_the_table(read(form))
    assert read(text, columns="6").annotations == {"group": [""]}


@pytest.mark.parametrize("module", ["__version__ = '10.0.1'", "raise ImportError('old NumPy')"])
def test_an_old_or_broken_pyarrow_is_passed_over(shell, tmp_path, module):
    (tmp_path / "pyarrow").mkdir()
    (tmp_path / "pyarrow" / "__init__.py").write_text(module)
    (tmp_path / "pyarrow" / "csv.py").touch()
    (tmp_path / "t").write_text(f"{'g' * 1000}\t1.5\t2\n" * 12_000)
    assert "conditions: 2\n" in shell("kmeans describe t").stdout


def test_a_cell_with_line_breaks_may_span_two_blocks(read, monkeypatch):
    for size in range(20, 60):
        monkeypatch.setattr(text_module, "PIECE_SIZE", size)
        assert_is_the_table(read(FORMS["line break in a cell"]))
