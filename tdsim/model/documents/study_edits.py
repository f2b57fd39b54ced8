"""Changes to a study that need defaults chosen: another method, task or environment."""

from dataclasses import replace

from tdsim.model.documents.measures import ERROR, RETURN
from tdsim.model.documents.presets import ALPHAS, LAMBDAS, STEPS
from tdsim.model.documents.study import AGAINST_ALPHA, BEST, CURVES, HEAT_MAP, Series, Study
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import N
from tdsim.model.processes.environment import Environment


def carried_over(series: Series, learner: Learner, study: Study) -> Series:
    """Another learner on the series's grid. An axis new to it gets the book's values to sweep."""
    bare, sweeping = Series(learner), study.figure in (AGAINST_ALPHA, HEAT_MAP, BEST)
    alphas, lookaheads = series.alphas, series.lookaheads
    if bare.alpha is None:
        alphas = ()
    elif series.alpha is None:
        alphas = ALPHAS * sweeping
    elif not bare.alpha.word:
        alphas = tuple(alpha for alpha in alphas if not isinstance(alpha, str))
    if bare.lookahead != series.lookahead:
        books = STEPS if bare.lookahead == N else LAMBDAS
        lookaheads = books if bare.lookahead and sweeping else ()
    return Series(learner, alphas, lookaheads, series.epsilons if bare.epsilon else ())


def with_task(study: Study, task: str, environment: Environment) -> Study:
    """Learning curves of the methods that the environment suggests for that task."""
    control = task == CONTROL
    series = tuple(map(Series, environment.control_learners if control else environment.learners))
    return replace(
        study,
        environment=environment,
        series=series,
        figure=CURVES,
        episodes=min(environment.episodes, 1_000),
        state=None,
        measure=RETURN if control else ERROR,
    )


def in_environment(study: Study, environment: Environment) -> Study:
    """The study in another environment. As in Explore, its task changes if need be."""
    task = CONTROL if study.task == CONTROL else environment.task
    if (task := task if environment.actions else PREDICTION) != study.task:
        study = with_task(study, task, environment)
    return study.moved_to(environment)


def with_another_method(study: Study) -> Study:
    """With a method that is not there yet, on the last one's grid."""
    present, last = {each.learner.algorithm for each in study.series}, study.series[-1]
    suggested = ("td-lambda", "true-online", "lambda-return", "n-step")
    if study.task == CONTROL:
        suggested = ("sarsa", "q-learning", "expected-sarsa", "double-q")
    learner = Learner(next(n for n in suggested if n not in present), initial=last.learner.initial)
    return study.with_series(len(study.series), carried_over(last, learner, study))
