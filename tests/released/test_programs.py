"""Programs written for a released version keep working. The files here were made by it."""

import doctest
import json
import shutil
import zlib
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "1.0.0"
CHECKSUMS = json.loads((RELEASED / "listing_checksums.json").read_text())


def test_every_example_of_the_manual_passes():
    failed, attempted = doctest.testfile(str(RELEASED / "manual.txt"), module_relative=False)
    assert attempted > 50
    assert not failed


@pytest.mark.parametrize("command", CHECKSUMS)
def test_the_course_metrics_give_the_same_listing_under_every_run_option(cli, command):
    assert zlib.crc32(cli(*command.split()).out.encode()) == CHECKSUMS[command]


def test_a_folder_that_analyze_wrote_in_2_0_0_opens_and_loses_nothing_in_a_rerun(cli):
    shutil.unpack_archive(RELEASED.with_name("2.0.0") / "analysis.tar.xz")
    before = {path.name: path.read_bytes() for path in Path("results").iterdir()}
    saved = ["results/prepared.pcl", "--listing", "results/clusters_pearson_2.txt"]
    assert cli("report", saved[0], 2, "pearson", "again", *saved[1:]).status == 0
    options = ["--samples", "samples.csv", "--group", "group", "--k", 3, "-o", "results"]
    assert cli("analyze", "counts.csv", *options).status == 0
    after = {path.read_bytes() for path in Path("results").iterdir()}
    assert [name for name, content in before.items() if content not in after] == []
