"""OpenCode's instruction files. It loads the first that it finds of the project's, and of the user's."""

from pathlib import Path

from threescore.agents.live.setup.tuning import AgentTuning, InstructionFiles, first_present
from threescore.agents.opencode.hooks import folder


def _instructions(repo: Path) -> InstructionFiles:
    own = first_present(Path(folder()), "AGENTS.md") or Path.home() / ".claude" / "CLAUDE.md"
    target = first_present(repo, "AGENTS.md", "CLAUDE.md", "CONTEXT.md") or repo / "AGENTS.md"
    return InstructionFiles(target, [own])


TUNING = AgentTuning(_instructions, can_hold_prompts=False)
