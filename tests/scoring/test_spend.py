import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threescore.scoring.spend.calls import (
    EARLIER_HISTORY,
    NOT_IN_LOG,
    OUTPUT,
    SYSTEM,
    THINKING,
    Billed,
    ModelCall,
    Origin,
    TokenRates,
    add_billed,
)
from threescore.scoring.spend.charges import charge
from threescore.scoring.spend.context import follow_contexts, held_by_cause
from threescore.scoring.spend.rebuilds import find_rebuilds

PROMPT, TEXT = Origin("prompts", "prompt"), Origin("replies", "text")
FILE, TESTS = Origin("files", "Read", "cart.py"), Origin("commands", "Bash")
SUMMARY, SIDE = Origin("replies", "summary"), Origin("unexplained", "side-call")
RATES = TokenRates(10, 1, 12.5, 20, 50)
MINUTE = 60_000

counts = st.one_of(st.just(0), st.integers(0, 300), st.integers(0, 900_000))
any_calls = st.lists(
    st.builds(
        ModelCall,
        at=st.integers(0, 10**8),
        tokens=st.builds(Billed, counts, counts, counts, counts, counts),
        entered=st.lists(
            st.tuples(st.sampled_from([PROMPT, TEXT, FILE, TESTS, THINKING, SYSTEM]), counts), max_size=4
        ),
        context=st.sampled_from(["", "", "helper"]),
        model=st.sampled_from("ab"),
        reset=st.sampled_from([None, None, None, "compaction", "clearing", "trimming"]),
        cache_seconds=st.none(),
        unknown=st.sampled_from([None, None, None, Origin("unexplained", "log-gone")]),
        outside=st.sampled_from([None, None, None, SIDE]),
    ),
    max_size=10,
)


def call(read, write, *entered, output=0, minute=0, **more):
    return ModelCall(minute * MINUTE, Billed(0, read, write, 0, output), entered, **more)


def dollars_by_origin(calls, rates):
    sums = Counter()
    for rate, origins in charge(calls, follow_contexts(calls), rates).items():
        sums.update({origin: tokens.dollars(rate) for origin, tokens in origins.items()})
    return dict(sums)


def dollars(*calls):
    return dollars_by_origin(calls, [RATES] * len(calls))


def held_at_last(*calls):
    *_, held = held_by_cause(calls, follow_contexts(calls))
    return {cause: round(size) for cause, size in held.items() if round(size)}


def rebuilds(*calls):
    return [one for one in find_rebuilds(calls, follow_contexts(calls)) if one]


@settings(max_examples=150)
@given(any_calls)
def test_each_bill_is_shared_out_whole_and_nothing_is_negative(calls):
    bills = [(None, "monday", "tuesday")[one.at % 3] for one in calls]
    charged = charge(calls, follow_contexts(calls), bills)
    for bill in set(bills) - {None}:
        owed = add_billed(one.tokens for one, its in zip(calls, bills, strict=True) if its == bill)
        assert add_billed(charged[bill].values()) == pytest.approx(owed, abs=1e-3)
        assert all(count >= 0 for tokens in charged[bill].values() for count in tokens)


@settings(max_examples=100)
@given(any_calls)
def test_a_context_is_the_sum_of_its_causes_and_a_rebuild_is_part_of_its_call(calls):
    steps = follow_contexts(calls)
    for one, held, rebuild in zip(
        calls, held_by_cause(calls, steps), find_rebuilds(calls, steps), strict=True
    ):
        assert sum(held.values()) == pytest.approx(one.tokens.context, abs=1e-3)
        assert min(held.values()) >= 0
        assert not rebuild or 0 <= rebuild.extra_dollars(RATES) <= one.tokens.dollars(RATES) + 1e-3


def test_the_work_is_linear_in_the_calls():
    def lines_run(length):
        calls = [
            call(9_000 + 100 * n - 150 * (n % 2), 100, (Origin("files", "Read", f"{n}.py"), 90))
            for n in range(length)
        ]
        lines = []

        def trace(*_):
            lines.append(None)
            return trace

        tracer = sys.gettrace()
        sys.settrace(trace)
        try:
            dollars_by_origin(calls, [RATES._replace(input=n % 2) for n in range(length)])
        finally:
            sys.settrace(tracer)
        return len(lines)

    assert lines_run(500) < 10.5 * lines_run(50)


