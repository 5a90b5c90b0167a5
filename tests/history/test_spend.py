from datetime import UTC, datetime

import pytest

from tests.support.logs.aider import AiderLog
from tests.support.logs.claude_code import ClaudeLog
from threescore.base.errors import UsageError
from threescore.history.reports.cost_filters import CostFilters, accounts_named, models_named
from threescore.history.reports.cost_groups import distinct_endings
from threescore.history.reports.cost_report import cost_report
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync

READ, WRITE = 0.3e-6, 3.75e-6


def report(by, model=None, account=None):
    with open_store() as store:
        sync(store)
        chosen = {"models": models_named(store, model), "accounts": accounts_named(store, account)}
        return cost_report(store, CostFilters(scripted=True, **chosen), by)


def dollars(by, **filters):
    return {row.name: row.known_cost_usd for row in report(by, **filters).rows}


def use(log, name, given, read, write):
    log.last_call = f"toolu-{len(log.records)}"
    block = {"type": "tool_use", "id": log.last_call, "name": name, "input": given}
    return log.wait(seconds=1).reply(0, read, 20, cache_write=write, blocks=[block]).wait(seconds=1)


@pytest.fixture
def session(home):
    """A file of 10,000 tokens is written, read once, and written again after a pause."""
    log = ClaudeLog(home).prompt("fix the cart")
    use(log, "Read", {"file_path": "/home/dev/shop/cart.py"}, 0, 20_000).result("x = 1\n" * 6_500)
    use(log, "mcp__jira__get", {}, 20_000, 10_020).result("word " * 800)
    log.reply(0, 30_020, 5, cache_write=1_020).wait(minutes=20)
    return log.prompt("and the tax").reply(0, 0, 5, cache_write=31_050).save()


def test_a_file_pays_for_its_write_its_read_and_the_rebuild(session):
    expected = pytest.approx(10_000 * (2 * WRITE + READ), rel=0.01)
    assert dollars("cause")["files"] == expected
    assert dollars("tool")["Read"] == expected
    assert dollars("file")["/home/dev/shop/cart.py"] == expected
    assert dollars("tool")["mcp:jira"] == pytest.approx(1_020 * 2 * WRITE, rel=0.02)
    [rebuild] = report("cause").rebuilds
    assert (rebuild.cause, rebuild.count) == ("idle", 1)
    assert rebuild.extra_usd == pytest.approx(31_040 * (WRITE - READ), rel=0.01)


def test_the_causes_outlive_the_log(session):
    before = dollars("cause")
    session.path.unlink()
    with open_store() as store:
        store.db.execute("UPDATE sessions SET stale_at = 0")
    assert dollars("cause") == before


def test_a_fork_pays_for_the_file_that_it_inherited(home, session):
    before = dollars("cause")
    fork = ClaudeLog(home, start=session.now).wait(seconds=9)
    fork.records = [{**record, "sessionId": fork.session} for record in session.records]
    session.wait(seconds=1).prompt("thanks").save()
    fork.prompt("try another way").reply(0, 31_050, 5, cache_write=10).save()
    assert dollars("cause")["files"] - before["files"] == pytest.approx(10_000 * READ, rel=0.01)


def test_a_compaction_whose_call_is_not_logged_makes_a_floor(session):
    assert report("cause").total.cost_usd
    session.wait(seconds=1).compact().wait(seconds=1).reply(0, 19_000, 5, cache_write=2_000).save()
    found = report("cause")
    assert (found.total.price[0], found.unexplained[-1].name) == ("≥", "uncounted")


def test_a_count_from_the_start_of_a_long_reply_makes_a_floor(home):
    log = ClaudeLog(home).prompt("go").reply(9_000, 0, 2, blocks=[{"type": "text", "text": "word " * 2_000}])
    log.wait(seconds=1).prompt("more").reply(12_000, 0, 5).save()
    assert [row.name for row in report("cause").rows if row.is_floor] == ["output"]
    total = report("cause").total
    assert total.cost_usd == total.known_cost_usd, "scripts that read the total must still get a number"


