"""Runs one command in isolation: a `Job` goes in, a `Finished` comes out, and nothing is left running."""

from collections.abc import Iterable
from pathlib import Path

from threescore.bench.sandbox.bubblewrap import Bubblewrap
from threescore.bench.sandbox.jobs import Cancelled, Finished, Job, Mount, Sandbox, SandboxFault
from threescore.bench.sandbox.relay import Host
from threescore.bench.sandbox.unconfined import Unconfined

__all__ = ["Cancelled", "Finished", "Host", "Job", "Mount", "Sandbox", "SandboxFault", "open_sandbox"]


def open_sandbox(*, confined: bool = True, hidden: Iterable[Path] = ()) -> Sandbox:
    """A sandbox that is known to work here. `hidden` folders stay unseen even under a mounted one."""
    return Bubblewrap.found(hidden) if confined else Unconfined()
