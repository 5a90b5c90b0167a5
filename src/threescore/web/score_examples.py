"""Examples and figures for explaining the prompt score, on its page and in its manual alike."""

from threescore.scoring.prompt import Conversation, PromptScore, rules

_STARTS, _FULL, _FALLS, _GONE = rules.LENGTH_RAMP

# What earns each signal. Backticks mark the words of a prompt.
EXAMPLES = {
    "context.file_path": r"`cart.py`, `@ui/Cart.tsx`, `C:\app\Cart.cs`, `Dockerfile`",
    "context.folder": "the `src/mw/` of a path, or a folder alone",
    "context.repro_test": "`pytest -k expiry`, `TestDrain hangs`; not a test to be written",
    "context.error_output": 'a trace or a tool\'s message; not "I get an error"',
    "context.line_anchor": "`a.go:214`, `line 57`, `第42行`",
    "context.symbol": "`parseDate`, `Cache::evict`, a name in backticks",
    "context.multiple_files": "a second, different file",
    "context.git_ref": "`4be91c7`, `origin/develop`, `on main`",
    "specific.done_condition": "`tests must pass`, `should return 410`",
    "specific.numeric_constraint": "`under 180kb`; not `for 3 hours now`, a version or a ticket",
    "specific.imperative": "`fix …`, `can you fix …`",
    "specific.length": f"0 to {_STARTS} words, full from {_FULL} to {_FALLS}, 0 from {_GONE}",
    "scope.single_task": "any ask that does not hold several tasks",
    "scope.file_budget": "`only touch src/lexer/`, `two files at most`",
    "scope.named_file": "a single task that names a file and states no budget",
    "scope.exclusions": "`don't touch the schema`",
    "iteration.added_constraint": "a follow-up sets a limit that is new in this task",
    "iteration.added_locator": "a correction with a new file, symbol or error",
    "iteration.reworded": "a correction with only new words; a mere complaint needs three",
    "iteration.blind_retry": '"still broken", or the same ask or error again',
    "iteration.bare": f"under {rules.BARE_UNDER_WORDS} words, with nothing located or constrained",
    "iteration.ordinary": "any other ask",
    "iteration.target_change": '"forget the cache, work on the emails"',
    "iteration.revert": "undoing work that was approved, or moved on from",
}
WORKED_ASKS = (
    "fix the rate limiter",
    "no, the other one",
    "src/mw/rate_limit.go, token bucket, 100 rps burst 20, tests must pass",
)


def signals_of(dimension: str) -> list[str]:
    return [signal for signal in EXAMPLES if signal.startswith(f"{dimension}.")]


def points_of(signal: str) -> str:
    points = rules.RULES[signal].points
    return {
        "specific.imperative": f"{points}, or {rules.IMPERATIVE_WITHOUT_CONTEXT} with no Context",
        "specific.length": f"up to {points}",
        "iteration.blind_retry": ", then ".join(map(str, (points, *rules.FURTHER_BLIND_RETRIES))),
    }.get(signal, str(points).replace("-", "−"))


def worked_example() -> list[tuple[str, PromptScore]]:
    conversation = Conversation()
    return [(ask, conversation.add(ask)) for ask in WORKED_ASKS]
