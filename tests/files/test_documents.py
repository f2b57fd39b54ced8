import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsim.engine.analysis.steering import crossroads
from tdsim.engine.simulation import Simulation
from tdsim.files.csv_export import save_csv
from tdsim.files.saved.documents import open_document, parse_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Series, Study
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.errors import InputError
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.learner import Learner, OwnCode

SCENE = 'format = 1\n[scene]\nenvironment = { name = "random-walk" }\n'
LESSON = """format = 1
[lesson]
title = "T"
scene = { environment = { name = "loop" } }
[[lesson.pages]]
title = "P"
"""
WALK = Scene.of(built_in("random-walk"))


def reopened(document, folder):
    save_document(document, folder / "saved.tdsim")
    return open_document(folder / "saved.tdsim")


@st.composite
def scenes(draw):
    scene = Scene.of(
        built_in(draw(st.sampled_from(list(RECIPES)))), draw(st.integers(0, 2**32 - 1))
    )
    learner = Learner(
        draw(st.sampled_from(list(ALGORITHMS))), *draw(st.tuples(*[st.floats(0, 1)] * 2))
    )
    return replace(
        scene.at(draw(st.integers(0, 30)), draw(st.integers(0, 3))),
        gamma=draw(st.floats(0, 1)),
        learners={3: Learner.from_options(learner.options)},
        chosen=3,
        state=draw(st.sampled_from((None, *scene.environment.states))),
        log_error=draw(st.booleans()),
        surfaces=draw(st.booleans()),
    )


@given(scenes())
def test_a_scene_comes_back_equal(tmp_path_factory, scene):
    assert reopened(scene, tmp_path_factory.getbasetemp()) == scene


def test_a_steered_scene_comes_back_with_the_same_numbers(tmp_path):
    scene, simulation = WALK.at(2), Simulation()
    for _ in range(2):
        scene = crossroads(simulation.frame(scene)).options[1].taken(scene)
    scene = scene.at(9)
    values = Simulation().frame(reopened(scene, tmp_path)).track.values
    np.testing.assert_array_equal(values, simulation.frame(scene).track.values)
    assert not np.array_equal(values, simulation.frame(WALK.at(9)).track.values)


def test_a_study_comes_back_equal(tmp_path):
    series = (Series(Learner("n-step"), (0.1, "1/N"), (1, 8)), Series(Learner("dp", initial=2)))
    study = Study(built_in("student"), 0.7, series, "curves", 12, 7, 5, "Pub", every_alpha=True)
    assert reopened(study, tmp_path) == study


@pytest.mark.parametrize(("name", "algorithm"), [("random-walk", "td0"), ("cliff", "sarsa")])
def test_a_scene_keeps_the_name_of_a_students_file_and_not_its_code(tmp_path, name, algorithm):
    mine = Learner(algorithm, code=OwnCode(Path("mine.py"), "raise SystemExit"))
    scene = Scene.of(built_in(name)).with_learner(1, mine)
    assert reopened(scene, tmp_path).learner.code == OwnCode(Path("mine.py"))


def test_a_failed_save_says_so_and_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "scene.tdsim"
    save_document(WALK, path)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="could not be written: No space left"):
        save_document(WALK.at(5), path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_saving_again_keeps_a_files_permissions_and_respects_them(tmp_path, monkeypatch):
    save_document(WALK, path := tmp_path / "scene.tdsim")
    path.chmod(0o600)
    mode = path.stat().st_mode
    save_document(WALK.at(5), path)
    assert path.stat().st_mode == mode
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write to anything
    with pytest.raises(InputError, match="could not be written: it is read-only"):
        save_document(WALK, path)
    assert open_document(path).position.episodes == 5
    assert list(tmp_path.iterdir()) == [path]


def test_saving_over_a_file_that_another_program_holds_says_so(tmp_path, monkeypatch):
    def refuse_as_windows_does(draft, target):
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    save_document(WALK.at(5), path := tmp_path / "a.tdsim")
    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", refuse_as_windows_does)
    with path.open("rb"), pytest.raises(InputError, match="another program has it open"):
        save_document(WALK, path)
    assert open_document(path).position.episodes == 5
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_a_windows_editor_opens(tmp_path, encoding):
    path = tmp_path / "lesson.tdsim"
    path.write_bytes(LESSON.replace('"T"', '"Café"').replace("\n", "\r\n").encode(encoding))
    assert open_document(path).title == "Café"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "format is missing"),
        ("format = 3\n[scene]", "format 3 is newer than this tdsim"),
        ('format = "1"', "format must be a whole number"),
        ("format = 1\n[scene\n", "not valid TOML.*line 2"),
        ("format = 1\n[sceen]", "not sceen"),
        ("format = 1\nscene = 3", "scene: should be a table"),
        ("format = 1\n[scene]", "scene: environment is missing"),
        (SCENE + "gama = 0.5", "no field 'gama'; did you mean gamma"),
        (SCENE + 'gamma = "high"', "gamma should be a valid number, not 'high'"),
        (SCENE + "gamma = nan", "gamma should be a finite number"),
        (SCENE + "gamma = 2", "gamma must be a number from 0 to 1"),
        (SCENE + "episodes = -1", "episodes must be a whole number from 0"),
        (SCENE + "horizon = 0", "horizon must be"),
        (SCENE + "chosen = 4", "chosen must be a learner's number"),
        (SCENE + 'state = "Z"', "state must be one of"),
        (SCENE + 'panels = ["values"]', r"panels\[1\] should be a valid list"),
        (SCENE + "panels = [[]]", "a panel in every row"),
        (SCENE + "learners = []", "1 to 4, not 0"),
        (SCENE + "learners = [{}, { alpha = 2 }]", r"learners\[2\]: alpha must be"),
        (SCENE + "learners = [{ lambda = 0.5 }]", "td0 does not use lambda"),
        (SCENE + "learners = [{ number = 2 }, {}]", "already a learner number 2"),
        (SCENE + "steered = [{ episode = 1, outcomes = [10, 0] }]", r"steered\[1\]: outcomes"),
        (LESSON + 'text = "{{ nonsense() }}"', r"pages\[1\]: text: .*no function nonsense"),
        (LESSON + 'text = "{{ value(S) }}"', "S needs quotes"),
        (LESSON + "text = '{{ __import__(\"os\").getcwd() }}'", "no function|only arithmetic"),
        (LESSON + 'controls = ["1.n"]', "controls: a control must be"),
        (LESSON + 'question = { prompt = "?", why = "!" }', "question: give either"),
        (LESSON + 'question = { prompt = "?" }', "question: why is missing"),
    ],
)
def test_a_mistake_is_named_with_its_field(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_document(text)


def test_a_damaged_file_opens_or_is_refused_but_never_crashes(tmp_path):
    save_document(WALK.at(3, 2), tmp_path / "whole.tdsim")
    text = (tmp_path / "whole.tdsim").read_text(encoding="utf-8")
    refused = 0
    for cut in range(len(text)):
        for damaged in (text[:cut], text[:cut] + text[cut + 1 :]):
            try:
                assert isinstance(parse_document(damaged), Scene)
            except InputError:
                refused += 1
    assert refused > len(text)


def test_csv_text_is_never_a_formula_and_numbers_stay_numbers(tmp_path):
    save_csv(
        [("=1+1", " @a", "-1+x", "λ, too", "-2", -0.5, float("nan"), None)], tmp_path / "a.csv"
    )
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "'=1+1,' @a,'-1+x,\"λ, too\",-2,-0.5,,\n"
