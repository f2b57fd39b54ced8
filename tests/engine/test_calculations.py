"""Each lesson's calculation, worked as a student would: from the numbers printed on its page."""

import re
from dataclasses import replace

import pytest

from tdsim.engine.analysis.strip import present_traces
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.lessons.expressions import PLACEHOLDER, evaluate, show
from tdsim.engine.lessons.pages import Solution, false_claims, prepare, retold, solve
from tdsim.engine.simulation import Simulation
from tdsim.files.course import course
from tdsim.files.saved.documents import open_lesson
from tdsim.model.documents.lesson import Control

ATTEMPTS = range(0, 1_000_000, 40_000)  # the window begins anywhere among these


@pytest.fixture(autouse=True)
def compiled():
    """Finding seeds for so many attempts takes seconds in the interpreter."""
    with interpreter_limit(-1):
        yield


def printed(prepared):
    """A function that finds the number after some words, and the page without its markup.

    In the words, `#` stands for any state.
    """
    page = f"{prepared.text} {prepared.prompt}".replace("−", "-").replace("$", "").replace("\\", "")

    def after(words, which=0):
        pattern = re.escape(words).replace(r"\#", r"[^()]+") + r" ?=? ?(-?\d+(?:\.\d+)?)"
        return float(re.findall(pattern, page)[which])

    return after, page


def towards(estimate, target, step_size):
    return estimate + step_size * (target - estimate)


def mc_update(n, page):
    return towards(n("V(C)"), n("gamma =") ** (n("and has") - 1), n("alpha ="))


def mean_update(n, page):
    return towards(n("V(S)"), n("is G"), 1 / (n("has had") + 1))


def blackjack_hand(n, page):
    return towards(n("estimate is"), 1 if "**win**" in page else -1, 1 / (n("been there") + 1))


def td_update(n, page):
    return towards(n("- V(#)"), n("gets R") + n("and gamma") * n("- V(#)", 1), n("- alpha"))


def bias(n, page):
    onward = n("chance") * n("V(C)") + (1 - n("chance")) * n("V(A)")
    return n("way R") + n("and gamma") * onward - n("value of B is")


def batch_td(n, page):
    ends, returns = n("E:\n\n-"), n("reward 1;\n-")
    return (ends + returns * n("with gamma") * n("V(D)")) / (ends + returns)


def aliased_update(n, page):
    return towards(n("V(right)"), n("pays R") + n("and gamma") * n("V(corridor)"), n("- alpha"))


def full_backup(n, page):
    return n("and gamma") * (n("Left: p") * n(", V(#)") + n("Right: p") * n(", V(#)", 1))


def n_step_update(n, page):
    listed = re.search(r"R_3 are (\S+), (\S+) and (\S+)\.", page).groups()
    terms = [*map(float, listed), n("- V(#)", 1)]
    target = sum(n("and gamma") ** t * term for t, term in enumerate(terms))
    return towards(n("- V(#)"), target, n("- alpha"))


def lambda_update(n, page):
    lam = n(", lambda")
    target = (1 - lam) * (n("G^{(1)}") + lam * n("G^{(2)}")) + lam**2 * n("G^{(3)}")
    return towards(n("V(C)"), target, n("and alpha"))


def trace_update(n, page):
    delta = n("with R") + n(", gamma") * n(", V(#)") - n("- V(#)")
    return n("- V(#)", 1) + n("- alpha") * delta * n(", gamma") * n("and lambda") * n(", E(#)")


def summed_errors(n, page):
    fading = n(", gamma") * n("and lambda")
    return n("- alpha") * sum(fading**t * n(f"delta_{t} =") for t in range(3))


def bump_then_path(n, page):
    steps = 1 + int(n("path takes"))
    return n("Each step pays") * sum(n("time gamma") ** t for t in range(steps))


def price_of_exploring(n, page):
    doors, epsilon = [n("- Q(#)", i) for i in range(3)], n("with varepsilon")
    return (1 - epsilon) * max(doors) + epsilon * sum(doors) / 3


def mc_control_update(n, page):
    return towards(n("- Q(#)"), n("and has") * n("Each pays"), n("- alpha"))


def sarsa_update(n, page):
    target = n("gets R") + n("and gamma") * n("Q(S', A')")
    return towards(n("Q(S, A)"), target, n("- alpha"))


def q_learning_update(n, page):
    best = max(n(f"{move} has") for move in ("up", "right", "down", "left"))
    return towards(n("Q(S, A)"), n("gets R") + n("and gamma") * best, n("- alpha"))


