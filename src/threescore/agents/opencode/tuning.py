"""OpenCode's instruction files. It loads the first that it finds of the project's, and of the user's."""

from pathlib import Path

from threescore.agents.live.setup.tuning import AgentTuning, InstructionFiles, first_present
from threescore.agents.opencode.hooks import HOOKS, PluginHooks


def plugin_tuning(hooks: PluginHooks) -> AgentTuning:
    def instructions(repo: Path) -> InstructionFiles:
        own = first_present(Path(hooks.folder()), "AGENTS.md") or Path.home() / ".claude" / "CLAUDE.md"
        target = first_present(repo, "AGENTS.md", "CLAUDE.md", "CONTEXT.md") or repo / "AGENTS.md"
        return InstructionFiles(target, [own])

    return AgentTuning(instructions, can_hold_prompts=False)


TUNING = plugin_tuning(HOOKS)
