"""A lesson as a TOML table."""

from dataclasses import replace
from textwrap import dedent

from tdsim.engine.lessons.expressions import PLACEHOLDER, parse
from tdsim.files.saved.fields import Fields, read_each
from tdsim.files.saved.scenes import Table, scene_from
from tdsim.files.text import about
from tdsim.model.documents.lesson import Control, Lesson, Page, Prediction, Question, Slip
from tdsim.model.documents.scene import Position, Scene
from tdsim.model.errors import InputError
from tdsim.model.parameters import Choice

_MOST_CHOICES = 6


class _LessonFields(Fields):
    title: str
    summary: str = ""
    topic: str = ""  # its heading in the list of lessons
    scene: Table | None = None
    pages: list[Table]


class _PageFields(Fields):
    title: str
    text: str = ""
    scene: Table | None = None
    result: Table | None = None
    then: Table | None = None
    question: Table | None = None
    controls: list[str] | None = None
    claims: list[str] | None = None


class _MomentFields(Fields):
    episodes: int | None = None
    steps: int | None = None


class _QuestionFields(Fields):
    prompt: str
    why: str
    choices: list[Table] | None = None
    answer: str = ""
    slips: list[Table] | None = None
    requires: str = "1"
    shows_step: bool = False
    vary: dict[str, list[float]] | None = None


class _ChoiceFields(Fields):
    text: str
    when: str
    feedback: str = ""


class _SlipFields(Fields):
    value: str
    feedback: str


def lesson_from(table: object) -> Lesson:
    fields = _LessonFields.read(table)
    with about("scene"):
        shared = None if fields.scene is None else scene_from(fields.scene)
    if not fields.pages:
        raise InputError("pages is empty")
    pages = read_each("pages", fields.pages, lambda each: _page(_PageFields.read(each), shared))
    return Lesson(fields.title, fields.summary, pages)


def _page(fields: _PageFields, shared: Scene | None) -> Page:
    with about("scene"):
        scene = scene_from(fields.scene or {}, shared)
    if fields.result is not None and fields.question is None:
        raise InputError("result needs a question to reveal it")
    with about("result"):
        result = scene_from(
            fields.result or {}, replace(scene, truth_hidden=False, means_hidden=False)
        )
    question = None
    if fields.question is not None:
        with about("question"):
            question = _question(_QuestionFields.read(fields.question))
        scene, result = before_and_after(scene, result)
    with about("controls"):
        controls = tuple(control_named(name, result) for name in fields.controls or ())
    claims = tuple(checked_expression("claims", claim) for claim in fields.claims or ())
    with about("then"):
        then = None if fields.then is None else _moment(fields.then, result)
    text = checked_text("text", fields.text)
    return Page(fields.title, text, scene, result, question, controls, claims, then)


def before_and_after(scene: Scene, result: Scene) -> tuple[Scene, Scene]:
    """A question's two scenes, on one episode axis. Means would give away the answer."""
    horizon = max(scene.horizon, result.horizon, result.position.episodes)
    return replace(scene, horizon=horizon, means_hidden=True), replace(result, horizon=horizon)


def _moment(table: Table, scene: Scene) -> Position:
    _MomentFields.read(table)
    return scene_from(table, scene).position


def _choice(table: Table) -> Prediction:
    fields = _ChoiceFields.read(table)
    text, when = checked_text("text", fields.text), checked_expression("when", fields.when)
    return Prediction(text, when, checked_text("feedback", fields.feedback))


def _slip(table: Table) -> Slip:
    fields = _SlipFields.read(table)
    value = checked_expression("value", fields.value)
    return Slip(value, checked_text("feedback", fields.feedback))


def _question(fields: _QuestionFields) -> Question:
    choices = read_each("choices", fields.choices or (), _choice)
    slips = read_each("slips", fields.slips or (), _slip)
    is_calculation = fields.answer and not choices
    is_prediction = 2 <= len(choices) <= _MOST_CHOICES and not (fields.answer or slips)
    if not (is_calculation or is_prediction):
        raise InputError(f"give either 2 to {_MOST_CHOICES} choices, or an answer and any slips")
    vary = {name: tuple(values) for name, values in (fields.vary or {}).items()}
    if vary and not (is_calculation and all(vary.values())):
        raise InputError("vary is for a calculation, and lists values for each of its settings")
    return Question(
        checked_text("prompt", fields.prompt),
        checked_text("why", fields.why),
        choices,
        fields.answer and checked_expression("answer", fields.answer),
        slips,
        checked_expression("requires", fields.requires),
        fields.shows_step,
        tuple(vary.items()),
    )


def control_named(name: str, scene: Scene) -> Control:
    known = {
        each: Control(each) for each in ("transport", "gamma", "seed", *scene.environment.settings)
    }
    if scene.environment.is_off_policy:
        known |= {
            f"{number}.correction": Control("correction", number) for number in scene.learners
        }
        known |= {"blend": Control("blend")} if scene.environment.blend is not None else {}
    for number, learner in scene.learners.items():
        known |= {
            f"{number}.{each}": Control(each, number)
            for each in ("algorithm", *learner.parameters, *["features"] * learner.takes_features)
        }
    return known[Choice("a control", "", tuple(known)).check(name)]


def checked_expression(field: str, expression: str) -> str:
    with about(field):
        parse(expression)
    return expression


def checked_text(field: str, text: str) -> str:
    for placeholder in PLACEHOLDER.finditer(text):
        checked_expression(field, placeholder[1])
    return dedent(text).strip()
