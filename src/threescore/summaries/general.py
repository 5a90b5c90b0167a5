"""The summariser for lines that no format knows: fold those that share a template, keep the rare."""

from threescore.summaries.alarms import is_alarming
from threescore.summaries.looks import is_code, is_timed
from threescore.summaries.page import GONE, Page, indent_of
from threescore.summaries.templates import Template, find_templates, words_of

_ENDING = 2
_SHORTEST_RUN = 3
_MOST_CONTEXT = 6
# Up to these sizes a template is a list of results, whose names or numbers somebody may want.
_MOST_NAMED = 60
_MOST_NAMED_ALARMS = 200
_MOST_NUMBERED = 40


def fold_routine_lines(page: Page, loose: list[int]) -> bool:
    """Fold among the `loose` lines, and say whether any were."""
    templates = find_templates({index: page.lines[index] for index in loose})
    template_of = {index: template for template in templates for index in template.members}
    routine: dict[int, str] = {}
    for template in templates:
        routine |= _routine_lines(page, template)
    rare = [index for index in loose if index not in template_of or index in template_of[index].odd]
    for index in rare:
        for nearby in _context(page, index, template_of):
            routine.pop(nearby, None)
    for index in loose[-_ENDING:]:
        routine.pop(index, None)
    return any([_fold(page, run, routine) for run in _runs(page, sorted(routine))])  # noqa: C419


def _routine_lines(page: Page, template: Template) -> dict[int, str]:
    """The lines that may go, each with the words of it that must still be said."""
    first, *others, _ = template.members
    example, size = page.lines[first], len(template.members)
    if is_code(example):
        return {}
    others = [index for index in others if index not in template.odd]
    columns = template.names
    if is_alarming(" ".join(word for place, word in enumerate(words_of(example)) if place not in columns)):
        columns = _varying(page, template) if size <= _MOST_NAMED_ALARMS else []
    elif size > _MOST_NAMED:
        alarming = {index for index in others if columns and is_alarming(page.lines[index])}
        return {index: "" for index in others if index not in alarming or len(alarming) > _MOST_NAMED}
    elif size <= _MOST_NUMBERED and not is_timed(example):
        columns = _varying(page, template)
    return {index: _words_at(page.lines[index], columns) for index in others}


def _varying(page: Page, template: Template) -> list[int]:
    columns = zip(*(words_of(page.lines[index]) for index in template.members), strict=True)
    return [place for place, words in enumerate(columns) if len(set(words)) > 1 and not is_timed(words[0])]


def _words_at(line: str, columns: list[int]) -> str:
    words = words_of(line)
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


def _fold(page: Page, run: list[int], routine: dict[int, str]) -> bool:
    names = ", ".join(dict.fromkeys(routine[index] for index in run if routine[index]))
    note = f"… {len(run):,} similar lines" + (f": {names}" if names else "")
    if len(run) < _SHORTEST_RUN or len(note) > 0.6 * sum(len(page.lines[index]) for index in run):
        return False
    page.mark(range(run[0], run[-1] + 1), GONE)
    page.note(run[0], note)
    return True
