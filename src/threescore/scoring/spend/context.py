"""Follows each context from call to call: what it gained, what it lost, and so what it holds."""

from collections.abc import Iterator, Sequence

import msgspec

from threescore.scoring.spend.calls import (
    CAUSES,
    EARLIER_HISTORY,
    NOT_IN_LOG,
    SYSTEM,
    THINKING,
    ModelCall,
    Origin,
    Sized,
)
from threescore.scoring.spend.growth import MOST_UNDERESTIMATE, scaled_to, share, size_of, split_written

# These parts leave a context at different times. The head comes first in the prompt.
HEAD, THOUGHTS, RESULTS, TALK = PARTS = range(4)
_PART_OF = dict.fromkeys(("files", "commands", "search", "tools"), RESULTS)
ALL_KEPT = (1.0,) * len(PARTS)
_NONE_KEPT = (0.0,) * len(PARTS)
# More than this before the first prompt is taken for a conversation that the log lacks.
_LARGEST_SYSTEM = 100_000
_SUBAGENT_EXTRA = 20_000


class ContextStep(msgspec.Struct, gc=False):
    """One call's context: the share of each part that was `kept` from the last call, and what was `added`.

    `head` and `carried` are the tokens kept, of the head and of the other parts.
    """

    kept: Sequence[float]
    added: list[tuple[int, Origin, float]]
    head: float = 0
    carried: float = 0


class _Context:
    def __init__(self, parent: "_Context | None" = None) -> None:
        self.parent = parent
        self.sizes = [0.0] * len(PARTS)
        self.system: float | None = None
        self.last: ModelCall | None = None
        self.waiting: list[Sized] = []
        self.reset: str | None = None

    def step(self, call: ModelCall) -> ContextStep | None:
        """None for a call with no count, whose news waits for the next."""
        if call.reset in ("compaction", "clearing"):
            self.waiting, self.reset = [], call.reset
        self.waiting += call.entered
        self.reset = self.reset or call.reset
        if not call.tokens.context:
            return None
        if self.last is None or self.reset in ("compaction", "clearing"):
            step = ContextStep(_NONE_KEPT, self._opening(call))
            self.sizes = [0.0] * len(PARTS)
        else:
            step = self._going_on(call, self.last)
        for part, _, size in step.added:
            self.sizes[part] += size
        self.last, self.waiting, self.reset = call, [], None
        return step

    def _opening(self, call: ModelCall) -> list[tuple[int, Origin, float]]:
        """Logs leave out the system prompt and the tools, so those are what nothing else accounts for."""
        total, pieces = call.tokens.context, self.waiting
        rest = total - size_of(pieces)
        if rest <= 0:
            pieces = scaled_to(pieces, total)
        elif call.unknown:
            pieces = [*pieces, (call.unknown, rest)]
        elif self.system is None:
            self.system = self._system_within(rest)
            pieces = [*pieces, (SYSTEM, self.system), (EARLIER_HISTORY, rest - self.system)]
        else:
            system = min(rest, self.system or self._system_within(rest))
            loaded = [piece for piece in pieces if piece[0].cause == "fixed"]
            carried = [piece for piece in pieces if piece[0].cause != "fixed"]
            pieces = [(SYSTEM, system), *share(total - system, loaded, carried, NOT_IN_LOG)]
        return [(HEAD if one.cause == "fixed" else _part(one), one, size) for one, size in pieces if size > 0]

    def _system_within(self, unaccounted: float) -> float:
        """A subagent can start with a copy of its parent's conversation, which its own log leaves out."""
        if self.parent and self.parent.system:
            return unaccounted if unaccounted <= self.parent.system + _SUBAGENT_EXTRA else self.parent.system
        return unaccounted if unaccounted <= _LARGEST_SYSTEM else 0

    def _going_on(self, call: ModelCall, last: ModelCall) -> ContextStep:
        total = call.tokens.context
        written, thought, others = split_written(self.waiting, last.tokens.output)
        growth = total - last.tokens.context
        visible = size_of(written) + size_of(others)
        sizes = self.sizes
        # Many models drop their thinking when the person speaks again.
        if growth < visible + thought and (growth < 0 or any(one.cause == "prompts" for one, _ in others)):
            short = visible + thought - growth
            dropped = min(max(short - thought, 0), sizes[THOUGHTS])
            thought, growth = max(thought - short, 0), growth + dropped
            sizes = [size - dropped * (part == THOUGHTS) for part, size in enumerate(sizes)]
        if growth < 0 or (self.reset and growth * MOST_UNDERESTIMATE < visible):
            room = min(visible + thought, max(total - sizes[HEAD], 0))
            sizes, growth = _shrunk(sizes, room - growth, results_first=self.reset is not None), room
        kept: Sequence[float] = ALL_KEPT
        if sizes is not self.sizes:
            kept = [now / before if before else 0 for now, before in zip(sizes, self.sizes, strict=True)]
            self.sizes = sizes
        counted = [*written, (THINKING, thought)] if thought else written
        pieces = [(call.unknown, growth)] if call.unknown else share(growth, counted, others, NOT_IN_LOG)
        added = [(_part(one), one, size) for one, size in pieces if size > 0]
        return ContextStep(kept, added, sizes[HEAD], sum(sizes) - sizes[HEAD])


def _part(origin: Origin) -> int:
    return THOUGHTS if origin == THINKING else _PART_OF.get(origin.cause, TALK)


def _shrunk(sizes: list[float], by: float, *, results_first: bool) -> list[float]:
    """The log does not say which things went, so each of a part's things shrinks alike."""
    left = list(sizes)
    for parts in ((RESULTS,) if results_first else (), (THOUGHTS, RESULTS, TALK), (HEAD,)):
        if held := sum(left[part] for part in parts):
            taken = min(by, held)
            by -= taken
            for part in parts:
                left[part] *= 1 - taken / held
    return left


def follow_contexts(calls: Sequence[ModelCall]) -> list[ContextStep | None]:
    """A step for each call, or None for one that is outside any context or has no count."""
    main = _Context()
    contexts = {name: _Context(main) if name else main for name in {call.context for call in calls}}
    return [None if call.outside else contexts[call.context].step(call) for call in calls]


def held_by_cause(
    calls: Sequence[ModelCall], steps: Sequence[ContextStep | None]
) -> Iterator[dict[str, float]]:
    """The tokens that each call was sent, by cause."""
    contexts: dict[str, dict[tuple[int, str], float]] = {}
    for call, step in zip(calls, steps, strict=True):
        by_cause = dict.fromkeys((cause for cause in CAUSES if cause != "output"), 0.0)
        if step:
            before = contexts.get(call.context, {})
            held = {(part, cause): size * step.kept[part] for (part, cause), size in before.items()}
            for part, origin, size in step.added:
                held[part, origin.cause] = held.get((part, origin.cause), 0) + size
            contexts[call.context] = held
            for (_, cause), size in held.items():
                by_cause[cause] += size
        elif call.outside:
            by_cause[call.outside.cause] = call.tokens.context
        yield by_cause
