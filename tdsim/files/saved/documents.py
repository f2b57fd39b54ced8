"""`*.tdsim` files: TOML with a format number, and one scene, study, lesson or lecture."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import tomli_w

from tdsim.files.document_io import Document
from tdsim.files.saved.embedding import needs_format_2
from tdsim.files.saved.lectures import lecture_from, lecture_table
from tdsim.files.saved.lessons import lesson_from
from tdsim.files.saved.scenes import scene_from, scene_table
from tdsim.files.saved.studies import study_from, study_table
from tdsim.files.text import about, read_text
from tdsim.files.writing import write_atomically
from tdsim.model.documents.beyond_table import is_beyond_table
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.lesson import Lesson
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError, LimitError
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.limits import MAX_FILE_BYTES
from tdsim.model.parameters import power_of

FORMAT = 2  # the newest. A file is written as format 1 wherever that can hold it

_STRINGS_AND_COMMENTS = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?|#[^\n]*+'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?",
    re.S,
)
# The parser's memory grows with the square of a key's parts.
_DEEP_KEY = re.compile(r"(?:\.[\w \t-]*+){32}")
_LONG_WORD = re.compile(r"(?<!\w)\w{400}")


def open_document(path: Path) -> Document:
    with about(path):
        document = parse_document(read_text(path))
    if isinstance(document, Lesson | Lecture):
        return replace(document, origin=path.absolute())
    return document


def open_lesson(path: Path) -> Lesson:
    if not isinstance(document := open_document(path), Lesson):
        raise InputError(f"{path}: this is a {type(document).__name__.lower()}, not a lesson")
    return document


def parse_document(text: str) -> Document:
    _refuse_the_outsized(text)
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None
    _check_format(content.pop("format", None))
    readers: dict[str, Callable[[object], Document]] = {
        "scene": scene_from,
        "study": study_from,
        "lesson": lesson_from,
        "lecture": partial(lecture_from, open_lesson=open_lesson),
    }
    if len(content) != 1 or not content.keys() <= readers.keys():
        found = ", ".join(content) or "nothing"
        raise InputError(
            f"beside format it must hold one [scene], [study], [lesson] or [lecture], not {found}"
        )
    [(kind, table)] = content.items()
    with about(kind):
        return readers[kind](table)


def save_document(document: Scene | Study | Lecture, path: Path) -> None:
    if isinstance(document, Scene):
        content = {"scene": scene_table(document)}
    elif isinstance(document, Lecture):
        content = {"lecture": lecture_table(document)}
    else:
        content = {"study": study_table(document)}
    encoded = tomli_w.dumps(
        {"format": _format_for(document), **content},
        multiline_strings=True,
    ).encode()
    if len(encoded) > MAX_FILE_BYTES:
        raise LimitError(
            f"{path} would be {len(encoded) / 1e6:,.0f} MB, too large to open again; "
            f"the limit is {MAX_FILE_BYTES // 10**6}"
        )
    write_atomically(path, encoded)


def _format_for(document: Scene | Study | Lecture) -> int:
    if isinstance(document, Lecture):
        return 2
    newer = (
        document.task == CONTROL
        or document.exercise
        or is_beyond_table(document)
        or needs_format_2(document.environment)
        or (isinstance(document, Scene) and _has_newer_display(document))
    )
    return 2 if newer or _has_newer_step_size(document) else 1


def _has_newer_display(scene: Scene) -> bool:
    named = {scene.enlarged, *(name for row in scene.panels for name in row)}
    return bool(scene.hide or scene.each_step or named & {"table", "algorithm", "policy"})


def _has_newer_step_size(document: Scene | Study) -> bool:
    """Format 1 has only constant ones and 1/N."""
    if isinstance(document, Scene):
        learners = list(document.learners.values())
    else:
        learners = [
            each for series in document.series for each in (series.learner, *series.learners)
        ]
    return any(power_of(each.options.get("alpha", 0)) not in (0, 1) for each in learners)


def _refuse_the_outsized(text: str) -> None:
    bare = _STRINGS_AND_COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text)
    limits = {
        _DEEP_KEY: "a key has more than 32 dotted parts",
        _LONG_WORD: "a number or a key has 400 characters or more",
    }
    for pattern, cause in limits.items():
        if found := pattern.search(bare):
            line = bare.count("\n", 0, found.start()) + 1
            raise LimitError(f"{cause}, which is past the limit", line)


def _check_format(number: object) -> None:
    if number is None:
        raise InputError("format is missing; a tdsim file begins with 'format = 1'")
    if type(number) is not int or number < 1:
        raise InputError(f"format must be a whole number from 1, not {number!r:.60}")
    if number > FORMAT:
        raise InputError(
            f"format {number} is newer than this tdsim, which reads up to {FORMAT}; update tdsim"
        )
