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
