"""Notes what enters a context between one call of the model and the next."""

from collections import Counter
from typing import Literal

import msgspec

from threescore.agents.reading.context import ContextCause, ContextPiece, LoadedItem, ResetKind, UsedTool
from threescore.agents.reading.questions import ends_by_asking
from threescore.agents.reading.repositories import one_spelling

CHARACTERS_PER_TOKEN = 4
# Vendors scale a screenshot down to about 1,500 tokens, whatever the size of its file.
IMAGE_CHARACTERS = 1500 * CHARACTERS_PER_TOKEN
_MOST_PIECES = 2000
_MOST_AWAITED = 200
_LONGEST_NAME = 500


class ToolKind(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """How a tool call's result is accounted for. It is shared evenly among `paths`."""

    cause: ContextCause
    tool: str
    paths: tuple[str, ...] = ()


class ContextNews(msgspec.Struct, gc=False):
    """The fields of a `Response` that come from following its context."""

    context: str = ""
    subagent_type: str | None = None
    reset: ResetKind | None = None
    entered: tuple[ContextPiece, ...] | None = None
    loaded: tuple[LoadedItem, ...] = ()
    used: tuple[UsedTool, ...] = ()
    asked: bool = False


_UNKNOWN_TOOL = ToolKind("tools", "")


class ContextTracker(msgspec.Struct, omit_defaults=True):
    """A reader calls `send` where the model begins to answer, and `take` where the log counts that call.

    What the model writes between the two enters the context for the next call. Sizes are in characters.
    """

    name: str = ""
    subagent_type: str | None = None
    last_call: str = ""
    reset: ResetKind | None = None
    waiting: list[ContextPiece] = []
    sent: list[ContextPiece] | None = None
    loaded: list[LoadedItem] = []
    used: list[UsedTool] = []
    asked: bool = False
    awaited: dict[str, ToolKind] = {}
    last_taken: ContextNews | None = None

    def add(self, cause: ContextCause, size: int, tool: str, path: str = "") -> None:
        if size > 0:
            tokens = (size - 1) // CHARACTERS_PER_TOKEN + 1
            path = path and one_spelling(path[:_LONGEST_NAME])
            self.waiting.append(ContextPiece(cause, tokens, tool[:_LONGEST_NAME], path))
            if len(self.waiting) > _MOST_PIECES:
                self.waiting = _joined(self.waiting)

    def load(self, kind: Literal["instructions", "mcp", "skill"], name: str, size: int | None = None) -> None:
        """Evidence of loading alone: what takes up room is also reported with `add`."""
        tokens = None if size is None else -(-size // CHARACTERS_PER_TOKEN)
        if len(self.loaded) < _MOST_PIECES:
            self.loaded.append(LoadedItem(kind, name[:_LONGEST_NAME], tokens))

    def add_instructions(self, path: str, size: int) -> None:
        self.add("fixed", size, "instructions", path)
        self.load("instructions", path, size)

    def use(self, kind: Literal["web", "mcp", "subagent", "skill"], name: str) -> ToolKind:
        self.used.append(UsedTool(kind, name[:_LONGEST_NAME]))
        return ToolKind("tools", name if kind == "web" else f"{kind}:{name}")

    def say(self, text: str) -> None:
        self.add("replies", len(text), "text")
        self.asked = ends_by_asking(text)

    def call_tool(self, id: str, kind: ToolKind, size: int) -> None:
        """`size` is that of the arguments, which are the agent's own words."""
        edited = kind.paths if kind.cause == "replies" else ()
        for path in edited or ("",):
            self.add("replies", size // (len(edited) or 1), kind.tool, path)
        if len(self.awaited) >= _MOST_AWAITED:
            del self.awaited[next(iter(self.awaited))]
        self.awaited[id] = kind

    def add_result(self, id: str, size: int) -> None:
        self.add_as(self.awaited.pop(id, _UNKNOWN_TOOL), size)

    def add_as(self, kind: ToolKind, size: int) -> None:
        # The answer to an edit quotes the file, and is not the agent's own writing.
        cause = "files" if kind.cause == "replies" else kind.cause
        for path in kind.paths or ("",):
            self.add(cause, size // (len(kind.paths) or 1), kind.tool, path)

    def start_again(self, kind: ResetKind) -> None:
        if kind != "trimming":
            self.waiting, self.sent = [], None
        if kind != "trimming" or not self.reset:
            self.reset = kind

    def send(self) -> None:
        if self.sent is None:
            self.sent, self.waiting = self.waiting, []

    def unsend(self) -> None:
        """The call will never be counted, so what it was sent is news to the next."""
        self.waiting, self.sent = [*(self.sent or ()), *self.waiting], None
        self.used, self.asked = [], False

    def take(self) -> ContextNews:
        """Without a `send` since the last time, it adds to what is known of the last call."""
        news = ContextNews(self.name, self.subagent_type, asked=self.asked)
        if self.sent is not None:
            news.reset, news.entered, self.reset, self.sent = self.reset, tuple(self.sent), None, None
            if self.loaded:
                news.loaded, self.loaded = tuple(dict.fromkeys(self.loaded)), []
        if self.used:
            news.used, self.used = tuple(dict.fromkeys(self.used)), []
        self.asked, self.last_taken = False, news
        return news

    def take_back(self) -> None:
        """The last call was withdrawn, so its news goes to the next that is counted."""
        if news := self.last_taken:
            self.sent, self.loaded = [*(news.entered or ()), *(self.sent or ())], [*news.loaded, *self.loaded]
            self.reset, self.last_taken = self.reset or news.reset, None
            self.used, self.asked = [*news.used, *self.used], news.asked


def _joined(pieces: list[ContextPiece]) -> list[ContextPiece]:
    """One piece for each origin, and for each tool if those are still many."""
    with_paths = len({piece.path for piece in pieces}) < _MOST_PIECES // 2
    tokens: Counter[tuple[ContextCause, str, str]] = Counter()
    for piece in pieces:
        tokens[piece.cause, piece.tool, piece.path if with_paths else ""] += piece.tokens
    return [ContextPiece(cause, count, tool, path) for (cause, tool, path), count in tokens.items()]
