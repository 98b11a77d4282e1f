"""Nobody gets a stranger's mark, and nobody vanishes."""

import shutil
import subprocess

import pytest

from kmeans.course.grading import archives
from tests.course.grading.classroom import code, prefixed, readme, work, write

both_ways = pytest.mark.parametrize("as_zip", [False, True])
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n" + "".join(
    f'"{name}, Student",10{n},,s{n},A\n' for n, name in enumerate(["One", "Two", "Three"], 1)
)
GITHUB = "identifier,github_username,github_id,name\ns1,octo-one,1,\ns2,one,2,\ns3,,,\n"


@pytest.fixture
def grade(grade, tmp_path):
    """Each run is a first one."""

    def run(*arguments, **settings):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        return grade(*arguments, **settings)

    return run


@both_ways
@pytest.mark.parametrize("wrapper", ["", "hw3", "all.zip"])
def test_loose_files_among_zips(grade, as_zip, wrapper):
    tree = {f"{n}.zip": {"kit": work(10 + n, f"s{n}", "p3" if n == 3 else "")} for n in range(12)}
    tree |= readme("p3", "s3") | code(77, "loose") | {"human_euclidean_5_1.jpg": "a picture"}
    graded = grade({wrapper: tree} if wrapper else tree, as_zip=as_zip)
    assert graded.totals == {f"s{n}": 10 + n for n in range(12)} | {"p3": 13, "loose": 77}
    assert not any(graded.flags.values())


def test_a_partners_loose_readme_never_takes_unsigned_code(grade):
    graded = grade({"a.zip": work(50, "s1", "s2"), **readme("s2", "s1"), **code(100)})
    assert graded.totals == {"s1": 50, "s2": 50, "(loose files)": ""}
    assert grade({"a.zip": work(50, "s1"), **readme("s2"), **code(100)}).totals["s2"] == ""


def test_loose_files_of_several_students(grade):
    tree = prefixed("s1_", code(10)) | prefixed("s2-", code(20)) | code(30, "s3")
    tree |= {name.replace(".py", " (1).py"): text for name, text in code(40, "s4").items()}
    assert grade(tree).totals == {"s1": 10, "s2": 20, "s3": 30, "s4": 40}


def test_every_file_is_attributed_or_named(grade):
    tree = {"s1": work(90), "s2.pdf": "%PDF", "index.html": "", "notes.txt": "?", "s3": {"a.c": ""}}
    graded = grade(tree, "s1\ns2\ns3\ns4")
    assert graded.totals == {"s1": 90, "s2": 0, "s3": 0, "s4": 0}
    assert list(graded.flags.values()) == ["", *["no code found"] * 2, "missing: nothing handed in"]
    assert "no student\n    index.html\n    notes.txt\n" in graded.text("summary.txt")


def test_one_students_copies_and_pieces_are_one_row(grade, small_kit):
    blank = {path.name: path.read_text() for path in (small_kit / "kmeans").glob("*.py")}
    tree = {
        "a.zip": {"final": work(90, "s1"), "old": work(20), "kit": {"kmeans": blank}},
        "b": {**readme("s2"), "code.zip": code(80)},
        "c": {**work(70, "s3"), "tries": code(10), "venv": {"pyvenv.cfg": "", "x": code(5)}},
        "d": {"hw.zip": work(60, "s4"), "hw": work(60, "s4"), "__MACOSX": work(1, "mac")},
    }
    graded = grade(tree)
    assert graded.totals == {"s1": 90, "s2": 80, "s3": 70, "s4": 60}
    assert [login for login, flags in graded.flags.items() if "copies" in flags] == ["s1", "s3"]


def test_headers_that_disagree_do_not_break_up_a_program(grade):
    mixed = code(90, "s1") | {"main.py": code(90, "s2")["main.py"]}
    tree = {"a": {"kmeans": mixed, **readme("s1", "s2")}, "b": code(80, "typo") | readme("s3")}
    graded = grade(tree)
    assert graded.totals == {"s1": 90, "s2": 90, "s3": 80}
    assert len(graded.rows["s1"].student.own.work.sources) == 4


def test_a_zip_of_one_pair(grade):
    graded = grade({"class": {"a.zip": work(90, "s1"), **readme("s2", "s1")}}, as_zip=True)
    assert graded.totals == {"s1": 90, "s2": 0}


def test_two_clones_with_one_readme_stay_apart(grade):
    clone = {".git": {"HEAD": ""}}
    tree = {"hw-3-a-b": work(90, "s1") | clone, "hw-3-c": work(80, "s1") | clone}
    assert grade(tree).totals == {"hw-3-a-b": 90, "hw-3-c": 80}


def test_sections_of_unsigned_folders_stay_apart(grade):
    tree = {"A": {"s1": work(10), "s2": work(20)}, "B": {"Student Three.zip": work(30)}}
    roster = "login,name\ns1,\ns2,\ns3,Student Three"
    assert grade(tree, roster).totals == {"s1": 10, "s2": 20, "s3": 30}
    assert sorted(grade(tree).totals.values()) == [10, 20, 30]


