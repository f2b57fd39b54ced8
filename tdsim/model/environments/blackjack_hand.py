"""Sutton and Barto's Example 5.4: one Blackjack hand, valued from play at random."""

from dataclasses import replace

from tdsim.model.documents.panels import FOR_ONE_STATE
from tdsim.model.environments.blackjack import THRESHOLD, blackjack
from tdsim.model.environments.infinite_variance import AVERAGERS
from tdsim.model.processes.behaviour import UNIFORM, with_behaviour
from tdsim.model.processes.environment import Environment, Recipe
from tdsim.model.processes.policies import with_start

HAND = "soft 13 v 2"


def blackjack_hand() -> Environment:
    environment = replace(
        with_start(blackjack(int(THRESHOLD.default)), HAND),
        title=RECIPE.title,
        description="What is a soft 13 against a 2 worth, if you stick on 20 or 21?",
        episodes=200,
        learners=AVERAGERS,
        panels=FOR_ONE_STATE,
        original=None,
        start=None,
    )
    return with_behaviour(environment, UNIFORM)


RECIPE = Recipe("blackjack-hand", "Off-policy Blackjack", blackjack_hand)
