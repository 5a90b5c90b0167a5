"""`bench compare`, with scripted agents whose difference is known."""

import json
from pathlib import Path

import pytest

from tests.support.agent_clis import prepare_home
from tests.support.bench_suites import FIX, plain_suite, stored
from tests.support.browser import DESKTOP, PHONE, assert_accessible, chromium, open_page
from tests.support.model_server import ModelServer, Say, Shell
from threescore.bench.compare.setups import Setup, names_for

TASKS = tuple("abcdef")
QUICK_VERIFIER = "#!/bin/bash\ngrep -c 'a + b' calc.py > /logs/verifier/reward.txt\nexit 0\n"


def suite(tasks=TASKS):
    return plain_suite("suite", tasks, {"tests/test.sh": QUICK_VERIFIER})


def scripted(work, tokens, cost=None, model=None):
    usage = json.dumps({"tokens": {"input": tokens}, "costUsd": cost, "model": model})
    return "--agent-command", f"{work}; echo '{usage}' > \"$THREESCORE_USAGE\""


@pytest.fixture
def compare(threescore):
    return lambda *arguments, **options: threescore(
        "bench", "compare", "suite", "--no-sandbox", *arguments, **options
    )


def test_a_known_difference_is_found_and_an_unknown_cost_stays_unknown(compare, threescore):
    suite()
    arms = (*scripted("true", 1000, 0.1), *scripted(FIX, 600), "--name", "idle", "--name", "keen")
    report = compare(*arms, "--json").json

    passes, tokens, cost = (report["measures"][key] for key in ("passes", "tokens", "costUsd"))
    assert (passes["a"], passes["b"], passes["verdict"]) == (0, 1, "better")
    assert (tokens["verdict"], tokens["difference"]["estimate"]) == ("better", pytest.approx(-0.4))
    assert (cost["b"], cost["difference"], cost["verdict"], cost["unknownAttempts"]) == (
        None,
        None,
        "unknown",
        6,
    )
    assert report["summary"].startswith("Against idle, keen passes more often")
    threescore("verdict", "check")

    again = compare(*arms, "--html", "page.html", env={"COLUMNS": 60})
    assert len(stored()) == 12 and "already stored" in again.err
    assert "B uses fewer tokens" in again.out and max(map(len, again.out.splitlines())) <= 60
    assert Path("page.html").read_text().count('class="task-dot"') == 3 * len(TASKS)


def test_identical_arms_alternate_and_show_no_difference(compare):
    suite()
    finished = compare(*scripted(FIX, 500, 0.1) * 2, "--jobs", 1, "--json")
    verdicts = [finished.json["measures"][key]["verdict"] for key in ("passes", "tokens", "costUsd")]
    assert verdicts == ["no-measurable-difference"] * 3
    assert "".join(line.split()[2] for line in finished.err.splitlines() if "/12 " in line) == "ABBA" * 3


def test_a_run_cut_short_compares_whole_pairs_only(compare):
    suite()
    finished = compare(*scripted(FIX, 5, 1) * 2, "--jobs", 1, "--max-cost", 2.5, "--json", expect=1)
    assert (len(stored()), finished.json["pairs"]) == (3, 1)
    assert finished.json["measures"]["passes"]["verdict"] == "too-few-tasks"
    assert "5 pairs" in finished.json["caveats"][0] and "spending cap" in finished.err


def test_attempts_from_an_earlier_run_are_pointed_out(compare, threescore):
    suite(["a"])
    threescore("bench", "run", "suite", "--agent", "nop", "--no-sandbox")
    assert "Not interleaved: 1 attempt of nop" in compare("--agent", "nop", "--agent", "oracle").out


def test_an_agent_s_words_stay_text_on_the_page(compare):
    suite(["a"])
    compare(*scripted(FIX, 5, model="<script>x</script>") * 2, "--html", "page.html")
    assert "&lt;script&gt;" in (page := Path("page.html").read_text()) and "<script" not in page


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--agent", "nop"], "needs two arms"),
        (["--agent", "nop"] * 3, "3 times"),
        (["--agent", "nop", "--hooks"], "no hooks"),
        (["--agent", "nop"] * 2 + ["--html", "nowhere/page.html"], "Cannot write a page"),
    ],
)
def test_wrong_usage_is_refused_before_anything_runs(compare, arguments, words):
    suite(["a"])
    assert words in compare(*arguments, expect=2).err
    assert not Path("verdicts").exists()


def test_each_arm_gets_a_name_of_its_own():
    assert names_for(Setup("codex"), Setup("codex", hooks=True)) == ("codex", "codex-hooks")
    assert names_for(Setup("codex", model="x/big"), Setup("codex", model="s")) == ("codex-big", "codex-s")
    assert names_for(Setup("codex"), Setup("codex")) == ("codex-a", "codex-b")


@pytest.mark.e2e
def test_the_page_is_accessible(compare):
    suite()
    compare(*scripted("true", 1000), *scripted(FIX, 1600), "--html", "page.html")
    with chromium() as browser:
        for size, scheme in ((DESKTOP, "light"), (PHONE, "dark")):
            with open_page(browser, size, scheme) as page:
                page.goto(Path("page.html").resolve().as_uri())
                assert_accessible(page)


@pytest.mark.e2e
def test_real_claude_code_with_and_without_hooks(threescore, home):
    noisy = "import unittest\n\nclass Many(unittest.TestCase):\n" + "".join(
        f"    def test_case_{number}(self): pass\n" for number in range(300)
    )
    plain_suite("suite", files={"environment/test_many.py": noisy})
    steps = [Shell("python3 -m unittest -v test_many"), Shell(FIX), Say("Fixed.")]
    with ModelServer(steps * 2) as model:
        env = prepare_home("claude-code", home, model.url, "/app")
        arguments = ("bench", "compare", "suite", "--agent", "claude-code", "--hooks", "--jobs", 1, "--json")
        report = threescore(*arguments, env=env).json

    plain, _, summarised, _ = model.results
    assert "threescore show" in summarised and "threescore show" not in plain
    assert len(summarised) < len(plain) / 5
    (without,), (hooked,) = report["a"]["attempts"], report["b"]["attempts"]
    assert without["passed"] and hooked["passed"] and without["tokens"] and hooked["costUsd"]
    assert (without["sessionProjected"], hooked["sessionProjected"]) == (True, False)
    assert without["sessionScore"] > 0 and hooked["sessionScore"] > 0
    assert report["caveats"] == []
    assert not (home / ".local/share/threescore/journal").exists()
