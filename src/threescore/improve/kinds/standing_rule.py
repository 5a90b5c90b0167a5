"""An instruction that the person gives in session after session, and could write down once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from threescore.agents import title_of
from threescore.agents.live.setup.changes import MAX_BYTES
from threescore.agents.live.setup.tuning import InstructionFiles, tuning_of
from threescore.agents.reading.repositories import repository_name
from threescore.base.files import read_text
from threescore.base.folders import shown_path
from threescore.base.text import counted, listed, one_line
from threescore.base.times import day_of
from threescore.history.store.database import Store
from threescore.improve.edits import LineEdit
from threescore.improve.finding import ImproveFinding, ProposedChange, SessionEvidence, short_hash
from threescore.improve.past import Past
from threescore.improve.rules.recurring import recurring_rules
from threescore.improve.rules.rule import RecurringRule, Saying, sessions_of
from threescore.improve.rules.typed import SentPrompt

_IMPORT = re.compile(r"(?<!\S)@(\S+\.md)\b")
_SAYINGS_SHOWN = 5
_PROMPTS = "FROM prompts CROSS JOIN tasks ON tasks.session = prompts.session AND number = task"


def find(past: Past) -> Iterator[ImproveFinding]:
    """Rules come from all of a repository's history, so that the period cannot change their ids or words."""
    condition, values = past.filters.where("tasks")
    in_period = defaultdict(set)
    for repo, *task in past.store.rows(f"SELECT repo, session, number FROM tasks WHERE {condition}", values):
        in_period[repo].add(tuple(task))
    for repo in sorted(filter(None, in_period)):
        for id, rule in rules_of(past.store, repo).items():
            if any((one.prompt.session, one.prompt.task) in in_period[repo] for one in rule.sayings):
                yield from _finding(past.store, id, repo, rule)


def rules_of(store: Store, repo: str) -> dict[str, RecurringRule]:
    rows = store.rows(
        f"SELECT prompts.session, task, turn, at, role, text {_PROMPTS}"
        " WHERE repo = ? AND NOT prompts.scripted AND kind != 'handoff' ORDER BY at, text",
        (repo,),
    )
    rules = recurring_rules(list(map(SentPrompt._make, rows)))
    return {f"standing-rule-{short_hash(repo, rule.key)}": rule for rule in rules}


def _finding(store: Store, id: str, repo: str, rule: RecurringRule) -> Iterator[ImproveFinding]:
    latest = {saying.prompt.session: saying for saying in rule.sayings}
    evidence = [_evidence(store, repo, saying) for saying in reversed(latest.values())]
    files = {
        agent: tuning.instructions(Path(repo)) if (tuning := tuning_of(agent)) else None
        for agent in sorted({one.agent for one in evidence})
    }
    lacking = {agent: its for agent, its in files.items() if not rule.is_stated_in(_instructions(repo, its))}
    if not lacking:
        return
    why = f"This came up in {counted(len(sessions_of(rule.sayings)), 'session')} of {shown_path(repo)}."
    yield ImproveFinding(
        id,
        "standing-rule",
        f"Write it down: “{rule.line}”",
        why if rule.is_own else f"{why} No prompt put it as a rule, so the wording is ours.",
        _change(repo, rule, list(lacking), list(filter(None, lacking.values()))),
        evidence[:_SAYINGS_SHOWN],
        list(lacking),
        repo=repo,
        times_said=len(evidence),
    )


def _change(
    repo: str, rule: RecurringRule, agents: Sequence[str], files: Sequence[InstructionFiles]
) -> ProposedChange:
    if not files:
        return ProposedChange(
            f"Add the line to what {listed(list(map(title_of, agents)))} loads in this repository."
        )
    targets = {its.target.resolve(): its.target for its in files}.values()
    edits = [LineEdit(str(target), rule.line, rule.source.prompt.at) for target in targets]
    obstacle = ""
    if not (Path(repo).is_absolute() and Path(repo).is_dir()):
        obstacle = "The repository is not on this machine, so the line may be there already."
    for its in files:
        if (
            its.most_bytes
            and its.target.is_file()
            and its.target.stat().st_size + len(rule.line) >= its.most_bytes
        ):
            obstacle = f"The agent reads only the first {its.most_bytes:,} bytes of {its.target.name}."
    return ProposedChange(f"Add the line to {listed(list(map(shown_path, targets)))}.", edits, obstacle)


def _instructions(repo: str, files: InstructionFiles | None) -> str:
    """All that the agent loads, with what those files import."""
    waiting = [files.target, *files.others] if files else [Path(repo, "AGENTS.md")]
    texts: dict[Path, str] = {}
    while waiting:
        path = waiting.pop()
        if path.is_absolute() and path.is_file() and path.resolve() not in texts:
            text = texts[path.resolve()] = read_text(path, MAX_BYTES)
            waiting += [
                path.parent / re.sub("^~/", f"{Path.home().as_posix()}/", name)
                for name in _IMPORT.findall(text)
            ]
    return "\n".join(texts.values())


def _evidence(store: Store, repo: str, saying: Saying) -> SessionEvidence:
    key, task, turn, at, *_ = saying.prompt
    [(id, agent)] = store.rows("SELECT id, agent FROM sessions WHERE key = ?", (key,))
    return SessionEvidence(
        id, agent, day_of(at), repository_name(repo), "", key, task, turn, one_line(saying.words, 160)
    )
