import os
import sys
import zlib

import pytest

from kmeans.experiment import helper

ANALYZE = (
    "kmeans analyze prostate_counts.tsv.gz --samples prostate_samples.tsv --group treatment -o r"
)


@pytest.fixture
def later(monkeypatch):
    monkeypatch.delitem(sys.modules, "matplotlib", raising=False)
    monkeypatch.setattr(helper, "cores", lambda: 2)
    with helper.helper_for(helper.MIN_GENES) as submit:
        monkeypatch.undo()
        yield submit


def process_id():
    return str(os.getpid()).encode()


def test_jobs_are_done_in_another_process_whatever_their_size(later):
    large = os.urandom(3_000_000)
    packed, elsewhere = later(zlib.compress, large), later(process_id)
    assert elsewhere() != process_id()
    assert zlib.decompress(packed()) == large


def test_a_job_that_fails_raises_its_own_error_and_later_ones_are_still_done(later):
    failing, following = later(zlib.decompress, b"not deflated"), later(str.encode, "next")
    with pytest.raises(zlib.error):
        failing()
    assert following() == b"next"


@pytest.mark.parametrize("banner", ["Welcome\\n", "This system is monitored"])
def test_a_banner_is_not_taken_for_an_answer(request, monkeypatch, tmp_path, banner):
    (tmp_path / "sitecustomize.py").write_text(f"print('{banner}', end='')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert request.getfixturevalue("later")(process_id)() != process_id()


@pytest.mark.parametrize("executable", [None, "", "/opt/viewer"])
def test_an_embedded_python_does_the_jobs_itself(request, monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    assert request.getfixturevalue("later")(process_id)() == process_id()


def test_the_files_are_the_same_without_it(shell, tmp_path):
    if helper.cores() < 2:
        pytest.skip("needs two cores")
    alone = shell(f"{ANALYZE} && mv r alone", OMP_NUM_THREADS="1")
    helped = shell(ANALYZE)
    assert (alone.returncode, helped.returncode) == (0, 0)
    assert "Warning:" not in helped.stderr
    for name in ("overview.pdf", "supplement.xlsx", "genes.tsv"):
        assert (tmp_path / "r" / name).read_bytes() == (tmp_path / "alone" / name).read_bytes()
