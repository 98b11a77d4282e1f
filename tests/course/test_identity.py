import pytest

from kmeans.course.checks.identity import signature_in, unsigned_files


@pytest.mark.parametrize(
    ("text", "logins"),
    [
        ("Name:\nLogin:\n\nPartner's name:\nPartner's login:\n\n\nObservations", []),
        ("Login: student1\nPartner's login: (none)", ["student1"]),
        ("Login:\nstudent1\nPartner's login: N/A", ["student1"]),
        ("Partner\u2019s login: student2\nLOGIN :\tStudent1@example.edu", ["student1", "student2"]),
        ("**NetID**: student1 (section 2)\nPartner NetID: I worked alone", ["student1"]),
        (
            "# Names: Student One and Student Two\n# Logins: student1, student2",
            ["student1", "student2"],
        ),
        ('# Names:\n# Logins:\n"""A gene."""', []),
        ("Login: ____\nPartner's login: -", []),
    ],
)
def test_logins_as_people_write_them(text, logins):
    assert signature_in(text).logins == logins


def test_a_header_may_have_any_layout_but_needs_every_login():
    sources = {
        "free.py": '"""By Student One (student1) and Student Two (student2)."""\nimport math',
        "one.py": "# Names: Student One\n# Logins: student1\nimport math",
        "nameless.py": "# Names:\n# Logins: student1 student2\nimport math",
        "late.py": "import math\n# student1 student2",
    }
    assert unsigned_files(sources, ["student1", "student2"]) == ["one.py", "nameless.py", "late.py"]


@pytest.mark.parametrize(
    ("text", "login", "partners"),
    [
        ("Login:\nPartner's login: student2", "", ["student2"]),
        ("Login: student1\nPartner's login: I did not have one", "student1", []),
        ("Login: your login here\nPartner's name: Student Two", "", ["Student Two"]),
        ("Login: student1\\\nPartner's login: @student2}", "student1", ["student2"]),
        ("Login: na\nPartner's name: Ana Solo", "na", ["Ana Solo"]),
    ],
)
def test_the_writer_is_told_from_a_partner(text, login, partners):
    signature = signature_in(text)
    assert (signature.login, [*signature.partner_logins, *signature.partner_names]) == (
        login,
        partners,
    )
