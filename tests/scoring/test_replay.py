import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.scoring.spend.calls import Billed, TokenRates
from threescore.scoring.spend.replay import real_bill, replay, touches
from threescore.scoring.spend.replay_terms import (
    CAUTIOUS,
    HOPEFUL,
    CompactionHabit,
    NewWork,
    ReplayAssumptions,
    ReplayCall,
    ReplayContext,
    ReplayHabits,
    joined,
)

RATES = TokenRates(10, 1, 12.5, 20, 50)
PLAIN = ReplayAssumptions(2_000, 0.5, 5_000, 1, 1, 1)
HEAD = 10_000


@st.composite
def any_call(draw):
    tokens = Billed(*draw(st.tuples(st.integers(1, 9_000), *4 * [st.just(0) | st.integers(0, 200_000)])))
    return ReplayCall(
        tokens,
        RATES,
        draw(st.floats(0, 1)) * tokens.context,
        draw(st.sampled_from([5, 400, 4_000])),
        draw(st.sampled_from([0, 300, 3600])),
        draw(st.integers(0, 20_000)),
        draw(st.booleans()),
        draw(st.sampled_from(NewWork)),
    )


contexts = st.builds(
    ReplayContext, st.lists(any_call(), max_size=12), st.booleans(), st.just({"skill": 3_000})
)
assumptions = st.sampled_from([CAUTIOUS, HOPEFUL])
habits = st.builds(
    ReplayHabits,
    st.sampled_from([None, NewWork.SURE, NewWork.LIKELY]),
    st.none()
    | st.builds(CompactionHabit, st.integers(1, 500_000), st.sampled_from([0, 0.3]), st.integers(0, 2)),
    st.sampled_from([None, 300, 3600]),
    st.sampled_from([{}, {"skill": 1}, {"other": 1}]),
    st.sampled_from([0, 0.5]),
)


def conversation(*sizes, pauses=None, lifetime=300, new_work=None, results=0):
    """Each call reads all that the last one was sent, unless the pause before it outlasted the cache."""
    calls = []
    for at, size in enumerate(sizes):
        pause = (pauses or {}).get(at, 5)
        read = sizes[at - 1] if at and pause <= lifetime else 0
        written = (size - read, 0) if lifetime == 300 else (0, size - read)
        begins = NewWork.SURE if at == new_work else NewWork.NO
        calls.append(
            ReplayCall(
                Billed(0, read, *written, 100),
                RATES,
                HEAD,
                pause,
                lifetime,
                results * bool(at),
                False,
                begins,
            )
        )
    return ReplayContext(calls, loaded={"skill": 4_000})


def saved(context, assumed=PLAIN, **changed):
    return real_bill(context) - replay(context, ReplayHabits(**changed), assumed).dollars


@given(contexts, assumptions)
def test_with_no_change_the_bill_is_the_real_one(context, assumed):
    assert replay(context, ReplayHabits(), assumed) == (pytest.approx(real_bill(context)), 0)


@given(contexts, habits, assumptions)
def test_a_habit_that_touches_nothing_changes_nothing(context, changed, assumed):
    if not touches(changed, context):
        assert replay(context, changed, assumed).dollars == pytest.approx(real_bill(context))


@given(contexts, habits, assumptions)
def test_the_output_is_always_paid_for(context, changed, assumed):
    output = sum(call.tokens.output for call in context.calls) * RATES.output
    assert replay(context, changed, assumed).dollars >= output - 1e-6


@given(contexts, st.floats(0, 1), st.floats(0, 1))
def test_carrying_less_never_costs_more(context, trimmed, summarised):
    assert saved(context, trimmed={"skill": trimmed}, summarised=summarised) >= -1e-6


