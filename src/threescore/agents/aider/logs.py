"""Reads Aider's chat histories: one Markdown file for each repository, holding every run."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from threescore.agents.reading.reader import OnError, Source, file_source, folders_from
from threescore.agents.reading.repositories import repository_of
from threescore.agents.reading.transcript import Transcript, text_key

FILE_NAME = ".aider.chat.history.md"
_PLACES = (FILE_NAME, f"*/{FILE_NAME}", f"*/*/{FILE_NAME}")
_RUN = re.compile(r"# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) *")
_CHAT_COMMAND = re.compile(r"/(?:ask|code|architect|context)\s+")
_COMMAND = re.compile(r"!|/[a-z-]+(?:\s|$)|/$")
_WRITTEN_BY_AIDER = (
    "<blank>",
    "# Fix any errors below",
    "# Question:",
    "I ran this command:",
    "What's wrong? Fix",
)
# Aider marks prompt caching with ⚡ after the name. A list there is a command's output, quoted the same way.
_MODEL = re.compile(r"> (?:Main model|Models?): (?!\[)([^\s,⚡]+)")
_COUNT = re.compile(r" (\d[\d,]{0,14}(?:\.\d{1,3})?)([kM]?) (sent|received|cache write|cache hit|cached)")
_UNITS = {"": 1, "k": 1_000, "M": 1_000_000}


def folders() -> list[Path]:
    """Aider has no folder of its own, so beyond the repository that we are in, the user names them."""
    with suppress(OSError):
        return folders_from("AIDER_CHAT_HISTORY_FILE", os.path.join(repository_of(os.getcwd()), FILE_NAME))
    return []


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    """`folder` is a history, a repository, or up to two levels above repositories."""
    for path in (
        [folder] if folder.is_file() else sorted(path for place in _PLACES for path in folder.glob(place))
    ):
        try:
            yield file_source(str(path), path.stat())
        except OSError as error:
            on_error(error)


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    log.fallback_time = os.stat(source.path).st_mtime_ns // 1_000_000
    log.move_to(os.path.dirname(source.path))
    # The file can begin in the middle of a run, which is then no later than the next.
    first_start = next((start for (_, start), _ in _lines_by_run(source.path) if start), "")
    for (_, start), lines in groupby(_lines_by_run(source.path), itemgetter(0)):
        with suppress(ValueError, OverflowError):
            log.date_by(datetime.fromisoformat(start or first_start).timestamp() * 1000)
        _read_run(start, _entries(map(itemgetter(1), lines)), log)


def _lines_by_run(path: str) -> Iterator[tuple[tuple[int, str], str]]:
    """Each line, after its run's number and start. A history is never held whole."""
    # A lone CR is a line's end only where the file has no other: pasted progress bars hold them too.
    with open(path, "rb") as raw:
        ending = "\n" if any(b"\n" in block for block in iter(partial(raw.read, 1 << 16), b"")) else "\r"
    run = (0, "")
    with open(path, encoding="utf-8-sig", errors="replace", newline=ending) as file:
        for line in file:
            line = line.removesuffix("\n").removesuffix("\r")
            if started := _RUN.fullmatch(line):
                run = (run[0] + 1, started[1])
            yield run, "" if started else line


def _entries(body: Iterable[str]) -> Iterator[tuple[bool, str]]:
    """Each input whole, and every other line by itself. A reply's own `####` heading lacks the two spaces."""
    for is_input, lines in groupby(body, lambda line: line.startswith("#### ") and line.endswith("  ")):
        if is_input:
            yield True, "\n".join(line[5:-2] for line in lines).strip()
        else:
            yield from ((False, line.rstrip()) for line in lines if line.strip())


def _read_run(start: str, entries: Iterable[tuple[bool, str]], log: Transcript) -> None:
    session, model, asked, answered, unanswered = "", None, False, False, ""
    for number, (is_input, text) in enumerate(entries):
        if is_input and not session:
            session = "-".join(filter(None, (re.sub(r"\D", "", start), text_key(text).partition("-")[2])))
            log.enter(session)
        id = f"{session}:{number}"
        if is_input:
            typed = _typed(text)
            # The words after /ask are logged again as a message of their own.
            if typed != unanswered:
                log.prompt(id, typed)
            asked, unanswered = asked or bool(typed), typed if typed != text else ""
        elif named := _MODEL.match(text):
            model = named[1]
        elif asked and text.startswith(">"):
            _program_line(id, text, model, log)
        elif asked:
            if not answered:
                log.mark("activity", f"{session}:answered")
            answered, unanswered = True, ""


def _typed(text: str) -> str:
    if chat := _CHAT_COMMAND.match(text):
        asked = text[chat.end() :]
        once, _, again = asked.partition("\n")
        return once if once == again else asked
    return "" if _COMMAND.match(text) or text.startswith(_WRITTEN_BY_AIDER) else text


def _program_line(id: str, line: str, model: str | None, log: Transcript) -> None:
    if line.startswith("> Applied edit to "):
        log.file_use(id, "edit", line.removeprefix("> Applied edit to "))
    elif line.startswith("> Running "):
        log.command(id, line.removeprefix("> Running "))
    elif line.startswith("> Tokens:"):
        counts = {
            name: round(float(number.replace(",", "")) * _UNITS[unit])
            for number, unit, name in _COUNT.findall(line[:300])
        }
        read, written = counts.get("cache hit", counts.get("cached", 0)), counts.get("cache write", 0)
        uncached = max(0, counts.get("sent", 0) - written)
        # Some providers count cache hits as sent, and some do not.
        uncached -= read if uncached >= read else 0
        if "sent" in counts:
            log.response(
                id,
                model,
                input=uncached,
                cache_read=read,
                cache_write=written,
                output=counts.get("received"),
                estimated=True,
            )
