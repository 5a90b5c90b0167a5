import shutil
import sys
from pathlib import Path

from tests.support.local_pages import FAILING_TESTS, recent_log, synced_pages
from threescore.base.folders import data_folder

SECRET = "ghp_" + "a1B2" * 9


def test_a_projected_session_shows_its_score_its_waste_and_both_outputs(home, threescore):
    log = recent_log(home).ask("fix it").read("/a.py").read("/a.py")
    for _ in range(3):
        log.edit("/b.py").command("pytest -v", 1, f"{SECRET}\n{FAILING_TESTS}")
    log.save()
    scored = threescore("score", "--json").json
    with synced_pages() as pages:
        session, command = pages.text("/sessions/1"), pages.text("/sessions/1/commands/3")
        assert f"Projected score Grade {scored['grade']} {scored['score']} of 100" in session
        assert "Command 3 The same failure a third time" in session and "outside the score /a.py" in session
        summary, raw = command.split("Raw output")
        assert "110 == 90" in summary and "test_stock" not in summary and "test_stock" in raw
        assert SECRET not in command

        log.path.unlink()
        assert "the agent's log no longer holds it" in pages.text("/sessions/1/commands/3")


def test_a_live_command_is_shown_without_counting_as_fetched_back(threescore):
    Path("out.txt").write_text(FAILING_TESTS)
    threescore("run", "--", sys.executable, "-c", "print(open('out.txt').read())")
    before = threescore("score", "--json").json
    with synced_pages() as pages:
        assert "Measured live" in pages.text("/sessions") and "Limited data." in pages.text("/sessions/1")
        summary, raw = pages.text("/sessions/1/commands/1").split("Raw output")
        assert "The summary that the agent got" in summary and "test_stock" in raw
        assert threescore("score", "--json").json == before

        shutil.rmtree(Path(data_folder(), "raw"))
        assert "kept for a few days" in pages.text("/sessions/1/commands/1")


def test_a_session_whose_log_is_gone_has_no_score_rather_than_0(home):
    log = recent_log(home).ask("fix it").command("pytest", 1, FAILING_TESTS).save()
    with synced_pages() as pages:
        log.path.unlink()
        assert "No logged output" in pages.text("/sessions")
        assert "This session has no score." in pages.text("/sessions/1")


def test_long_sessions_prompts_and_output_are_cut_and_say_so(home):
    log = recent_log(home).ask("word " * 5_000).command("cat big", 0, "first\n" + "line\n" * 40_000 + "last")
    for number in range(250):
        log.command(f"echo {number}", 0, str(number))
    log.save()
    with synced_pages() as pages:
        task, output = pages.text("/tasks/1/1"), pages.text("/sessions/1/commands/1")
        assert "the first 20,000 of 24,999 characters" in task and "And 51 after those" in task
        assert "the middle is left out" in output and "line last" in output
        assert "251–251 of 251 commands" in pages.text("/sessions/1?page=99")
        assert "Commands 1 to 4" in pages.text("/sessions/1")
