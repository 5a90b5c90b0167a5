"""Kilo, which is built on OpenCode."""

from threescore.agents.opencode import OUTPUT_LIMITS

__all__ = ["OUTPUT_LIMITS"]
