"""The labelled turns that the role model learns from and is tested on."""

import csv
import hashlib
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from threescore.base.times import iso_time
from threescore.history.store.chunks import events_of
from threescore.history.store.database import open_store
from threescore.history.timeline import lay_out
from threescore.scoring.prompt import Surroundings
from threescore.scoring.tasks import surroundings

FOLDER = Path(__file__).resolve().parents[1] / "tests/prompt/roles"
INVENTED = "invented"
# Two people typed most of the real turns. A fifth of their sessions are held out, and all of everyone else's.
_FITTED_PEOPLE = ("dev1", "dev13")
_ONE_SESSION_IN = 5


class LabelledTurn(NamedTuple):
    """`label` is one of the model's classes. `before` is the task's previous turn."""

    text: str
    label: str
    before: str | None = None
    around: Surroundings = Surroundings(resumes=True)
    sure: bool = True
    person: str = INVENTED
    session: str = ""
    # Its label came with the logs, and was not made for this model.
    independent: bool = False

    @property
    def held_out(self) -> bool:
        if self.person in _FITTED_PEOPLE:
            return hashlib.sha256(self.session.encode()).digest()[0] % _ONE_SESSION_IN == 0
        return self.person != INVENTED


def invented_turns(name: str) -> Iterator[LabelledTurn]:
    """A file has a prompt on each line, under a heading such as `[correction]`."""
    label = ""
    for line in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[([a-z]+)\]", line):
            label = heading[1]
        elif line:
            yield LabelledTurn(line.replace("\\n", "\n"), label)


def real_turns(logs: Path, home: Path) -> list[LabelledTurn]:
    """`logs` has home.tar.xz and turns.tsv. They are read into `home`, which must be this process's home."""
    with tarfile.open(logs / "home.tar.xz") as archive:
        archive.extractall(home, filter="data")
    subprocess.run([sys.executable, "-m", "threescore", "sync"], check=True, capture_output=True)
    return list(stored_turns(logs))


def stored_turns(logs: Path) -> Iterator[LabelledTurn]:
    given = _labels(logs / "turns.tsv")
    labels = _labels(FOLDER / "real_labels.tsv") | given
    with open_store() as store:
        for key, session, repo in store.rows(
            "SELECT key, id, repo FROM sessions JOIN overviews ON session = key ORDER BY id"
        ):
            person = found[0] if (found := re.search(r"dev\d+", repo or "")) else "unnamed"
            tasks = lay_out(events_of(store, key)).tasks
            for task, turns_around in zip(tasks, surroundings(tasks), strict=True):
                earlier = [None, *(turn.text for turn in task.turns)]
                for turn, before, around in zip(task.turns, earlier, turns_around, strict=False):
                    when = (session, iso_time(turn.at))
                    if when in labels and not (turn.command or turn.handoff):
                        label, sure = labels[when]
                        yield LabelledTurn(
                            turn.text, label, before, around, sure, person, session, when in given
                        )


def _labels(path: Path) -> dict[tuple[str, str], tuple[str, bool]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {
            (row["session"], row["at"]): (class_of(row["role"]), row["sure"] == "yes")
            for row in csv.DictReader(file, delimiter="\t")
            if row["role"] != "none"
        }


def class_of(role: str | None) -> str:
    return "request" if role in ("new", "refinement") else role or "unknown"