@given(st.lists(st.integers(100, 30_000), min_size=2, max_size=20), st.floats(0.1, 1))
def test_changes_together_save_no_more_than_their_sum(growth, share):
    sizes = [HEAD + 40_000 + sum(growth[: at + 1]) for at in range(len(growth))]
    context = conversation(*sizes, new_work=len(sizes) // 2, results=100)
    free = ReplayAssumptions(0, 0, 0, 0, 1, 1)
    each = [ReplayHabits(clear_from=NewWork.SURE), ReplayHabits(summarised=share)]
    savings = [saved(context, free, **one._asdict()) for one in (*each, joined(each))]
    assert max(savings[:2]) - 1e-6 <= savings[2] <= sum(savings[:2]) + 1e-6


@given(st.integers(60_000, 900_000), assumptions)
def test_compacting_at_the_last_call_only_costs(size, assumed):
    assert saved(conversation(size - 1_000, size), assumed, compaction=CompactionHabit(size)) < 0


def test_a_compaction_pays_for_its_call_its_summary_its_rereading_and_its_cache():
    context = conversation(99_000, 100_000, 101_000)
    after = HEAD + 2_000 + 5_000 + 1_000
    first = 99_000 * 12.5
    compaction = 99_000 * 1 + 1_000 * 12.5 + 2_000 * 50
    extra_call = after * 1 + 200 * 50
    second, third = HEAD * 1 + (after - HEAD) * 12.5, after * 1 + 1_000 * 12.5
    expected = first + compaction + extra_call + second + third + 3 * 100 * 50
    assert replay(context, ReplayHabits(compaction=CompactionHabit(100_000)), PLAIN) == (
        pytest.approx(expected),
        1,
    )


def test_clearing_after_a_pause_saves_the_rebuild_and_every_later_read():
    context = conversation(110_000, 111_000, 112_000, pauses={1: 7_200}, new_work=1)
    dropped, extra_call = 100_000 - 5_000, (HEAD + 6_000) * 1 + 200 * 50
    assert saved(context, clear_from=NewWork.SURE) == pytest.approx(dropped * (12.5 + 1) - extra_call)
    assert saved(conversation(20_000, 21_000, new_work=1), clear_from=NewWork.SURE) == 0


def test_a_longer_cache_pays_only_for_one_who_pauses():
    sizes = (50_000, 51_000, 52_000)
    assert saved(conversation(*sizes), cache_seconds=3600) == pytest.approx(-52_000 * 7.5)
    with_pause = conversation(*sizes, pauses={1: 600})
    assert saved(with_pause, cache_seconds=3600) == pytest.approx(50_000 * 11.5 - 52_000 * 7.5)
    assert saved(conversation(*sizes, pauses={1: 4_000}), cache_seconds=3600) < 0


def test_a_shorter_cache_is_lost_in_a_pause():
    sizes = (50_000, 51_000)
    assert saved(conversation(*sizes, lifetime=3600), cache_seconds=300) == pytest.approx(51_000 * 7.5)
    with_pause = conversation(*sizes, lifetime=3600, pauses={1: 600})
    assert saved(with_pause, cache_seconds=300) == pytest.approx(51_000 * 7.5 - 40_000 * 11.5)


def test_a_token_that_never_came_saves_its_write_and_its_reads():
    context = conversation(20_000, 22_000, 24_000, results=1_000)
    assert saved(context, trimmed={"skill": 0.5}) == pytest.approx(2_000 * (12.5 + 2))
    assert saved(context, summarised=0.1) == pytest.approx(100 * (12.5 + 1) + 100 * 12.5)


def test_a_smaller_context_pays_the_smaller_contexts_rates():
    dear = TokenRates(*(2 * rate for rate in RATES))
    call = ReplayCall(Billed(202_000), dear, HEAD, smaller_rates=[(200_000, RATES)])
    context = ReplayContext([call], loaded={"skill": 4_000})
    assert saved(context, trimmed={"skill": 1}) == pytest.approx(202_000 * 20 - 198_000 * 10)


def test_some_agents_compact_only_at_a_prompt():
    context = conversation(100_000, 101_000, 102_000)
    changed = ReplayHabits(compaction=CompactionHabit(100_000, at_prompts_only=True))
    assert replay(context, changed, PLAIN).restarts == 0
    context.calls[2].follows_prompt = True
    assert replay(context, changed, PLAIN).restarts == 1
