import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tdsim.engine.compiling import cache
from tdsim.engine.compiling.cache import DIRECTORY_VARIABLE
from tests.support import ROOT

LEARN_COMPILED = """
from tdsim import api
from tdsim.engine.compiling.compiler import Kernel
from tdsim.model.processes.environment import of_data
from tdsim.model.learning.learner import Learner
Kernel.interpreter_limit = -1
print(api.run(of_data("", [("A", [1.0])]), Learner("td0", 0.5)).values[0])
"""


def test_a_change_to_a_helper_in_another_file_is_never_served_stale(tmp_path):
    shutil.copytree(ROOT / "tdsim", tmp_path / "tdsim", ignore=shutil.ignore_patterns("*.pyc"))
    environment = {**os.environ, DIRECTORY_VARIABLE: str(tmp_path / "cache")}

    def learn():
        command = [sys.executable, "-B", "-c", LEARN_COMPILED]
        return float(subprocess.check_output(command, cwd=tmp_path, env=environment))

    assert learn() == 0.5
    helper = tmp_path / "tdsim" / "model" / "learning" / "memory.py"
    source = helper.read_text(encoding="utf-8")
    helper.write_text(source.replace("before + step_size", "before - step_size"), encoding="utf-8")
    assert learn() == -0.5


ERROR_COMPILED = """
from tdsim import api
from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.replay import replayer_for
Kernel.interpreter_limit = -1
replayer = replayer_for(api.environment("random-walk"), 1.0, api.Learner())
print(replayer.error(replayer.start.values, 0))
"""


def test_a_damaged_cache_heals_itself(tmp_path):
    def check_error():
        environment = {**os.environ, DIRECTORY_VARIABLE: str(tmp_path)}
        printed = subprocess.check_output([sys.executable, "-c", ERROR_COMPILED], env=environment)
        assert float(printed) == pytest.approx(0.2357, abs=1e-4)

    check_error()
    [index], [code] = tmp_path.rglob("*.nbi"), tmp_path.rglob("*.nbc")
    index.write_bytes(index.read_bytes()[:40])
    check_error()
    code.write_bytes(code.read_bytes().replace(b"\0\0\0\0", b"\xff\0\xff\0"))
    check_error()
    healed = code.stat().st_mtime_ns
    check_error()
    assert code.stat().st_mtime_ns == healed


def test_a_folder_that_refuses_files_is_tried_once_and_replaced(tmp_path, monkeypatch):
    tried = []

    def refuse(path, *arguments, **options):
        tried.append(path.parent)
        raise PermissionError

    monkeypatch.setenv(DIRECTORY_VARIABLE, str(tmp_path))
    monkeypatch.setattr(Path, "open", refuse)
    directory = cache.cache_directory.__wrapped__()
    assert tried == [tmp_path]
    assert directory != tmp_path and directory.is_dir()
