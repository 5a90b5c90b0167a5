import json

import pytest

from tests.support.logs.codex import CodexLog
from tests.support.stored import commands, exported, only_session, stored_tasks, synced, texts, tokens
from threescore.agents.reading.json_lines import zstd


@pytest.fixture
def log(home):
    return CodexLog(home)


def test_a_paginated_session_in_code_mode(log):
    log.item(type="UserMessage", id="u1", content=[{"type": "text", "text": "fix the discount"}])
    log.record(
        "response_item", type="custom_tool_call", name="exec", call_id="c1", input="tools.exec_command()"
    )
    log.item(type="CommandExecution", id="e1", command=["/bin/bash", "-lc", "pytest -q"], exit_code=1)
    log.item(type="FileChange", id="f1", changes={"/home/dev/shop/cart.py": {}}, status="completed")
    log.item(type="FileChange", id="f2", changes={"/home/dev/shop/no.py": {}}, status="failed").save()
    session = only_session()
    assert (texts(session), commands(session)) == (["fix the discount"], [("pytest -q", 1)])
    assert session["editedFiles"] == ["/home/dev/shop/cart.py"]


def test_an_editors_context_is_cut_off(log):
    log.ask("# Context from my IDE setup:\n## Open tabs: a.py\n## My request for Codex:\nfix it\n").save()
    assert texts(only_session()) == ["fix it"]


def test_older_shell_tools(log):
    log.prompt("go").call("shell", command=["bash", "-lc", "ls docs"])
    log.result(json.dumps({"output": "none", "metadata": {"exit_code": 2}}))
    log.call("shell", command=["git", "commit", "-m", "a b"]).result("Exit code: 0\nOutput:\nExit code: 9")
    log.call("shell_command", command="rm -r x").result("exec command rejected by user").save()
    assert commands(only_session()) == [("ls docs", 2), ("git commit -m 'a b'", 0)]


def test_a_polled_command_gets_its_exit_code(log):
    log.prompt("go").call("exec_command", cmd="make").result(
        "Process running with session ID 7\nOutput:\n"
    ).save()
    assert commands(only_session()) == [("make", None)]
    log.call("write_stdin", session_id=7, chars="").result("Process running with session ID 7\nOutput:\n")
    log.call("write_stdin", session_id=7, chars="").result("Process exited with code 2\nOutput:\n").save()
    assert commands(only_session()) == [("make", 2)]


def test_a_repeated_total_counts_once_and_a_restarted_one_counts_again(log):
    log.ask("go").add(log.records[-1]).record("event_msg", type="token_count", info=None).reply()
    log.total.clear()
    log.reply().save()
    assert tokens(only_session()) == (30, 300, 0, 15)


@pytest.mark.parametrize("record_first", [True, False])
def test_usage_records_and_token_counts_are_not_both_counted(log, record_first):
    log.prompt("go")
    for number in range(2):
        usage = {"input_tokens": 110, "cached_input_tokens": 100, "output_tokens": 5}
        log.reply().record("token_usage_record", response_id=f"r{number}", usage=usage)
        if record_first:
            log.records[-2:] = reversed(log.records[-2:])
    log.save()
    assert tokens(only_session()) == (20, 200, 0, 10)


def test_forks_drop_what_they_inherited_but_not_each_others_work(log, home):
    log.ask("fix the discount").command("ls")
    for _ in range(2):
        fork = CodexLog(home, meta={"forked_from_id": log.session}).wait(hours=1)
        fork.inherit(log).ask("try another way").save()
    synced()
    log.save()
    sessions = exported()
    assert [texts(one) for one in sessions] == [
        ["fix the discount"],
        ["try another way"],
        ["try another way"],
    ]
    assert (tokens(*sessions), sum(len(one["commands"]) for one in sessions)) == ((30, 300, 0, 15), 1)


def test_a_spawned_subagent_joins_its_parent(log, home):
    log.ask("delegate").save()
    source = {"subagent": {"thread_spawn": {"parent_thread_id": log.session}}}
    helper = CodexLog(home, meta={"source": source, "forked_from_id": log.session}).wait(seconds=20)
    helper.inherit(log).prompt("run the tests").command("pytest").reply(1, 2, 3).save()
    session = only_session()
    assert (texts(session), commands(session), tokens(session)) == (
        ["delegate"],
        [("pytest", 0)],
        (11, 102, 0, 8),
    )


def test_exec_runs_are_scripted(home):
    CodexLog(home, meta={"source": "exec"}).ask("fix it").save()
    assert only_session()["scripted"]


def test_a_checkout_changes_the_branch(log):
    log.ask("branch off").command("git checkout -b fix", 0, "Switched to a new branch 'fix'\n").ask(
        "fix it"
    ).save()
    assert [task.branch for task in stored_tasks()] == ["main", "fix"]


def test_archiving_compressing_and_resuming_change_nothing(log, home, tmp_path):
    log.ask("fix the discount").command("ls").save()
    before = exported()
    archived = home / ".codex/archived_sessions" / f"{log.path.name}.zst"
    archived.parent.mkdir()
    archived.write_bytes(zstd.compress(log.content()))
    log.path.unlink()
    assert exported() == before == exported(tmp_path / "fresh")
    log.ask("add a test").save()
    assert texts(only_session()) == ["fix the discount", "add a test"]


def test_a_damaged_archive_is_reported(log):
    log.ask("fix it").save()
    log.path.with_name("rollout-2026-03-01T09-00-00-x.jsonl.zst").write_bytes(
        zstd.compress(log.content())[:-9]
    )
    assert synced().broken.total() == 1
