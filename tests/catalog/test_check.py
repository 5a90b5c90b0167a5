"""Edits by hand are caught, or else shown truthfully."""

import json
import os
import shutil
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.catalogs import AS_OF, Workshop
from threescore.base.errors import ThreescoreError
from threescore.catalog import editing
from threescore.catalog.checking import check_catalog, errors_in
from threescore.catalog.documents import FILE_KINDS, card_document, schema
from threescore.web.site.pages import VerdictSite

RESULT = "results/bot/work/t1/001.json"
AGENT = "agents/bot.json"
FROZEN = Path(__file__).with_name("format-1")


@pytest.fixture
def shop(shop):
    shop.test("bot")
    return shop


def places(problems):
    return {(problem.file, problem.field) for problem in problems}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("notes", "  "),
        ("costUsd", None),
        ("costUsd", -1),
        ("costUsd", float("nan")),
        ("seconds", None),
        ("seconds", "fast"),
        ("testedAt", None),
        ("testedAt", "last week"),
        ("testedAt", "2025-01-09T23:59:00Z"),
        ("testedAt", "2999-01-01"),
        ("failureTags", ["timeuot"]),
        ("revision", "0123"),
        ("passed", "yes"),
        ("checks", {"passed": 5, "total": 4}),
        ("costUSD", 1),
        ("formatVersion", 2),
    ],
)
def test_a_wrong_result_is_named_and_unverifies_the_score(shop, field, value):
    shop.edit(RESULT, **{field: value})
    assert places(shop.problems()) == {(RESULT, field), (AGENT, "scoreStatus")}
    assert shop.card("bot").status == "provisional"


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"affiliateUrl": "javascript:alert(1)"}, "affiliateUrl"),
        ({"affiliateUrl": " java\tscript:alert(1)//https://example.com"}, "affiliateUrl"),
        ({"url": "//example.com"}, "url"),
        ({"url": "https://["}, "url"),
        ({"name": " "}, "name"),
        ({"sponsor": "Acme"}, "sponsor"),
        ({"certified": True}, "certified"),
        ({"assessments": [{"axis": "ux", "points": 6, "reason": "Lovely."}]}, "assessments[0].points"),
        ({"assessments": [{"axis": "ux", "points": 4, "reason": ""}]}, "assessments[0].reason"),
        ({"assessments": [{"axis": "charm", "points": 4, "reason": "?"}]}, "assessments[0].axis"),
    ],
)
def test_a_wrong_agent_is_named(shop, changes, field):
    shop.edit(AGENT, **changes)
    assert places(shop.problems()) == {(AGENT, field)}
    assert shop.card("bot").verdict.total in (100, None)


def test_every_fault_of_a_file_is_listed_at_once(shop):
    shop.edit(RESULT, notes="", costUsd="free", seconds=-1, failureTags=["timeuot"])
    fixes = {problem.field: problem.fix for problem in shop.problems() if problem.file == RESULT}
    assert fixes.keys() == {"notes", "costUsd", "seconds", "failureTags"}
    assert fixes["failureTags"] == "Did you mean timeout?"


@pytest.mark.parametrize(
    ("file", "changes", "words"),
    [
        (AGENT, {"scoreStatus": "Verified"}, "Give one of: needs-retest, provisional, verified."),
        (AGENT, {"assessments": [{"axis": "charm", "points": 4, "reason": "?"}]}, "taskCompletion"),
        (RESULT, {"violations": [{"kind": "rude", "evidence": "?"}]}, "out-of-scope"),
        (RESULT, {"seconds": "5"}, "Expected a number or null, got text."),
        (RESULT, {"notes": None}, "Expected text, got null."),
    ],
)
def test_a_wrong_value_is_explained_once_in_plain_words(shop, file, changes, words):
    shop.edit(file, **changes)
    (problem,) = [each for each in shop.problems() if each.file == file]
    assert words in str(problem)


def test_a_result_without_a_revision_is_told_where_to_find_it(shop):
    (shop.root / RESULT).write_text('{"passed": true, "notes": "Fine."}')
    claim, missing = shop.problems()
    assert RESULT in claim.message
    assert "revisions.json" in missing.fix


def test_verified_without_a_complete_suite(shop):
    shutil.rmtree(shop.root / "results/bot/work/t2")
    shop.agent("new", score_status="verified")
    assert places(shop.problems()) == {(AGENT, "scoreStatus"), ("agents/new.json", "scoreStatus")}
    assert "t2" in shop.problems()[0].message
    assert (shop.card("bot").status, shop.card("bot").verdict.total) == ("provisional", None)


def test_a_deleted_attempt_is_disclosed(shop):
    (shop.root / "results/bot/work/t1/002.json").unlink()
    card = shop.card("bot")
    assert (card.status, card.verdict.axes["reliability"].source) == ("verified", "missing")
    assert "t1 #2" in card.run.caveats[0]


def test_a_copied_attempt_is_counted_once(shop):
    shop.edit(RESULT, id="first")
    shutil.copy(shop.root / RESULT, shop.root / "results/bot/work/t1/004.json")
    assert len(shop.card("bot").run.results) == 18
    assert places(shop.problems("warning")) == {("results/bot/work/t1/004.json", "id")}


