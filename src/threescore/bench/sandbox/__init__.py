"""Runs one command in isolation, and leaves nothing running."""

from collections.abc import Iterable
from pathlib import Path

from threescore.bench.sandbox.bubblewrap import Bubblewrap
from threescore.bench.sandbox.jobs import Cancelled, Finished, Mount, Sandbox, SandboxFault, SandboxJob
from threescore.bench.sandbox.relay import Host
from threescore.bench.sandbox.unconfined import Unconfined

__all__ = ["Cancelled", "Finished", "Host", "Mount", "Sandbox", "SandboxFault", "SandboxJob", "open_sandbox"]


def open_sandbox(*, confined: bool = True, hidden: Iterable[Path] = ()) -> Sandbox:
    """A sandbox that is known to work here. `hidden` folders stay unseen even under a mounted one."""
    return Bubblewrap.found(hidden) if confined else Unconfined()
