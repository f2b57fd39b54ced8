import json

import pytest

from tdsim.cli import main


class CommandLine:
    def __init__(self, capsys):
        self._capsys = capsys

    def text(self, *words):
        assert main([str(word) for word in words]) == 0
        return self._capsys.readouterr().out

    def json(self, *words):
        return json.loads(self.text(*words, "--json"))

    def complaint(self, *words):
        assert main([str(word) for word in words]) != 0
        printed = self._capsys.readouterr()
        assert printed.out == ""
        assert printed.err.count("\n") == 1
        return printed.err


@pytest.fixture
def tdsim(capsys):
    return CommandLine(capsys)


@pytest.fixture
def check(tmp_path, capsys):
    """Runs `tdsim check` on this source, and gives its exit status and all that it printed."""

    def run(source, options=""):
        if source:
            (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        status = main(["check", str(tmp_path / "mine.py"), *options.split()])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run
