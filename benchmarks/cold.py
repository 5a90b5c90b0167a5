"""How often a cache that we would call cold really was, and how near our price came to the bill."""

import statistics
import subprocess
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from benchmarks.support import SHARED, report
from threescore.agents.reading.events import ContextReset, Event, Response
from threescore.agents.reading.reader import reader_for
from threescore.agents.reading.transcript import Transcript
from threescore.history.calls import billed, price_key, responses_in
from threescore.history.live.session import gauge_of
from threescore.history.store.own_prices import price_of

_SHORTEST_PAUSE_MS = 300_000


def main(home: Path) -> None:
    if not SHARED.is_dir():
        print("Skipped: it needs the shared/ folder beside the checkout.")
        return
    subprocess.run(["tar", "-xf", SHARED / "data/logs-real/home.tar.xz", "-C", home], check=True)
    for agent, folder in (("claude-code", ".claude"), ("codex", ".codex")):
        pauses = [pause for events in _sessions(agent, home / folder) for pause in _pauses(events)]
        for verdict, is_cold in (("cold", True), ("warm", False)):
            lost = [was_lost for said_cold, was_lost, _ in pauses if said_cold == is_cold]
            report(f"{agent}: called {verdict}", f"cache lost in {sum(lost)} of {len(lost)} pauses")
        ratios = [ratio for said_cold, _, ratio in pauses if said_cold and ratio]
        low, middle, high = statistics.quantiles(ratios, n=10)[::4]
        report(f"{agent}: price against the bill", f"{middle:.2f} times; 80% within {low:.2f} to {high:.2f}")


def _sessions(agent: str, folder: Path) -> Iterator[list[Event]]:
    for source in reader_for(agent).find(folder, print):
        log = Transcript()
        reader_for(agent).read(source, log)
        yield from (list(events.values()) for events in log.sessions.values())


def _pauses(events: list[Event]) -> Iterator[tuple[bool, bool, float]]:
    """In a large session: whether we say cold, whether it was, and our price over what was paid."""
    calls = [call for call in responses_in(events) if _is_in_conversation(call)]
    for last, following in pairwise(calls):
        if following.at - last.at < _SHORTEST_PAUSE_MS:
            continue
        known = [e for e in events if e.at <= last.at or (type(e) is ContextReset and e.at < following.at)]
        gauge, price = gauge_of(known, {}), price_of(price_key(following), {})
        if gauge.is_large and gauge.cold_at and gauge.context_tokens:
            paid = billed(following)._replace(output=0).dollars(price.rates) if price else 0
            was_lost = (following.cache_read or 0) < gauge.context_tokens / 2
            yield following.at / 1000 > gauge.cold_at, was_lost, paid and (gauge.cold_usd or 0) / paid


def _is_in_conversation(call: Response) -> bool:
    return not (call.subagent or call.side or call.context) and billed(call).context > 0