def test_an_agent_without_calls_says_why_it_is_unexplained(home, monkeypatch):
    monkeypatch.setenv("AIDER_CHAT_HISTORY_FILE", str(AiderLog(home).ask("fix it").save().path))
    assert [row.name for row in report("cause").unexplained] == ["not-recorded"]


def test_accounts_and_models_are_rows_and_filters(home, monkeypatch):
    ClaudeLog(home).prompt("go").reply(100_000, 0, 0).save()
    ClaudeLog(home / "work").prompt("go on").reply(100_000, 0, 0, model="claude-opus-4-8").save()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{home}/.claude")
    dollars("day")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{home}/work/.claude")
    assert dollars("account") == {"~/.claude": 0.3, "~/work/.claude": 0.5}
    assert dollars("account", account=f"{home}/.claude") == {"~/.claude": 0.3}
    assert sum(dollars("cause", account="work").values()) == pytest.approx(0.5)
    assert dollars("kind", model="opus")["input"] == 0.5
    with pytest.raises(UsageError, match="Choose from: claude-opus-4-8, claude-sonnet"):
        report("day", model="gpt")


def test_a_week_is_named_by_its_monday(home):
    for day in (1, 2, 8):
        ClaudeLog(home, start=datetime(2026, 3, day, tzinfo=UTC)).ask(f"fix bug {day}").save()
    assert (list(dollars("week")), list(dollars("month"))) == (["2026-02-23", "2026-03-02"], ["2026-03"])


def test_repositories_of_one_name_are_told_apart(home):
    for folder in ("/ann/code/cli", "/bob/code/cli", "/bob/cli", "/bob/api"):
        ClaudeLog(home, folder=folder).ask(f"fix {folder}").save()
    assert set(dollars("repo")) == {"ann/code/cli", "bob/code/cli", "bob/cli", "api"}
    with open_store() as store:
        assert [row.detail for row in cost_report(store, CostFilters(repo="bob/cli"), "repo").rows] == [
            "/bob/cli"
        ]
    assert distinct_endings(["a/b", "x/a/b"]) == {"a/b": "a/b", "x/a/b": "x/a/b"}


def test_the_post_mortem_says_why(session, threescore):
    text = " ".join(threescore("cost", "--session", session.session).out.split())
    assert "4 calls carried" in text
    assert "The cache was rebuilt 1 time after a pause" in text
    assert "shop/cart.py" in text
    assert text.count("subscription") == 1


def test_the_post_mortem_lists_the_calls_for_scripts(session, threescore):
    answer = threescore("cost", "--session", session.session, "--json").json
    assert [(call["contextTokens"], call["rebuild"]) for call in answer["calls"]] == [
        *[(tokens, None) for tokens in (20_000, 30_020, 31_040)],
        (31_050, "idle"),
    ]
    for parts in ("calls", "rows", "turns"):
        spent = sum(part["costUsd"] for part in answer[parts])
        assert spent == pytest.approx(answer["total"]["costUsd"], abs=1e-5)


def test_an_empty_report_advises_only_what_would_help(session, threescore):
    assert "--since all" in threescore("cost", "--since", "2999-01-01").err
    assert "--since" not in threescore("cost", "--since", "all", "--branch", "other").err


def test_a_windows_file_is_one_row_however_it_is_spelt(home):
    log = ClaudeLog(home, folder="c:\\code\\shop").prompt("go")
    for number, path in enumerate(["C:\\code\\shop\\cart.py", "c:/code/shop/cart.py"], 1):
        use = {"type": "tool_use", "id": f"read-{number}", "name": "Read", "input": {"file_path": path}}
        log.wait(seconds=1).reply(9_000 + 200 * number, 0, 5, blocks=[use]).last_call = use["id"]
        log.result("x" * 700)
    log.wait(seconds=1).reply(9_600, 0, 5).save()
    assert [row.name for row in report("file").rows if "cart" in row.name] == ["C:/code/shop/cart.py"]
