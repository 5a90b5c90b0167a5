import argparse
import sys
from datetime import date
from pathlib import Path

from . import storage
from .model import Item, next_id


def parse(arguments):
    parser = argparse.ArgumentParser(prog="todo")
    parser.add_argument("--file", type=Path, default=Path("todo.json"))
    parser.add_argument("--today", type=date.fromisoformat, default=date.today())
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("add")
    add.add_argument("title")
    add.add_argument("--due", type=date.fromisoformat)
    add.add_argument("--tag", action="append", default=[])
    commands.add_parser("list").add_argument("--tag")
    commands.add_parser("done").add_argument("id", type=int)
    postpone = commands.add_parser("postpone")
    postpone.add_argument("id", type=int)
    postpone.add_argument("due", type=date.fromisoformat)
    return parser.parse_args(arguments)


def main(arguments):
    options = parse(arguments)
    items = storage.load(options.file)
    if options.command == "list":
        for item in sorted(items, key=lambda item: (item.due or date.max, item.id)):
            if not item.done and options.tag in (None, *item.tags):
                print(item.describe(options.today))
        return 0
    if options.command == "add":
        items.append(Item(next_id(items), options.title, options.due, options.tag))
        print(f"Added {items[-1].id}")
    else:
        item = next((item for item in items if item.id == options.id), None)
        if item is None:
            print(f"No item {options.id}", file=sys.stderr)
            return 1
        if options.command == "done":
            item.done = True
            print(f"Done: {item.title}")
        else:
            item.due = options.due
    storage.save(options.file, items)
    return 0
