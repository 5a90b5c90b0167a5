"""Kilo loads the instruction files that OpenCode does."""

from threescore.agents.kilo.hooks import HOOKS
from threescore.agents.opencode.tuning import plugin_tuning

TUNING = plugin_tuning(HOOKS)
