"""The local pages, in this process or from the real command, and history for them to show."""

import html
import re
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import httpx
from litestar.testing import TestClient

from tests.support.command import THREESCORE
from tests.support.logs.claude_code import ClaudeLog
from threescore.history.demo.outputs import test_output as printed_by
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync
from threescore.web.local.app import local_app
from threescore.web.local.frame import LocalSite
from threescore.web.local.guard import Keys
from threescore.web.local.refresher import Refresher

MARKUP = "</textarea></pre></title>\"'><script>alert(1)</script><img src=x onerror=alert(2)>"
GOOD_ASK = "Make total() in src/shop/cart.py round to 2 decimals. Don't touch the API. Tests must pass."
FAILING_TESTS = printed_by("pytest", "src/cart.py", "rounding")


def recent_log(home, *, days_ago=1, **place):
    return ClaudeLog(home, start=datetime.now(UTC) - timedelta(days=days_ago), **place)


def write_hostile_history(home):
    """Markup wherever a log can hold text: a rework loop with waste, and a first-try win."""
    log = recent_log(home, folder="/home/dev/<img src=x onerror=alert(3)>", branch=MARKUP)
    for ask in ("fix it", "no", "still broken", "try again", "x" * 300):
        log.ask(f"{ask} {MARKUP}").read(f"/{MARKUP}").read(f"/{MARKUP}").edit(f"/{MARKUP}")
        log.command(f"pytest -v # {MARKUP}", 1, FAILING_TESTS.replace("110 == 90", MARKUP))
    log.wait(hours=1).ask(f"{GOOD_ASK} {MARKUP}").save()


def write_long_session(home):
    """2,000 calls over two weeks, with pauses that lose the cache and a compaction now and then."""
    log, context = recent_log(home, days_ago=20), 30_000
    for call in range(2_000):
        cached = context
        if call % 90 == 0:
            log.wait(minutes=7 + call * 7 % 1_900)
            cached = 0
        if call % 15 == 0:
            log.prompt(f"do part {call}")
        if context > 400_000:
            log.compact()
            context = cached = 30_000
        context += 900
        log.last_call = f"toolu-{call}"
        read = {"type": "tool_use", "id": log.last_call, "name": "Read", "input": {"file_path": "/a.py"}}
        log.wait(seconds=9).reply(0, cached, 20, cache_write=context - cached, blocks=[read])
        log.result("x = 1\n" * 400)
    log.save()


class Pages:
    def __init__(self, client, site):
        self.client, self.site = client, site

    def get(self, address, **options):
        url = httpx.URL(address).copy_set_param("token", self.site.keys.token)
        return self.client.get(url, **options)

    def html(self, address):
        response = self.get(address)
        assert response.status_code == 200, response.text
        return response.text

    def text(self, address):
        return text_of(self.html(address))


def text_of(page):
    content = re.sub(r"</?mark[^>]*>", "", page.partition("<main")[2].partition(">")[2])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", content)).split())


def links_in(page):
    return [html.unescape(link) for link in re.findall(r'<a [^>]*href="(/[^"]*)"', page)]


@contextmanager
def pages_of(store):
    site = LocalSite(store.folder, Keys(), Refresher(store, reads_logs=True))
    with TestClient(local_app(site), base_url="http://127.0.0.1:7360") as client:
        yield Pages(client, site)


@contextmanager
def synced_pages():
    with open_store() as store:
        sync(store)
        with pages_of(store) as pages:
            yield pages


@contextmanager
def running(*arguments):
    """Yields the process and the address that it printed."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*THREESCORE, *arguments], text=True, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, process.stderr.read()
            yield process, httpx.URL(address)
        finally:
            process.terminate()
