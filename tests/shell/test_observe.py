"""Output that a hook hands over, repeated runs, and the rules of users and repositories."""

import os
from pathlib import Path

import pytest

from tests.support.shell import commands, fake_pytest, pytest_output, raw_id_of
from threescore.agents.callers import caller_for
from threescore.scoring.waste import find_waste
from threescore.shell.caller import Caller
from threescore.shell.report.figures import as_run, figures_of
from threescore.shell.report.observe import observe
from threescore.shell.report.projection import project
from threescore.shell.rules import load_rules
from threescore.shell.storage.journal import read_journal, session_records
from threescore.shell.storage.places import find_raw
from threescore.shell.storage.show import read_answer, read_raw

CLAUDE = caller_for("claude-code", "s1")
FAILING = pytest_output("test_total", "test_tax")


def seen(output, exit_code=1, command="pytest", caller=CLAUDE, **options):
    return observe(command, output, exit_code, caller=caller, cwd=".", **options)


def write_settings(home, text):
    (home / ".config/threescore").mkdir(parents=True, exist_ok=True)
    (home / ".config/threescore/settings.toml").write_text(text)


def test_it_is_stored_recorded_and_measured_against_the_agents_limit():
    answer = seen(FAILING)
    [record] = commands()
    assert read_raw(record.raw_id, 10**6).decode() == FAILING
    assert read_answer(record.raw_id) == answer
    assert record.returned_tokens < record.shown_tokens < record.raw_tokens


def test_where_nothing_can_be_replaced_nothing_is_saved():
    assert seen(FAILING, can_replace=False) is None
    [record] = commands()
    assert (record.summarized, record.returned_tokens) == (False, record.raw_tokens)


def test_raw_output_can_be_placed_elsewhere_and_reading_it_counts_as_fetched():
    answer = seen(FAILING, place_raw=lambda raw_id, path: path)
    path = find_raw(commands()[0].raw_id)
    assert path in answer and "threescore show" not in answer
    assert seen(FAILING, 0, f"cat {path}") is None
    assert [figures.saved_tokens for figures in figures_of(session_records("s1"))] == [0]


def test_the_same_output_again_is_brief_and_still_names_each_failure():
    first, again = seen(FAILING), seen(pytest_output("test_total", "test_tax", seconds="9.10"))
    assert again.startswith("[same output") and len(again) < len(first)
    for fact in ("test_total", "test_cart.py:10", "test_tax", "test_cart.py:8", "exit 1", "2 failed"):
        assert fact in again
    assert [record.hit for record in commands()] == [False, True]


def test_a_brief_answer_keeps_a_failure_of_another_kind():
    output = FAILING + "FATAL: the licence check was refused\n"
    seen(output)
    assert "licence check" in seen(output)


def test_a_different_result_leads_with_what_changed():
    seen(FAILING)
    lead, rest = seen(pytest_output("test_tax", "test_vat")).split("\n", 1)
    assert lead.index("fixed") < lead.index("test_total") < lead.index("new") < lead.index("test_vat")
    assert "test_tax" in rest
    assert "2 fixed (" in seen(pytest_output(), 0)


def test_a_crash_is_not_taken_for_a_fix():
    seen(FAILING)
    assert "fixed" not in seen(FAILING[:5000], 139)


def test_another_session_starts_afresh():
    seen(FAILING), seen(FAILING, caller=Caller("s2", "codex"))
    assert not any(record.hit for record in commands())


def test_what_run_handled_is_not_done_twice(threescore, home):
    env = {"CLAUDE_CODE_SESSION_ID": "s1"}
    summary = threescore("run", "--", fake_pytest(home, "test_a"), env=env, expect=1).out
    threescore("run", "--", "true", env=env)
    seen("a subagent's own result", command="pytest | tail -1")
    assert seen("Exit code 1\n" + summary, command="cd . && pytest") is None
    seen("", 0, "true")
    assert [record.source for record in commands()] == ["run", "run", "hook"]
    seen("", 0, "true")
    assert len(commands()) == 4


