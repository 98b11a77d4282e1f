import pytest

from kmeans.course.markers import MarkerError, student_version

MARKED = """\
def f(x):
    fast = x  # instructor
    # kit: slow = x
    # BEGIN INSTRUCTOR
    secret()
    # END INSTRUCTOR
    # BEGIN TODO one
    # kit: answer = slow
    return answer
    # END TODO
"""
TEXTS = {"one": ["Do it.\nExample: 1."]}


def test_a_todo_hides_all_of_its_lines():
    assert student_version(MARKED, "f.py", TEXTS).splitlines()[1:] == [
        "    slow = x",
        "    # TODO one: Do it.",
        "    # Example: 1.",
        '    raise NotStarted("one")',
    ]


def test_a_solved_todo_is_the_plain_answer():
    solved = student_version(MARKED, "f.py", TEXTS, solved=["one"])
    assert solved == "def f(x):\n    slow = x\n    answer = slow\n    return answer\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    # END TODO\n", "", "has no END"),
        ("    # BEGIN TODO one\n", "", "line 9: END TODO is out of place"),
        ("    # END INSTRUCTOR\n", "", "BEGIN TODO is out of place"),
        ("TODO one", "TODO two", "no instructions"),
        ("TODO one", "TODO", "takes an id"),
        ("BEGIN TODO one", "begin todo one", "looks like one"),
        ("# instructor", "# instructor only", "looks like one"),
        ("# kit: slow", "#kit: slow", "looks like one"),
    ],
)
def test_bad_markers_are_an_error(old, new, message):
    with pytest.raises(MarkerError, match=message):
        student_version(MARKED.replace(old, new), "f.py", TEXTS)


def test_a_todo_without_markers_is_an_error():
    with pytest.raises(MarkerError, match="TODO one is not marked"):
        student_version("def f():\n    return 1\n", "f.py", TEXTS)
