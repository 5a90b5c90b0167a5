from datetime import UTC, datetime, timedelta

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.writer import new_id


class Sitting:
    """A Claude Code session whose context grows and is cached as a real one is."""

    def __init__(self, home, repo, start, hour):
        self.log = ClaudeLog(home, folder=str(repo), start=start)
        self.size, self.cached, self.hour = 20_000, 0, hour

    def ask(self, text, calls=2, tokens=500, files="cart"):
        self.log.prompt(text)
        for number in range(calls):
            use = {"type": "tool_use", "id": new_id("toolu"), "name": "Read"}
            self._call([use | {"input": {"file_path": f"{self.log.folder}/{files}{number}.py"}}])
            self.log.last_call = use["id"]
            self.log.result("x" * 4 * tokens)
            self.size += tokens
        return self._call(None)

    def _call(self, blocks):
        written = self.size - self.cached
        split = {"ephemeral_1h_input_tokens": written * self.hour}
        self.log.wait(seconds=5).reply(
            3, self.cached, 50, cache_write=written, blocks=blocks, usage={"cache_creation": split}
        )
        self.cached, self.size = self.size, self.size + 60
        return self

    def pause(self, minutes):
        self.log.wait(minutes=minutes)
        self.cached *= minutes <= (60 if self.hour else 5)
        return self

    def attach(self, **attachment):
        self.log.record("attachment", attachment=attachment)
        return self

    def save(self):
        self.log.save()
        return self


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "shop" / ".git").mkdir(parents=True)
    return tmp_path / "shop"


@pytest.fixture
def sit(home, repo):
    def start(days_ago=3, hour=False):
        return Sitting(home, repo, datetime.now(UTC) - timedelta(days=days_ago), hour)

    return start


@pytest.fixture
def long_session(sit):
    return (
        sit()
        .ask("add a discount field to the cart", calls=40, tokens=6_000)
        .ask("and to the order", calls=60)
        .save()
    )


@pytest.fixture
def planted_rule(sit):
    for days, words in enumerate(
        ["no, pnpm instead of npm", "Use pnpm, not npm.", "we don't use npm here"], 3
    ):
        sit(days).ask(f"add the widget for page {days}").ask(words).save()
    return "Use pnpm, not npm."
