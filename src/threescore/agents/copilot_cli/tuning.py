"""Copilot CLI's instruction files. It loads all of them."""

from pathlib import Path

from threescore.agents.copilot_cli.hooks import folder
from threescore.agents.live.setup.tuning import AgentTuning, InstructionFiles, first_present

_NAMES = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md")


def _instructions(repo: Path) -> InstructionFiles:
    others = [*(repo / name for name in _NAMES), Path(folder(), "copilot-instructions.md")]
    return InstructionFiles(first_present(repo, *_NAMES) or repo / _NAMES[0], others)


TUNING = AgentTuning(_instructions)
