import pytest

from threescore.base.errors import ThreescoreError
from threescore.base.settings import load_settings


@pytest.fixture
def settings_with(home, monkeypatch):
    monkeypatch.setenv("THREESCORE_HOME", str(home))

    def load(text, encoding="utf-8"):
        (home / "settings.toml").write_bytes(text.encode(encoding))
        return load_settings()

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_read_as_windows_saves_it(settings_with, encoding):
    assert settings_with("# é\r\n[run]\r\nkeep_days = 3\r\n", encoding).run_keep_days == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[run]\nkeep_day = 3", "Did you mean run.keep_days"),
        ("[run]\nkeep_days = '3'", "a whole number"),
        ("[advice]\nwhen = 'never'", "sparing, always, off"),
        ("[run", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_a_mistake_is_named(settings_with, text, words):
    with pytest.raises(ThreescoreError, match=words):
        settings_with(text)
