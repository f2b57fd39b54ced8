"""Mark a class's answers to homework, and name the usual slips."""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from tdsim.cli.options import add_json
from tdsim.cli.output import print_json
from tdsim.files.csv_export import save_csv
from tdsim.files.homework.marking import BLANK, RIGHT, WRONG, Key, Mark, mark_answers, read_key
from tdsim.files.homework.sheets import FOR_PRACTICE
from tdsim.files.tables.numbers import quoted
from tdsim.model.errors import InputError
from tdsim.model.notation.direction import in_order_written


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = FOR_PRACTICE
    parser.add_argument(
        "answers", type=Path, metavar="ANSWERS", help="a table: id,q1,q2,… or id,question,answer"
    )
    parser.add_argument("--key", type=Path, help="default: key.csv, beside the answers")
    parser.add_argument(
        "--latest", action="store_true", help="of a student's two answers, mark the lower row's"
    )
    parser.add_argument("-o", "--output", type=Path, help="also write every mark to this CSV file")
    add_json(parser)


def execute(options: argparse.Namespace) -> None:
    key_path, output = options.key or options.answers.parent / "key.csv", options.output
    key = read_key(key_path)
    marks, notes = mark_answers(options.answers, key, options.latest)
    if output:
        if output.exists() and any(map(output.samefile, (key_path, options.answers))):
            raise InputError(f"-o would overwrite {output}; choose another name")
        save_csv([Mark._fields, *marks], output)
    options.notes += [*notes, FOR_PRACTICE]
    if options.json:
        print_json({"marks": [mark._asdict() for mark in marks]})
    else:
        _print_students(marks)
        _print_questions(marks, key)


def _print_students(marks: Sequence[Mark]) -> None:
    for student, group in groupby(marks, lambda mark: mark.id):
        own = list(group)
        missed = [mark for mark in own if mark.result != RIGHT]
        if all(mark.result == BLANK for mark in own):
            print(in_order_written(f"{student}: no answers"))
            continue
        print(in_order_written(f"{student}: {len(own) - len(missed)} of {len(own)} right"))
        for mark in missed:
            print(in_order_written(f"  q{mark.question}: {_what_is_wrong(mark)}"))


def _what_is_wrong(mark: Mark) -> str:
    if mark.result == WRONG:
        return f"{mark.given:.40}, but it is {mark.answer:z.3f}. {mark.slip}".rstrip()
    return "blank" if mark.result == BLANK else f"{quoted(mark.given)} is not a number"


def _print_questions(marks: Sequence[Mark], key: Key) -> None:
    print()
    for question, calculation in key.calculations.items():
        answered = [mark for mark in marks if mark.question == question and mark.result != BLANK]
        right = sum(mark.result == RIGHT for mark in answered)
        print(f"q{question}, {calculation}: {right:,} right of {len(answered):,} answered")
        for slip, count in Counter(mark.slip for mark in answered if mark.slip).most_common():
            print(f"  {count:,} × {slip}")
    print()
