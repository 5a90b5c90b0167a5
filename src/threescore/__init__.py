"""Scores for prompts, agent sessions and agents, each by a published formula.

The names in `threescore.api` are the public interface, and can be imported from here too.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.api import *  # noqa: F403
else:

    def __getattr__(name):
        # Hooks import this package for every command, so the interface loads only when it is used.
        from importlib import import_module

        api = import_module("threescore.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'threescore' has no attribute {name!r}")
        return getattr(api, name)
