import os
import signal
import socket
import stat
from pathlib import Path

import httpx
import pytest

from tests.support.local_pages import GOOD_ASK, recent_log, running, text_of
from threescore.base.folders import data_folder


def test_web_prints_its_address_serves_and_stops_on_ctrl_c(home):
    recent_log(home, days_ago=50).ask("fix the cart").save()
    with running("web", "--port", "0", "--since", "all") as (process, address):
        assert address.host == "127.0.0.1"
        assert "1 of 1 closed task" in httpx.get(address, timeout=120).text
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
        assert "Traceback" not in process.stderr.read()


@pytest.mark.e2e
def test_the_demo_cleans_up_on_sigterm_and_leaves_the_users_store_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with running("demo", "--web") as (process, address):
        assert "Sample history" in httpx.get(address, timeout=120).text
        process.terminate()
        assert process.wait(120) == 0
    assert not os.listdir(tmp_path) and not Path(data_folder()).exists()


def test_a_port_in_use_is_explained(threescore):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in threescore("web", "--port", taken.getsockname()[1], expect=1).err


def test_the_saved_page_stands_alone_and_quotes_prompts_only_when_asked(home, threescore):
    recent_log(home).ask("fix the walrus").ask("no").wait(hours=1).ask(GOOD_ASK).save()
    threescore("pulse", "--html", "plain.html")
    page = Path("plain.html").read_text()
    assert "1 of 2 closed tasks" in page and "Name the file" in page
    for unwanted in ("walrus", "cart.py", "shop", "<script", 'href="/', "src=", "token="):
        assert unwanted not in page

    Path("quoted.html").touch(0o644)
    threescore("pulse", "--html", "quoted.html", "--with-prompts")
    assert "fix the walrus" in text_of(Path("quoted.html").read_text())
    assert stat.S_IMODE(os.stat("quoted.html").st_mode) == 0o600


def test_the_saved_page_is_told_of_and_names_a_repository_without_its_path(home, threescore):
    recent_log(home).ask(GOOD_ASK).save()
    assert "pulse --html" in threescore().out
    page = threescore("pulse", "--html", "-", "--repo", "/home/dev/shop").out
    assert "1 of 1 closed task" in page and "shop" in page and "/home/dev" not in page


def test_one_task_is_too_few_in_the_terminal_and_on_the_page_alike(home, threescore):
    recent_log(home, days_ago=40).ask("fix the walrus").ask("no, the other one").save()
    recent_log(home, days_ago=2).ask(GOOD_ASK).save()
    for shown in (threescore().out, text_of(threescore("pulse", "--html", "-").out)):
        assert "1 of 1 closed task took one ask. That is too few to lean on." in shown
        assert "100 points" not in shown and "▲" not in shown


def test_with_no_logs_the_saved_page_is_empty_not_the_sample(threescore):
    assert "No tasks match" in threescore("pulse", "--html", "-").out
    assert "No such file" in threescore("pulse", "--html", "missing/pulse.html", expect=1).err


@pytest.mark.parametrize(
    "line", ["pulse --with-prompts", "pulse --json --html a", "demo --web --json", "demo --port 1"]
)
def test_options_that_do_not_go_together_are_refused(threescore, line):
    assert threescore(*line.split(), expect=2).err.startswith("Error: --")
