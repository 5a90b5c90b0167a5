"""GitHub Copilot CLI."""

from threescore.shell.caller import OutputLimits

OUTPUT_LIMITS = OutputLimits(20_480, preview=500)
