"""The log reports, `improve` and `web` on Windows's own Python. `make windows` runs these."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest

from tests.improve.conftest import Sitting
from tests.support.places import ROOT, TOOLS
from threescore.history.demo.outputs import test_output as pytest_output

pytestmark = pytest.mark.windows

SHOP = r"C:\Users\Zoë\code\Shop"
RULE = "Use pnpm, not npm."


class Windows:
    def __init__(self, prefix):
        self.env = {
            **os.environ,
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "PYTHONPATH": f"Z:{ROOT}/src",
        }
        self.python = ["wine", TOOLS / "windows-python/python.exe"]
        self.drive = prefix / "drive_c"
        asked = self._run("-c", "import pathlib; print(pathlib.Path.home().as_posix())")
        self.home = self.drive / asked.strip().removeprefix("C:/")

    def __call__(self, *arguments):
        return self._run("-m", "threescore", *arguments)

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def _run(self, *arguments):
        done = subprocess.run([*self.python, *arguments], env=self.env, input=b"", capture_output=True)
        assert done.returncode == 0 and b"Traceback" not in done.stderr, done.stderr.decode(errors="replace")
        return done.stdout.decode()


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """Four sessions in one repository, each of which spells its folder in another way."""
    machine = Windows(tmp_path_factory.mktemp("wine"))
    (machine.drive / "users/Zoë/code/Shop/.git").mkdir(parents=True)

    def sit(folder, days_ago):
        return Sitting(machine.home, folder, datetime.now(UTC) - timedelta(days=days_ago), hour=False)

    sit(SHOP, 2).ask("add a 折扣 field", calls=40, tokens=6_000).ask("and to the order", calls=60).save()
    spellings = ["c" + SHOP[1:], SHOP.replace("\\", "/"), SHOP.lower()]
    rules = ["no, pnpm instead of npm", RULE, "we don't use npm here"]
    for days, (folder, words) in enumerate(zip(spellings, rules, strict=True), 3):
        sitting = sit(folder, days).ask(f"add the widget for page {days}").ask(words)
        sitting.log.command("pytest -v", 1, pytest_output("pytest", "src/cart.py", "rounding")).save()
    yield machine
    subprocess.run(["wineserver", "--kill"], env=machine.env)  # It ends only this prefix's processes.


def test_every_spelling_of_a_folder_is_one_repository(windows):
    assert [row["name"] for row in windows.json("cost", "--by", "repo")["rows"]] == ["Shop"]
    assert len(windows.json("tasks", "--repo", SHOP.upper())) == 4


def test_redirected_output_keeps_every_character(windows):
    assert "━" in windows("pulse")
    assert "add a 折扣 field" in windows("cost", "--by", "task", "--csv")


def test_the_reports_run(windows):
    session = windows.json("cost", "--by", "session")["rows"][0]["name"]
    assert len(windows.json("cost", "--session", session)["calls"]) == 102
    causes = windows.json("cost", "--by", "cause")
    assert sum(row["costUsd"] for row in causes["rows"]) == pytest.approx(
        causes["total"]["costUsd"], rel=1e-3
    )
    assert len(windows("export").splitlines()) == 4
    assert windows.json("score", "--session", session)["sessionId"] == session
    assert windows.json("prompt", "fix the rate limiter")["score"] == 22
    assert "sample history" in windows("demo")
    assert "pytest" in windows("savings")


def test_a_rule_is_applied_to_a_file_with_crlf_and_undone(windows):
    instructions = Path(windows.drive, "users/Zoë/code/Shop/CLAUDE.md")
    instructions.write_bytes(before := b"# Shop\r\n\r\nPrices are in cents.\r\n")
    [rule] = [found for found in windows.json("improve")["findings"] if found["kind"] == "standing-rule"]
    windows("improve", "apply", rule["id"], "--yes")
    after = instructions.read_bytes()
    assert RULE.encode() in after and after.count(b"\n") == after.count(b"\r\n")
    windows("improve", "undo", rule["id"], "--yes")
    assert instructions.read_bytes() == before


def test_a_setting_is_applied_and_undone(windows):
    [found] = [found for found in windows.json("improve")["findings"] if found["kind"] == "compact-earlier"]
    settings = windows.home / ".claude/settings.json"
    windows("improve", "apply", found["id"], "--yes")
    assert "autoCompactWindow" in json.loads(settings.read_text())
    windows("improve", "undo", found["id"], "--yes")
    assert not settings.exists()


def test_the_pages_are_served(windows):
    command = [*windows.python, "-m", "threescore", "web", "--no-open"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=windows.env, **pipes) as server:
        try:
            address = httpx.URL(server.stdout.readline().decode().strip())
            with httpx.Client(
                base_url=address.copy_with(query=None), params=address.params, timeout=60
            ) as client:
                for page in (
                    "/",
                    "/tasks",
                    "/sessions",
                    "/sessions/1",
                    "/cost",
                    "/improve",
                    "/static/style.css",
                ):
                    assert client.get(page).status_code == 200, page
                assert "add a 折扣 field" in client.get("/tasks").text
        finally:
            server.kill()
