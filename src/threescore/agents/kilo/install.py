"""Gives Kilo the plugin that OpenCode gets."""

from threescore.agents.kilo.hooks import HOOKS
from threescore.agents.opencode.install import plugin_setup

SETUP = plugin_setup(HOOKS)
