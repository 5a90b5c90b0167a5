"""OpenCode."""

from threescore.shell.caller import OutputLimits

OUTPUT_LIMITS = OutputLimits(51_200)
