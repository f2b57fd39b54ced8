"""Varies a prediction question for Review. A calculation gets new numbers anyway."""

import random
from contextlib import suppress
from dataclasses import replace

from tdsim.engine.lessons.pages import false_claims, prepare, solve
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.lesson import Page
from tdsim.model.errors import InputError
from tdsim.model.parameters import SEED

_SEEDS_TRIED = 6


def varied(page: Page, simulation: Simulation, attempt: int) -> Page:
    """With its choices in another order, and other episodes if its words hold for them too."""
    if not (question := page.question) or not question.choices:
        return page
    chance = random.Random(attempt)
    choices = tuple(chance.sample(question.choices, len(question.choices)))
    page = replace(page, question=replace(question, choices=choices))
    if page.scene.environment.process is None or page.scene.steered or not page.claims:
        return page
    right = solve(prepare(page, simulation), simulation).right_choice
    for seed in chance.sample(range(int(SEED.high)), _SEEDS_TRIED):
        scene, result = replace(page.scene, seed=seed), replace(page.result, seed=seed)
        with suppress(InputError):  # such as when no choice is right for these episodes
            tried = prepare(replace(page, scene=scene, result=result), simulation)
            holds = not false_claims(tried, simulation)
            if holds and solve(tried, simulation).right_choice == right:
                return tried.page
    return page
