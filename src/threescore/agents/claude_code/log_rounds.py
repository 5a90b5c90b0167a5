"""The latest rounds of a Claude Code conversation, some of which a compaction keeps beside its summary."""

import msgspec

from threescore.agents.claude_code.log_records import Compaction
from threescore.agents.reading.context import ContextPiece

_MOST_ROUNDS = 20


class Rounds(msgspec.Struct):
    """A round is a response and all that came before the next. It goes by the id of its first record."""

    finished: list[tuple[str | None, list[ContextPiece]]] = []
    current: str | None = None

    def begin(self, id: str | None, last_round: list[ContextPiece]) -> None:
        self.finished.append((self.current, last_round))
        del self.finished[:-_MOST_ROUNDS]
        self.current = id

    def kept_by(self, compaction: Compaction, last_round: list[ContextPiece]) -> list[ContextPiece]:
        rounds = [*self.finished, (self.current, last_round)]
        self.finished, self.current = [], None
        head = compaction.preserved_segment and compaction.preserved_segment.head_uuid
        first = next((index for index, (id, _) in enumerate(rounds) if head and id == head), len(rounds))
        return [piece for _, pieces in rounds[first:] for piece in pieces]
