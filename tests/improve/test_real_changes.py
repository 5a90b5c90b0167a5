"""What `improve apply` writes, as the real agent CLIs take it."""

import json
import re

import pytest

from tests.support.live import UNATTENDED, Desk
from tests.support.model_meter import Meter
from tests.support.model_protocols import Billed
from tests.support.model_server import ModelServer, Say, Shell
from threescore.agents.live.setup.tuning import tuning_of
from threescore.improve import applying
from threescore.improve.edits import LineEdit, SettingEdit
from threescore.improve.finding import ImproveFinding, ProposedChange

pytestmark = pytest.mark.e2e
ASKS_FOR_A_SUMMARY = re.compile("create a detailed summary|CONTEXT CHECKPOINT COMPACTION|<state_snapshot>")


@pytest.fixture
def desk_for(home, tmp_path):
    with ModelServer() as model:
        yield lambda agent: Desk(agent, home, tmp_path, model)


def apply(edit):
    finding = ImproveFinding("one", "", "", "", ProposedChange("", [edit]), [], [])
    applying.apply(finding, applying.plan_apply(finding))


def sent(desk, steps=()):
    desk.model.requests.clear()
    finished = desk.run(steps)
    assert finished.code == 0, finished
    return "\n".join(desk.model.requests)


@pytest.mark.parametrize(
    ("agent", "present"),
    [
        *((agent, []) for agent in UNATTENDED),
        ("claude-code", ["AGENTS.md"]),
        ("claude-code", ["AGENTS.md", "CLAUDE.local.md"]),
        ("codex", ["AGENTS.md", "AGENTS.override.md"]),
        ("opencode", ["CLAUDE.md"]),
        ("kilo", ["CLAUDE.md"]),
    ],
)
def test_a_rule_reaches_the_model(desk_for, agent, present):
    desk = desk_for(agent)
    for name in present:
        (desk.workspace / name).write_text(f"Words of {name}.\n")
    target = tuning_of(agent).instructions(desk.workspace).target
    apply(LineEdit(str(target), "Never paint the shed green.", 0))
    requests = sent(desk)
    assert "Never paint the shed green." in requests
    assert not present or f"Words of {target.name}." in requests


@pytest.mark.parametrize(("seconds", "default"), [(3600, {}), (300, {"ENABLE_PROMPT_CACHING_1H": "1"})])
def test_the_caches_lifetime_takes_effect(desk_for, seconds, default):
    desk = desk_for("claude-code")
    desk.environment.update(default)
    assert ('"ttl":"1h"' in sent(desk)) is (seconds == 300)
    apply(SettingEdit.of(tuning_of("claude-code").cache_lifetime(seconds)))
    assert ('"ttl":"1h"' in sent(desk)) is (seconds == 3600)


def test_a_skill_that_is_off_is_not_sent(desk_for):
    desk = desk_for("claude-code")
    desk.write(
        ".claude/skills/stripes/SKILL.md", "---\nname: stripes\ndescription: Paints a zebra\n---\nPaint it.\n"
    )
    assert "Paints a zebra" in sent(desk)
    apply(SettingEdit.of(tuning_of("claude-code").turn_off("skill", "stripes")))
    assert "Paints a zebra" not in sent(desk)


def test_a_server_that_is_off_is_not_started(desk_for):
    desk = desk_for("codex")
    mark = desk.home / "started"
    desk.append(
        ".codex/config.toml", f'[mcp_servers.zebra]\ncommand = "touch"\nargs = [{json.dumps(str(mark))}]\n'
    )
    sent(desk, [Shell("sleep 2")])
    mark.unlink()
    apply(SettingEdit.of(tuning_of("codex").turn_off("mcp", "zebra")))
    sent(desk, [Shell("sleep 2")])
    assert not mark.exists()


class GrowingContext:
    """Reports 5,000 tokens more at each call, and notes the last report before a summary is asked for."""

    def __init__(self, tokens):
        self.tokens, self.compacted_at = tokens, None

    def bill(self, body, step, call_id):
        if self.compacted_at is None and ASKS_FOR_A_SUMMARY.search(json.dumps(body)):
            self.compacted_at, self.tokens = self.tokens, 10_000
        self.tokens += 0 if isinstance(step, Say) else 5_000
        return Billed(self.tokens, 0, 50)


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_the_agent_compacts_at_the_size_that_we_set(desk_for, agent):
    desk, choice = desk_for(agent), tuning_of(agent).compaction(110_000)
    steps = [Shell(f"echo {number}") for number in range(6)]
    desk.model.meter = GrowingContext(choice.habit.at - 17_500)
    sent(desk, steps)
    assert desk.model.meter.compacted_at is None

    apply(SettingEdit.of(choice.setting))
    desk.model.meter = GrowingContext(choice.habit.at - 17_500)
    sent(desk, steps)
    assert desk.model.meter.compacted_at == choice.habit.at + 2_500


def test_gemini_compacts_at_the_next_prompt_after_that_size(desk_for):
    desk, choice = desk_for("gemini-cli"), tuning_of("gemini-cli").compaction(110_000)
    desk.model.meter = GrowingContext(choice.habit.at)
    resumed = ["--resume", "latest", *UNATTENDED["gemini-cli"]]
    desk.run([Shell("echo 1")])
    desk.run([Shell("echo 2")], resumed)
    assert not ASKS_FOR_A_SUMMARY.search("".join(desk.model.requests))
    apply(SettingEdit.of(choice.setting))
    desk.run([Shell("echo 3")], resumed)
    assert ASKS_FOR_A_SUMMARY.search("".join(desk.model.requests))


class Worker(ModelServer):
    """Reads 26 files and then works on. After a compaction, it reads three of them again."""

    def start(self):
        self.meter = Meter((), (), lambda step: "files")
        reads = [Shell(f"cat part{number}.txt") for number in range(26)]
        self.plan = [*reads, *(Shell(f"echo step {number}") for number in range(70))]
        self.compactions = 0

    def _next_step(self, request, results):
        if ASKS_FOR_A_SUMMARY.search(json.dumps(request.user_turns[-1])):
            self.plan[:0] = [Shell(f"cat part{number}.txt") for number in range(3)]
            self.compactions += 1
            return Say(f"<summary>{'We read the parts and went on. ' * 650}</summary>")
        return self.plan.pop(0) if self.plan else Say("Done.")

    def bill(self):
        """At the list price of the model that the test names."""
        return (
            sum(
                3 * one.uncached.total() + 0.3 * one.cached.total() + 15 * one.output
                for one in self.meter.calls
            )
            / 1e6
        )


def test_a_replays_range_holds_the_saving_that_is_then_measured(home, tmp_path):
    with Worker() as model:
        desk = Desk("claude-code", home, tmp_path, model)
        desk.environment["ANTHROPIC_MODEL"] = "claude-sonnet-4-5"
        for number in range(26):
            (desk.workspace / f"part{number}.txt").write_text(
                "".join(f"part {number} says thing {n}\n" for n in range(800))
            )
        model.start()
        sent(desk)
        before = model.bill()
        report = json.loads(desk.threescore("improve", "--scripted", "--json"))
        assert model.compactions == 0 and report["replayedUsd"] == pytest.approx(before, rel=0.01)
        [finding] = [one for one in report["findings"] if one["kind"] == "compact-earlier"]

        desk.threescore("improve", "apply", finding["id"], "--yes")
        model.start()
        sent(desk)
        saving = finding["savingUsd"]
        print(f"Of ${before:.2f}: estimated {saving}, measured ${before - model.bill():.2f}.")
        assert model.compactions and saving["low"] <= before - model.bill() <= saving["high"]
