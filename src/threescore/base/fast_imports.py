"""The standard library's private modules, for the hot path. Each loads when it is first asked for.

Their public fronts are slow to import: `hashlib` loads OpenSSL, `json` loads `re`, `signal` loads `enum`,
and `collections.abc` loads `collections`.
"""

from _collections_abc import Callable, Iterable, Iterator, Sequence  # `os` has loaded it already.

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _json as json_core
    import ast
    import signal
    from hashlib import blake2b

__all__ = ["Callable", "Iterable", "Iterator", "Sequence", "ast", "blake2b", "json_core", "signal"]
_MODULES = {"ast": "_ast", "blake2b": "_blake2", "json_core": "_json", "signal": "_signal"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(name)
    module = __import__(_MODULES[name])
    return module.blake2b if name == "blake2b" else module
