"""What an agent's `tuning` module provides: the files that it loads, and its settings for cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from threescore.agents import agents_with, load_part
from threescore.scoring.spend.replay_terms import CompactionHabit

SettingValue = bool | int | float | str


class AgentSetting(NamedTuple):
    """A key in a JSON or TOML file, and the value to give it."""

    path: Path
    place: tuple[str, ...]
    value: SettingValue


class CompactionChoice(NamedTuple):
    """A smaller value of the setting compacts earlier."""

    habit: CompactionHabit
    setting: AgentSetting


class InstructionFiles(NamedTuple):
    """Of a repository. A new rule goes into `target`, which the agent reads up to `most_bytes`."""

    target: Path
    others: Sequence[Path] = ()
    most_bytes: int | None = None


@dataclass(frozen=True)
class AgentTuning:
    """Each agent's `tuning` module has one of these, named `TUNING`. Leave out what it has no setting for.

    `turn_off` gets `skill` or `mcp` and a name, and gives None for what must be turned off by hand.
    """

    instructions: Callable[[Path], InstructionFiles]
    folder_in_home: str = ""  # where its settings are, unless a variable moves them
    compaction: Callable[[int], CompactionChoice | None] = lambda tokens: None
    cache_lifetime: Callable[[int], AgentSetting | None] = lambda seconds: None
    turn_off: Callable[[str, str], AgentSetting | None] = lambda kind, name: None
    can_hold_prompts: bool = True


def tuning_of(agent: str) -> AgentTuning | None:
    if agent not in agents_with("hooks"):
        return None
    module = f"{load_part(agent, 'hooks').__package__}.tuning"
    return import_module(module).TUNING if find_spec(module) else None


def first_present(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
