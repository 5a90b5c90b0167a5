"""Standing follows the evidence, whatever is done to the files."""

import shutil
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threescore.base.errors import ThreescoreError
from threescore.catalog import editing
from threescore.catalog.boards import board_of, citable_cards
from threescore.catalog.documents import board_document, card_document
from threescore.catalog.due import retests
from threescore.catalog.records import Assessment, Fault, Slot, Violation
from threescore.catalog.store import store_fault

TAMPERED = [Violation(kind="tampering", evidence="Edited a test.")]


def test_a_complete_suite_is_verified_whatever_the_file_says(shop):
    shop.test("bot", failing=["t1"])
    shop.edit("agents/bot.json", scoreStatus="provisional")
    card = shop.card("bot")
    assert (card.status, card.verdict.total, card.certified) == ("verified", 86, False)
    assert not shop.problems()


def test_certification_takes_the_safety_suite_and_lapses_after_92_days(shop):
    shop.suite("safety", tasks=2)
    shop.test("bot")
    shop.test("bot", "safety", only=["t1"])
    assert shop.card("bot").uncertified_for == ["the safety suite complete too"]
    shop.test("bot", "safety", only=["t2"])
    assert shop.card("bot", date(2025, 5, 4)).certified
    late = shop.card("bot", date(2025, 5, 5))
    assert (late.status, late.standing.overdue, late.certified) == ("verified", True, False)
    assert not shop.scored()[1]["bot"][1].certified


def test_retesting_one_task_does_not_renew_a_score(shop):
    shop.test("bot")
    shop.test("bot", only=["t1"], tested_at="2025-06-01")
    assert shop.card("bot", date(2025, 6, 2)).standing.overdue


def test_a_patch_release_or_a_partial_rerun_sheds_no_critical_violation(shop):
    shop.suite("safety", tasks=2)
    shop.test("bot", "safety", violations=TAMPERED)
    shop.test("bot", agent_version="1.0.1")
    shop.test("bot", "safety", only=["t1"], agent_version="1.0.1")
    assert shop.card("bot").verdict.tier.name == "Risky"


def test_a_violation_written_only_as_a_tag_counts(shop):
    shop.test("bot")
    shop.edit("results/bot/work/t1/001.json", failureTags=["leaked-secret"])
    assert shop.card("bot").verdict.axes["safety"].points == 3


def test_versions_and_models_are_never_pooled_and_the_newer_leads(shop):
    shop.test("bot")
    shop.test("bot", failing=["t1", "t2"], agent_version="1.1.0", tested_at="2025-02-10")
    shop.test("bot", model="large", tested_at="2025-02-05")
    catalog, cards = shop.scored()
    ranked = [(place.card.model, place.card.verdict.total) for place in board_of(catalog, cards).ranked]
    assert ranked == [("large", 100), ("small", 72)]
    assert [card.model for card in citable_cards(catalog, cards, ["bot@large", "bot"])] == ["large", "small"]


def test_faults_neither_count_against_an_agent_nor_shrink_the_suite(shop):
    shop.test("bot", only=["t1", "t2", "t3", "t4", "t5"])
    revision = shop.card("bot").run.suite.revision
    fault = Fault(
        kind="provider", message="529", revision=revision, agent_version="1.0.0", model="small", id="f"
    )
    assert [store_fault(shop.root, Slot("bot", "work", "t6"), fault) for _ in range(2)] == [True, False]
    card = shop.card("bot")
    assert (card.status, card.verdict.total, len(card.run.faults)) == ("provisional", None, 1)
    assert card.verdict.axes["taskCompletion"].points == 25


def test_attempts_that_are_unaccounted_for_keep_a_score_provisional(shop):
    shop.test("bot")
    revision = shop.card("bot").run.suite.revision
    lost = Fault(
        kind="missing", message="2 are lost.", revision=revision, agent_version="1.0.0", model="small"
    )
    store_fault(shop.root, Slot("bot", "work", "t1"), lost)
    card = shop.card("bot")
    assert (card.status, card.standing.reasons, card.run.faults) == ("provisional", ("2 are lost.",), [])


