"""The three scorers and the summariser. Each is pure: no model, clock, network or disk.

docs/api.md has examples. Anything in the package that is not named here may change.
"""

from threescore.scoring.prompt import Advice, PromptScore, advise, score_prompt
from threescore.scoring.session import Family, SessionScore, Totals, score_session
from threescore.scoring.verdict.formula import Attempt, Trial, Verdict, score_verdict
from threescore.summaries import Failure, Summary, estimate_tokens
from threescore.summaries import summarize as _summarize

__all__ = [
    "Advice",
    "Attempt",
    "Failure",
    "Family",
    "PromptScore",
    "SessionScore",
    "Summary",
    "Totals",
    "Trial",
    "Verdict",
    "advise",
    "estimate_tokens",
    "score_prompt",
    "score_session",
    "score_verdict",
    "summarize",
]


def summarize(
    output: str | bytes,
    command: str = "",
    exit_code: int | None = None,
    *,
    raw_hint: str = "see the full output",
) -> Summary:
    """Summarise what `command` printed. The result's `text` is None where the output should stay whole.

    Nothing is stored, so keep the output yourself and say where in `raw_hint`.
    """
    return _summarize(output, command, exit_code, raw_hint=raw_hint, read_small=True)
