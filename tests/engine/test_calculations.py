"""Each lesson's calculation, worked as a student would: from the numbers printed on its page."""

import re

import pytest

from tdsim.engine.lessons.pages import Solution, false_claims, prepare, solve
from tdsim.engine.simulation import Simulation
from tdsim.files.course import course
from tdsim.files.saved.documents import open_lesson

ATTEMPTS = range(0, 1_000_000, 40_000)  # the window begins anywhere among these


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
    return towards(n("V(C)"), n("is G"), 1 / (n("has had") + 1))


def blackjack_hand(n, page):
    return towards(n("estimate is"), 1 if "**win**" in page else -1, 1 / (n("been there") + 1))


def td_update(n, page):
    return towards(n("- V(#)"), n("gets R") + n("and gamma") * n("- V(#)", 1), n("- alpha"))


def bias(n, page):
    onward = n("chance") * n("V(E)") + (1 - n("chance")) * n("V(C)")
    return n("way R") + n("and gamma") * onward - n("value of D is")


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
}


@pytest.mark.parametrize("listing", course(), ids=lambda listing: listing.name)
def test_a_student_who_works_from_the_printed_numbers_is_marked_right(listing):
    pages = [p for p in open_lesson(listing.path).pages if p.question and p.question.answer]
    assert len(pages) == (listing.number in WORKINGS)
    simulation = Simulation()
    for page in pages:
        for attempt in ATTEMPTS:
            prepared = prepare(page, simulation, attempt)
            solution = solve(prepared, simulation)
            worked = WORKINGS[listing.number](*printed(prepared))
            for decimals in (2, 3):
                assert solution.judge(round(worked, decimals))[0], (attempt, worked, prepared.text)
            assert not solution.judge(round(worked, 2) + 0.02 * max(1, abs(worked)))[0]
            for slip, feedback in solution.slips:
                for decimals in (2, 3):
                    right, said = solution.judge(round(slip, decimals))
                    assert not right and said.endswith(feedback), (attempt, slip)
            assert false_claims(prepared, simulation) == [], attempt


def test_rounded_working_may_round_to_the_other_side():
    solution = Solution("", None, (), 0.5151, ((0.5332, "A slip."),))
    assert solution.judge(0.51)[0] and solution.judge(0.52)[0]
    assert solution.judge(0.53) == (False, "It is 0.515, not 0.530. A slip.")
    assert solution.judge(0.511) == (False, "It is 0.515, not 0.511.")
