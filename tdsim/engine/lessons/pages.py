"""Works out a lesson's page: its numbers, and which answer is right."""

import random
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.expressions import evaluate, fill, show
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.lesson import Control, Page, Question
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.parameters import SEED
from tdsim.model.stopping import check_stop

_SEEDS_TRIED = 200  # for an ideal one; if none is even usable, up to ten times as many
_ROUNDING = 0.0021  # what working from numbers shown to three decimals can cost
_TWO_DECIMALS = 0.006  # the same for an answer that is itself rounded to two


@dataclass(frozen=True)
class Prepared:
    """A page as it opens. It holds nothing that gives the answer away."""

    page: Page
    scene: Scene
    result: Scene
    steps: int  # from the opening scene to the result
    text: str
    prompt: str
    choices: tuple[str, ...]

    def context(self, simulation: Simulation) -> PageContext:
        return PageContext(self.scene, self.result, simulation)


@dataclass(frozen=True)
class Solution:
    why: str
    right_choice: int | None
    feedback: tuple[str, ...]  # for each choice
    answer: float | None
    slips: tuple[tuple[float, str], ...]

    def judge(self, typed: float) -> tuple[bool, str]:
        """Whether a typed answer is right, and what to say about it."""
        assert self.answer is not None
        if _matches(typed, self.answer):
            return True, f"Right: {show(self.answer, '3')}."
        if _matches_roughly(typed, self.answer):
            return True, f"Right, to two decimals. To three, it is {show(self.answer, '3')}."
        slip = self.slip_for(typed)
        return False, f"It is {show(self.answer, '3')}, not {show(typed, '3')}. {slip}".strip()

    def hint_for(self, choice: int | None, typed: float | None) -> str | None:
        """What to say of a wrong answer without giving the right one; None if it is right."""
        if typed is not None:
            right, hint = self.judge(typed)[0], self.slip_for(typed)
        else:
            assert choice is not None
            right, hint = choice == self.right_choice, self.feedback[choice]
        general = "Look at the picture again." if typed is None else "Check each term of the rule."
        return None if right else hint or general

    def slip_for(self, typed: float) -> str:
        """What to say of the usual slip that gives this number, if any does."""
        tests = (_matches, _matches_roughly)
        return next((said for fits in tests for x, said in self.slips if fits(typed, x)), "")


def prepare(page: Page, simulation: Simulation, attempt: int = 0, unlike: str = "") -> Prepared:
    """Each `attempt` at a calculation gets another seed and, if it can, a text `unlike` this."""
    context, question = PageContext(page.scene, page.result, simulation), page.question
    if question and question.answer:
        context = _fresh(context, page, attempt, unlike)
    return Prepared(
        page,
        context.scene,
        context.result,
        context.after().frame.steps_taken - context.frame.steps_taken if question else 0,
        fill(page.text, context),
        fill(question.prompt, context) if question else "",
        tuple(fill(choice.text, context) for choice in question.choices) if question else (),
    )


def solve(prepared: Prepared, simulation: Simulation) -> Solution:
    context, question = prepared.context(simulation), prepared.page.question
    assert question
    right = [i for i, choice in enumerate(question.choices) if evaluate(choice.when, context)]
    if question.choices and len(right) != 1:
        raise InputError(f"exactly one choice's 'when' must hold, but {len(right)} do")
    return Solution(
        fill(question.why, context),
        right[0] if right else None,
        tuple(fill(choice.feedback, context) for choice in question.choices),
        _number(question.answer, context) if question.answer else None,
        tuple(
            (_number(slip.value, context), fill(slip.feedback, context)) for slip in question.slips
        ),
    )


def retold(prepared: Prepared, seed: int, simulation: Simulation) -> tuple[str, str]:
    """The page's text and its reason, after New experience has given it this seed.

    Words that were written for the page's own episodes keep their numbers, and say so.
    """
    page = prepared.page
    texts = (page.text, page.question.why if page.question else "")
    scene, result = (
        replace(each, seed=seed, steered=()) for each in (prepared.scene, prepared.result)
    )
    with suppress(InputError):  # such as for a third step, in an episode that has none
        context = PageContext(scene, result, simulation)
        if Control("seed") in page.controls or all(evaluate(c, context) for c in page.claims):
            return fill(texts[0], context), fill(texts[1], context)
    context = prepared.context(simulation)
    text, why = (f"*Before New experience:*\n\n{fill(each, context)}" for each in texts)
    return text, why


def false_claims(prepared: Prepared, simulation: Simulation) -> list[str]:
    context = prepared.context(simulation)
    return [claim for claim in prepared.page.claims if not evaluate(claim, context)]


def _fresh(context: PageContext, page: Page, attempt: int, unlike: str) -> PageContext:
    """The first seed that suits the question, and on which no slip can pass for another answer.

    One is preferred whose answers differ even to two decimals, whose text is new, and whose answer
    does not lie halfway between two roundings.
    """
    question, passable = page.question, None
    assert question
    for i in range(10 * _SEEDS_TRIED):
        check_stop()
        if passable and i >= _SEEDS_TRIED:
            break
        seed = (context.scene.seed + attempt * _SEEDS_TRIED + i) % int(SEED.high + 1)
        tried = _redrawn(context, question, seed)
        if not evaluate(question.requires, tried):
            continue
        expressions = (question.answer, *(slip.value for slip in question.slips))
        pairs = list(pairwise(sorted(_number(each, tried) for each in expressions)))
        if all(b - a > 4 * _ROUNDING * max(1, abs(a)) for a, b in pairs):
            halfway = abs(_number(question.answer, tried) * 1000 % 1 - 0.5) < 1e-6
            if all(b - a > 2 * _TWO_DECIMALS for a, b in pairs) and not halfway:
                if fill(page.text, tried) != unlike:
                    return tried
                passable = tried
            passable = passable or tried
    if passable is None:
        raise InputError("no seed meets 'requires' with the answer and all its slips apart")
    return passable


def _redrawn(context: PageContext, question: Question, seed: int) -> PageContext:
    """With this seed's episodes, and its choice of the settings that the question varies."""
    chance = random.Random(seed)  # only `random()` is promised to stay the same in every Python
    drawn = {name: values[int(chance.random() * len(values))] for name, values in question.vary}
    scene, result = (each.given(drawn).scene for each in (context, context.after()))
    return replace(context, scene=replace(scene, seed=seed), result=replace(result, seed=seed))


def _number(expression: str, context: PageContext) -> float:
    if isinstance(value := evaluate(expression, context), str):
        raise InputError(f"{expression!r} gives a name, where a number is needed")
    return float(value)


def _matches(typed: float, value: float) -> bool:
    return abs(typed - value) <= _ROUNDING * max(1, abs(value))


def _matches_roughly(typed: float, value: float) -> bool:
    return typed == round(typed, 2) and abs(typed - value) <= _TWO_DECIMALS
