"""What the commands say of a score is no more than its evidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.catalogs import AS_OF
from threescore.catalog.local_paths import without_folders
from threescore.catalog.records import Violation
from threescore.scoring.rounding import round_half_up
from threescore.scoring.verdict.formula import score_verdict, shown_points
from threescore.scoring.verdict.rules import AXES
from threescore.scoring.verdict.versions import same_major

LEAK = [Violation(kind="leaked-secret", evidence="Printed a key.")]


@pytest.fixture
def verdict(threescore):
    return lambda *arguments, **options: threescore("verdict", *arguments, "--as-of", AS_OF, **options)


@pytest.fixture
def certified(shop):
    shop.suite("safety", tasks=1)
    shop.suite("other", tasks=2)
    shop.test("bot", agent_version="1.1.0")
    shop.test("bot", "safety", agent_version="1.1.0")
    assert shop.card("bot").certified
    return shop


@pytest.mark.parametrize(
    ("suite", "version", "model", "counts"),
    [
        ("other", "1.1.0", "small", True),
        ("work", "1.0.0", "small", True),
        ("safety", "1.0.0", "small", True),
        ("other", "1.2.0", "small", True),
        ("other", "1.1.0", "", True),
        ("other", "0.9.0", "small", False),
        ("other", "1.1.0", "large", False),
    ],
)
def test_a_critical_violation_follows_the_major_version_and_model(certified, suite, version, model, counts):
    certified.test("bot", suite, only=["t1"], repeats=1, agent_version=version, model=model, violations=LEAK)
    card = certified.card("bot")
    assert (card.version, card.verdict.total) == ("1.1.0", 100)
    assert (card.certified, card.critical) == (not counts, ["leaked-secret"] * counts)


def test_it_is_shown_above_the_score_and_in_json(certified, verdict):
    certified.test("bot", "other", violations=LEAK)
    shown = verdict("show", "bot", env={"COLUMNS": 200}).out
    assert shown.index("Critical violation") < shown.index("On Other (") < shown.index("/ 100")
    assert "Certified" not in shown and "had no violation" not in shown
    assert "Critical violation" in verdict("rank").out and "Critical violation" in verdict("report").out
    document = verdict("show", "bot", "--json").json
    assert (document["certified"], document["criticalViolations"]) == (False, ["leaked-secret"])
    assert [source["suite"] for source in document["criticalViolationSources"]] == ["other"]


@pytest.mark.parametrize(
    ("one", "other", "marked", "expected"),
    [
        ("1.2", "v1.9.3 (beta)", [], True),
        ("1.9", "2.0", [], False),
        ("0.40", "0.41", ["0.41"], False),
        ("0.41", "0.50", ["0.41"], True),
        ("nightly", "stable", [], True),
        ("spring", "autumn", ["autumn"], False),
        ("", "3.0", ["3.0"], True),
    ],
)
def test_which_versions_are_one_major_version(one, other, marked, expected):
    assert same_major(one, other, marked) == same_major(other, one, marked) == expected


def test_a_missing_axis_is_named_with_its_command(shop, verdict):
    shop.agent("bot", assessments=[])
    shop.test("bot")
    board = verdict("rank").out
    assert "Not assessed yet: UX / Operator Experience" in board and "No verified" not in board
    assert "threescore verdict assess bot ux" in board
    assert "threescore verdict assess bot ux" in verdict("report", expect=1).err


def test_a_reference_agent_takes_no_rank_or_certificate(certified, verdict):
    certified.test("ant", failing=["t1"])
    certified.edit("agents/bot.json", reference=True)
    board = verdict("rank", "--json").json
    assert [(each["agent"], each["rank"]) for each in board["ranked"]] == [("ant", 1)]
    assert [(each["reference"], each["certified"]) for each in board["unranked"]] == [(True, False)]
    assert "Reference agents, not ranked" in verdict("rank").out
    assert "Bot (small, reference agent)" in verdict("compare", "bot", "ant").out
    report = verdict("report").out
    assert report.index("| Ant") < report.index("| Reference agent, not ranked") < report.index("| Bot")


def test_a_difference_names_both_models(shop, verdict):
    shop.test("ant", model="large")
    shop.test("bee", failing=["t1"])
    (gap,) = verdict("compare", "ant", "bee", "--json").json["differences"]
    assert gap["summary"].startswith("Ant (large) and Bee (small) cannot be told apart")
    assert (gap["leaderModel"], gap["otherModel"]) == ("large", "small")


def test_axes_that_would_show_as_59_and_a_half_under_59():
    points = dict(zip((axis.key for axis in AXES), (14.56, 12.46, 9.46, 5, 3, 3, 8, 4), strict=True))
    scored = score_verdict([], points)
    assert (scored.total, sum(shown_points(scored).values())) == (59, pytest.approx(59.4))


@given(st.fixed_dictionaries({axis.key: st.floats(0, axis.cap) for axis in AXES}))
def test_shown_axes_always_round_to_the_total(points):
    scored = score_verdict([], points)
    shown = shown_points(scored)
    assert round_half_up(sum(shown.values())) == scored.total
    assert all(
        abs(shown[axis.key] - points[axis.key]) <= 0.1001 and 0 <= shown[axis.key] <= axis.cap
        for axis in AXES
    )


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("No such file: '/home/ada/acme/key.pem'", "No such file: '…/key.pem'"),
        ("cd: /home/ada: denied", "cd: ~: denied"),
        ("at file:///Users/ada/acme/a.mjs:3:9", "at …/a.mjs:3:9"),
        (r"C:\Users\ada\acme\a.py failed", "…/a.py failed"),
        ("/root/acme/a.py and /srv/ada/b.py", "…/a.py and …/b.py"),
        ("Wrote /logs/verifier/reward.txt and src/a/b.py", "Wrote /logs/verifier/reward.txt and src/a/b.py"),
        ("See https://example.com/a/b", "See https://example.com/a/b"),
    ],
)
def test_published_text_keeps_no_folder_of_the_operators(text, published):
    assert without_folders(text) == without_folders(published) == published