def test_a_failure_is_never_taken_for_a_copy_of_a_pass(shop):
    shop.edit(RESULT, id="first")
    shop.edit("results/bot/work/t1/002.json", id="first", passed=False)
    assert shop.card("bot").run.passes_by_task["t1"] == (2, 3)


def test_a_failure_turned_into_a_pass_contradicts_its_checks(shop):
    shop.test("cat", failing=["t1"])
    shop.edit("results/cat/work/t1/001.json", passed=True)
    assert ("results/cat/work/t1/001.json", "passed") in places(shop.problems())


def test_dropping_a_task_from_the_log_gains_nothing(shop):
    shutil.rmtree(shop.root / "results/bot/work/t6")
    (revision,) = json.loads((shop.root / "suites/work/revisions.json").read_text())["revisions"]
    shop.edit("suites/work/revisions.json", revisions=[{**revision, "tasks": revision["tasks"][:5]}])
    assert shop.card("bot").status == "provisional"


@pytest.mark.parametrize(
    "file", [RESULT, AGENT, "catalog.json", "suites/work/revisions.json", "suites/work/t1/task.toml"]
)
@pytest.mark.parametrize(
    "content", [b"[1]\n[1]", b"\xff\x00{", b"[" * 100_000, b"<<<<<<< HEAD\n{}", b"9" * 5000]
)
def test_a_ruined_file_is_named(shop, file, content):
    (shop.root / file).write_bytes(content)
    assert file in {problem.file for problem in shop.problems()}


@pytest.mark.parametrize("gone", [AGENT, "suites/work", "suites/work/revisions.json", "results"])
def test_nothing_can_be_removed_quietly(shop, gone):
    (shop.root / gone).rename(shop.root.parent / "elsewhere")
    assert shop.problems()


def test_the_three_folders_are_a_catalogue_by_themselves(shop):
    (shop.root / "catalog.json").unlink()
    assert (shop.problems(), shop.card("bot").status) == ([], "verified")
    assert places(shop.problems("warning")) == {("catalog.json", "")}


def test_odd_entries_are_named_and_never_opened(shop):
    os.mkfifo(shop.root / "results/bot/work/t1/004.json")
    (shop.root / "agents/my bot.json").write_text("{}")
    (shop.root / "results/bot/stray.json").write_text("{}")
    files = {problem.file for problem in shop.problems()}
    assert files >= {"results/bot/work/t1/004.json", "agents/my bot.json", "results/bot/stray.json"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_read(shop, encoding):
    path = shop.root / RESULT
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert not shop.problems()


@pytest.mark.parametrize("changes", [{"formatVersion": 2}, {"nickname": "Botty"}])
def test_a_file_that_we_do_not_fully_understand_is_never_rewritten(shop, changes):
    shop.edit(AGENT, scoreStatus="provisional", **changes)
    before = (shop.root / AGENT).read_bytes()
    editing.refresh_status(shop.root)
    with pytest.raises(ThreescoreError):
        editing.update_agent(shop.root, "bot", {"vendor": "Acme"})
    assert (shop.root / AGENT).read_bytes() == before


def test_the_first_format_still_opens_and_scores_the_same():
    frozen = Workshop(FROZEN)
    card = frozen.card("bot")
    assert (card.status, card.verdict.total, len(card.run.faults), frozen.problems()) == (
        "verified",
        54,
        1,
        [],
    )


def test_files_follow_the_published_schemas():
    from jsonschema_rs import validator_for

    patterns = (
        "catalog.json",
        "agents/*.json",
        "suites/*/*.json",
        "results/*/*/*/*.json",
        "faults/*/*/*/*.json",
    )
    for kind, pattern in zip(FILE_KINDS, patterns, strict=True):
        validator, sample = validator_for(schema(kind)), json.loads(next(FROZEN.glob(pattern)).read_text())
        assert validator.is_valid(sample)
        assert not validator.is_valid({**sample, "formatVersion": 2})


def test_no_edit_ends_in_a_traceback(tmp_path):
    shop = Workshop(shutil.copytree(FROZEN, tmp_path / "copy"))
    originals = {path: path.read_text() for path in sorted(shop.root.rglob("*.json"))}
    odd_text = st.sampled_from(["", "\ud800", "0001-01-01T00:00:00+23:00", "9999-12-31", "9" * 499, "work"])
    values = st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text() | odd_text,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(odd_text, inner, max_size=2),
        max_leaves=3,
    )

    @settings(max_examples=80)
    @given(st.sampled_from(list(originals)), values, st.data())
    def holds(path, value, data):
        document = holder = json.loads(originals[path])
        key = data.draw(st.sampled_from(sorted(holder)))
        while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.booleans()):
            holder = holder[key]
            key = data.draw(
                st.sampled_from(sorted(holder) if isinstance(holder, dict) else range(len(holder)))
            )
        holder[key] = value
        path.write_text(json.dumps(document))
        catalog, cards = shop.scored()
        path.write_text(originals[path])
        problems = check_catalog(catalog, cards)
        assert msgspec.json.encode(
            [problems, [card_document(card) for own in cards.values() for card in own]]
        )
        assert errors_in(problems) or dict(VerdictSite(catalog, cards, AS_OF).files())

    holds()
