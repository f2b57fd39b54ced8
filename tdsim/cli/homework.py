"""Write a practice sheet for each student, and an answer key."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from tdsim.cli.output import print_table, progress_bar
from tdsim.engine.homework import calculations_in, problems_for
from tdsim.files.course import course, find_lesson
from tdsim.files.homework.class_tables import read_class_list
from tdsim.files.homework.sheets import FOR_PRACTICE, check_is_free, write_homework
from tdsim.files.saved.documents import open_lesson
from tdsim.model.documents.lesson import Page
from tdsim.model.errors import InputError, LimitError
from tdsim.model.processes.environment import counted

_MOST_QUESTIONS = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = FOR_PRACTICE
    parser.add_argument(
        "ids",
        nargs="?",
        type=Path,
        metavar="IDS",
        help="an id to a line, or a table with a column id",
    )
    parser.add_argument(
        "--calculations",
        metavar="A,B,…",
        help="names from --list, lessons' numbers, or lesson files; repeat one to set it twice",
    )
    parser.add_argument("--list", action="store_true", help="list the calculations and exit")
    parser.add_argument(
        "--title", default="Homework", help="heads each sheet; another title gives other numbers"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default="homework", help="a new folder (default: homework)"
    )


def execute(options: argparse.Namespace) -> None:
    if options.list:
        pages = (
            (each, page) for each in course() for page in calculations_in(open_lesson(each.path))
        )
        rows = [
            (str(each.number), each.name, page.title.removeprefix("Your turn: "))
            for each, page in pages
        ]
        print_table(rows, numbers_from=3)
        return
    if not (options.ids and (options.calculations or "").strip(", ")):
        raise InputError("give a file of ids, and --calculations such as td0,traces (see --list)")
    calculations, students = list(_chosen(options.calculations)), read_class_list(options.ids)
    if len(calculations) > _MOST_QUESTIONS:
        raise LimitError(f"a sheet may have at most {_MOST_QUESTIONS} questions")
    check_is_free(folder := options.output)
    homework = {}
    with progress_bar() as progress:
        for student in students:
            homework[student] = list(problems_for(student, calculations, options.title))
            if progress:
                progress(len(homework) / len(students))
    write_homework(homework, options.title, folder)
    print(f"Wrote {counted(len(students), 'sheet')} of {counted(len(calculations), 'question')}.")
    files = {
        "sheets": "one to send to each student",
        "all-sheets.html": "all of them, to print",
        "answers.csv": "to fill in, for 'tdsim mark'",
        "key.csv": "the right answers: keep it to yourself",
    }
    print_table(((str(folder / name), what) for name, what in files.items()), numbers_from=2)
    print(FOR_PRACTICE)


def _chosen(names: str) -> Iterator[tuple[str, Page]]:
    lessons = {}  # so that a calculation which is set twice is the same page
    for name in filter(None, map(str.strip, names.split(","))):
        if (path := find_lesson(name)) not in lessons:
            lessons[path] = calculations_in(open_lesson(path))
        if not lessons[path]:
            raise InputError(f"the lesson {name} has no calculation; see --list")
        label = next((each.name for each in course() if each.path == path), path.stem)
        yield from ((label, page) for page in lessons[path])
