"""One scripted session for a real CLI: a read, a failure, an edit, a subagent and a compaction.

`python -m tests.support.logs.recording AGENT` records its sample anew.
"""

import json
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.agent_clis import prepare_home, run_agent
from tests.support.model_protocols import Billed
from tests.support.model_server import SUBTASK, ModelServer, Say, Shell, Tool
from tests.support.places import ROOT

PROMPT = "Fix the discount in cart.py"
FAILING, DELEGATED, LAST = "echo 1 failed; exit 3", "echo from the subagent", "echo all passed"
# The reply that runs this reports a nearly full context, so the agent compacts it.
FILLING = "seq 300"
ARGUMENTS = {
    "kilo": ["run", "--auto"],
    "pi": ["-p"],
    "qwen-code": ["--yolo", "-p"],
    "cline": ["--act", "--auto-approve", "true"],
}
LOG_FILES = {
    "kilo": ".local/share/kilo/kilo.db",
    "pi": ".pi/agent/sessions/*/*",
    "qwen-code": ".qwen/projects/**/*.jsonl",
    "cline": ".cline/data/sessions/*/*",
}
SAMPLES = ROOT / "tests/agents/logs/samples"


class Till:
    """Bills every request differently, and notes whether it was a turn of a conversation."""

    def __init__(self):
        self.bills, self._is_full = [], False

    def bill(self, body, step, call_id):
        is_turn = step != Say("Scripted title")
        self._is_full = step == Shell(FILLING) or (self._is_full and not is_turn)
        size, number = 195_000 if self._is_full else len(json.dumps(body)) // 4, len(self.bills)
        billed = Billed(size, size // 2 + number, 20 + number)
        self.bills.append([is_turn, billed.input - billed.cached, billed.cached, billed.output])
        return billed


def _steps(agent, path):
    task = {"description": "Check", "prompt": SUBTASK}
    read, edit, *delegation = {
        "kilo": [
            Tool("read", {"filePath": path}),
            Tool("edit", {"filePath": path, "oldString": "10", "newString": "20"}),
            Tool("task", task | {"subagent_type": "general"}),
        ],
        "pi": [
            Tool("read", {"path": path}),
            Tool("edit", {"path": path, "edits": [{"oldText": "10", "newText": "20"}]}),
        ],
        "qwen-code": [
            Tool("read_file", {"file_path": path}),
            Tool("edit", {"file_path": path, "old_string": "10", "new_string": "20"}),
            Tool("agent", task | {"subagent_type": "general-purpose", "run_in_background": False}),
        ],
        "cline": [
            Tool("read_files", {"files": [{"path": path}]}),
            Tool("editor", {"path": path, "old_text": "10", "new_text": "20"}),
            Tool("spawn_agent", {"systemPrompt": "You check things.", "task": SUBTASK}),
        ],
    }[agent]
    return [read, Shell(FAILING), edit, *delegation, Shell(FILLING), Shell(LAST), Say("It is fixed.")]


def record(agent, home, workspace):
    """Returns the model, whose `meter.bills` are [is a turn, uncached input, cached input, output]."""
    workspace.mkdir(exist_ok=True)
    (workspace / "cart.py").write_text("DISCOUNT = 10\n" + "# A line of the cart.\n" * 40)
    steps = _steps(agent, str(workspace / "cart.py"))
    with ModelServer(steps, [Shell(DELEGATED), Say("Checked.")], Till()) as model:
        environment = prepare_home(agent, home, model.url, workspace)
        finished = run_agent(agent, [*ARGUMENTS[agent], PROMPT], environment, workspace)
    assert finished.code == 0, finished
    return model


def save_sample(agent, scratch):
    """Keeps what `record` left in `scratch` as the sample, with nothing of this machine in it."""
    home, sample = scratch / "home", SAMPLES / agent
    shutil.rmtree(sample, ignore_errors=True)
    for path in home.glob(LOG_FILES[agent]):
        text = _dump(path) if path.suffix == ".db" else _without_makers_text(path)
        text = text.replace(str(home), "/home/dev").replace(str(scratch)[1:], "home/dev")
        name = str(path.relative_to(home)).replace(re.sub(r"[^\w-]", "-", str(scratch)[1:]), "dev")
        name += ".sql" * (path.suffix == ".db")
        (sample / name).parent.mkdir(parents=True, exist_ok=True)
        (sample / name).write_text(text)
    shutil.copy(scratch / "bills.json", sample)


def unpack_sample(agent, home):
    """Returns the bills."""
    shutil.copytree(SAMPLES / agent, home, dirs_exist_ok=True)
    for dump in home.rglob("*.db.sql"):
        with closing(sqlite3.connect(dump.with_suffix(""))) as db:
            db.executescript(f"PRAGMA synchronous = OFF; {dump.read_text()}")
    return json.loads((home / "bills.json").read_text())


def _without_makers_text(path):
    """System prompts and tool definitions keep only their length."""

    def blanked(fields):
        long = fields.keys() & {"system_prompt", "description", "preamble", "tools", "rules", "docs"}
        return fields | {name: "." * len(fields[name]) for name in long if isinstance(fields[name], str)}

    documents = path.read_text().splitlines() if path.suffix == ".jsonl" else [path.read_text()]
    return "".join(f"{json.dumps(json.loads(one, object_hook=blanked))}\n" for one in documents)


def _dump(path):
    with closing(sqlite3.connect(path)) as db:
        wanted = re.compile(r'(CREATE TABLE|INSERT INTO) [`"]?(session|message|part|session_message)\b')
        return "".join(f"{statement}\n" for statement in db.iterdump() if wanted.match(statement))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        model = record(sys.argv[1], scratch / "home", scratch / "shop")
        (scratch / "bills.json").write_text(json.dumps(model.meter.bills))
        save_sample(sys.argv[1], scratch)
