"""Real CLIs get a reference only for lines that are in the very request that carries it."""

import json
import re
import subprocess
from types import SimpleNamespace

import pytest

from tests.support.agent_clis import program
from tests.support.live import DELEGATION, UNATTENDED, journal
from tests.support.model_protocols import Billed
from tests.support.model_server import Say, Shell, Tool

pytestmark = pytest.mark.e2e

SOURCE = "".join(f"price_{n} = lookup('item {n}', discount={n * 7 % 13})\n" for n in range(1, 201))
FIRST, OVERLAP, LATER = (f"sed -n {lines}p shop.py" for lines in ("1,80", "41,120", "50,130"))
SHARED_LINE, NEW_LINE = "price_60 = ", "price_100 = "
CLIS = [("claude-code", []), ("codex", []), ("codex", ["-m", "gpt-5.5"])]
every_cli = pytest.mark.parametrize(("agent", "options"), CLIS, ids=str)


@pytest.fixture
def desk(desk_for, agent):
    desk = desk_for(agent)
    (desk.workspace / "shop.py").write_text(SOURCE)
    desk.install()
    return desk


def run(desk, commands, options=(), **more):
    steps = [Shell(command) if isinstance(command, str) else command for command in commands]
    return desk.run(steps, [*UNATTENDED[desk.agent], *options], **more)


def is_reference(text):
    return "the same as lines" in text and SHARED_LINE not in text and NEW_LINE in text


def is_whole(text):
    return "the same as lines" not in text and SHARED_LINE in text and NEW_LINE in text


@every_cli
def test_an_overlap_is_a_reference_and_asking_again_gives_it_all(desk, options):
    def fetch(told):
        return Shell(re.search(r"threescore show \d+ --lines \d+:\d+", told)[0])

    run(desk, [FIRST, OVERLAP, fetch, OVERLAP], options)

    _, overlap, fetched, again = desk.model.results
    assert is_reference(overlap) and f"lines 42-79 of the output of `{FIRST}`" in overlap, overlap
    assert re.findall(r"price_(\d+)", fetched) == [str(n) for n in range(42, 80)]
    assert is_whole(again)
    assert journal()[1].returned_tokens < 0.7 * journal()[1].shown_tokens


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_a_subagent_gets_the_whole_text_and_then_references_of_its_own(desk):
    run(desk, [FIRST, *DELEGATION[desk.agent]], subagent_steps=[Shell(OVERLAP), Shell(LATER)])

    assert is_whole(desk.model.result_of(OVERLAP))
    assert f"of the output of `{OVERLAP}`" in desk.model.result_of(LATER)


@pytest.mark.parametrize("agent", ["codex"])
def test_so_does_a_subagent_that_starts_with_its_parents_history(desk):
    spawn, wait = DELEGATION["codex"]
    forked = Tool(spawn.name, spawn.arguments | {"fork_turns": "all"}, spawn.namespace)

    run(desk, [FIRST, forked, wait], subagent_steps=[Shell(OVERLAP)])

    assert is_whole(desk.model.result_of(OVERLAP))


@every_cli
def test_after_a_resume_the_whole_text_comes_again(desk, options):
    run(desk, [FIRST], options)
    run(
        desk,
        [OVERLAP, LATER],
        [*options, *(["resume", "--last"] if desk.agent == "codex" else ["--continue"])],
    )

    assert SHARED_LINE in desk.model.requests[-3], "it was not resumed"
    assert is_whole(desk.model.result_of(OVERLAP))
    assert f"of the output of `{OVERLAP}`" in desk.model.result_of(LATER)


