"""Readers against what the scripted model really billed: on recorded samples, and on the real CLIs."""

import json
import os

import pytest

from tests.support.logs import recording
from tests.support.logs.reading import entered, stored_calls, stored_events
from tests.support.stored import commands, only_session, synced, texts
from threescore.agents.reading.events import ContextReset

AGENTS = list(recording.ARGUMENTS)


def logged(agent, bills):
    """Cline keeps no record of the call that writes a summary."""
    return [bill for bill in bills if bill[0] or agent != "cline"]


def check_session(agent, bills):
    report, session, calls = synced(), only_session(), sorted(stored_calls(), key=lambda call: call.output)
    delegates = agent != "pi"
    assert not report.broken and not report.unreadable
    assert (session["agent"], texts(session), session["models"]) == (agent, [recording.PROMPT], ["m1"])
    assert session["scripted"] == (agent in ("kilo", "cline"))
    assert [os.path.basename(path) for path in session["editedFiles"]] == ["cart.py"]
    assert commands(session) == [
        (recording.FAILING, 3),
        *[(recording.DELEGATED, 0)] * delegates,
        (recording.FILLING, 0),
        (recording.LAST, 0),
    ]
    assert [[not call.side, call.input, call.cache_read, call.output] for call in calls] == logged(
        agent, bills
    )
    assert [call.side for call in calls if call.side] == ["compaction"] * (agent != "cline")
    assert [bool(call.context and call.entered) for call in calls if call.subagent] == [True] * 2 * delegates
    assert [reset.kind for reset in stored_events(ContextReset)] == ["compaction"]

    turns = [call for call in calls if not call.side and not call.subagent]
    [after] = [call for call in turns if call.reset]
    assert after is turns[-2] and ("replies", "summary", "") in entered(after)
    assert [call for call in turns if ("prompts", "prompt", "") in entered(call)] == turns[:1]
    [read] = [piece for piece in turns[1].entered if piece.cause == "files"]
    assert read.path.endswith("/shop/cart.py") and 220 < read.tokens < 330
    assert [cause for cause, _, _ in entered(turns[2])] == ["replies", "commands"]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_recorded_session_is_read_exactly(agent, home):
    check_session(agent, recording.unpack_sample(agent, home))


@pytest.mark.parametrize("agent", AGENTS)
def test_cost_by_cause_adds_up_to_the_bills(agent, home, threescore):
    bills = logged(agent, recording.unpack_sample(agent, home))
    rows = json.loads(threescore("cost", "--by", "cause", "--json", "--since", "all").out)["rows"]
    kinds = ("input", "cacheRead", "cacheWrite", "output")
    total = sum(row["tokens"][kind] or 0 for row in rows for kind in kinds)
    assert total == pytest.approx(sum(sum(bill[1:]) for bill in bills), abs=len(rows))
    assert {"fixed", "files", "commands", "prompts"} <= {row["name"] for row in rows}


@pytest.mark.e2e
@pytest.mark.parametrize("agent", AGENTS)
def test_a_session_of_the_real_cli_is_read_exactly(agent, home, tmp_path):
    check_session(agent, recording.record(agent, home, tmp_path / "shop").meter.bills)
