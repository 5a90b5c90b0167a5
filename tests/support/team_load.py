"""A bounded stream of submissions to servers on loopback, and an audit of what the database kept."""

import asyncio
import json
import random
import threading
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import product

from sqlalchemy import select

from tests.support.submissions import spent, submission, task
from threescore.scoring.pulse import add_up
from threescore.scoring.rescoring import rescore
from threescore.scoring.spend.calls import CAUSES
from threescore.team.store.tables import TEAM, sessions, tallies, weekly_spend

_ID = b"SESSION-ID"


def varied_body(chance, started_at, *, with_spend=False):
    """A session of a usual size: up to six tasks, of up to six prompts, and two models."""
    raw, lookups = chance.randint(1_000, 200_000), chance.randint(0, 20)
    document = submission(
        _ID.decode(),
        started_at,
        chance.choice(["claude-code", "codex", "gemini-cli"]),
        commands=chance.randint(1, 120),
        raw=raw,
        saved=int(raw * chance.uniform(0, 0.8)),
        hits=chance.randint(0, lookups),
        lookups=lookups,
        waste=chance.randint(0, 3),
    )
    document["families"] += [
        {"name": name, "commands": 2, "summarized": 0, "rawTokens": 0, "savedTokens": 0}
        for name in ("git", "search", "files", "other")
    ]
    document = rescore(json.dumps(document), "", 0).submission
    document["tasks"] = [
        task([[chance.randint(0, 100) for _ in range(4)] for _ in range(asks)], started_at)
        for asks in chance.choices([1, 1, 1, 2, 3, 6], k=chance.randint(1, 6))
    ]
    if with_spend:
        day, chance = datetime.fromtimestamp(started_at, UTC).date(), random.Random(raw)
        document["spend"] = [
            spent(str(day - timedelta(day.weekday())), model, **{cause: chance.random() for cause in CAUSES})
            for model in chance.sample(["opus", "sonnet", "haiku", "gpt"], 2)
        ]
    return json.dumps(document).encode()


class Load(threading.Thread):
    """Sends `count` sessions, each until it is acknowledged, and gives up after `seconds`.

    It speaks HTTP itself, because a full client would take more of the processor than the server does.
    """

    def __init__(self, ports, tokens, count, *, connections=32, seconds=120, prefix="load", with_spend=False):
        super().__init__(daemon=True)
        chance = random.Random(0)
        self._bodies = [
            varied_body(chance, time.time() - chance.randint(0, 3 * 86_400), with_spend=with_spend)
            for _ in range(100)
        ]
        self._ports, self._tokens, self._connections, self._seconds = ports, tokens, connections, seconds
        self._prefix, self._numbers = prefix, iter(range(count))
        self.acknowledged = []
        self.outcomes = Counter()

    def run(self):
        started = time.perf_counter()
        asyncio.run(self._send_all())
        self.elapsed = time.perf_counter() - started

    def wait_for(self, acknowledged):
        while self.is_alive() and len(self.acknowledged) < acknowledged:
            time.sleep(0.005)

    async def _send_all(self):
        senders = [self._send_some(self._ports[each % len(self._ports)]) for each in range(self._connections)]
        await asyncio.wait(map(asyncio.create_task, senders), timeout=self._seconds)

    async def _send_some(self, port):
        reader = writer = None
        for number in self._numbers:
            name = f"{self._prefix}-{number}"
            while True:
                try:
                    if writer is None:
                        reader, writer = await asyncio.open_connection("127.0.0.1", port)
                    writer.write(self._request(number, name))
                    outcome = await _read_status(reader)
                except (OSError, asyncio.IncompleteReadError):
                    outcome, writer = "no answer", None
                self.outcomes[outcome] += 1
                if outcome in (200, 201):
                    self.acknowledged.append(name)
                    break
                await asyncio.sleep(0.25)
        if writer:
            writer.close()

    def _request(self, number, name):
        body = self._bodies[number % len(self._bodies)].replace(_ID, name.encode())
        head = (
            "POST /api/v1/sessions HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            f"Authorization: Bearer {self._tokens[number % len(self._tokens)]}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n"
        )
        return head.encode() + body


async def _read_status(reader):
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    return int(head.split()[1])


def audit(database, acknowledged):
    """How many acknowledged sessions are missing, and how many of the running sums are not exact."""
    with database.writing() as connection:  # So that no commit falls between the reads.
        stored = connection.execute(
            select(sessions.c.person_id, sessions.c.session_id, sessions.c.tallies, sessions.c.spend)
        ).all()
        kept = {
            (table, owner, day): counts
            for table in (tallies, weekly_spend)
            for owner, day, counts in connection.execute(select(table))
        }
    parts = {}
    for person_id, _, days, weeks in stored:
        for table, sums in ((tallies, days), (weekly_spend, weeks or {})):
            for (day, tally), owner in product(sums.items(), (person_id, TEAM)):
                parts.setdefault((table, owner, int(day)), []).append((person_id, tally))
    due = {}
    for key, added in parts.items():
        total = add_up(tally for _, tally in added)
        if total and key[:2] == (weekly_spend, TEAM):
            spenders = {name: sorted({who for who, tally in added if name in tally}) for name in total}
            total = {"amounts": total, "spenders": spenders}
        due[key] = total or None
    lost = set(acknowledged) - {row.session_id for row in stored}
    return len(lost), sum(kept.get(key) != due.get(key) for key in kept.keys() | due.keys())