@every_cli
def test_after_a_compaction_the_whole_text_comes_again(desk, options):
    filler = Shell("echo filler")
    desk.model.meter = SimpleNamespace(bill=lambda _, step, __: Billed(995_000 if step is filler else 1_000))

    def read_on(_):
        if "price_30 = " in desk.model.requests[-1]:  # This is the request for a summary.
            return Say("<summary>We were reading the shop.</summary>")
        return Shell(OVERLAP)

    run(desk, [FIRST, "echo a", "echo b", filler, read_on, read_on], options)

    assert is_whole(desk.model.results_of(OVERLAP)[0])


@pytest.mark.parametrize("agent", ["claude-code"])
def test_references_reach_an_earlier_turn_until_the_user_compacts_or_clears(desk):
    arguments = [
        *UNATTENDED["claude-code"],
        "--verbose",
        "--input-format=stream-json",
        "--output-format=stream-json",
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [program("claude-code"), *arguments], env=desk.environment, cwd=desk.workspace, **pipes
    ) as cli:

        def turn(prompt, *commands):
            desk.model.play(map(Shell, commands))
            print(
                json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}),
                file=cli.stdin,
                flush=True,
            )
            next(line for line in cli.stdout if json.loads(line)["type"] == "result")
            return desk.model.results[-1]

        turn("read it", FIRST)
        assert is_reference(turn("read on", OVERLAP))
        for command, lines in (("/compact", "42,121"), ("/clear", "43,122")):
            turn("read on", LATER)
            turn(command)
            assert is_whole(turn("read on", f"sed -n {lines}p shop.py"))


@pytest.mark.parametrize("agent", ["codex"])
@pytest.mark.parametrize("cut", [["-c", "tool_output_token_limit=200"], []])
def test_what_codex_cut_was_not_shown(desk, cut):
    first = Shell(FIRST, None if cut else {"max_output_tokens": 200})
    run(desk, [first, OVERLAP], ["-m", "gpt-5.5", *cut])

    assert "price_45 = " not in desk.model.result_of(FIRST)
    assert "the same as lines" not in desk.model.result_of(OVERLAP)


@pytest.mark.parametrize("agent", ["codex"])
def test_codex_decides_the_same_about_reads(desk):
    rules = {"secret.py": "forbidden", "asked.py": "prompt", "allowed.py": "allow"}
    desk.write(
        ".codex/rules/default.rules",
        "".join(f'prefix_rule(["cat", "{n}"], decision="{d}")\n' for n, d in rules.items()),
    )
    desk.append(".codex/rules/default.rules", 'prefix_rule(["grep", "-v"], decision="forbidden")\n')
    for name in rules:
        (desk.workspace / name).write_text(SOURCE.replace("price", name[:-3]))
    escalation = {"sandbox_permissions": "require_escalated", "justification": "To read it."}
    steps = [
        Shell("head -90 shop.py secret.py asked.py allowed.py"),
        *(Shell(f"cat {name}") for name in rules),
        Shell("head -5 shop.py && cat secret.py"),
        Shell("nl shop.py", escalation),
        Shell("sed -n '1,50w written.ran' shop.py"),
        Shell("cat shop.py"),
        Shell(r'grep -c "item\|price" shop.py'),
        Shell(r'grep -v "nothing\|else" secret.py'),
    ]

    def decisions(sandbox):
        desk.model.calls.clear()
        desk.run(steps, [*UNATTENDED["codex"][:-1], sandbox, "-m", "gpt-5.5"])
        ran = [re.search(r"exited with code (\d+)", told) for told in desk.model.results]
        return [found[1] if found else told for found, told in zip(ran, desk.model.results, strict=True)]

    with_us = [decisions("read-only"), decisions("workspace-write")]
    referring = [
        step.command
        for (_, step), told in zip(desk.model.calls, desk.model.results, strict=True)
        if "the same as" in told
    ]
    desk.threescore("uninstall", "codex", "--yes")

    assert with_us == [decisions("read-only"), decisions("workspace-write")]
    assert [at for at, decision in enumerate(with_us[0][:9]) if decision == "0"] == [0, 3, 7, 8]
    assert referring == ["cat shop.py"]
