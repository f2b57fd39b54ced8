"""Writes a class's homework into a folder: sheets to open or print, the key and a blank form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from tdsim.engine.homework import Homework, Problem
from tdsim.files.csv_export import save_csv
from tdsim.files.homework.markup import as_html, as_plain
from tdsim.files.writing import make_folder, write_atomically
from tdsim.model.errors import InputError

FOR_PRACTICE = "This is for practice, not for assessment: tdsim itself can compute every answer."
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # no file may be so named on Windows
# Text and formulas share lines, so each system's maths font is paired with its text font.
_STYLE = """
body { font: 11.5pt/1.4 Cambria, "STIX Two Text", "DejaVu Serif", serif }
math { font-family: "Cambria Math", "STIX Two Math", "DejaVu Math TeX Gyre", math }
math[display=block] { margin: .5em 0 }
article { max-width: 44em; margin: auto; padding: 0 1em; overflow-wrap: anywhere }
article + article { break-before: page }
h1 { margin: 0 } h2 { font-size: 1.1em }
h2 bdi { float: right; font-size: .7em; font-weight: normal }
@media screen { article { margin-top: 3em } h2 bdi { display: none } }
td, th { padding: 0 .6em }
section { break-inside: avoid; border-top: 1px solid #999 }
.answer { display: flex; gap: 1em; align-items: center; font-weight: 600; margin-bottom: 1.2em }
.answer span { width: 9em; height: 2.2em; border: 1px solid; margin-left: auto; flex: none }
"""


def check_is_free(folder: Path) -> None:
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise InputError(f"{folder} is in use, and may hold another key; choose a new folder")


def write_homework(homework: Homework, title: str, folder: Path) -> None:
    sheets = [_sheet(student, problems, title) for student, problems in homework.items()]
    make_folder(folder / "sheets")
    for name, sheet in zip(_file_names(homework), sheets, strict=True):
        write_atomically(folder / "sheets" / f"{name}.html", _page(title, sheet))
    write_atomically(folder / "all-sheets.html", _page(title, "".join(sheets)))
    save_csv(_key(homework), folder / "key.csv")
    questions = [f"q{n}" for n, _ in enumerate(next(iter(homework.values())), start=1)]
    blank = ([student, *[""] * len(questions)] for student in homework)
    save_csv([["id", *questions], *blank], folder / "answers.csv")


def _key(homework: Homework) -> Iterator[Sequence[object]]:
    most = max(len(problem.slips) for problems in homework.values() for problem in problems)
    slips = (f"slip {n}{part}" for n in range(1, most + 1) for part in ("", " means"))
    yield ["id", "question", "calculation", "answer", *slips]
    for student, problems in homework.items():
        for number, problem in enumerate(problems, start=1):
            cells = [x for value, said in problem.slips for x in (round(value, 9), as_plain(said))]
            cells += [""] * (2 * most - len(cells))
            yield [student, number, problem.calculation, round(problem.answer, 9), *cells]


def _sheet(student: str, problems: Sequence[Problem], title: str) -> str:
    """In print each question carries the id too, so that a loose page finds its owner."""
    owner = f"<bdi>{escape(student)}</bdi>"
    sections = (
        f"<section><h2>{owner}{number}. {escape(problem.title)}</h2>\n{as_html(problem.text)}"
        f'<div class="answer">{as_html(problem.prompt)}<span></span></div></section>\n'
        for number, problem in enumerate(problems, start=1)
    )
    return (
        f"<article><h1>{escape(title)}</h1>\n<p>For <b>{owner}</b>. "
        f"Give each answer to three decimals.<br>{FOR_PRACTICE}</p>\n{''.join(sections)}</article>"
    )


def _page(title: str, body: str) -> bytes:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body>{body}</body></html>\n"
    ).encode()


def _file_names(students: Iterable[str]) -> Iterator[str]:
    """As like the ids as any system allows, and all different."""
    taken: set[str] = set()
    for student in students:
        name = re.sub(r"[^\w@.-]", "_", student)[:50].strip(".")
        name = f"_{name}" if not name or _RESERVED.fullmatch(name.partition(".")[0]) else name
        name += f"-{len(taken) + 1}" * (name.casefold() in taken)
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        yield name
