"""A scene as a TOML table. Lessons use the same table, giving only what differs."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from tdsim.files.saved.embedding import embed
from tdsim.files.saved.environment_fields import restore
from tdsim.files.saved.fields import Fields
from tdsim.files.text import about
from tdsim.model.documents.panels import FOR_OWN_DATA, Panels
from tdsim.model.documents.scene import Position, Scene, Steered
from tdsim.model.errors import InputError, LimitError
from tdsim.model.features.choice import FeatureTable
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner, OwnCode, task_of
from tdsim.model.limits import MAX_ACTIONS, MAX_LEARNERS, MAX_STEPS
from tdsim.model.parameters import GAMMA, SEED, WEIGHTING, Number
from tdsim.model.processes.listed import listed_row_numbers, listed_states, rows_numbered

_NUMBER = Number("number", "", "", 1, 1, MAX_LEARNERS, (), whole=True)
_LEAST = {"episodes": 0, "steps": -MAX_STEPS, "horizon": 1, "inspected": 0, "moment": 0}

Table = dict[str, Any]


class _SceneFields(Fields):
    environment: Table | None = None
    gamma: float | None = None
    seed: int | None = None
    episodes: int | None = None
    steps: int | None = None
    horizon: int | None = None
    learners: list[Table] | None = None
    chosen: int | None = None
    inspected: int | None = None
    steered: list[Table] | None = None
    panels: list[list[str]] | None = None
    enlarged: str | None = None
    hide: list[str] | None = None
    state: str | None = None
    moment: int | None = None
    steering: bool | None = None
    truth_hidden: bool | None = None
    means_hidden: bool | None = None
    surfaces: bool | None = None
    each_step: bool | None = None
    log_episodes: bool | None = None
    log_error: bool | None = None
    error: str | None = None
    exercise: str | None = None


class _FeatureFields(Fields):
    title: str = "given"
    names: list[str] | None = None
    states: dict[str, list[float]]


class _SteeredFields(Fields):
    episode: int
    outcomes: list[int] | None = None
    actions: list[int] | None = None


def scene_table(scene: Scene) -> Table:
    always = {
        "gamma": scene.gamma,
        "seed": scene.seed,
        "episodes": scene.position.episodes,
        "steps": scene.position.steps,
        "horizon": scene.horizon,
        "chosen": scene.chosen,
        "panels": [list(row) for row in scene.panels],
    }
    learners = [{"number": n, **learner_table(each)} for n, each in scene.learners.items()]
    tables = {"learners": learners, "environment": embed(scene.environment)}
    rare = (name for name in _SceneFields.model_fields if name not in {**always, **tables})
    if_set = {name.replace("_", "-"): getattr(scene, name) for name in rare}
    if_set["hide"] = list(scene.hide)
    if_set["steered"] = [_steered_table(scene, each) for each in scene.steered]
    return always | {name: value for name, value in if_set.items() if value} | tables


def learner_table(learner: Learner) -> Table:
    """Features from a file are in it whole."""
    table = learner.options | ({"code": str(learner.code.path)} if learner.code else {})
    if isinstance(own := table.get("features"), FeatureTable):
        states = dict(zip(own.states, own.matrix.tolist(), strict=True))
        table["features"] = {"title": own.title, "names": list(own.names), "states": states}
    return table


def learner_from(table: Table) -> Learner:
    """A learner that names a file of code gets only the name: opening a scene never runs it."""
    options = {name: value for name, value in table.items() if name != "code"}
    if not isinstance(code := table.get("code", ""), str):
        raise InputError(f"code should be a file's name, not {code!r:.60}")
    if isinstance(options.get("features"), dict):
        with about("features"):
            own = _FeatureFields.read(options["features"])
            options["features"] = FeatureTable.of(own.states, own.title, own.names or ())
    return replace(Learner.from_options(options), code=OwnCode(Path(code)) if code else None)


def scene_from(table: object, base: Scene | None = None) -> Scene:
    """What the table leaves out is as in `base`; with a new environment, as that one suggests."""
    fields = _SceneFields.read(table)
    if fields.environment is not None:
        base = Scene.of(restore(fields.environment))
        if base.panels == FOR_OWN_DATA:  # a file that names no panels keeps format 1's
            base = replace(base, panels=base.environment.panels)
    if base is None:
        raise InputError("environment is missing")

    changes = fields.model_dump(exclude_none=True, exclude={"environment", "learners", "steered"})
    for name in _LEAST.keys() & changes.keys():
        Number(name, "", "", 0, _LEAST[name], 3 * MAX_STEPS, (), whole=True).check(changes[name])
    for parameter in (GAMMA, SEED, WEIGHTING):
        if parameter.name in changes:
            changes[parameter.name] = parameter.check(changes[parameter.name])
    episodes = changes.pop("episodes", base.position.episodes)
    steps = changes.pop("steps", base.position.steps if fields.episodes is None else 0)
    if fields.panels is not None:
        changes["panels"] = _panels(fields.panels)
    if fields.hide is not None:
        changes["hide"] = tuple(fields.hide)
    if fields.learners is not None:
        changes["learners"] = _learners(fields.learners)
        changes.setdefault("chosen", min(changes["learners"]))
    scene = replace(base, position=Position(episodes, steps), **changes)

    if scene.chosen not in scene.learners:
        raise InputError(f"chosen must be a learner's number, not {scene.chosen}")
    if scene.task != base.task:
        scene = replace(scene, steered=(), panels=changes.get("panels", scene.overview))
    for i, each in enumerate(fields.steered or [], start=1):
        with about(f"steered[{i}]"):
            scene = scene.with_steered(_steered(scene, _SteeredFields.read(each)))
    if fields.state is not None and fields.state not in listed_states(scene.environment):
        raise InputError(f"state must be one of the environment's, not {fields.state!r:.60}")
    return scene


def _panels(rows: list[list[str]]) -> Panels:
    names = [name for row in rows for name in row]
    if not (rows and all(rows)) or len(set(names)) < len(names):
        raise InputError("panels: there must be a panel in every row, and none twice")
    return tuple(map(tuple, rows))


def _learners(tables: list[Table]) -> dict[int, Learner]:
    if not 1 <= len(tables) <= MAX_LEARNERS:
        raise LimitError(f"learners: there must be 1 to {MAX_LEARNERS}, not {len(tables)}")
    learners = {}
    for place, table in enumerate(tables, start=1):
        with about(f"learners[{place}]"):
            if (number := _NUMBER.check(table.get("number", place))) in learners:
                raise InputError(f"there is already a learner number {number}")
            learners[number] = learner_from({k: v for k, v in table.items() if k != "number"})
    with about("learners"):
        task_of(learners.values())  # refuses a mix of prediction and control
    return dict(sorted(learners.items()))


def _steered_table(scene: Scene, steered: Steered) -> Table:
    if steered.actions:
        return {"episode": steered.episode + 1, "actions": list(steered.actions)}
    numbers = listed_row_numbers(scene.environment)
    return {"episode": steered.episode + 1, "outcomes": [numbers[row] for row in steered.rows]}


def _steered(scene: Scene, fields: _SteeredFields) -> Steered:
    process, rows = scene.environment.process, fields.outcomes or []
    if fields.episode < 1:
        raise InputError(f"episode must be 1 or more, not {fields.episode}")
    if scene.task == CONTROL:
        if rows or not fields.actions or not all(0 <= a < MAX_ACTIONS for a in fields.actions):
            raise InputError("control is steered by actions, each numbered from 0 within its state")
        return Steered(fields.episode - 1, actions=tuple(fields.actions))
    if fields.actions:
        raise InputError("prediction is steered by outcomes, and not by actions")
    if process:
        rows = rows_numbered(scene.environment, rows)
    possible = (
        process
        and rows
        and all(0 <= row < len(process.outcomes) for row in rows)
        and process.source[rows[0]] == process.end
        and all(process.end != process.target[a] == process.source[b] for a, b in pairwise(rows))
    )
    if not possible:
        raise InputError("outcomes do not make an episode of this environment")
    return Steered(fields.episode - 1, tuple(rows))
