"""Scoring the turns of one task, in order."""

from collections.abc import Sequence

from threescore.scoring.prompt import rules
from threescore.scoring.prompt.formula import dimensions_of, length_share, shares_of, total_of
from threescore.scoring.prompt.iteration import Memory
from threescore.scoring.prompt.reading import Reading, read
from threescore.scoring.prompt.result import PromptScore, Role, Signal, Span, Surroundings
from threescore.scoring.prompt.roles import PUBLISHED, RoleModel
from threescore.scoring.prompt.spelling import compiled
from threescore.scoring.prompt.wishes import has_wish

_LONGEST_EVIDENCE = 160
_FILE_IN_AN_ERROR = r"""[\w@.][/\\][A-Za-z_]|(?:[Mm]odule|[Ff]ile|import)(?: named)? ["'`]"""


class Conversation:
    """Reads each turn once, and remembers only what Iteration needs of it."""

    def __init__(self, roles: RoleModel = PUBLISHED) -> None:
        self._roles = roles
        self._memory = Memory()
        self._before: Reading | None = None
        self._names_files = False

    def add_command(self, text: str) -> PromptScore:
        """Note a slash command with a request, which later turns follow up."""
        self._memory.remember(self._read(text))
        return PromptScore("command")

    def add(self, text: str, *, handoff: bool = False, around: Surroundings | None = None) -> PromptScore:
        """Score the next turn. A `handoff` is a plan that the agent wrote: an ask with no score."""
        before = self._before
        is_alone = before is None and around is None
        around = around or Surroundings()
        # A hook cannot see what the agent has opened, and by a follow-up it nearly always has.
        has_files = before is not None and (self._names_files or around.files_in_task is not False)
        reading = self._read(text)
        if handoff:
            self._memory.remember(reading)
            return PromptScore("handoff", role="new")
        role, clues, may_be_talk = self._roles.role_of(reading, before, around)
        if _is_approval(role, reading, around, is_alone=is_alone):
            self._memory.accept()
            return PromptScore("approval", role=role, role_clues=clues)

        turn = self._memory.follow(reading, role)
        shares = shares_of(reading.spans, length_share(reading.words))
        dimensions = dimensions_of(shares, sum(turn.points.values()))
        total = total_of(dimensions)
        spans = reading.spans | turn.spans
        spans["scope.named_file"] = spans.get("context.file_path")
        signals = [
            _signal(name, points, spans.get(name), text, reading)
            for name, points in (shares | turn.points).items()
        ]
        is_located = (has_files and role != "new") or _error_names_a_file(reading)
        return PromptScore(
            "ask",
            total,
            rules.band_of(total),
            dimensions,
            tuple(signals),
            role,
            clues,
            reading.purpose,
            is_located,
            may_be_talk,
        )

    def _read(self, text: str) -> Reading:
        self._before = reading = read(text)
        self._names_files |= "context.file_path" in reading.spans
        return reading


def score_prompt(text: str, earlier: Sequence[str] = ()) -> PromptScore:
    """Score `text` as the turn that follows `earlier` in one task."""
    conversation = Conversation()
    for turn in earlier:
        conversation.add(turn)
    return conversation.add(text)


def _is_approval(role: Role | None, reading: Reading, around: Surroundings, *, is_alone: bool) -> bool:
    if reading.approval:
        return True
    if role == "answer":
        return not has_wish(reading, agent_asked=bool(around.agent_asked))
    # Whoever gives "rebase this onto develop" to be scored, outside any history, wants its score.
    return role == "chore" and not is_alone


def _error_names_a_file(reading: Reading) -> bool:
    """Also in ways that earn no points, as in `Can't resolve '@/ui/Button'`."""
    error = reading.spans.get("context.error_output")
    return error is not None and compiled(_FILE_IN_AN_ERROR).search(reading.tokens.text, *error) is not None


def _signal(name: str, points: float, span: Span | None, text: str, reading: Reading) -> Signal:
    if span is None:
        return Signal(name, f"{reading.words} word{'' if reading.words == 1 else 's'}", 0, 0, points)
    start, end = span[0], min(span[1], span[0] + _LONGEST_EVIDENCE)
    return Signal(name, text[start:end], start, end, points)
