"""Everything in docs/formats.md is run. Its outputs were worked out by hand."""

import json
import re
import tomllib

import pytest

from tdsim.cli import main
from tdsim.files.places import resource
from tdsim.files.saved.embedding import embed
from tdsim.files.saved.environment_fields import restore
from tests.support import ROOT

PAGE = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")


def test_the_page_shows_every_example_file_as_it_is():
    shown = dict(re.findall(r"^`(\S+)`\n```text\n(.*?)```", PAGE, re.M | re.S))
    files = (path for path in resource("examples").iterdir() if path.suffix in (".csv", ".txt"))
    assert shown == {path.name: path.read_text(encoding="utf-8") for path in files}


@pytest.mark.parametrize(("command", "output"), re.findall(r"^\$ tdsim (.*)\n(.*)", PAGE, re.M))
def test_commands_print_what_the_page_says(command, output, capsys, monkeypatch):
    monkeypatch.chdir(resource("examples"))
    assert main(command.split()) == 0
    [(key, expected)] = json.loads(output).items()
    printed = json.loads(capsys.readouterr().out)[key]
    assert {state: printed[state] for state in expected} == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("text", "states"),
    [*zip(re.findall(r"```toml\n(.*?)```", PAGE, re.S), (5, 2, 2, 9), strict=True)],
)
def test_embedded_examples_open(text, states):
    environment = restore(tomllib.loads(text)["environment"])
    assert environment.end == states
    assert embed(restore(embed(environment))) == embed(environment)
