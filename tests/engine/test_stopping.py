"""Work that would take minutes ends when it is stopped."""

import signal
import subprocess
import sys
from concurrent.futures import CancelledError
from threading import Timer

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.averages import Averager
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.simulation import Simulation
from tdsim.model.arrays import Index
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import of_tape
from tdsim.model.processes.tape import Episode, tape_of
from tdsim.model.stopping import Stop

EVERY_TRACE_LIVES = Learner("td-lambda", 1e-6, lam=1.0)


def one_long_episode():
    """Two million steps round 2,000 states."""
    states = (np.arange(2_000_000) % 2_000).astype(Index)
    return of_tape("", [*map(str, range(2_000))], tape_of([Episode(states, np.ones(len(states)))]))


def assert_stops(work):
    stop = Stop()
    timer = Timer(0.2, stop.request)
    timer.start()
    with pytest.raises(CancelledError):
        stop.run(work)
    timer.join()


def test_a_learner_stops_in_the_middle_of_an_episode(both_ways):
    environment = one_long_episode()
    replayer = replayer_for(environment, 1.0, EVERY_TRACE_LIVES)
    replayer.load()
    assert_stops(lambda: replayer.replay(environment.data, np.array([1])))


def test_a_sweep_stops_in_the_middle_of_an_episode():
    with interpreter_limit(-1):
        api.sweep(api.environment("ab"), EVERY_TRACE_LIVES)
    environment = one_long_episode()
    assert_stops(lambda: api.sweep(environment, EVERY_TRACE_LIVES, alpha=[1e-6, 2e-6]))


@pytest.mark.parametrize("learner", [Learner("dp"), Learner("td0", updates="batch")])
def test_a_solver_stops(learner):
    walk = api.environment("random-walk", length=41)
    assert_stops(lambda: api.run(walk, learner, episodes=40_000, runs=50))


def test_averages_that_were_stopped_are_not_remembered():
    scene, averager, stop = Scene.of(api.environment("random-walk")), Averager(), Stop()

    def stopped_midway():
        stop.request()
        averager.averages([(scene, scene.learner)])

    with pytest.raises(CancelledError):
        stop.run(stopped_midway)
    assert averager.averages([(scene, scene.learner)])[0].mean[0] == pytest.approx(0.2357, abs=1e-4)
    averager.close()


def test_a_simulation_gives_the_same_frames_after_being_stopped():
    scene = Scene.of(api.environment("random-walk", length=1999)).with_learner(1, EVERY_TRACE_LIVES)
    simulation = Simulation()
    assert_stops(lambda: simulation.frame(scene.at(10)))
    light = scene.with_learner(1, Learner("td0")).at(1)
    assert np.array_equal(
        simulation.frame(light).track.values, Simulation().frame(light).track.values
    )


INTERRUPTED = """
import signal, sys, threading
from tdsim import cli
from tdsim.engine.replay.sampling_replayer import SamplingReplayer

replay = SamplingReplayer.replay
def replay_and_interrupt(*arguments, **options):
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    return replay(*arguments, **options)
SamplingReplayer.replay = replay_and_interrupt
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(cli.main(sys.argv[1:]))
"""


def test_ctrl_c_stops_the_command_line():
    words = "run --env random-walk --set length=1999 --episodes 10 --algorithm td-lambda --lambda 1"
    command = [sys.executable, "-c", INTERRUPTED, *words.split()]
    ended = subprocess.run(command, capture_output=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (128 + signal.SIGINT, b"", b"")