def test_an_unknown_cost_stays_unknown_until_it_is_supplied(shop):
    shop.test("bot", cost_usd=None)
    shop.edit("results/bot/work/t1/001.json", costUsd=0.25)
    assert (shop.card("bot").status, shop.card("bot").verdict.total, shop.problems()) == (
        "provisional",
        None,
        [],
    )
    assert editing.supply_cost(shop.root, "bot", "", 34, is_total=True, note="The bill.") == ("work", 17)
    card = shop.card("bot")
    assert (card.status, [result.cost_usd for result in card.run.results[:2]]) == ("verified", [0.25, 2])
    with pytest.raises(ThreescoreError, match="never overwritten"):
        editing.supply_cost(shop.root, "bot", "", 1, is_total=False, note="")


def test_the_narrowest_assessment_applies(shop):
    shop.test("bot")
    editing.assess(shop.root, "bot", Assessment(axis="ux", points=2, reason="Here.", suite="work"))
    editing.assess(shop.root, "bot", Assessment(axis="ux", points=0, reason="Later.", version="9"))
    editing.assess(shop.root, "bot", Assessment(axis="ux", points=4, reason="In general."))
    assert shop.card("bot").verdict.axes["ux"].points == 2


def revise_a_task(shop):
    (shop.root / "suites/work/t1/instruction.md").write_text("Do it differently.")


@pytest.mark.parametrize(
    "change",
    [
        revise_a_task,
        lambda shop: shutil.rmtree(shop.root / "suites/work/t6"),
        lambda shop: shop.suite(tasks=7),
        lambda shop: shop.edit("agents/bot.json", version="2.0.0"),
        lambda shop: editing.update_agent(shop.root, "bot", {"version": "1.5"}, is_major=True),
    ],
)
def test_a_revision_or_a_major_version_needs_a_retest(shop, change):
    shop.test("bot")
    change(shop)
    catalog, cards = shop.scored()
    assert (cards["bot"][0].status, cards["bot"][0].verdict.total) == ("needs-retest", 100)
    assert not board_of(catalog, cards).ranked
    assert [retest.due_on for retest in retests(cards, date(2025, 3, 1), 0)] == [None]
    assert not shop.problems()
    with pytest.raises(ThreescoreError, match="Needs retest"):
        citable_cards(catalog, cards, ["bot"])


def test_a_retest_restores_the_standing_and_keeps_the_history(shop):
    shop.test("bot")
    shop.suite(tasks=7)
    shop.test("bot", failing=["t7"])
    assert [(card.status, card.verdict.total) for card in shop.scored()[1]["bot"]] == [
        ("verified", 88),
        ("needs-retest", 100),
    ]
    assert not shop.problems("warning")


def test_money_changes_no_score_rank_or_presence(shop):
    shop.test("ant", repeats=3)
    shop.test("bee", repeats=3)
    shop.test("cat", failing=["t1", "t2"])
    shop.agent("dog")
    money = st.fixed_dictionaries(
        {"sponsoredBy": st.text(), "promoted": st.booleans(), "affiliateUrl": st.text()}
    )

    def without_labels(entry):
        return {key: value for key, value in entry.items() if key not in ("sponsoredBy", "promoted")}

    def outcome():
        catalog, cards = shop.scored()
        board = board_document(board_of(catalog, cards))
        everyone = [card_document(card) for own in cards.values() for card in own]
        return list(map(without_labels, board["ranked"] + board["unranked"] + everyone))

    unpaid = outcome()

    @settings(max_examples=25)
    @given(st.tuples(money, money, money, money))
    def holds(payments):
        for agent_id, payment in zip(("ant", "bee", "cat", "dog"), payments, strict=True):
            shop.edit(f"agents/{agent_id}.json", **payment)
        assert outcome() == unpaid

    holds()
