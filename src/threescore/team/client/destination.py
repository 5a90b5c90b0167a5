"""The server that this user submits to, as kept in their settings."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import tomlkit

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import make_private_folder, read_text, write_atomically
from threescore.base.folders import settings_file
from threescore.base.settings import MAX_BYTES, load_settings

_SET_UP = "Run: threescore submit --server URL --token -"


@dataclass(frozen=True, slots=True)
class Destination:
    server: str
    token: str = field(repr=False)
    share_names: bool
    from_logs: bool = False

    def require_complete(self) -> None:
        if not self.server:
            raise ThreescoreError("No team server is set.", fix=_SET_UP)
        if not self.token:
            raise ThreescoreError(
                f"There is no token for {self.server}.",
                fix="Ask its operator for one, then run: threescore submit --server URL --token -",
            )

    @property
    def exposes_token(self) -> bool:
        """Whether the token would cross a network unencrypted."""
        parts = urlsplit(self.server)
        try:
            is_local = ipaddress.ip_address(parts.hostname or "").is_loopback
        except ValueError:
            is_local = parts.hostname == "localhost"
        return parts.scheme == "http" and not is_local


def choose_destination(
    server: str | None, token: str | None, share_names: bool | None, from_logs: bool | None = None
) -> Destination:
    """The saved destination with these changes. Another server inherits neither the token nor the opt-ins."""
    settings = load_settings()
    chosen = _checked_url(settings.team_server if server is None else server)
    is_same = not settings.team_server or chosen == settings.team_server.rstrip("/")
    if token is None:
        token = settings.team_token if is_same else ""
    if not re.fullmatch(r"[!-~]{0,500}", token.strip()):
        raise UsageError("That cannot be a token.", fix="Copy the last line that `server token add` printed.")
    if share_names is None:
        share_names = is_same and settings.team_share_names
    if from_logs is None:
        from_logs = is_same and settings.team_from_logs
    return Destination(chosen, token.strip(), share_names, from_logs)


def is_saved(destination: Destination) -> bool:
    """Whether its server and token are those in the settings."""
    settings = load_settings()
    saved = (settings.team_server.rstrip("/"), settings.team_token.strip())
    return all(saved) and (destination.server, destination.token) == saved


def save_destination(destination: Destination) -> None:
    """Keeps the rest of the file, comments included, and makes it private."""
    path = settings_file()
    document = tomlkit.parse(read_text(path, MAX_BYTES) if os.path.exists(path) else "")
    team = document.setdefault("team", tomlkit.table())
    team.update(server=destination.server, token=destination.token, share_names=destination.share_names)
    # The first release refuses a setting that it does not know, so this one is written only when chosen.
    if destination.from_logs:
        team["from_logs"] = True
    else:
        team.pop("from_logs", None)
    make_private_folder(os.path.dirname(path))
    write_atomically(path, tomlkit.dumps(document).encode())


def _checked_url(url: str) -> str:
    if not url:
        return url
    try:
        parts = urlsplit(url)
        fits = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        fits = False
    if not fits or parts.query or parts.fragment or "@" in parts.netloc:
        raise UsageError("That cannot be a server's address.", fix="Write it as https://scores.example.com")
    return url.rstrip("/")
