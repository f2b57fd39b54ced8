import subprocess
import sys
from concurrent.futures import CancelledError
from functools import partial

import pytest

from tdsim import api
from tdsim.files import large
from tdsim.files.environments import read_either
from tdsim.files.large import read_in_child, write_in_child
from tdsim.files.saved.documents import open_document, save_document
from tdsim.files.tables.columns import PROCESS, UnplacedColumns
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tests.support import data

EPISODES = "# mine\n" + "é,0,B,1\nB,0\n" * 100_000


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen

    def noted(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", noted)
    return started


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr(large, "_MOST_BYTES", 0)


def saved(tmp_path, text):
    (path := tmp_path / "file.csv").write_text(text, encoding="cp1252")
    return path


def test_large_episodes_are_read_saved_and_opened_whole_by_children(tmp_path, children):
    shares, path = [], tmp_path / "scene.tdsim"
    environment = read_in_child(read_either, saved(tmp_path, EPISODES), shares.append)
    assert len(shares) > 2 and shares == sorted(shares)
    write_in_child(partial(save_document, Scene.of(environment).at(7), path), environment)
    scene = read_in_child(open_document, path)
    assert len(children) == 3
    assert scene.position == (7, 0) and EPISODES in path.read_text(encoding="utf-8")
    values = api.run(scene.environment, Learner("mc", "1/N")).values
    assert values == pytest.approx([1, 0.5])


def test_small_and_missing_files_need_no_child(tmp_path, children):
    assert read_in_child(read_either, saved(tmp_path, "A,1\n")).states == ("A",)
    with pytest.raises(InputError, match="cannot be read"):
        read_in_child(read_either, tmp_path / "missing.csv")
    assert not children


def test_unplaced_columns_in_a_child_can_be_chosen(tmp_path, all_are_large):
    path = saved(tmp_path, "von,nach,Chance,Lohn\nA,A,0.75,1\nA,end,0.25,1\n")
    with pytest.raises(UnplacedColumns, match=r"^file\.csv: line 1") as doubt:
        read_in_child(read_either, path)
    assert doubt.value.names == ("von", "nach", "Chance", "Lohn")
    chosen = PROCESS, {role: column for column, role in enumerate(PROCESS.required)}
    environment = read_in_child(partial(read_either, chosen=chosen), path)
    assert api.true_values(environment) == pytest.approx([4])


def test_errors_in_a_child_keep_their_messages(tmp_path, all_are_large):
    with pytest.raises(InputError, match=r"^file\.csv: line 2: 'x' stands where a") as caught:
        read_in_child(read_either, saved(tmp_path, "A,1\nA,x\n"))
    assert caught.value.line == 2
    assert caught.value.cause == "'x' stands where a reward should, but is not a finite number"
    with pytest.raises(InputError, match=r"^file\.csv: line 2: the probability 2 is more than 1"):
        read_in_child(read_either, saved(tmp_path, "s,next,probability,r\nA,end,2,0\n"))
    scene = Scene.of(data("A,1"))
    with pytest.raises(InputError, match="could not be written"):
        write_in_child(
            partial(save_document, scene, tmp_path / "no" / "a.tdsim"), scene.environment
        )


def test_giving_up_stops_the_child(tmp_path, children):
    def give_up(share):
        raise CancelledError

    with pytest.raises(CancelledError):
        read_in_child(read_either, saved(tmp_path, EPISODES), give_up)
    assert children[0].returncode is not None


@pytest.mark.parametrize("fault", ["dies", "cannot start"])
def test_without_a_child_work_is_still_saved(tmp_path, monkeypatch, all_are_large, fault):
    if fault == "dies":
        monkeypatch.setattr(large, "__name__", "no_such_module")
    else:
        monkeypatch.setattr(sys, "executable", str(tmp_path / "no such program"))
    scene, path = Scene.of(data("A,1")).at(3), tmp_path / "a.tdsim"
    write_in_child(partial(save_document, scene, path), scene.environment)
    assert open_document(path).position == (3, 0)
    with pytest.raises(InputError, match="cut short"):
        read_in_child(open_document, path)


class Meddler:
    """Does what another thread might, in the middle of the environment's being sent."""

    def __reduce__(self):
        assert self.environment.source_of_row.any()
        return str, ()


def test_an_environment_may_be_used_while_it_is_sent(all_are_large):
    meddler, environment = Meddler(), data("A,1")
    meddler.environment, vars(environment)["title"] = environment, meddler
    write_in_child(partial(repr, environment), environment)
    assert "source_of_row" in vars(environment)
