import json
from datetime import date, timedelta

import pytest

from tests.support.logs.codex import CodexLog
from threescore.history.reports.cost import total_cost
from threescore.history.reports.filters import Filters
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync
from threescore.improve.report import find_improvements, kinds_found


def improvements(**filters):
    with open_store() as store:
        sync(store)
        return find_improvements(store, Filters(**filters))


def found(kind, **filters):
    return [finding for finding in improvements(**filters).findings if finding.kind == kind]


def test_a_lean_history_gets_nothing(sit, threescore):
    for days in range(1, 13):
        sit(days).ask(f"rename field {days} in cart.py", calls=4).ask("commit").save()
    assert "Nothing worth changing" in threescore("improve").out
    report = threescore("improve", "--json").json
    assert (report["findings"], report["savingUsd"], report["applied"]) == ([], {"low": 0, "high": 0}, [])
    assert "Worth changing first" not in threescore().out


def test_no_history_is_no_error(threescore):
    finished = threescore("improve")
    assert finished.code == 0 and "No agent logs found" in finished.err


def test_the_replayed_bill_is_the_real_one_under_any_filter(long_session, sit):
    sit(20).ask("fix the cart").pause(24 * 60).ask("fix the order").save()
    for filters in ({}, {"since": date.today() - timedelta(19)}, {"agent": "codex"}):
        bill = improvements(**filters).bill
        with open_store() as store:
            assert bill == pytest.approx(total_cost(store, Filters(**filters)).known_cost_usd, abs=1e-5)


def test_a_long_conversation_should_compact_earlier(long_session, threescore):
    report = threescore("improve", "--json").json
    [finding] = report["findings"]
    assert (finding["id"], finding["kind"]) == ("compact-earlier-claude-code", "compact-earlier")
    assert 0 < finding["savingUsd"]["low"] < finding["savingUsd"]["high"] < report["replayedUsd"]
    assert finding["evidence"][0]["session"] == long_session.log.session
    [edit] = finding["change"]["edits"]
    assert edit["place"] == ["autoCompactWindow"] and edit["value"] >= 100_000
    text = " ".join(threescore("improve").out.split())
    assert "The effect on quality is not known" in text and "(cautious)" in text


@pytest.mark.parametrize("settings", [{"autoCompactWindow": 100_000}, {"autoCompactEnabled": False}])
def test_a_setting_that_would_do_nothing_is_not_offered(long_session, home, settings):
    (home / ".claude/settings.json").write_text(json.dumps(settings))
    assert found("compact-earlier") == []


def test_a_change_that_could_lose_money_is_not_offered(sit):
    sit().ask("read everything", calls=12, tokens=8_000).save()
    report = improvements()
    assert report.findings == []
    assert [one.saving.low < 0 for one in report.declined if one.kind == "compact-earlier"] == [True]


def test_codex_gets_its_own_setting(home):
    log = CodexLog(home).prompt("port the parser")
    for size in [*range(10_000, 240_000, 10_000), *[240_000] * 80]:
        log.wait(seconds=5).reply(input=1_000, cache_read=size)
    log.save()
    [finding] = found("compact-earlier")
    assert finding.change.edits[0].place == ("model_auto_compact_token_limit",)


@pytest.mark.parametrize(
    ("hour", "minutes", "value"), [(False, 10, "1h"), (True, 1, "5m"), (True, 10, None), (False, 1, None)]
)
def test_the_caches_lifetime_fits_the_pauses(sit, hour, minutes, value):
    for days in (1, 2, 3):
        session = sit(days, hour).ask("add a discount field to the cart", tokens=15_000)
        for number in range(5):
            session.pause(minutes).ask(f"now do step {number}")
        session.save()
    assert [finding.change.edits[0].value for finding in found("cache-lifetime")] == (
        [value] if value else []
    )


@pytest.mark.parametrize(
    ("minutes", "branch", "words", "files", "is_new"),
    [
        (120, "main", "add a login page with a form", "login", True),
        (1, "login", "add a login page with a form", "cart", True),
        (120, "main", "add a test for the discount", "cart", False),
        (120, "main", "commit", "login", False),
    ],
)
def test_only_new_work_should_start_afresh(sit, minutes, branch, words, files, is_new):
    session = sit().ask("add a discount field to the cart", calls=10, tokens=10_000).pause(minutes)
    session.log.branch = branch
    session.ask(words, calls=10 if files == "cart" else 25, files=files).ask(
        "and style it", calls=10, files=files
    ).save()
    assert [finding.id for finding in found("fresh-start")] == ["fresh-start"] * is_new


def test_the_total_is_one_replay_and_less_than_the_sum(sit):
    session = sit().ask("add a discount field to the cart", calls=30, tokens=6_000).pause(120)
    session.ask("add a login page with a form", calls=60, files="login").save()
    report = improvements()
    lows = [finding.saving.low for finding in report.findings]
    assert {finding.kind for finding in report.findings} == {"fresh-start", "compact-earlier"}
    assert lows == sorted(lows, reverse=True) and 0 < report.saving.low < sum(lows)


def with_skills(session):
    listing = "\n".join(f"- {name}: {'does things. ' * 400}" for name in ("paint", "deploy", "kit:draw"))
    return session.attach(type="skill_listing", content=listing)


