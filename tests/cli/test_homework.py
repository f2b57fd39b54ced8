import csv
import re
from pathlib import Path

import pytest

from tdsim.files.homework.markup import as_html, as_plain

KEY = """id,question,calculation,answer,slip 1,slip 1 means
007,1,td0,0.584,0.784,You left out γ.
007,2,traces,-1.25,,
Ann,1,td0,0.5,0.7,You left out γ.
Ann,2,traces,3,,
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("key.csv").write_text(KEY, "utf-8")


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def set_homework(tdsim, ids, folder="out", calculations="td0", *more):
    Path("ids.csv").write_text(ids, "utf-8")
    said = tdsim.text("homework", "ids.csv", "--calculations", calculations, "-o", folder, *more)
    assert "for practice" in said
    return rows(f"{folder}/key.csv")


def test_the_key_is_what_the_numbers_on_each_sheet_give(tdsim):
    key = set_homework(tdsim, "s1\ns2\ns3\ns4\ns5\n")
    for row in key:
        page = Path(f"out/sheets/{row['id']}.html").read_text("utf-8")
        text = re.sub("<[^>]+>", "", page)
        here, there = map(float, re.findall(r"V\([A-E]\) = ([\d.]+)", text))
        reward, alpha, gamma = (float(re.search(rf"{x}=(\d(\.\d+)?)", text)[1]) for x in "Rαγ")
        assert float(row["answer"]) == pytest.approx(here + alpha * (reward + gamma * there - here))
        assert "for practice" in text
    assert len({row["answer"] for row in key}) > 1


def test_numbers_follow_from_the_id_and_the_title_alone(tdsim):
    alone = set_homework(tdsim, "s2", "a", "td0,traces,td0")
    assert set_homework(tdsim, "Name;Student ID\nAl;s1\nBo;s2\n", "b", "4,12,4")[3:] == alone
    assert set_homework(tdsim, "s2", "c", "td0,traces,td0", "--title", "Week 2") != alone


def test_ids_stay_text_in_pages_spreadsheets_and_file_names(tdsim):
    key = set_homework(tdsim, "=1+1\n<b>x</b>\n../up\nNUL\n", "out", "td0", "--title", "<i>")
    assert key[0]["id"] == "'=1+1" and len(list(Path("out/sheets").iterdir())) == 4
    page = Path("out/all-sheets.html").read_text("utf-8")
    assert "&lt;b&gt;x" in page and "<i>" not in page
    marks = tdsim.json("mark", "out/key.csv")["marks"]
    assert marks[0]["id"] == "=1+1" and {mark["result"] for mark in marks} == {"right"}


def test_a_lessons_text_is_never_taken_for_html():
    assert "<script" not in as_html(r"<script> $\text{<script>}$")
    assert as_plain(r"Use $\gamma^3 V(S_3)$, **once**.") == "Use γ^3V(S_3), once."


def test_a_prime_is_not_raised_twice():
    assert as_plain("$V(S')$") == "V(S′)" and "msup" not in as_html("$V(S')$")


@pytest.mark.parametrize(
    "answers",
    [
        "id,q1,q2\n007,0.784,-1.25\nAnn,0.5,soon\n",
        "Week 3\n\nStudent ID;Name;Question 2;Question 1\n7;Bond;−1,25;0,784\nann ;A;soon;1/2\n",
        "id,question,answer\n7,td0,V(C) = 0.784\n7,2,-1.25\nAnn,q1,０．５\nAnn,2,soon\n",
    ],
)
def test_answers_are_marked_as_people_save_them_and_slips_are_named(tdsim, answers):
    Path("answers.csv").write_text(answers, "utf-8")
    assert "1 × You left out γ." in tdsim.text("mark", "answers.csv", "-o", "marks.csv")
    marks = rows("marks.csv")
    assert [mark["result"] for mark in marks] == ["wrong", "right", "right", "not a number"]
    assert [mark["slip"] for mark in marks] == ["You left out γ.", "", "", ""]


def test_the_report_gives_each_missed_question_a_line(tdsim):
    Path("answers.csv").write_text("id,q1,q2\n007,0.784,-2\nAnn,,soon\n")
    assert tdsim.text("mark", "answers.csv", "-o", "marks.csv").splitlines()[:6] == [
        "007: 0 of 2 right",
        "  q1: 0.784, but it is 0.584. You left out γ.",
        "  q2: -2, but it is -1.250.",
        "Ann: 0 of 2 right",
        "  q1: blank",
        "  q2: 'soon' is not a number",
    ]
    assert rows("marks.csv")[1]["given"] == "-2"


def test_two_answers_and_unknown_ids_are_never_passed_over(tdsim):
    Path("answers.csv").write_text("id,q1,q2\nAnn,1,3\nAnn,0.5,3\nBob,1,1\n")
    assert "lines 2 and 3" in tdsim.complaint("mark", "answers.csv")
    said = tdsim.text("mark", "answers.csv", "--latest")
    assert "Ann: 2 of 2" in said and "no id 'Bob'" in said and "007: no answers" in said
    assert "overwrite" in tdsim.complaint("mark", "answers.csv", "--latest", "-o", "key.csv")


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ("a1\nA1\n", "on line 1 too"),
        ("1.23457E+11\n", "has rounded"),
        ("Al,s1\nBo,s2\n", "a column named id"),
        ("Matrikel\n11\n12\n", "may be a heading"),
        ("s1\n", "is in use"),
    ],
)
def test_a_doubtful_list_or_a_used_folder_is_refused(tdsim, ids, message):
    Path("ids.csv").write_text(ids)
    assert message in tdsim.complaint("homework", "ids.csv", "--calculations", "td0", "-o", ".")
