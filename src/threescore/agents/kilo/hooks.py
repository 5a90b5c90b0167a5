"""Kilo, live. It loads OpenCode's kind of plugin, and sends it the same events."""

from threescore.agents.opencode.hooks import PluginHooks

HOOKS = PluginHooks("kilo")
EVENTS, user_settings = HOOKS.events, HOOKS.user_settings