def test_folders_named_after_students_stay_apart_though_they_look_alike(grade):
    assert grade({"A": {"s1": work(10), "s2": work(10)}}, "s1\ns2").totals == {"s1": 10, "s2": 10}


def test_a_name_that_only_holds_a_login_gives_nobody_a_mark(grade):
    tree = {"hw3_s1": work(90, "", "s2"), "s2": readme("s2", "s1"), "s1_draft": work(10)}
    graded = grade(tree, "s1\ns2")
    assert set(graded.totals.values()) == {""}
    assert "owner unknown" in graded.flags["hw3_s1"]


def test_a_copied_readme_does_not_merge_two_students(grade):
    tree = {f"s{n}": work(10 * n, f"s{n}") for n in (1, 2, 3)} | {"s4": work(100, "s1")}
    for roster in (None, "s1\ns2\ns3\ns4"):
        graded = grade(tree, roster)
        assert graded.totals == {"s1": 10, "s2": 20, "s3": 30, "s4": 100}
        assert "signed by s1" in graded.flags["s4"]
    tree = {"a": work(10, "s1", name="Student One"), "b": work(99, "s1", name="Student Two")}
    assert grade(tree).totals == {"a": 10, "b": 99}
    roster = "login,name\ns1,Student One\ns2,Student Two"
    assert grade(tree, roster).totals == {"s1": 10, "s2": "", "b": ""}


@both_ways
def test_canvas(grade, as_zip):
    tree = {
        **prefixed("onestudent_101_5001_", code(10) | readme("s2")),
        "onestudent_101_5009_gene-1.py": code(91)["gene.py"],
        "twostudent_LATE_102_5002_kit-2.zip": work(82),
        "threestudent_103_text.html": "<p>sorry</p>",
        "droppedstudent_104_5003_kit.zip": work(100, "s3"),
    }
    graded = grade(tree, CANVAS, as_zip, penalty="10%")
    assert graded.totals == {"s1": 91, "s2": 72, "s3": 0, "droppedstudent_104": 100}
    assert "not on the roster" in graded.flags["droppedstudent_104"]
    assert sorted(grade(tree, None, as_zip).totals.values()) == [0, 82, 91, 100]


def test_a_date_in_a_name_is_not_canvas(grade):
    tree = {"hw_2027_1_15_a.zip": work(1, "s1"), "hw_2027_1_15_b.zip": work(2, "s2")}
    assert grade(tree).totals == {"s1": 1, "s2": 2}


def test_other_peoples_code_in_an_upload_is_never_chosen_silently(grade):
    tree = {
        "onestudent_101_5001_a.zip": {"mine": work(40, "s1"), "theirs": work(100, "s9")},
        "twostudent_102_5002_a.zip": {"x": work(40, "s8"), "y": work(100, "s9")},
    }
    graded = grade(tree, CANVAS)
    assert graded.totals == {"s1": "", "s2": "", "s3": 0}
    assert "separate programs, signed by" in graded.flags["s1"]
    assert "no total yet: s1, s2" in graded.warnings


@both_ways
def test_moodle_as_folders_and_prefixes_with_namesakes(grade, as_zip):
    tree = {
        "Student One_7001_assignsubmission_file_": {"kit.zip": work(91)},
        "Student One_7001_assignsubmission_onlinetext_": {"onlinetext.html": "hello"},
        "Student One_7002_assignsubmission_file": work(82),
        **prefixed("Student Three_7003_assignsubmission_file_", code(73)),
        "Team A_7001_assignsubmission_file": work(64),
    }
    people = [("Student One", ""), ("Student One", ""), ("Student Three", "")]
    people += [("Student Four", "Team A"), ("Student Five", "Team A")]
    roster = "\ufeffIdentifier,Full name,Email address,Group,Grade\n" + "".join(
        f"Participant 700{n},{name},s{n}@example.edu,{group},\n"
        for n, (name, group) in enumerate(people, 1)
    )
    assert grade(tree, roster, as_zip).totals == {"s1": 91, "s2": 82, "s3": 73, "s4": 64, "s5": 64}
    assert sorted(grade(tree, None, as_zip).totals.values()) == [64, 73, 82, 91]


@both_ways
def test_blackboard_with_underscores_and_a_partial_attempt(grade, as_zip):
    tree = {
        "HW_3_s_1_attempt_2027-01-02-10-00-00.txt": "Name: Student One (s_1)\nAssignment: HW_3",
        **prefixed("HW_3_s_1_attempt_2027-01-02-10-00-00_", code(10)),
        "HW_3_s_1_attempt_2027-01-03-10-00-00_gene.py": code(91)["gene.py"],
        "HW_3_s_1_attempt_2027-01-04-10-00-00.txt": "Name: Student One (s_1)",
        "HW_3_two_attempt_2027-01-02-11-00-00_kit.zip": work(82, "s_1"),
        "HW_3_a_two_attempt_2027-01-02-11-00-00_kit.zip": work(73),
    }
    graded = grade(tree, None, as_zip)
    assert graded.totals == {"s_1": 91, "two": 82, "a_two": 73}
    student = graded.rows["s_1"].student
    assert (student.person.name, len(student.own.work.sources)) == ("Student One", 4)


