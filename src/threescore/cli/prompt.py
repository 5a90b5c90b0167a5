"""`threescore prompt`: score and explain one prompt."""

import codecs
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.text import counted, well_formed
from threescore.cli.output import json_option, print_json, warn
from threescore.cli.prompt_report import as_document, print_report
from threescore.history.suggestions import RepositoryIndex, Suggestion
from threescore.scoring.prompt import PromptScore, score_prompt

_MOST_BYTES = 32 * 1024 * 1024
_TOO_LONG = "over the limit of 32 MB"


@click.command()
@click.argument("words", nargs=-1, metavar="TEXT")
@click.option(
    "--after", multiple=True, metavar="EARLIER", help="An earlier turn of the task. Repeat it, oldest first."
)
@json_option
@click.option("--jsonl", is_flag=True, help='Score each {"prompt", "history"} line of stdin.')
@click.option(
    "--min", "least", type=click.IntRange(0, 100), metavar="N", help="Exit 1 if the score is below N."
)
def prompt(
    words: tuple[str, ...], after: tuple[str, ...], as_json: bool, jsonl: bool, least: int | None
) -> None:
    """Score and explain one prompt. A TEXT of - reads it from stdin.

    \b
    Examples:
      threescore prompt "fix the rate limiter"
      threescore prompt "try again" --after "fix the build"
      threescore prompt - --min 60 < task.md
      threescore prompt --jsonl < prompts.jsonl
    """
    if jsonl:
        if words not in ((), ("-",)) or after:
            raise UsageError(
                "--jsonl reads prompts and their history from stdin.", "Leave out TEXT and --after."
            )
        _score_lines(least)
        return

    text = _read_stdin() if words == ("-",) else well_formed(" ".join(words))
    if not text.strip():
        raise UsageError("There is no prompt to score.", 'Give one: threescore prompt "fix the rate limiter"')
    score = score_prompt(text, after)
    suggestions: list[Suggestion] = []
    if _could_locate_better(score):
        repository = RepositoryIndex(Path())
        suggestions = repository.files_for(text) + repository.symbols_for(text)
    if as_json:
        print_json(as_document(score, suggestions))
    else:
        print_report(score, suggestions)
    if _is_below(score, least):
        raise ThreescoreError(f"The prompt scores {score.score}, below the minimum of {least}.")


def _could_locate_better(score: PromptScore) -> bool:
    found = {signal.id for signal in score.signals}
    is_settled = score.located or score.role in ("answer", "chore")
    return score.kind == "ask" and not is_settled and not found >= {"context.file_path", "context.folder"}


def _is_below(score: PromptScore, least: int | None) -> bool:
    return least is not None and score.score is not None and score.score < least


def _read_stdin() -> str:
    data = sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise ThreescoreError(f"The prompt is {_TOO_LONG}.", "Score a part of it.")
    # Windows PowerShell saves text as UTF-16.
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")


def _score_lines(least: int | None) -> None:
    """A bad line gets a line with `error`, so that the output stays in step with the input."""
    repository = RepositoryIndex(Path())
    unread = below = 0
    for number, line in _numbered_lines():
        try:
            text, history = _parse_line(line)
        except ValueError as error:
            unread += 1
            warn(f"Line {number}: {error}.")
            print_json({"line": number, "error": str(error)}, indent=0)
            continue
        score = score_prompt(text, history)
        below += _is_below(score, least)
        suggestions = repository.files_for(text) if _could_locate_better(score) else []
        print_json(as_document(score, suggestions), indent=0)
    if unread:
        example = '{"prompt": "try again", "history": ["fix the build"]}'
        raise ThreescoreError(f"{counted(unread, 'line')} could not be scored.", f"Write each as {example}")
    if below:
        raise ThreescoreError(f"{counted(below, 'prompt')} scored below the minimum of {least}.")


def _numbered_lines() -> Iterator[tuple[int, bytes]]:
    lines = iter(lambda: sys.stdin.buffer.readline(_MOST_BYTES + 1), b"")
    for number, line in enumerate(lines, 1):
        rest = line
        while len(rest) > _MOST_BYTES and not rest.endswith(b"\n"):
            rest = next(lines, b"")
        if line.strip():
            yield number, line


def _parse_line(line: bytes) -> tuple[str, list[str]]:
    if len(line) > _MOST_BYTES:
        raise ValueError(_TOO_LONG)
    try:
        # Unlike msgspec, json takes the lone surrogates that logs contain.
        record = json.loads(line.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        raise ValueError("not valid JSON") from None
    if not isinstance(record, dict) or not isinstance(record.get("prompt"), str):
        raise ValueError('"prompt" must be a string')
    history = record.get("history") or []
    if not isinstance(history, list) or not all(isinstance(turn, str) for turn in history):
        raise ValueError('"history" must be a list of strings')
    return well_formed(record["prompt"]), history
