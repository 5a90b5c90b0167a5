import json

import pytest

OWN = '{\n  // mine\n  "statusLine": {"type": "command", "command": "my-line"}\n}\n'


@pytest.fixture
def settings(home):
    (home / ".copilot").mkdir()
    return home / ".copilot/settings.json"


def test_it_is_added_to_the_settings_and_taken_out_again(threescore, settings):
    settings.write_text('{"theme":"dark"}')
    assert "Installed in Copilot CLI." in threescore("install", "copilot-cli", "--yes").out
    assert " hook copilot-cli statusLine " in json.loads(settings.read_text())["statusLine"]["command"]
    assert "statusLine" not in (settings.parent / "hooks/threescore.json").read_text()
    threescore("uninstall", "--yes")
    assert settings.read_text() == '{"theme":"dark"}'


@pytest.mark.parametrize("name", ["settings.json", "config.json"])
def test_the_users_own_stays(threescore, settings, name):
    own = settings.with_name(name)
    own.write_text(OWN)
    threescore("install", "copilot-cli", "--yes")
    assert list(own.parent.glob("*.json")) == [own] and own.read_text() == OWN
    assert "status line of your own" in threescore("doctor").out
    threescore("uninstall", "--yes")
    assert own.read_text() == OWN


def test_hooks_without_it_are_no_problem(threescore, settings):
    threescore("install", "copilot-cli", "--yes")
    settings.unlink()
    checked = threescore("doctor")
    assert checked.code == 0 and "The status line is not installed." in checked.out
