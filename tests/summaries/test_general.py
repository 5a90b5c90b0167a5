from tests.support.output_samples import sample, shown
from threescore.summaries import Rules

STEPS = "".join(f"step {number} done\n" for number in range(300))


def test_routine_lines_are_counted_in_place():
    assert shown(STEPS).splitlines()[:4] == [
        "step 0 done",
        "… 297 similar lines",
        "step 298 done",
        "step 299 done",
    ]


def test_a_rare_line_keeps_its_neighbours():
    assert "step 99 done\nschritt kaputt\nstep 100 done" in shown(
        STEPS.replace("step 100", "schritt kaputt\nstep 100")
    )


def test_a_minority_status_is_shown_each_time():
    shards = "".join(f"shard {n} finished with status {0 if n % 29 else 3}\n" for n in range(1, 500))
    assert shown(shards).count("with status 3") == 17


def test_many_failures_of_an_unknown_tool_are_each_shown_whole():
    case = sample("swedish-records")
    records = case.output.decode().partition("av 300\nAvvikelse")[2]
    assert records in case.printed()


def test_data_that_was_asked_for_passes_through():
    names = ("unknown-csv", "unknown-query", "unknown-sql-dump", "pip-list")
    assert [name for name in names if sample(name).summary().text] == []


def test_a_progress_bar_leaves_its_last_state_and_any_message():
    lines = sample("progress-latin1").printed().splitlines()
    assert lines[:2] == ["chunk 61 rejected by peer", "upload 100% |####################|"]


def test_keeping_wins_over_folding_and_dropping():
    assert "step 150 done" in shown(STEPS, rules=Rules(keep=("step 150 ",), drop=("step",)))


def test_keeping_brings_back_a_passing_test():
    output = sample("cargo-test-pass").output
    assert "test tests::load_order ... ok" in shown(output, "cargo test", rules=Rules(keep=("load_order",)))


def test_a_drop_rule_drops_and_a_broken_one_is_ignored():
    assert "banner" not in shown(f"a banner\n{STEPS}", rules=Rules(drop=("(", "banner")))


def test_dropping_everything_hides_no_failure():
    for name in (
        "pytest-many-kinds",
        "jest-many-kinds",
        "unknown-german",
        "unknown-status-codes",
        "service-log",
    ):
        case = sample(name)
        text = shown(case.output, case.command, case.exit_code, rules=Rules(drop=(".*",)))
        assert [fact for fact in case.must_keep if fact not in text] == [], name
