"""Which of this machine's files a sandbox sees."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from threescore.bench.sandbox.jobs import Mount

SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store")

# Only what programs need in order to start. The rest of /etc may hold secrets, which root could read.
_SYSTEM_SETTINGS = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "os-release", "protocols", "services"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "pki/ca-trust", "pki/tls/certs"),
    *("pki/tls/cert.pem", "crypto-policies", "mime.types", "terminfo", "java", "java-*", "python3*"),
)
_OUR_SUITES = "threescore/bench/suites"
_PACKAGE_FOLDERS = ("lib*/python*/*-packages", "local/lib*/python*/*-packages", "src", ".")


class FileView:
    """The system's folders and a job's mounts. `hidden` folders, and our own suites, never show in place."""

    def __init__(self, hidden: Iterable[Path]) -> None:
        always = (Path(__file__).parents[1] / "suites", Path("/usr/local/etc"))
        self._hidden = {path.resolve() for path in (*hidden, *always)}
        folders = [Path(folder) for folder in SYSTEM_FOLDERS if os.path.isdir(folder)]
        self._system = [Mount.in_place(folder) for folder in folders if not folder.is_symlink()]
        self._fixed = [option for mount in _system_settings() for option in self._options(mount)]
        for folder in filter(Path.is_symlink, folders):
            self._fixed += ["--symlink", os.readlink(folder), str(folder)]

    def options(self, mounts: Sequence[Mount]) -> list[str]:
        """For bwrap. Outer folders come first, so that none covers an inner one."""
        ordered = sorted(_without_repeats(mounts), key=lambda mount: mount.target.count("/"))
        return [
            *self._fixed,
            *(option for mount in (*self._system, *ordered) for option in self._options(mount)),
        ]

    def _options(self, mount: Mount) -> Iterator[str]:
        source, is_in_place = mount.source.resolve(), mount.target == str(mount.source)
        if mount.writable:
            yield from ("--bind", str(source), mount.target)
        elif is_in_place and source != mount.source and source.is_file() and mount.source.is_symlink():
            # Kept as a link, because interpreters find their libraries from where they really are.
            yield from ("--symlink", str(source), mount.target)
        elif not is_in_place or self._hidden.isdisjoint([source, *source.parents]):
            yield from ("--ro-bind", str(source), mount.target)
            for path in self._hidden_under(source):
                yield from ("--tmpfs", str(PurePosixPath(mount.target, path.relative_to(source))))

    def _hidden_under(self, source: Path) -> list[Path]:
        """With any repository around them, since its history has them too."""
        prefix = os.path.join(source, "")
        inside = {
            path for path in (*self._hidden, *_installed_suites(source)) if str(path).startswith(prefix)
        }
        inside |= {
            above / ".git" for path in inside for above in path.parents if above.is_relative_to(source)
        }
        return [path for path in sorted(inside) if path.is_dir() and inside.isdisjoint(path.parents)]


def is_system_path(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in (*SYSTEM_FOLDERS, "/etc/alternatives"))


def _system_settings() -> list[Mount]:
    settings = [path for pattern in _SYSTEM_SETTINGS for path in Path("/etc").glob(pattern)]
    return [Mount(path.resolve(), str(path)) for path in settings if path.exists()]


def _without_repeats(mounts: Sequence[Mount]) -> list[Mount]:
    """Leave out paths that the system's folders or another mount already show."""
    in_place = {mount.source for mount in mounts if mount.target == str(mount.source)}
    return [
        mount
        for mount in dict.fromkeys(mounts)
        if mount.target != str(mount.source)
        or not (is_system_path(mount.source) or in_place.intersection(mount.source.parents))
    ]


@cache
def _installed_suites(folder: Path) -> list[Path]:
    """Other copies of threescore have the same solutions."""
    return [
        path.resolve() for packages in _PACKAGE_FOLDERS for path in folder.glob(f"{packages}/{_OUR_SUITES}")
    ]
