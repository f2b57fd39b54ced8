"""A lecture as a TOML table."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from tdsim.files.course import find_page
from tdsim.files.saved.fields import Fields, read_each
from tdsim.files.saved.lessons import (
    before_and_after,
    checked_expression,
    checked_text,
    control_named,
)
from tdsim.files.saved.scenes import Table, scene_from, scene_table
from tdsim.files.saved.studies import study_from, study_table
from tdsim.files.text import about
from tdsim.model.documents.lecture import MOST_CONTROLS, Lecture, Opening, Slide, Words
from tdsim.model.documents.lesson import Lesson, Page
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError, LimitError
from tdsim.model.learning.algorithm import CONTROL


class _LectureFields(Fields):
    title: str
    summary: str = ""
    scene: Table | None = None
    slides: list[Table]


class _WordsFields(Fields):
    title: str = ""
    text: str = ""
    formula: str = ""


class _SlideFields(_WordsFields):
    question: Table | None = None
    page: str | None = None
    scene: Table | None = None
    result: Table | None = None
    study: Table | None = None
    controls: list[str] | None = None
    claims: list[str] | None = None


def lecture_from(table: object, open_lesson: Callable[[Path], Lesson]) -> Lecture:
    fields, open_once = _LectureFields.read(table), cache(open_lesson)
    with about("scene"):
        shared = None if fields.scene is None else scene_from(fields.scene)
    if not fields.slides:
        raise InputError("slides is empty")
    slides = read_each(
        "slides", fields.slides, lambda each: _slide(_SlideFields.read(each), shared, open_once)
    )
    return Lecture(fields.title, fields.summary, slides)


def lecture_table(lecture: Lecture) -> Table:
    """Every scene is written in full, so that it outlasts any change to the course."""
    slides = [_slide_table(slide) for slide in lecture.slides]
    return {"title": lecture.title, "summary": lecture.summary, "slides": slides}


def checked_words(words: Words) -> Words:
    if not words.title.strip():
        raise InputError("title is missing")
    text, formula = checked_text("text", words.text), checked_text("formula", words.formula)
    return Words(" ".join(words.title.split()), text, formula)


def _page_of_course(name: str, open_lesson: Callable[[Path], Lesson]) -> Page:
    with about("page"):
        path, number = find_page(name)
        if number is None:
            raise InputError(f"should be a page of the course, such as '5.4', not {name!r:.60}")
        return open_lesson(path).pages[number - 1]


def _slide(
    fields: _SlideFields, shared: Scene | None, open_lesson: Callable[[Path], Lesson]
) -> Slide:
    page = None if fields.page is None else _page_of_course(fields.page, open_lesson)
    title = fields.title or (page.title if page else "")
    words = checked_words(Words(title, fields.text, fields.formula))
    asked = _question(fields, page)
    if fields.result is not None and asked is None:
        raise InputError("result needs a question to reveal it")
    if fields.study is not None:
        if page or fields.scene or fields.result or fields.controls:
            raise InputError("a slide with a study has no page, scene, result or controls")
        with about("study"):
            slide = Slide.of_study(words, study_from(fields.study))
        world = "worlds" if slide.scene.task == CONTROL else "experience"
        setting = replace(slide.scene.at(0), panels=((world,),))
        slide = replace(slide, opening=asked and Opening(asked, setting))
    elif asked:
        before, after = _reveal(fields, page, shared)
        slide = Slide(words, after, Opening(asked, before))
    else:
        with about("scene"):
            slide = Slide(words, scene_from(fields.scene or {}, page.result if page else shared))
    with about("controls"):
        if len(names := fields.controls or []) > MOST_CONTROLS:
            raise LimitError(f"a slide has room for {MOST_CONTROLS}, not {len(names)}")
        controls = tuple(control_named(name, slide.scene) for name in names)
    claims = tuple(checked_expression("claims", claim) for claim in fields.claims or ())
    return replace(slide, controls=controls, claims=claims)


def _question(fields: _SlideFields, page: Page | None) -> Words | None:
    """A page that is given no title of its own also keeps its prediction."""
    if fields.question is not None:
        with about("question"):
            asked = _WordsFields.read(fields.question)
            return checked_words(Words(asked.title, asked.text, asked.formula))
    if page and page.question and page.question.choices and not fields.title:
        return Words(page.title, page.question.prompt)
    return None


def _reveal(fields: _SlideFields, page: Page | None, shared: Scene | None) -> tuple[Scene, Scene]:
    changes = fields.scene or {}
    with about("scene"):
        before = scene_from(changes, page.scene if page else shared)
        after = replace(before, truth_hidden=False, means_hidden=False)
        if page:
            lasting = {k: v for k, v in changes.items() if k not in ("episodes", "steps")}
            after = scene_from(lasting, page.result)
    with about("result"):
        return before_and_after(before, scene_from(fields.result or {}, after))


def _slide_table(slide: Slide) -> Table:
    controls = [f"{c.learner}.{c.name}" if c.learner else c.name for c in slide.controls]
    table: Table = _words_table(slide.words) | {"controls": controls, "claims": [*slide.claims]}
    if slide.opening:
        table["question"] = _words_table(slide.opening.words)
    if slide.study:
        table["study"] = study_table(slide.study)
    elif slide.opening:
        table |= {"scene": scene_table(slide.opening.scene), "result": scene_table(slide.scene)}
    else:
        table["scene"] = scene_table(slide.scene)
    return {name: value for name, value in table.items() if value}


def _words_table(words: Words) -> Table:
    return {name: value for name, value in words._asdict().items() if value}
