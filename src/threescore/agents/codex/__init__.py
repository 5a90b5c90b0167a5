"""Codex."""

from threescore.shell.caller import OutputLimits

OUTPUT_LIMITS = OutputLimits(40_000)
