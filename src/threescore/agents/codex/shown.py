"""What Codex's log says about the command output in its context."""

from __future__ import annotations

import os

from threescore.agents.codex import OUTPUT_LIMITS
from threescore.agents.live.notes import read_note
from threescore.agents.live.payload import dig, folder_from, joined_text, read_file, text_at
from threescore.agents.live.shown import ContextEntry, recent_outputs
from threescore.base import quick_json
from threescore.shell.storage.records import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from threescore.agents.live.shown import Row
    from threescore.shell.report.repeats import ShownOutput

_RESETS = ("session_meta", "compacted", "context_compacted", "thread_rolled_back")
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_PRINTING_CALLS = frozenset(("exec_command", "text", "all", "allSettled", "for", "forEach"))


def recent_outputs_of_call(call_id: str, argv: list[str]) -> list[ShownOutput]:
    """Nothing unless the hook wrapped this very command, since any other may feed a pipe or a file."""
    try:
        allowed, log = quick_json.loads(read_note(call_id))
    except (OSError, ValueError):
        return []
    return recent_outputs(log, context_entries) if allowed == digest_of(*argv) else []


def context_entries(rows: Iterable[Row]) -> Iterator[ContextEntry]:
    commands: dict[str, list[str]] = {}
    is_printed = True
    for row in rows:
        item, time = row.get("payload") or {}, text_at(row, "timestamp")
        kind, call_id = text_at(item, "type"), text_at(item, "call_id")
        if not row or row.get("type") in _RESETS or kind in _RESETS:
            yield ContextEntry(kind="reset", time=time)
        elif kind == "task_started":
            yield ContextEntry(kind="turn", time=time)
        elif (
            dig(item, "item", "type") == "CommandExecution"
            and (id := text_at(item, "item", "id")) not in commands
        ):
            # A script's command has an id of its own, and the script's result is what the model gets.
            yield ContextEntry(kind="call", time=time, call_id=id, is_printed=is_printed)
            yield ContextEntry(kind="result", time=time, call_id=id)
        elif row.get("type") != "response_item":
            continue
        elif item.get("name") in ("exec_command", "exec"):
            script = text_at(item, "input")
            commands[call_id] = (
                _commands_in(script) if script else [text_at(_object_in(item["arguments"]), "cmd")]
            )
            size, is_printed = len(script or item["arguments"]), _only_prints(script)
            yield ContextEntry(kind="call", time=time, size=size, call_id=call_id, is_printed=is_printed)
        elif call_id in commands and "output" in item:
            yield from _results(item["output"], commands[call_id], call_id, time)
        else:
            parts = (item.get(key) for key in ("content", "summary", "input", "arguments", "output"))
            yield ContextEntry(kind="other", time=time, size=sum(len(joined_text(part)) for part in parts))


def _results(output: object, commands: list[str], call_id: str, time: str) -> Iterator[ContextEntry]:
    """A script's result has a part for each `text(...)`, after a heading."""
    whole = joined_text(output)
    if isinstance(output, list):
        parts = [text_at(part, "text") for part in output[1:]]
        texts = [text_at(_object_in(part), "output") or part for part in parts]
    else:
        heading, _, text = whole.partition("Output:\n")
        texts = [] if "Process running" in heading else [text]
    names = commands if len(commands) == len(texts) else ["; ".join(commands)] * len(texts)
    if not texts or len(whole.encode(errors="replace")) > _most_bytes_kept():
        yield ContextEntry(kind="result", time=time, size=len(whole), call_id=call_id)
        return
    for command, text in zip(names, texts, strict=True):
        yield ContextEntry(
            kind="result", time=time, size=len(text), call_id=call_id, command=command, text=text
        )


def _most_bytes_kept() -> int:
    """Codex cuts a longer result after it has logged it."""
    settings = read_file(os.path.join(folder_from("CODEX_HOME", ".codex"), "config.toml"))
    limits = [
        part.partition("\n")[0].partition("#")[0].strip(" =\r")
        for part in settings.split("tool_output_token_limit")[1:]
    ]
    return min(
        [OUTPUT_LIMITS.whole, *(4 * int(limit) for limit in limits if limit.replace("_", "").isdecimal())]
    )


def _commands_in(script: str) -> list[str]:
    import re

    literals = re.findall(rf"""\bcmd["']?\s*:\s*({_STRING})""", script)
    return [text_at(_object_in(f'{{"cmd":{literal}}}'), "cmd") or literal[1:-1] for literal in literals] or [
        "exec"
    ]


def _only_prints(script: str) -> bool:
    """In code mode a script gets the output, and may parse it or write it to a file."""
    if not script:
        return True
    import re

    code = re.sub(
        r"text\((?:\w+|\(await [^()]*\([^()]*\)\))(?:\.value)?\.output\)", "", re.sub(_STRING, "''", script)
    )
    is_passed_on = re.search(r"\boutput\b|`|\+|\w\[''", code)
    return not is_passed_on and _PRINTING_CALLS.issuperset(re.findall(r"(\w+)\s*\(", code))


def _object_in(text: str) -> object:
    try:
        return quick_json.loads(text) if text.startswith("{") else None
    except ValueError:
        return None


def hooks_reach(line: str, recent: list[ShownOutput]) -> bool:
    from threescore.agents.codex.policy import is_worth_wrapping

    return is_worth_wrapping(line, lambda: [shown.command for shown in recent])
