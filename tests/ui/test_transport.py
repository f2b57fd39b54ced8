import json
from dataclasses import replace

import numpy as np
import pytest

from tdsim.cli import main
from tdsim.engine.replay import recorder
from tdsim.ui.workbench.player import SPEEDS

SAME_LEARNERS = {
    1: "--algorithm td-lambda --alpha 0.1 --lambda 0.6",
    2: "--algorithm mc --alpha 0.03",
}


def assert_shows_what_the_command_line_prints(app, capsys, episodes):
    assert app.scene.position == (episodes, 0)
    _, *rows = app.view("values").table()
    for number, options in SAME_LEARNERS.items():
        main(f"run --env random-walk --seed 12 --episodes {episodes} {options} --json".split())
        printed = json.loads(capsys.readouterr().out)
        assert {row[0]: row[number] for row in rows} == printed["values"]
        assert app.picture.frame.tracks[number].errors[-1] == printed["rms_error"][-1]


def test_stepping_playing_and_scrubbing_back_match_the_command_line(app, qtbot, capsys):
    app.type("Seed", "12")
    while app.scene.position.episodes < 3:
        app.click("Step")
    assert_shows_what_the_command_line_prints(app, capsys, 3)

    app.choose("Speed", "100 episodes / s")
    app.click("Play")
    qtbot.waitUntil(lambda: app.scene.position.episodes > 30, timeout=20_000)
    app.click("Pause")
    assert_shows_what_the_command_line_prints(app, capsys, app.scene.position.episodes)

    app.click("Reset")
    app.click("+100")
    assert_shows_what_the_command_line_prints(app, capsys, 100)
    app.drag("Timeline", 60, 3)
    assert_shows_what_the_command_line_prints(app, capsys, 3)


def test_playing_step_by_step_shows_what_stepping_shows(app, qtbot):
    app.choose("Speed", "60 steps / s")
    app.click("Play")
    qtbot.waitUntil(lambda: app.scene.position.episodes > 0, timeout=20_000)
    app.click("Pause")
    played, position = app.view("values").table(), app.scene.position
    app.click("Reset")
    while app.scene.position < position:
        app.click("Step")
    assert app.view("values").table() == played


def test_back_undoes_a_step_across_an_episodes_end(app):
    app.click("Episode")
    at_the_end = app.picture.frame.tracks[2].values
    app.click("Back")
    assert app.picture.frame.tracks[2].values.tolist() == [0.5] * 5  # Monte-Carlo still waits
    app.click("Step")
    np.testing.assert_array_equal(app.picture.frame.tracks[2].values, at_the_end)


@pytest.mark.parametrize("speed", [speed.label for speed in SPEEDS[4::2]])
def test_playing_past_the_end_extends_the_run(app, qtbot, speed):
    app.click("+100")
    app.choose("Speed", speed)
    app.click("Play")
    qtbot.waitUntil(lambda: app.scene.position.episodes > 101, timeout=20_000)
    app.click("Pause")
    assert app.find("Timeline").maximum() == app.scene.horizon > 100


def test_play_stops_at_the_limit_and_says_why(app, qtbot, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_STEPS", 3000)
    app.show(replace(app.scene, panels=(("values",),)))  # averages never come near the real limit
    app.choose("Speed", "Fastest")
    app.click("Play")
    qtbot.waitUntil(lambda: not app.bench.player.playing, timeout=20_000)
    assert "at most" in app.window.toast.text()


def test_the_keyboard_drives_the_transport(app):
    app.press("Right", "Right", "Left")
    assert app.scene.position == (0, 1)
    app.press("E", "H")
    assert app.scene.position == (101, 0)
    app.press("Space")
    assert app.bench.player.playing
    app.press("Home")
    assert app.scene.position == (0, 0) and not app.bench.player.playing
