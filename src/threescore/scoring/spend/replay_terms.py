"""What a replay is given: the calls as they were, the habits to try, and what it has to assume."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import msgspec

from threescore.scoring.spend.calls import Billed, TokenRates


class NewWork(IntEnum):
    """How sure we are that a call begins work which needs nothing of the conversation before it."""

    NO = 0
    LIKELY = 1
    SURE = 2


class ReplayCall(msgspec.Struct, gc=False):
    """One call as it was billed. `head` is the fixed part of its context, which no reset removes.

    `cache_seconds` is how long what it wrote was kept, where a setting could have changed that, and else 0.
    `results` is the output of commands that it was the first to be sent. `smaller_rates` are those of
    contexts up to each size, smallest first, where they differ.
    """

    tokens: Billed
    rates: TokenRates
    head: float = 0
    pause_seconds: float = 0
    cache_seconds: int = 0
    results: float = 0
    was_reset: bool = False
    new_work: NewWork = NewWork.NO
    smaller_rates: Sequence[tuple[int, TokenRates]] = ()
    follows_prompt: bool = False


class ReplayContext(msgspec.Struct):
    """One conversation's calls in order. `loaded` has the sizes of named parts of its head."""

    calls: Sequence[ReplayCall]
    is_main: bool = True
    loaded: Mapping[str, float] = {}


class CompactionHabit(NamedTuple):
    """Compact `at` this many tokens, keeping a share of the conversation as it is.

    An agent either asks for the summary within the conversation, or in `uncached_calls` of their own.
    """

    at: int
    keeps: float = 0
    uncached_calls: int = 0
    at_prompts_only: bool = False


class ReplayHabits(NamedTuple):
    """What is done differently. The defaults change nothing.

    `trimmed` is the share that goes of each loaded thing, and `summarised` the share of commands' output.
    """

    clear_from: NewWork | None = None
    compaction: CompactionHabit | None = None
    cache_seconds: int | None = None
    trimmed: Mapping[str, float] = {}
    summarised: float = 0


def joined(habits: Iterable[ReplayHabits]) -> ReplayHabits:
    whole = ReplayHabits()
    for one in habits:
        whole = ReplayHabits(
            one.clear_from or whole.clear_from,
            one.compaction or whole.compaction,
            one.cache_seconds or whole.cache_seconds,
            {**whole.trimmed, **one.trimmed},
            one.summarised or whole.summarised,
        )
    return whole


class ReplayAssumptions(NamedTuple):
    """What history cannot say. A restart is a compaction or a clearing that did not really happen."""

    summary_tokens: int
    # Of what a restart drops, this share is read again, up to so many tokens, in so many more calls.
    reread_share: float
    most_reread: int
    extra_calls: int
    # The share of the head that is still cached after a restart, or after a pause too long for the rest.
    head_cached: float
    # The share of the caches lost in a pause that a longer lifetime would have kept.
    caches_kept: float


CAUTIOUS = ReplayAssumptions(8_000, 0.5, 30_000, 5, 0.5, 0.75)
HOPEFUL = ReplayAssumptions(3_000, 0.2, 10_000, 2, 1.0, 1.0)
OUTPUT_OF_EXTRA_CALL = 200
# Nobody is asked to clear a conversation that is smaller than this.
FEWEST_TO_CLEAR = 30_000
