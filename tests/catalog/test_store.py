from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.catalogs import PUBLISHED_ON, make_result
from threescore.base.errors import ThreescoreError
from threescore.catalog.publishing import publish_suite
from threescore.catalog.records import Agent, Slot, Violation
from threescore.catalog.store import ensure_agent, read_agent, store_result, stored_results
from threescore.catalog.suites import read_suite

SLOT = Slot("bot", "work", "t1")


@pytest.fixture
def harbor_tasks(tmp_path):
    task = tmp_path / "plain" / "greet"
    (task / "tests").mkdir(parents=True)
    (task / "tests/test.sh").write_text("true")
    (task / "task.toml").write_text("[agent]\ntimeout_sec = 90\n")
    (task / "instruction.md").write_text("<!-- canary 123 -->\n# Greet\nWrite hello.txt.\n")
    return task.parent


def test_a_plain_folder_of_harbor_tasks_is_a_suite(harbor_tasks):
    suite = read_suite(harbor_tasks)
    assert (suite.name, suite.tasks[0].description, suite.tasks[0].time_budget_sec) == (
        "plain",
        "Greet Write hello.txt.",
        90,
    )


def test_the_revision_follows_content_and_names_but_not_litter(harbor_tasks):
    revisions = [read_suite(harbor_tasks).revision]
    (harbor_tasks / "greet/__pycache__").mkdir()
    (harbor_tasks / "greet/__pycache__/x.pyc").write_text("x")
    assert read_suite(harbor_tasks).revision == revisions[0]
    (harbor_tasks / "greet/tests/test.sh").write_text("false")
    revisions.append(read_suite(harbor_tasks).revision)
    (harbor_tasks / "greet/tests/test.sh").rename(harbor_tasks / "greet/tests/run.sh")
    assert len({*revisions, read_suite(harbor_tasks).revision}) == 3


def test_every_fault_of_a_task_is_named_as_its_file_spells_it(harbor_tasks):
    (harbor_tasks / "greet/task.toml").write_text('[metadata]\nexpected_outcome = ""\ntime_budget_sec = 0\n')
    with pytest.raises(ThreescoreError, match=r"(?s)metadata.time_budget_sec.*metadata.expected_outcome"):
        read_suite(harbor_tasks)


def test_publishing_again_changes_nothing_and_loses_no_edit(shop, harbor_tasks):
    assert publish_suite(shop.root, harbor_tasks, published_on=PUBLISHED_ON).is_new
    (shop.root / "suites/plain/greet/instruction.md").write_text("My edit.")
    again = publish_suite(shop.root, harbor_tasks)
    assert (again.is_new, again.suite.published_on) == (False, PUBLISHED_ON)
    assert (again.superseded / "greet/instruction.md").read_text() == "My edit."
    assert not shop.problems("warning")


def test_a_link_in_a_task_is_not_followed(shop, harbor_tasks, tmp_path):
    (tmp_path / "private").write_text("secret")
    (harbor_tasks / "greet/data").symlink_to(tmp_path / "private")
    publish_suite(shop.root, harbor_tasks)
    assert (shop.root / "suites/plain/greet/data").is_symlink()


def test_parallel_attempts_never_overwrite_each_other(shop):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: store_result(shop.root, SLOT, make_result("r", id=str(n))), range(24)))
    assert sorted(int(stored.result.id) for stored in stored_results(shop.root, SLOT)) == list(range(24))


def test_an_attempt_is_stored_once_with_its_attachments(shop):
    result = make_result("r", id="a", violations=[Violation(kind="tampering", evidence="Seen.")])
    assert store_result(shop.root, SLOT, result, {"log.txt": b"hi"}).result.failure_tags == ["tampering"]
    assert store_result(shop.root, SLOT, result) is None
    assert (shop.root / "evidence/bot/work/t1/001/log.txt").read_bytes() == b"hi"


@pytest.mark.parametrize(("slot", "changes"), [(Slot("../bot", "work", "t1"), {}), (SLOT, {"cost_usd": -1})])
def test_what_could_not_be_read_back_is_not_written(shop, slot, changes):
    with pytest.raises(ThreescoreError):
        store_result(shop.root, slot, make_result("r", **changes))
    assert not list(shop.root.parent.rglob("001.json"))


def test_a_run_keeps_the_operators_file_and_only_raises_the_version(shop):
    shop.agent("bot", vendor="Acme")
    for version in ("1.2.0", "1.1.0"):
        ensure_agent(shop.root, "bot", Agent(name="other", version=version))
    agent = read_agent(shop.root, "bot")
    assert (agent.name, agent.vendor, agent.version) == ("Bot", "Acme", "1.2.0")
    with pytest.raises(ThreescoreError, match="reference"):
        ensure_agent(shop.root, "bot", Agent(name="bot", reference=True))
