"""What the operator chooses. Workers are separate processes, and read it from their environment."""

import os

import msgspec

REQUESTS_PER_MINUTE = 6_000
_VARIABLE = "THREESCORE_SERVER_OPTIONS"


class ServerOptions(msgspec.Struct, frozen=True):
    database: str | None = None
    public: bool = False
    requests_per_minute: int = REQUESTS_PER_MINUTE

    def pass_to_workers(self) -> None:
        os.environ[_VARIABLE] = msgspec.json.encode(self).decode()

    @classmethod
    def from_parent(cls) -> "ServerOptions":
        return msgspec.json.decode(os.environ[_VARIABLE], type=cls)
