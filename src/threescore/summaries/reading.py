"""One reading of one output: the formats, the user's rules, the general folding, and the last line."""

from threescore.base.text import counted
from threescore.summaries import rules as user_rules
from threescore.summaries.alarms import reports_failure
from threescore.summaries.formats import apply_formats, family_by_format
from threescore.summaries.intent import picks_lines, searches_in, wants_every_line
from threescore.summaries.looks import is_binary, is_log
from threescore.summaries.page import FIXED, PRINTED, Page, TangledError
from threescore.summaries.records import CommandContext, Failure, Rules, Summary, as_bytes
from threescore.summaries.tokens import estimate_tokens

# A summary must save this share of the tokens, or the reader is better off with the real thing.
_LEAST_SAVING = 0.1
_AMPLE_SAVING = 50  # Tokens. In a long output, that is worth having too.
_LARGEST_PICKED = 8_000
_ONLY_LAYOUT = (("grep",), ("paths",))
_FEWEST_TO_FOLD = 10
_QUOTING_FAMILIES = ("search", "files")


def read(output: str, run: CommandContext, rules: Rules, raw_hint: str, skipped: int) -> Summary:
    """`skipped` lines are already missing from `output`, which is then an excerpt."""
    if is_binary(output):
        return Summary(None, run.family)
    page = Page(output, run)
    looks_like_log = is_log(page.lines)
    if wants_every_line(run.steps, looks_like_log=looks_like_log):
        return Summary(None, run.family) if skipped else _read_document(output, run, rules, raw_hint)
    if skipped and _holds_results(page):
        return Summary(None, run.family)
    markers = _set_gaps_aside(page) if skipped else 0
    try:
        summary = _mark_up(page, rules, looks_like_log=looks_like_log)
    except TangledError:
        return Summary(None, run.family)

    lines = page.render()
    left_out = page.count_left_out() + page.drawn_over + skipped - markers
    text = "\n".join([*lines, _last_line(run.exit_code, left_out, raw_hint), ""])
    may_shorten = summary.formats in _ONLY_LAYOUT or not _is_picked(output, run)
    if skipped or (may_shorten and _is_worth_it(text, output)):
        summary.text, summary.lines_left_out = text, left_out
    return summary


def _read_document(output: str, run: CommandContext, rules: Rules, raw_hint: str) -> Summary:
    """Most are plain reads of a file, which load neither of these."""
    text, generated, of_matches = output, 0, 0
    if "diff --git " in output or "\t" in output:
        from threescore.summaries.documents import trimmed

        text, generated = trimmed(output, run.steps)
    if searches_in(run.steps):
        from threescore.summaries.matches_among_files import shortened

        text, of_matches = shortened(text, run)
    left_out = generated + of_matches
    if text == output or (left_out and user_rules.loses_kept_line(output, text, rules.keep)):
        return Summary(None, run.family)
    text = text.removesuffix("\n") + f"\n{_last_line(run.exit_code, left_out, raw_hint)}\n"
    if (left_out and _is_picked(output, run)) or not _is_worth_it(text, output):
        return Summary(None, run.family)
    formats = ("generated_files",) if generated else ("documents",)
    return Summary(text, run.family, formats=formats, lines_left_out=left_out)


def _mark_up(page: Page, rules: Rules, *, looks_like_log: bool) -> Summary:
    """Decide what is shown, and return all that a summary says but its text."""
    kept = user_rules.kept_lines(page, rules.keep)
    formats = apply_formats(page)
    user_rules.restore(page, kept)

    # In a match or a commit message, "error" is only a word, and no line is routine.
    quotes = (page.run.family in _QUOTING_FAMILIES and not looks_like_log) or _lists_commits(page.run)
    failed = bool(page.failures) or (not quotes and _reports_failure(page))
    user_rules.drop_lines(page, rules.drop, shows_failure=failed)
    if page.run.is_understood and not quotes and _fold(page, is_report=failed or page.run.exit_code != 0):
        formats += ("general",)
    if (page.run.exit_code and not failed) or not (page.notes or page.remaining(range(len(page)))):
        _show_where_it_stopped(page)

    family = family_by_format(page.run.family, formats)
    family = "logs" if family == "other" and looks_like_log else family
    return Summary(None, family, formats=formats, shows_failure=failed, failures=_told_apart(page.failures))


def _holds_results(page: Page) -> bool:
    from threescore.summaries.noise import is_row

    return page.has_diff or (not is_log(page.lines) and 2 * sum(map(is_row, page.lines)) > len(page))


def _lists_commits(run: CommandContext) -> bool:
    return run.family == "git" and all(
        {"log", "reflog"} & set(s.operands) for s in run.steps if s.program == "git"
    )


def _set_gaps_aside(page: Page) -> int:
    """The excerpt's own marks are no lines of the output. Returns how many there are."""
    for index, marker in page.find(r"… (\d[\d,]{0,15}) lines not shown"):
        page.gaps[index] = int(marker[1].replace(",", ""))
    page.drop(*page.gaps)
    return len(page.gaps)


def _reports_failure(page: Page) -> bool:
    return reports_failure("\n".join(page.lines[index] for index in page.remaining(range(len(page)))))


def _fold(page: Page, *, is_report: bool) -> bool:
    loose = [index for index, line in enumerate(page.lines) if line and page.marks[index] <= PRINTED]
    if len(loose) < _FEWEST_TO_FOLD:
        return False
    from threescore.summaries.general import fold_routine_lines

    return fold_routine_lines(page, loose, is_report=is_report)


def _show_where_it_stopped(page: Page) -> None:
    last = next((index for index in reversed(range(len(page))) if page.lines[index]), 0)
    page.marks[last] = FIXED


def _told_apart(failures: list[Failure]) -> tuple[Failure, ...]:
    """Without repeats, and with a number on each later failure that would share an identity."""
    distinct = {(failure.name, failure.place): failure for failure in reversed(failures)}
    times: dict[str, int] = {}
    for failure in reversed(distinct.values()):
        count = times[failure.identity] = times.get(failure.identity, 0) + 1
        failure.occurrence = count
    return tuple(reversed(distinct.values()))


def _last_line(exit_code: int | None, left_out: int, raw_hint: str) -> str:
    """A failing exit code is stated. Success never is: a pipeline's 0 says nothing of the tool."""
    exit_note = f"exit {exit_code}; " if exit_code else ""
    return f"[{exit_note}{counted(left_out, 'line') + ' left out' if left_out else 'tidied'}: {raw_hint}]"


def _is_picked(output: str, run: CommandContext) -> bool:
    """Lines that were picked, as by `| grep`, are all wanted."""
    return picks_lines(run.steps) and len(output) < _LARGEST_PICKED


def _is_worth_it(text: str, output: str) -> bool:
    is_shorter = len(text) < len(output) and len(as_bytes(text)) < len(as_bytes(output))
    tokens = estimate_tokens(output) if is_shorter else 0
    return is_shorter and tokens - estimate_tokens(text) >= min(_LEAST_SAVING * tokens, _AMPLE_SAVING)
