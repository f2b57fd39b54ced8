"""The built-in environments, one to a file. To add one, write its file and list it here."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from tdsim.model.environments import (
    ab,
    aliased_corridor,
    baird,
    bell_light,
    blackjack,
    blackjack_hand,
    cliff,
    drifting_walk,
    driving_home,
    easy21,
    gridworlds,
    infinite_variance,
    loop,
    maximisation_bias,
    random_walk,
    student,
    windy_gridworld,
)
from tdsim.model.errors import InputError
from tdsim.model.parameters import Choice, Value
from tdsim.model.processes.environment import Environment, Recipe

RECIPES: dict[str, Recipe] = {
    recipe.name: recipe
    for recipe in (
        random_walk.FIVE_STATES,
        random_walk.NINETEEN_STATES,
        blackjack.RECIPE,
        driving_home.RECIPE,
        ab.RECIPE,
        bell_light.RECIPE,
        loop.RECIPE,
        drifting_walk.RECIPE,
        aliased_corridor.RECIPE,
        student.RECIPE,
        gridworlds.EPISODIC,
        gridworlds.CONTINUING,
    )
}
CONTROL_RECIPES: dict[str, Recipe] = {  # those that open on finding the best policy
    recipe.name: recipe
    for recipe in (cliff.RECIPE, windy_gridworld.RECIPE, maximisation_bias.RECIPE, easy21.RECIPE)
}
BEYOND_TABLE_RECIPES: dict[str, Recipe] = {  # those that open off-policy, or with features
    recipe.name: recipe
    for recipe in (
        blackjack_hand.RECIPE,
        infinite_variance.RECIPE,
        random_walk.THOUSAND_STATES,
        baird.RECIPE,
    )
}
ALL_RECIPES = RECIPES | CONTROL_RECIPES | BEYOND_TABLE_RECIPES


def built_in(name: str, settings: Mapping[str, object] | None = None) -> Environment:
    """The named environment, with any of its own parameters changed."""
    recipe = ALL_RECIPES[Choice("environment", "", tuple(ALL_RECIPES)).check(name)]
    given = dict(settings or {})
    chosen = tuple((p.name, p.check(given.pop(p.name, p.default))) for p in recipe.parameters)
    if given:
        known = ", ".join(dict(chosen)) or "none"
        raise InputError(f"{name} has no parameter {next(iter(given))!r}; it has {known}")
    return _build(name, chosen)


@lru_cache(maxsize=64)  # equal settings give the same object, and so share every cached result
def _build(name: str, chosen: tuple[tuple[str, Value], ...]) -> Environment:
    environment = ALL_RECIPES[name].build(**{key.replace("-", "_"): value for key, value in chosen})
    return replace(environment, name=name, settings=dict(chosen))