def share_of_prize(n, page):
    return n("- alpha") * n("pays R") * (n("- gamma") * n("and lambda")) ** 2


def luck_passed_back(n, page):
    return n("for R") + n("and gamma") * max(n("Q(B, red)"), n("Q(B, black)"))


def inexact(prepared, simulation):
    """The expressions in a page's words whose numbers are rounded when printed."""
    page, context = prepared.page, prepared.context(simulation)
    found = PLACEHOLDER.findall(page.text + page.question.prompt + page.question.why)
    values = ((each, evaluate(each, context), style or None) for each, style in found)
    return [
        each
        for each, value, style in values
        if not isinstance(value, str)
        and abs(float(show(value, style).replace("−", "-")) - value) > 1e-12
    ]


WORKINGS = {
    1: mc_update,
    2: mean_update,
    3: blackjack_hand,
    4: td_update,
    6: bias,
    7: batch_td,
    8: aliased_update,
    9: full_backup,
    10: n_step_update,
    11: lambda_update,
    12: trace_update,
    13: summed_errors,
    14: bump_then_path,
    15: price_of_exploring,
    16: mc_control_update,
    17: sarsa_update,
    18: q_learning_update,
    19: share_of_prize,
    20: luck_passed_back,
}


@pytest.mark.parametrize("listing", course(), ids=lambda listing: listing.name)
def test_a_student_who_works_from_the_printed_numbers_is_marked_right(listing):
    pages = [p for p in open_lesson(listing.path).pages if p.question and p.question.answer]
    assert len(pages) == (listing.number in WORKINGS)
    simulation = Simulation()
    for page in pages:
        answers = set()
        for attempt in ATTEMPTS:
            prepared = prepare(page, simulation, attempt)
            solution = solve(prepared, simulation)
            answers.add(round(solution.answer, 3))
            worked = WORKINGS[listing.number](*printed(prepared))
            assert worked == pytest.approx(solution.answer, abs=1e-12), (attempt, prepared.text)
            assert abs(worked * 1000 % 1 - 0.5) > 1e-6, "it could be rounded either way"
            assert inexact(prepared, simulation) == [], attempt
            for decimals in (2, 3):
                assert solution.judge(round(worked, decimals))[0], (attempt, worked, prepared.text)
            assert not solution.judge(round(worked, 2) + 0.02 * max(1, abs(worked)))[0]
            for slip, feedback in solution.slips:
                for decimals in (2, 3):
                    right, said = solution.judge(round(slip, decimals))
                    assert not right and said.endswith(feedback), (attempt, slip)
            assert false_claims(prepared, simulation) == [], attempt
        assert len(answers) > 1, "a whole class would get the same answer"


@pytest.mark.parametrize("listing", course(), ids=lambda listing: listing.name)
def test_a_calculation_about_a_step_shows_that_step_but_not_its_update(listing):
    simulation = Simulation()
    for page in open_lesson(listing.path).pages:
        if page.question and page.question.answer:
            prepared = prepare(page, simulation)
            assert page.question.shows_step == (prepared.steps == 1)
            if page.question.shows_step:
                before, after = map(simulation.frame, (prepared.scene, prepared.result))
                shown = simulation.frame(replace(prepared.scene, next_step_shown=True))
                assert (shown.number, shown.step) == (after.number, after.step)
                assert shown.track.values.tolist() == before.track.values.tolist()
                assert present_traces(shown).tolist() == present_traces(before).tolist()


@pytest.mark.parametrize("listing", course(), ids=lambda listing: listing.name)
def test_every_page_that_offers_new_experience_can_be_told_for_it(listing):
    simulation = Simulation()
    for page in open_lesson(listing.path).pages:
        if Control("seed") in page.controls:
            prepared = prepare(page, simulation)
            reasons = {retold(prepared, seed, simulation)[1] for seed in (3, 5)}
            assert len(reasons) > 1, page.title
            assert not any("Before New" in why or "no number" in why for why in reasons)


def test_rounded_working_may_round_to_the_other_side():
    solution = Solution("", None, (), 0.5151, ((0.5332, "A slip."),))
    assert solution.judge(0.51)[0] and solution.judge(0.52)[0]
    assert solution.judge(0.53) == (False, "It is 0.515, not 0.530. A slip.")
    assert solution.judge(0.511) == (False, "It is 0.515, not 0.511.")
