"""`bench compare --try`."""

import json
from types import SimpleNamespace

import pytest

from tests.support.bench_suites import FIX, plain_suite
from threescore.base.errors import UsageError
from threescore.bench.access import Grants
from threescore.bench.compare.changes import edit_home
from threescore.bench.compare.setups import Setup
from threescore.bench.compare.trial import TriedChange, change_to_try, with_change
from threescore.catalog.records import Tokens
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync
from threescore.improve.edits import HooksEdit

COMPACT = "compact-earlier-claude-code"


def to_try(id):
    with open_store() as store:
        sync(store)
        return change_to_try(store, id)


def test_only_b_gets_the_rule(planted_rule, repo, threescore):
    plain_suite(
        "suite",
        "a",
        {"tests/test.sh": "#!/bin/bash\ngrep -c 'a + b' calc.py > /logs/verifier/reward.txt\nexit 0\n"},
    )
    [finding] = threescore("improve", "--json").json["findings"]
    obedient = f"grep -q pnpm AGENTS.md && {FIX}; true"
    finished = threescore(
        "bench",
        "compare",
        "suite",
        "--no-sandbox",
        "--agent-command",
        obedient,
        "--try",
        finding["id"],
        "--json",
    )
    assert f"rule: A has none; B has “{planted_rule}”" in finished.err
    passes = finished.json["measures"]["passes"]
    assert (passes["a"], passes["b"]) == (0, 1)
    assert not (repo / "CLAUDE.md").exists()


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_setting_goes_into_the_fresh_home_and_short_tasks_get_a_warning(
    long_session, tmp_path, threescore, is_applied
):
    if is_applied:
        threescore("improve", "apply", COMPACT, "--yes")
    [change] = with_change(Setup("claude-code"), to_try(COMPACT)).changes
    (tmp_path / "fresh").mkdir()
    edit_home([change], tmp_path / "fresh")
    assert json.loads((tmp_path / "fresh/.claude/settings.json").read_text()).keys() == {"autoCompactWindow"}

    short, long = (
        SimpleNamespace(tokens=Tokens(input=50, cache_read=900_000, cache_write=size, output=9))
        for size in (20_000, 300_000)
    )
    assert "Short tasks will not show it" in next(change.limits())
    assert "too short for the change to matter: 2 of 3 attempts" in next(change.limits([short, short, long]))
    assert list(change.limits([short, long, long])) == []
    with pytest.raises(UsageError, match="both arms would"):
        with_change(Setup("claude-code", grants=Grants(home=tmp_path / "fresh")), to_try(COMPACT))


def test_summaries_are_the_hooks_and_only_for_their_agent():
    tried = TriedChange("summaries-codex", "summaries", ["codex"], [HooksEdit("hooks.json", "codex")], 0)
    assert with_change(Setup("codex"), tried).hooks
    with pytest.raises(UsageError, match="a change to codex"):
        with_change(Setup("claude-code"), tried)


def test_a_fresh_start_cannot_be_tried(sit):
    session = sit().ask("add a discount field to the cart", calls=10, tokens=10_000).pause(120)
    session.ask("add a login page with a form", calls=25, files="login").save()
    with pytest.raises(UsageError, match="never held"):
        to_try("fresh-start")
