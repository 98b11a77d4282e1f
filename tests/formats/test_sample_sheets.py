import pandas as pd
import pytest

from kmeans import InputError
from kmeans.formats.sample_sheets import read_sample_sheet

CONDITIONS = ["s1", "s2", "s3"]
GROUPS = ["a", "b", "a"]
SHEETS = {
    "rows in any order": "id,group\ns3,a\ns1,a\ns2,b\n",
    "columns": "id\ts2\ts1\ts3\ngroup\tb\ta\ta\n",
    "columns from R": "s1\ts2\ts3\ngroup\ta\tb\ta\n",
    "names last": "group;dose;id\na;0,5;s1\nb;1,5;s2\na;0,5;s3\n",
    "write.table": '"group"\n"s1" "a"\n"s2" "b"\n"s3" "a"\n',
    "write.csv": '"","id","group"\n"1","s1","a"\n"2","s2","b"\n"3","s3","a"\n',
    "pandas": ",group\ns1,a\ns2,b\ns3,a\n",
    "no header": "s1\ta\ns2\tb\ns3\ta\n",
    "QIIME": "#SampleID\tgroup\ns1\ta\ns2\tb\ns3\ta\n",
    "a spreadsheet": "\ufeffSamples,,\r\n,,\r\nid,group,\r\n s1 ,a ,\r\ns2,b,\r\n,,\r\ns3,a,\r\n",
    "an unused sample first": "id,group\ns0,b\ns1,a\ns2,b\ns3,a\n",
    "nf-core": "sample,fastq_1,lane,group\ns1,a.gz,1,a\ns1,b.gz,2,a\ns2,c.gz,1,b\ns3,d.gz,1,a\n",
    "a repeated row": "id,group\ns1,a\ns2,b\ns3,a\ns1,a\n",
}


@pytest.fixture
def read(tmp_path):
    def run(text, conditions=CONDITIONS, **options):
        (tmp_path / "sheet").write_bytes(text.encode())
        return read_sample_sheet(tmp_path / "sheet", conditions, **options).annotations

    return run


@pytest.mark.parametrize("form", SHEETS)
def test_each_form_gives_the_same_groups(read, form):
    assert read(SHEETS[form])["group"] == GROUPS


@pytest.mark.parametrize("labels", ["a b a", "0 1 0", "1\t2\t1", "x y\nx"])
def test_cls(read, labels):
    assert read(f"3 2 1\n# a b\n{labels}\n") == {"class": GROUPS}


def test_numeric_cls(read):
    assert read("#numeric\n#hours\n0 2 10\n") == {"hours": ["0", "2", "10"]}


def test_python_objects_and_workbooks(tmp_path):
    frame = pd.DataFrame({"group": GROUPS, "day": [0, 2.5, None]}, CONDITIONS)[::-1]
    frame.to_excel(tmp_path / "sheet.xlsx")
    for source in (frame, frame.reset_index(), frame.T, tmp_path / "sheet.xlsx"):
        found = read_sample_sheet(source, CONDITIONS).annotations
        assert (found["group"], found["day"]) == (GROUPS, ["0", "2.5", ""])
    for source in (frame["group"], frame["group"].to_dict(), GROUPS, {"group": GROUPS}):
        assert read_sample_sheet(source, CONDITIONS).annotations == {"group": GROUPS}


def test_names_as_r_and_aligners_change_them(read):
    conditions = ["X1.wt", "bams/2-ko.sorted.bam", "3_wtAligned.sortedByCoord.out.bam"]
    assert read("id,group\n1-wt,a\n2-ko,b\n3_wt,a\n", conditions) == {"group": GROUPS}


def test_a_dropped_sample_need_not_be_listed(read):
    assert read("id,group\ns1,a\ns3,a\n", optional=["s2"]) == {"group": ["a", "", "a"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,group\ns1,a\ns22,b\ns3,a\n", "nearest to 's2' is 's22'"),
        ("id,group\nrun_s1,a\nrun_s2,b\nrun_s3,a\n", "nearest to 's1' is 'run_s1'"),
        ("id,group\ns1,a\ns2,b\ns3,a\ns1,b\n", "lists s1 twice"),
        ("id\ns1\ns2\ns3\n", "only names the samples"),
        ("\n", "empty"),
        ("4 2 1\n# a b\na b a b\n", "4 labels, but the table has 3 samples"),
        ("3 2 1\n# a b\n1 0 1\n", "unclear which"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
