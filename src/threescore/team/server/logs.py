"""The server's log: a JSON object on each line of stderr. It never holds a token or a body."""

import json
import logging
import time
from datetime import UTC, datetime
from typing import Any

from litestar.types import ASGIApp, Message, Receive, Scope, Send

_log = logging.getLogger("threescore.server")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return json.dumps(line)


def log_settings() -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": JsonFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"threescore": {"level": "INFO"}, "uvicorn.error": {"level": "INFO"}},
    }


def log_requests(app: ASGIApp) -> ASGIApp:
    async def logged(scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_and_log(message: Message) -> None:
            if message["type"] == "http.response.start":
                fields = {
                    "method": scope.get("method"),
                    "path": scope["path"][:200],
                    "status": message["status"],
                    "ms": round((time.perf_counter() - started) * 1000, 1),
                    "person": getattr(scope.get("user"), "name", None),
                }
                _log.info("request", extra={"fields": fields})
            await send(message)

        await app(scope, receive, send_and_log)

    return logged