def test_output_of_show_is_left_alone():
    assert seen(FAILING, 0, "/opt/bin/threescore show 123456789 | head -300") is None
    assert not commands()


def test_one_tool_call_heard_twice_is_one_record():
    for _ in range(2):
        seen(FAILING, caller=Caller("s1", "codex", "call-1"))
    assert len(session_records("s1")) == 1


def test_a_needless_run_is_waste_and_one_after_an_edit_is_not(threescore, home):
    tool = fake_pytest(home / "bin")
    threescore("run", "--", tool), threescore("run", "--", tool)
    Path("app.py").touch()
    threescore("run", "--", tool)
    for slicer in ("tail -5", "head -5"):
        threescore("run", "--", "sh", "-c", f"{tool} -x 2>&1 | {slicer}")
    waste = find_waste(map(as_run, commands()))
    assert [found.kind for found in waste] == ["rerun", "reslice"]
    assert [figures.waste_patterns for figures in figures_of(commands(), waste)] == [0, 1, 0, 0, 1]


def test_a_projection_touches_no_disk(home):
    record = project("pytest", FAILING, 1, caller=CLAUDE, cwd="/gone", time=1.0).record
    assert record.summarized and record.returned_tokens < record.raw_tokens and record.failure_fingerprint
    assert not list(home.iterdir())


def test_users_keep_lines_and_exclude_commands(threescore, home):
    write_settings(
        home, '[run]\nexclude = ["make deploy"]\n[[run.rules]]\ncommand = "pytest"\nkeep = ["case_7[12] "]'
    )
    assert "test_case_72" in seen(FAILING)
    assert "test_case_72" in seen(FAILING)
    assert "test_case_72" not in seen(FAILING, command="tox")
    assert seen(FAILING, command="cd api && make deploy ENV=1") is None
    assert len(read_journal().records) == 3
    write_settings(home, '[run]\nexclude = ["pytest"]')
    assert threescore("run", "--", fake_pytest(home)).out == pytest_output()


def test_a_repository_can_only_show_more():
    Path(".threescore.toml").write_text(
        '[run]\nreplay = ["*"]\nexclude = ["tox"]\n[[run.rules]]\ndrop = ["."]\nkeep = ["case_71 ", "(a+)+$"]'
    )
    rules = load_rules(os.getcwd())
    assert not rules.opts_in_to_replay("pytest") and rules.excludes("tox") and not rules.excludes("toxic")
    assert rules.for_lines_of("pytest").drop == ()
    assert rules.for_lines_of("pytest").keep[1] == r"\(a\+\)\+\$"
    answer = seen(FAILING)
    assert "test_case_71" in answer and "assert 5 == 7" in answer


@pytest.mark.parametrize(
    "text", ["[run", "run = 3", "[run]\nrules = 1", '[[run.rules]]\nkep = ["x"]', "[[run.rules]]\nkeep = [1]"]
)
def test_a_broken_file_is_named_and_the_command_still_runs(threescore, home, text):
    write_settings(home, text)
    Path(".threescore.toml").write_text(text)
    done = threescore("run", "--", "echo", "hi")
    assert done.out == "hi\n"
    assert "settings.toml" in done.err and ".threescore.toml" in done.err


def test_show_slices(threescore):
    raw = FAILING.encode() + b"caf\xe9 \x1b[31mred\x1b[0m\r\nlast"
    raw_id = raw_id_of(seen(raw))
    lines = raw.decode(errors="replace").splitlines(keepends=True)
    assert threescore("show", raw_id, "--lines", "2:4").out == "".join(lines[1:4])
    assert threescore("show", raw_id, "--grep", " red$|^last").out == "".join(lines[-2:])
    assert threescore("show", raw_id, "--lines", ":5", "--grep", "case").out == "".join(lines[3:5])
    assert figures_of(session_records("s1"))[0].fetched_back_tokens > 0


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["../settings.toml"], 1), (["123456789"], 1), (["1", "--lines", "9:2"], 2), (["1", "--grep", "("], 2)],
)
def test_show_refuses_plainly(threescore, arguments, code):
    assert threescore("show", *arguments, expect=code).err.startswith("Error: ")