@both_ways
def test_github_classroom(grade, as_zip):
    repositories = {
        "k-means-octo-one": work(91),
        "k-means-One": work(82, "s1"),
        "k-means-unlinked": work(73, "s3"),
        "k-means-other-one": work(100, "s2"),
    }
    graded = grade({"k-means-submissions": repositories}, GITHUB, as_zip)
    assert graded.totals == {"s1": 91, "s2": 82, "s3": 73, "other-one": ""}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_clone_is_as_late_as_its_last_commit(grade, tmp_path, monkeypatch):
    write(tmp_path / "in", {"hw-octo-one": work(90), "hw-one": work(80)})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2027-01-17T06:00:00Z")
    git = ["git", "-C", tmp_path / "in/hw-one", "-c", "user.name=A", "-c", "user.email=a@b.example"]
    for step in (["init"], ["commit", "--allow-empty", "-m", "Finish"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    graded = grade(None, GITHUB, due="2027-01-15 23:59 -05:00", penalty="5 a day")
    assert graded.totals == {"s1": 90, "s2": 70, "s3": 0}
    assert "no time to judge lateness by: s1" in graded.warnings


def test_what_cannot_be_read_gets_no_mark_and_harms_nobody(grade, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 4 << 20)
    tree = {
        "broken.zip": "not a zip",
        "packed.rar": "Rar!",
        "notebook": {"hw.ipynb": "{}"},
        "a.zip": {**work(90, "escapes"), "../../escaped.py": "1"},
        "b.zip": {**work(80, "huge"), "big.jpg": bytes(9 << 20)},
    }
    graded = grade(tree, as_zip=True)
    assert graded.totals == {"broken": "", "packed": "", "notebook": "", "escapes": 90, "huge": 80}
    assert "lead outside" in graded.flags["escapes"]
    assert "too large" in graded.flags["huge"]
    assert "damaged" in graded.text("feedback/broken.txt")
    assert "hw.ipynb is a notebook" in graded.text("feedback/notebook.txt")
    assert not list(tmp_path.parent.glob("escaped.py"))


@pytest.mark.parametrize("start", ["onestudent_101_5001_", "s1/"])
def test_a_file_beside_a_zip_completes_it(grade, start):
    unfinished = work(10, "s1")
    unfinished["kmeans"]["gene.py"] += '    raise NotStarted("spearman")\n'
    graded = grade(prefixed(start, {"kit.zip": unfinished, "gene-1.py": code(90)["gene.py"]}))
    assert graded.totals == {"s1": 90}
    assert "several copies" in graded.flags["s1"]


def test_single_files_under_their_writers_names_are_not_one_program(grade):
    files = {f"s{n}_gene.py": code(n)["gene.py"] for n in (1, 2)}
    assert grade({"class": files}, "s1\ns2").totals == {"s1": 1, "s2": 2}


def test_a_loose_readme_is_not_given_one_of_several_unsigned_programs(grade):
    second = {name.replace(".", " (1)."): text for name, text in code(70).items()}
    graded = grade({"a.zip": work(50, "s1"), **code(60), **second, **readme("s2")})
    assert graded.totals == {"s1": 50, "s2": "", "(loose files)": ""}


def test_names_with_the_same_letters_are_different_people(grade):
    roster = "login,name\namy,Amy Lee\nmay,May Lee\nna,Ana Solo\nsolo,Solo Ana"
    tree = {"May Lee": work(16), "Amy Lee": work(100), "x": work(70, name="Ana Solo")}
    assert grade(tree, roster).totals == {"amy": 100, "may": 16, "na": 70, "solo": 0}
    assert grade({"x": work(70, "na")}, roster).totals["na"] == 70


def test_a_name_that_two_students_have_gives_neither_a_mark(grade):
    graded = grade({"Student One": work(90)}, "login,name\ns1,Student One\ns2,Student One")
    assert graded.totals == {"s1": "", "s2": "", "Student One": ""}


def test_classroom_50(grade):
    roster = "username,first_name,last_name,email,section,github_id,role\n"
    roster += "octo-one,Student,One,s1@example.edu,A,1,student\none,Student,Two,,A,2,\n"
    roster += "helper,Teaching,Assistant,,A,3,ta\n"
    graded = grade({"cos-hw3-octo-one": work(91), "cos-hw3-one": work(82)}, roster)
    assert graded.totals == {"octo-one": 91, "one": 82}
    assert graded.text("upload.csv").splitlines()[1].endswith(",1,student,91")