def test_a_thing_pays_for_its_write_and_for_every_later_read():
    assert dollars(
        call(0, 10_100, (PROMPT, 100), output=50),
        call(10_100, 2_050, (TEXT, 50), (FILE, 1_800)),
        call(12_150, 500, (TESTS, 500)),
    ) == pytest.approx(
        {
            SYSTEM: 10_000 * 14.5,
            PROMPT: 100 * 14.5,
            TEXT: 50 * 13.5,
            FILE: 2_000 * 13.5,
            TESTS: 500 * 12.5,
            OUTPUT: 50 * 50,
        }
    )


def test_growth_is_shared_by_estimated_size():
    held = held_at_last(call(0, 5_000), call(5_000, 4_800, (FILE, 3_000), (TESTS, 1_000)))
    assert held == {"fixed": 5_000, "files": 3_600, "commands": 1_200}


def test_growth_that_the_log_does_not_show_is_unexplained():
    charged = dollars(call(0, 5_000), call(5_000, 20_000, (TESTS, 100)))
    assert charged[TESTS] <= 200 * 12.5
    assert charged[NOT_IN_LOG] >= 19_800 * 12.5


def test_a_huge_first_call_is_not_called_fixed():
    assert EARLIER_HISTORY in dollars(call(0, 400_000, (PROMPT, 10)))


def test_a_compaction_ends_the_carrying():
    calls = [call(0, 5_000), call(5_000, 9_000, (FILE, 9_000))]
    calls += [call(5_000, 700, (SUMMARY, 700), reset="compaction"), call(5_700, 0)]
    assert dollars(*calls)[FILE] == pytest.approx(9_000 * 12.5)
    assert held_at_last(*calls) == {"fixed": 5_000, "replies": 700}


def test_trimming_drops_results_and_keeps_the_talk():
    calls = [call(0, 6_000, (PROMPT, 1_000)), call(6_000, 9_000, (FILE, 9_000))]
    held = held_at_last(*calls, call(6_000, 2_500, (TESTS, 500), reset="trimming"))
    assert held == pytest.approx({"fixed": 5_000, "prompts": 1_000, "files": 1_895, "commands": 605}, abs=110)


def test_thinking_that_is_dropped_at_a_prompt_stops_costing():
    calls = [call(0, 5_000, output=3_000), call(5_000, 4_000, (THINKING, 0), (FILE, 1_000))]
    assert held_at_last(*calls) == {"fixed": 5_000, "files": 1_000, "replies": 3_000}
    assert held_at_last(*calls, call(5_000, 1_200, (PROMPT, 200))) == {
        "fixed": 5_000,
        "files": 1_000,
        "prompts": 200,
    }


def test_a_subagent_has_its_own_context():
    charged = dollars(
        call(0, 5_000),
        call(0, 2_000, context="helper"),
        call(2_000, 8_000, (FILE, 8_000), context="helper"),
        call(5_000, 0),
    )
    assert charged[FILE] == pytest.approx(8_000 * 12.5)


def test_a_fork_pays_for_carrying_what_it_inherited():
    calls = [call(0, 5_000), call(5_000, 9_000, (FILE, 9_000)), call(14_000, 0)]
    [charged] = charge(calls, follow_contexts(calls), [None, None, "fork"]).values()
    assert charged == {SYSTEM: Billed(cache_read=5_000), FILE: Billed(cache_read=9_000)}


@pytest.mark.parametrize(
    ("cause", "how"),
    [
        ("idle", {"minute": 6}),
        ("model-switch", {"model": "other"}),
        ("compaction", {"reset": "compaction"}),
        ("other", {"minute": 4}),
    ],
)
def test_a_rebuild_has_a_cause_and_costs_the_write_less_the_read(cause, how):
    [rebuild] = rebuilds(call(0, 50_000), call(10_000, 40_000, **how))
    assert (rebuild.cause, rebuild.extra_dollars(RATES)) == (cause, 40_000 * 11.5)


def test_a_pause_within_an_hour_long_cache_is_not_the_cause():
    first = ModelCall(0, Billed(cache_write_hour=50_000))
    assert [one.cause for one in rebuilds(first, call(0, 50_000, minute=30))] == ["other"]


def test_new_context_and_a_model_without_a_cache_are_no_rebuild():
    assert not rebuilds(call(0, 5_000), call(5_000, 90_000, (FILE, 90_000)))
    assert not rebuilds(ModelCall(0, Billed(50_000)), ModelCall(10 * MINUTE, Billed(51_000)))


def test_a_conversation_that_a_subagent_inherited_is_not_called_fixed():
    held = held_at_last(call(0, 8_000), call(0, 70_000, context="helper"))
    assert held == {"fixed": 8_000, "unexplained": 62_000}
