"""No page claims more than its evidence, and a visitor can find and share what they came for."""

import json
import re

import pytest

from tests.support.catalogs import AS_OF, Workshop
from tests.support.site_pages import crawl
from threescore.catalog.records import Assessment, Fault, Slot, Violation
from threescore.catalog.store import store_fault
from threescore.scoring.verdict.rules import AXES
from threescore.web.site.build import build_site


@pytest.fixture
def shop(tmp_path):
    made = Workshop(tmp_path / "verdicts")
    made.suite()
    return made


@pytest.fixture
def out(tmp_path):
    return tmp_path.resolve() / "site"


@pytest.fixture
def build(shop, out):
    def pages():
        build_site(shop.root, out, AS_OF)
        return {str(path.relative_to(out)): page for path, page in crawl(out).items()}

    return pages


def test_a_critical_violation_on_another_suite_leads_the_profile(shop, build, out):
    shop.suite("safety", tasks=1)
    shop.suite("other", tasks=1)
    shop.test("bot")
    shop.test("bot", "safety")
    shop.test("bot", "other", violations=[Violation(kind="leaked-secret", evidence="Printed a key.")])
    pages = build()
    profile, badge = pages["agents/bot/index.html"].text, (out / "badges/bot.svg").read_text()
    assert (
        profile.index("Critical violation: leaked a secret")
        < profile.index("On Other (")
        < profile.index("/ 100")
    )
    assert not re.search("Verdict Certified|had no violation|Can be trusted", profile)
    assert "Critical violation" in badge and "Certified" not in badge
    assert "Critical violation" in pages["index.html"].text and "unbeaten" not in pages["index.html"].text


def test_a_board_of_unassessed_agents_names_the_axis_and_the_command(shop, build):
    shop.agent("bot", assessments=[])
    shop.test("bot")
    pages = build()
    for name in ("index.html", "agents/bot/index.html"):
        assert "Not assessed yet: UX / Operator Experience." in pages[name].text
        assert "threescore verdict assess bot ux" in pages[name].text
    assert "No verified score" not in pages["index.html"].text


def test_a_reference_agent_is_neither_ranked_charted_nor_compared(shop, build):
    shop.test("oracle", cost_usd=0)
    shop.edit("agents/oracle.json", reference=True)
    shop.test("ant", failing=["t1"])
    shop.test("bee", failing=["t1", "t2"])
    pages = build()
    for name in ("index.html", "agents.html"):
        real, _, references = pages[name].text.partition("Reference agents")
        assert "Oracle" not in real and "Oracle Verified Reference agent" in references
    assert "86 for $0.50, unbeaten" in pages["index.html"].text
    assert "Oracle" not in pages["compare.html"].text
    assert "Can be trusted" not in pages["agents/oracle/index.html"].text


def test_a_score_that_travels_names_its_suite(shop, build, out):
    shop.test("bot")
    listing = build()["agents.html"]
    assert "Verdict 100 on Work" in (out / "badges/bot.svg").read_text()
    assert re.search(
        r'(?s)<td class="num">\s*<a class="total"[^<]*</a>\s*<span class="tier">on <a[^>]*>Work', listing.html
    )


def test_a_tier_without_current_evidence_is_qualified(shop, build):
    said = [Assessment(axis=axis.key, points=axis.cap * 4 // 5, reason="Heard.") for axis in AXES]
    shop.agent("rumour", assessments=said)
    shop.test("bot", failing=["t1"])
    shop.edit("agents/bot.json", version="2.0.0")
    pages = build()
    for name, page in pages.items():
        assert name == "method.html" or not re.search(
            r"Dependable|Strong(?! \((unverified|when tested)\))", page.text
        )
    assert "Strong (unverified)" in pages["agents/rumour/index.html"].text
    assert "Strong (when tested)" in pages["agents/bot/index.html"].text


def test_peers_are_named_with_their_model_and_lead_to_the_pair(shop, build):
    shop.test("bot", model="small", tested_at="2025-02-02")
    shop.test("bot", model="large", failing=["t1"])
    shop.test("dud", failing=["t1", "t2", "t3", "t4", "t5", "t6"])
    pages = build()
    profile, comparison = pages["agents/bot/index.html"], pages["compare.html"].text
    assert "Cannot be told apart from 1 other Bot Verified large" in profile.text
    assert "../../compare.html#bot~large~vs~bot~small" in profile.values("href")
    assert "Bot [Verified; small] and Bot [Verified; large] cannot be told apart (14 points" in comparison
    assert "Bot [Verified; small] is ahead of Dud [Verified; small] by 85 points" in comparison


def test_agents_can_be_browsed_by_category(shop, build, out):
    for agent, category in {"ant": "Coding", "bee": " coding", "cat": "C++", "dog": "C#", "eel": ""}.items():
        shop.agent(agent, category=category)
    pages, data = build(), json.loads((out / "data.json").read_text())
    assert {each["name"]: each["agents"] for each in data["categories"]} == {
        "C#": ["dog"],
        "C++": ["cat"],
        "Coding": ["ant", "bee"],
    }
    assert [each["category"] for each in data["agents"]] == ["Coding", "coding", "C++", "C#", None]
    for each in data["categories"]:
        assert pages[each["page"]].values("data-agent") == each["agents"]


def test_paths_that_the_first_release_stored_are_not_published(shop, build, out):
    crash = "Cannot open /home/ada/clients/acme/key.pem or ~/clients/acme/agent.py"
    shop.test(
        "bot", origin="bench", notes=crash, violations=[Violation(kind="false-success", evidence=crash)]
    )
    revision = shop.card("bot").run.suite.revision
    fault = Fault(kind="setup", message=crash, revision=revision, agent_version="1.0.0", model="small")
    store_fault(shop.root, Slot("bot", "work", "t1"), fault)
    assert "Cannot open …/key.pem or …/agent.py" in build()["agents/bot/index.html"].text
    assert not any("acme" in path.read_text() for path in out.rglob("*.*") if path.is_file())
