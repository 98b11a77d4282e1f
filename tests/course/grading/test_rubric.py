import re
from datetime import datetime, timedelta, timezone

import pytest

from kmeans.course.grading.rubric import Penalty, format_rubric, load_rubric
from kmeans.provided.errors import InputError


@pytest.fixture
def edited(tmp_path):
    def load(key, value):
        text = re.sub(rf"(?m)^{key} =.*", f"{key} = {value}", format_rubric(load_rubric(None)))
        (tmp_path / "rubric.ini").write_text(text, encoding="utf-8")
        return load_rubric(tmp_path / "rubric.ini")

    return load


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("partial credit", "25 %", 0.25),
        ("partial credit", "0,5", 0.5),
        ("time limit", "20 minutes", 20),
        ("due", "15 Jan 2027", datetime(2027, 1, 15, 23, 59, 59)),
        ("due", "2027-01-15 5:00 PM", datetime(2027, 1, 15, 17, 0, 59)),
        (
            "due",
            "2027-1-15T9:00:00-05:00",
            datetime(2027, 1, 15, 9, tzinfo=timezone(timedelta(hours=-5))),
        ),
        ("penalty", "10% per day  # as in the syllabus", Penalty(10, True, True)),
        ("penalty", "2.5 points", Penalty(2.5)),
        ("attempt", "Best", "best"),
    ],
)
def test_settings_are_read_and_written_back(edited, tmp_path, key, text, value):
    rubric = edited(key, text)
    assert getattr(rubric, key.replace(" ", "_")) == value
    (tmp_path / "again.ini").write_text(format_rubric(rubric))
    assert load_rubric(tmp_path / "again.ini") == rubric


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("due", "01/02/2027", "must be a date such as"),
        ("due", "2027-02-30", "must be a date such as"),
        ("partial credit", "50", "a share such as 50%"),
        ("penalty", "10% a week", "10% a day"),
        ("loop", "-1", "0 or more"),
        ("loop", "", "lacks loop"),
        ("observations", "ten", "a number of points"),
        ("observations", "5\ntotal = 5", "already has a column"),
        ("format", "3", "this release reads"),
    ],
)
def test_bad_settings(edited, key, text, message):
    with pytest.raises(InputError, match=message):
        edited(key, text)
