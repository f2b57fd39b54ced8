import configparser
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest

from tdsim.cli import main

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's folders")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return tmp_path


def desktop_entry(home):
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(home / "applications/tdsim.desktop", encoding="utf-8")
    return entry["Desktop Entry"]


@on_linux
def test_the_desktop_entry_starts_tdsim_and_claims_its_files(home):
    assert main(["shortcut"]) == 0
    entry = desktop_entry(home)
    started = subprocess.run(
        entry["Exec"].replace("%f", "--version"), shell=True, capture_output=True
    )
    assert started.stdout.startswith(b"tdsim 0.")
    file_type = (home / "mime/packages/tdsim.xml").read_text()
    assert f'type="{entry["MimeType"].rstrip(";")}"' in file_type and '"*.tdsim"' in file_type
    assert (home / f"icons/hicolor/256x256/apps/{entry['Icon']}.png").exists()


@on_linux
def test_an_awkward_path_is_quoted_as_the_desktop_entry_specification_says(home, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my course/100%/$5/python")
    main(["shortcut"])
    assert desktop_entry(home)["Exec"].startswith(r'"/my course/100%%/\\$5/python" ')


@on_linux
def test_removing_the_shortcut_leaves_other_programs_alone(home):
    main(["shortcut"])
    (home / "applications/other.desktop").touch()
    assert main(["shortcut", "--remove"]) == 0
    assert list(home.rglob("*tdsim*")) == []
    assert (home / "applications/other.desktop").exists()


@on_linux
def test_a_folder_that_cannot_be_written_is_named(home, capsys):
    (home / "applications").touch()
    assert main(["shortcut"]) == 2
    assert "applications cannot be changed" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")
def test_the_mac_bundle_starts_tdsim_and_claims_its_files(home, monkeypatch):
    contents = home / "Applications/tdsim.app/Contents"
    monkeypatch.setattr(sys, "platform", "darwin")
    main(["shortcut"])
    bundle = plistlib.loads((contents / "Info.plist").read_bytes())
    program = contents / "MacOS" / bundle["CFBundleExecutable"]
    assert subprocess.check_output([program, "--version"]).startswith(b"tdsim 0.")
    assert bundle["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["tdsim"]
    assert (contents / "Resources" / bundle["CFBundleIconFile"]).read_bytes().startswith(b"icns")
    main(["shortcut", "--remove"])
    assert list((home / "Applications").iterdir()) == []


def test_on_windows_the_message_names_the_installer(home, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["shortcut"]) == 2
    assert "installer" in capsys.readouterr().err
