"""Claude Code."""

from threescore.shell.caller import OutputLimits

OUTPUT_LIMITS = OutputLimits(30_000, preview=2_000, failure=10_000)
