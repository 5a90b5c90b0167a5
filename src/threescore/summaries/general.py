"""The summariser for lines that no format knows: fold the templates that are noise, keep the rare."""

import re
from itertools import dropwhile

from threescore.summaries.alarms import is_alarming
from threescore.summaries.looks import is_timed
from threescore.summaries.noise import is_noise
from threescore.summaries.page import GONE, Page, indent_of
from threescore.summaries.templates import Template, find_templates, words_of
from threescore.summaries.toolkit.lists import runs_of

_ENDING = 2
_SHORTEST_RUN = 3
_MOST_CONTEXT = 6
# Failures look alike too, so up to these sizes a suspect template is not folded at all.
_MOST_WHOLE = 30
_MOST_WHOLE_IN_A_REPORT = 100
# Up to these sizes a template is a list of results, and what differs from line to line is all said.
_MOST_ALARMS = 200
_MOST_NAMED = 150
_MOST_NUMBERED = 40
_MOST_IN_A_LOG = 60
_MOST_TIMED = 25
_MINORITY = 0.1
_CLOCK_WITH_COMMA = r"(?<=:\d\d),\d+"


def fold_routine_lines(page: Page, loose: list[int], *, is_report: bool) -> bool:
    """Fold among the `loose` lines, and say whether any were. A report is of a run that may have failed."""
    templates = find_templates({index: page.lines[index] for index in loose})
    template_of = {index: template for template in templates for index in template.members}
    routine: dict[int, str] = {}
    for template in templates:
        may_go = is_noise(page, template, is_report=is_report)
        if may_go and not _may_be_failures(page, template, len(loose), is_report=is_report):
            routine |= _routine_lines(page, template, len(loose))
    rare = [index for index in loose if index not in template_of or index in template_of[index].odd]
    for index in set(rare) - {template.members[0] for template in templates}:
        for nearby in _context(page, index, template_of):
            routine.pop(nearby, None)
    for index in loose[-_ENDING:]:
        routine.pop(index, None)
    folded = [run for run in _runs(page, sorted(routine)) if _fold(page, run, routine, template_of)]
    return bool(folded)


def _may_be_failures(page: Page, template: Template, total: int, *, is_report: bool) -> bool:
    """Ten failures look alike too. They are shown whole, so that each value stays with its name."""
    size, wording = len(template.members), _wording(page, template)
    is_minority = size <= _MINORITY * total
    if not is_report or "warn" in wording.lower():
        return size <= _MOST_WHOLE and is_alarming(wording)
    if is_timed(page.lines[template.members[0]]):
        is_suspect = is_minority and bool(page.run.exit_code) and size <= _MOST_WHOLE
        return is_suspect or (is_alarming(wording) and size <= _MOST_IN_A_LOG)
    is_part_of_records = 2 * len(runs_of(template.members)) > size
    pairs_values = size <= _MOST_NUMBERED and len(_varying(page, template)) > 1
    is_suspect = is_alarming(wording) or is_minority or is_part_of_records or pairs_values
    return is_suspect and size <= _MOST_WHOLE_IN_A_REPORT


def _routine_lines(page: Page, template: Template, total: int) -> dict[int, str]:
    """The lines that may go, each with the words of it that must still be said."""
    size = len(template.members)
    others = [index for index in template.members[1:-1] if index not in template.odd]
    if size <= _most_spelt_out(page, template, total):
        columns = _varying(page, template)
        return {index: _words_at(page.lines[index], columns) for index in others}
    if size <= _MOST_IN_A_LOG:
        return {index: _words_at(page.lines[index], template.names) for index in others}
    if not is_alarming(" ".join(page.lines[index] for index in others)):
        return dict.fromkeys(others, "")
    alarming = {index for index in others if is_alarming(_words_at(page.lines[index], template.names))}
    return {index: "" for index in others if index not in alarming or len(alarming) > _MOST_IN_A_LOG}


def _most_spelt_out(page: Page, template: Template, total: int) -> int:
    """A template in a small minority may be a failure, in whatever language."""
    is_minority = len(template.members) <= _MINORITY * total
    if is_alarming(_wording(page, template)):
        return _MOST_ALARMS
    if is_timed(page.lines[template.members[0]]):
        return _MOST_IN_A_LOG if is_minority else _MOST_TIMED
    if is_minority:
        return _MOST_ALARMS
    return _MOST_NAMED if template.names else _MOST_NUMBERED


def _varying(page: Page, template: Template) -> list[int]:
    """The columns that differ from line to line, but for those of a time stamp."""
    columns = list(zip(*(words_of(page.lines[index]) for index in template.members), strict=True))
    clock = next((place for place, words in enumerate(columns) if is_timed(words[0])), None)
    has_comma = re.search(_CLOCK_WITH_COMMA, page.lines[template.members[0]])
    stamp = () if clock is None else (clock, clock + bool(has_comma))
    return [place for place, words in enumerate(columns) if len(set(words)) > 1 and place not in stamp]


def _words_at(line: str, columns: list[int]) -> str:
    words = words_of(line) if columns else []
    return " ".join(words[place] for place in columns)


def _context(page: Page, index: int, template_of: dict[int, Template]) -> list[int]:
    """What a rare line belongs to: the line before it in a log, or else the rest of its record."""
    if is_timed(page.lines[index]):
        return [index - 1]
    nearby = []
    for step in (-1, 1):
        passed: list[Template] = []
        at = index + step
        while at in template_of and template_of[at] not in passed and len(passed) < _MOST_CONTEXT:
            passed.append(template_of[at])
            nearby.append(at)
            at += step
    if depth := indent_of(page.lines[index]):
        above = range(index - 1, max(index - 50, -1), -1)
        nearby += [at for at in above if page.lines[at] and indent_of(page.lines[at]) < depth][:1]
    return nearby


def _runs(page: Page, indexes: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index in indexes:
        if runs and not page.remaining(range(runs[-1][-1] + 1, index)):
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def _fold(page: Page, run: list[int], routine: dict[int, str], template_of: dict[int, Template]) -> bool:
    values: dict[Template, list[str]] = {}
    for index in run:
        values.setdefault(template_of[index], []).append(routine[index])
    span = range(run[0], run[-1] + 1)
    gaps = [index for index in span if index in page.gaps]
    note = f"… {len(run) + sum(page.gaps[index] for index in gaps):,} similar lines"
    for template, words in values.items():
        if len(values) > 1 and (any(words) or is_alarming(_wording(page, template))):
            note += f"; {len(words):,} like “{_wording(page, template)}”"
        if any(words):
            note += f": {_in_short(list(dict.fromkeys(words)))}"
    if len(run) < _SHORTEST_RUN or len(note) > 0.6 * sum(len(page.lines[index]) for index in run):
        return False
    page.mark(span, GONE)
    for index in gaps:
        del page.gaps[index]
    page.note(run[0], note)
    return True


def _wording(page: Page, template: Template) -> str:
    """The words that its first and last lines share, from the first that is no number."""
    first, last = (words_of(page.lines[template.members[end]]) for end in (0, -1))
    shared = [word for place, word in enumerate(first) if word == last[place] and place not in template.names]
    return " ".join(dropwhile(lambda word: not any(map(str.isalpha, word)), shared))


def _in_short(values: list[str]) -> str:
    start = int(values[0]) if values[0].isdecimal() and len(values[0]) < 10 else 0
    if len(values) > 2 and values == [str(start + step) for step in range(len(values))]:
        return f"{values[0]} to {values[-1]}"
    return ", ".join(values)
