"""What every call carries before the first word: long instruction files, and tools that are never called."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from threescore.agents import title_of
from threescore.agents.live.setup.tuning import tuning_of
from threescore.base.folders import shown_path
from threescore.base.text import counted, listed
from threescore.history.reports.filters import Filters
from threescore.history.reports.spend import sum_origins
from threescore.improve.edits import SettingEdit
from threescore.improve.finding import HabitRange, ImproveFinding, ProposedChange, short_hash
from threescore.improve.past import Past, PastSession, tokens_on_disk
from threescore.improve.pricing import price_change
from threescore.scoring.notation import compact
from threescore.scoring.spend.replay_terms import ReplayHabits

FEWEST_SESSIONS = 10
_LONG_FILE_TOKENS = 4_000
_NOUNS = {"skill": "skill", "mcp": "MCP server"}


def find(past: Past) -> Iterator[ImproveFinding]:
    for agent, sessions in past.by_agent.items():
        yield from _long_files(past, agent, sessions)
        for kind in _NOUNS:
            yield from _never_called(past, agent, kind, sessions)


def _long_files(past: Past, agent: str, sessions: Sequence[PastSession]) -> Iterator[ImproveFinding]:
    sizes: defaultdict[str, list[float]] = defaultdict(list)
    for context in (context for session in sessions for context in session.contexts if context.is_main):
        for name, tokens in context.loaded.items():
            if name.startswith("instructions:"):
                sizes[name].append(tokens)
    for name, seen in sizes.items():
        path = name.partition(":")[2]
        tokens = min(seen[-1], tokens_on_disk(Path(path)) or seen[-1])
        if tokens < _LONG_FILE_TOKENS:
            continue
        habits = {agent: HabitRange(ReplayHabits(trimmed={name: 0.25}), ReplayHabits(trimmed={name: 0.5}))}
        priced = price_change(past, habits)
        yield ImproveFinding(
            f"fixed-context-{short_hash(agent, path)}",
            "fixed-context",
            f"Shorten {shown_path(path)}",
            f"{title_of(agent)} carried its {compact(tokens)} tokens at every call of"
            f" {counted(len(seen), 'session')}.",
            ProposedChange(
                f"Halve {shown_path(path)}: delete what the code already says, and move what few tasks need"
                " into files that it only points to."
            ),
            priced.evidence,
            [agent],
            priced.saving,
            priced.bill,
            [
                "The file is halved. The agent still reads half of what went (cautious), or none of it"
                " (hopeful)."
            ],
            habits,
        )


def _never_called(
    past: Past, agent: str, kind: str, sessions: Sequence[PastSession]
) -> Iterator[ImproveFinding]:
    tuning = tuning_of(agent)
    unused = _unused(past, agent, kind, sessions)
    settings = {name: setting for name in unused if tuning and (setting := tuning.turn_off(kind, name))}
    edits = {name: SettingEdit.of(setting) for name, setting in settings.items()}
    undone = {name: edit for name, edit in edits.items() if edit.present_value() in (None, True, "on")}
    by_hand = [name for name in unused if name not in edits]
    for names, suffix in ((list(undone), ""), (by_hand, "-by-hand")):
        if not names:
            continue
        keys = [f"{kind}:{name}" for name in names]
        shares = (ReplayHabits(trimmed=dict.fromkeys(keys, share)) for share in (0.75, 1))
        habits = {agent: HabitRange(*shares)}
        priced, noun = price_change(past, habits), _NOUNS[kind]
        sized = listed([f"{name} ({compact(unused[name][0])} tokens)" for name in names], 30)
        if suffix:
            change = ProposedChange(f"Turn off in {title_of(agent)}, or remove their plugins: {sized}.")
        else:
            first = undone[names[0]]
            summary = (
                f"Set {first}{', and the like,' if names[1:] else ''} in {shown_path(first.file)}: {sized}."
            )
            change = ProposedChange(summary, list(undone.values()))
        yield ImproveFinding(
            f"fixed-context-{kind}-{agent}{suffix}",
            "fixed-context",
            f"Turn off {counted(len(names), noun)} that {title_of(agent)} never calls",
            f"{compact(sum(unused[name][0] for name in names))} tokens were loaded in"
            f" {min(unused[name][1] for name in names)} sessions or more, and no stored session made a call.",
            change,
            priced.evidence,
            [agent],
            priced.saving,
            priced.bill,
            ["Sizes are estimated from length. They are 75% of that (cautious), or all of it (hopeful)."],
            habits,
        )


def _unused(past: Past, agent: str, kind: str, sessions: Sequence[PastSession]) -> dict[str, tuple[int, int]]:
    """The tokens of each, and in how many sessions it was loaded; largest first. It must still be loaded."""
    sizes: defaultdict[str, list[int]] = defaultdict(list)
    telling = [session for session in sessions if session.loaded]
    for session in telling:
        tokens: defaultdict[str, int] = defaultdict(int)
        for item in (item for item in set(session.loaded) if item.kind == kind):
            tokens[item.name] += item.tokens or 0
        for name, size in tokens.items():
            sizes[name].append(size)
    lately = {item.name for session in telling[-FEWEST_SESSIONS // 2 :] for item in session.loaded}
    often = [
        name for name, seen in sizes.items() if len(seen) >= FEWEST_SESSIONS and seen[-1] and name in lately
    ]
    called = _called(past, agent) if often else set()
    unused = {name: (sizes[name][-1], len(sizes[name])) for name in often if _bare(name) not in called}
    return dict(sorted(unused.items(), key=lambda item: (-item[1][0], item[0])))


def _called(past: Past, agent: str) -> set[str]:
    """At any time, whatever the period. Some agents use a skill by reading its file."""
    origins = sum_origins(past.store, Filters(agent=agent, scripted=True), lambda origin, _: origin)
    tools = {origin.tool for origin in origins if origin.tool.startswith(("skill:", "mcp:"))}
    folders = {Path(origin.file).parent.name for origin in origins if origin.file.endswith("SKILL.md")}
    return set(map(_bare, tools | folders))


def _bare(name: str) -> str:
    """Without its plugin, and however it is spelt in a tool's name."""
    return name.rpartition(":")[2].replace("-", "_").lower()
