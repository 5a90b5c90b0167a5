from dataclasses import dataclass, field
from datetime import date


@dataclass
class Item:
    id: int
    title: str
    due: date | None = None
    tags: list[str] = field(default_factory=list)
    done: bool = False

    def describe(self, today):
        text = f"{self.id}. {self.title}"
        if self.due:
            text += f" (due {self.due})"
        return text + (" OVERDUE" if self.due and self.due < today else "")


def next_id(items):
    return max((item.id for item in items), default=0) + 1