@pytest.mark.parametrize("sessions", [9, 12])
def test_a_skill_is_unused_only_after_many_sessions_and_no_call_ever(sit, sessions):
    for days in range(1, sessions + 1):
        with_skills(sit(days)).ask(f"rename field {days}", calls=40).save()
    long_ago = sit(90).ask("ship it")
    long_ago.log.call("Skill", {"skill": "deploy"}).result("Launched.")
    long_ago.ask("thanks").save()
    findings = found("fixed-context", since=date.today() - timedelta(30))
    changes = sorted((len(one.change.edits), one.change.summary) for one in findings)
    assert len(changes) == (2 if sessions > 10 else 0)
    if changes:
        assert "kit:draw (1.3k tokens)" in changes[0][1] and "paint (1.3k tokens)" in changes[1][1]
        assert "deploy" not in str(changes)


@pytest.mark.parametrize("is_logged", [True, False])
def test_a_long_instruction_file_is_named_with_its_size(sit, repo, threescore, is_logged):
    text = "Some guidance.\n" * 2_400
    (repo / "CLAUDE.md").write_text(text)
    for days in range(1, 6):
        session = sit(days)
        if is_logged:
            session.attach(type="instructions", files=[{"path": str(repo / "CLAUDE.md"), "content": text}])
        session.ask(f"rename field {days}", calls=20).save()
    [finding] = found("fixed-context")
    assert "CLAUDE.md" in finding.title and "9k tokens" in finding.why
    assert "By hand: Halve" in threescore("improve", "apply", finding.id, "--yes", expect=1).err
    (repo / "CLAUDE.md").write_text("Short now.\n")
    assert found("fixed-context") == []


def test_summaries_are_offered_until_the_hooks_are_installed(sit, threescore):
    output = (
        "".join(f"tests/test_cart.py::test_case_{n} PASSED [ 50%]\n" for n in range(500))
        + "=== 500 passed in 1.00s ==="
    )
    for days in (1, 2, 3):
        session = sit(days).ask("fix the cart")
        session.log.command("pytest -v", output=output)
        session.size += len(output) // 4
        session.ask("go on", calls=20).save()
    [finding] = found("summaries")
    threescore("improve", "apply", finding.id, "--yes")
    settings = json.loads((session.log.home / ".claude/settings.json").read_text())
    assert "PostToolUse" in settings["hooks"] and "permissions" not in settings
    assert found("summaries") == []


def test_a_rule_has_one_id_whatever_the_period(planted_rule, repo):
    [finding], [recent] = found("standing-rule"), found("standing-rule", since=date.today() - timedelta(3))
    assert (finding.id, finding.saving, len(finding.evidence)) == (recent.id, None, 3)
    assert [(edit.file, edit.line) for edit in finding.change.edits] == [
        (str(repo / "CLAUDE.md"), planted_rule)
    ]
    assert found("standing-rule", since=date.today()) == []


@pytest.mark.parametrize(
    ("present", "target"),
    [
        (["AGENTS.md"], "AGENTS.md"),
        (["AGENTS.md", "CLAUDE.md"], "CLAUDE.md"),
        ([".claude/CLAUDE.md"], ".claude/CLAUDE.md"),
    ],
)
def test_a_rule_goes_into_the_file_that_the_agent_loads(planted_rule, repo, present, target):
    (repo / ".claude").mkdir()
    for name in present:
        (repo / name).write_text("# Shop\n")
    assert [finding.change.edits[0].file for finding in found("standing-rule")] == [str(repo / target)]


@pytest.mark.parametrize("place", ["CLAUDE.md", "docs/tools.md", "~/.claude/CLAUDE.md"])
def test_a_rule_that_the_agent_already_loads_is_not_offered(planted_rule, repo, home, place):
    (repo / "docs").mkdir()
    (repo / "CLAUDE.md").write_text("See @docs/tools.md\n")
    (home / place[2:] if place[0] == "~" else repo / place).write_text("Install with pnpm; npm is banned.\n")
    assert found("standing-rule") == []


def test_broken_settings_are_reported_and_hold_up_nothing_else(long_session, planted_rule, home):
    (home / ".claude/settings.json").write_text("{oops")
    report = improvements()
    assert [finding.kind for finding in report.findings] == ["standing-rule"]
    assert "settings.json" in report.problems[0]


def test_an_unusable_repository_or_config_does_not_stop_the_report(long_session, home, repo):
    for folder in (str(repo), "/" + "x" * 300):
        CodexLog(home, folder=folder).ask("port the parser").save()
    (home / ".codex/config.toml").write_text("= oops")
    report = improvements()
    assert [finding.id for finding in report.findings] == ["compact-earlier-claude-code"]
    assert report.problems == []


def test_a_team_learns_only_the_kinds(long_session, planted_rule):
    with open_store() as store:
        sync(store)
        assert kinds_found(store, Filters()) == ["compact-earlier", "standing-rule"]


def test_the_top_finding_leads_pulse_and_is_kept_until_it_is_applied(long_session, threescore, monkeypatch):
    from threescore.improve import report, top
    from threescore.scoring.view import Section

    text = threescore().out
    assert "Have Claude Code compact at" in text
    monkeypatch.delattr(report, "best_findings")
    with open_store() as store:
        sections = [Section("First-try wins"), Section("Habit: Name the file")]
        shown = top.with_top_finding(sections, store, Filters(date.today() - timedelta(29)))
    assert [section.title for section in shown][1] == "Worth changing first"
    threescore("improve", "apply", "compact-earlier-claude-code", "--yes")
    assert "Have Claude Code compact at" not in threescore().out


def test_a_saved_pulse_quotes_no_rule(planted_rule, threescore):
    assert "pnpm" not in threescore("pulse", "--html", "-").out
    assert f"Write it down: “{planted_rule}”" in threescore("pulse", "--html", "-", "--with-prompts").out
