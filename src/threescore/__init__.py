"""Scores for prompts, agent sessions and agents, each by a published formula."""

__version__ = "0.1.0"
