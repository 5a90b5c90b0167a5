from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.codex import CodexLog
from threescore.base.errors import UsageError
from threescore.base.folders import data_folder
from threescore.history.reports.filters import Filters, parse_day
from threescore.history.reports.tasks import list_tasks
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@pytest.fixture
def history(home):
    ClaudeLog(home, start=days_ago(40)).ask("tidy up").ask("not like that").save()
    ClaudeLog(home, start=days_ago(3)).ask("src/mw/rate_limit.go, 100 rps burst 20, tests must pass").save()
    ClaudeLog(home, start=days_ago(2)).prompt("nightly job", promptSource="sdk").reply().save()
    loop = CodexLog(home, start=days_ago(1), folder="/gone/api", branch="next").ask("fix the discount")
    for _ in range(4):
        loop.ask("still broken")
    loop.save()


def test_pulse_counts_the_last_30_days_without_scripts(history, threescore):
    pulse = threescore("--json").json
    assert (pulse["tasks"], pulse["firstTryWins"], pulse["reworkLoops"], pulse["scriptedTasksLeftOut"]) == (
        2,
        1,
        1,
        1,
    )
    assert pulse["firstTryRateBefore"]["percent"] == 0
    assert threescore("pulse", "--json", "--scripted", "--since", "all").json["tasks"] == 4


def test_pulse_leads_with_wins_and_quotes_the_user(history, threescore):
    lines = threescore(env={"COLUMNS": 60}).out.splitlines()
    assert lines[2] == "First-try wins  50%"
    assert any("You wrote" in line and ("the discount" in line or "still broken" in line) for line in lines)
    assert max(map(len, lines)) <= 60


@pytest.mark.parametrize("report", ["pulse", "tasks", "cost", "improve", "savings"])
def test_without_logs_every_report_says_where_it_looked(threescore, report):
    said = threescore(report, "--since", "all").err
    assert "No agent logs found" in said and "settings.toml" in said and "--since all" not in said


def test_a_long_table_of_days_says_at_its_top_that_the_earliest_are_left_out(home, threescore):
    for days in range(42):
        ClaudeLog(home, start=days_ago(days + 1)).ask("fix it").save()
    lines = threescore("cost", "--since", "all").out.splitlines()
    assert lines[3] == "2 earlier days in --csv"


def test_tasks_are_listed_oldest_first(history, threescore):
    tasks = threescore("tasks", "--json").json
    assert [(task["asks"], task["firstTryWin"], task["reworkLoop"]) for task in tasks] == [
        *((2, False, False), (1, True, False), (1, True, False), (5, False, True))
    ]


@pytest.mark.parametrize(
    ("filters", "asks"),
    [
        ({"repo": "api"}, [5]),
        ({"repo": "/home/dev/shop"}, [2, 1]),
        ({"branch": "next"}, [5]),
        ({"agent": "claude-code"}, [2, 1]),
        ({"since": days_ago(3).date(), "until": days_ago(3).date()}, [1]),
        ({"repo": "' OR 1 --"}, []),
    ],
)
def test_filters(history, filters, asks):
    with open_store() as store:
        sync(store)
        assert [task.asks for task in list_tasks(store, Filters(**filters))] == asks


def test_days_are_the_users_own(home, threescore):
    ClaudeLog(home, start=datetime(2026, 3, 2, 23, tzinfo=UTC)).ask("fix it").save()
    on_the_third = ("--json", "--since", "2026-03-03")
    assert [threescore(*on_the_third, env={"TZ": zone}).json["tasks"] for zone in ("UTC", "JST-9")] == [0, 1]


def test_dates():
    assert (parse_day("all"), parse_day("1d"), parse_day("2026-03-01")) == (
        None,
        date.today(),
        date(2026, 3, 1),
    )
    assert parse_day("2w") == parse_day("14d")
    for wrong in ("yesterday", "01/02/2026", "0d", "0001-01-01"):
        with pytest.raises(UsageError, match="such as 2026-03-01"):
            parse_day(wrong)


def test_no_sync_reads_no_log(history, threescore):
    assert threescore("tasks", "--json", "--no-sync").json == []


@pytest.mark.parametrize(
    "command", [(), ("tasks",), ("export",), ("cost", "--by", "task"), ("tasks", "--json")]
)
def test_control_characters_never_reach_the_terminal(home, threescore, command):
    hostile = "\u202e[bold red]it \x1b]0;owned\x07 \x9b2J fix"
    ClaudeLog(home, start=days_ago(1), folder=f"/gone/{hostile}").ask(hostile).command("ls").save()
    shown = threescore(*command, env={"COLUMNS": 140}).out
    assert "[bold red]it" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_without_logs_it_says_where_it_looked_and_shows_the_sample(threescore):
    done = threescore()
    assert "~/.claude" in done.err
    assert "sample history (not your data)" in done.out
    assert threescore("--json").json["tasks"] == 0


def test_the_demo_leaves_the_users_store_alone(history, threescore):
    pulse = threescore("demo", "--json").json
    assert pulse["sample"] and pulse["reworkLoops"] and all(pulse["bands"].values())
    assert not Path(data_folder()).exists()
