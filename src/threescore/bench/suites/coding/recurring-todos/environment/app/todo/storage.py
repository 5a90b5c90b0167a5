import json
from datetime import date

from .model import Item


def load(path):
    if not path.exists():
        return []
    return [_from_row(row) for row in json.loads(path.read_text(encoding="utf-8"))]


def save(path, items):
    path.write_text(json.dumps([_to_row(item) for item in items], indent=2), encoding="utf-8")


def _from_row(row):
    due = row["due"] and date.fromisoformat(row["due"])
    return Item(row["id"], row["title"], due, row["tags"], row["done"])


def _to_row(item):
    due = item.due and item.due.isoformat()
    return {"id": item.id, "title": item.title, "due": due, "tags": item.tags, "done": item.done}
