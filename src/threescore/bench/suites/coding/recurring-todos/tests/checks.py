import re

from verifier.children import Probes
from verifier.expectations import expect

app = Probes("probes.py")
OLD_FILE = '[{"id": 7, "title": "Old", "due": "2024-05-01", "tags": ["a"], "done": false}]'


def last_output(*lines):
    return app.session(lines)[-1][1]


def series(first, rule, *completed_on):
    lines = [f"{day} done {number}" for number, day in enumerate(completed_on, 1)]
    outputs = app.session([f"{first} add Job --due {first} --every {rule}", *lines])
    return re.findall(r"Next: \d+\. Job \(due ([\d-]+)", "".join(out for _, out in outputs))


def check_list_shows_the_rule():
    add = "2025-01-01 add Rent --due 2025-01-31 --every 1m"
    expect(last_output(add, "2025-02-01 list"), "1. Rent (due 2025-01-31, every 1m) OVERDUE\n")


def check_done_adds_the_next_item():
    lines = ["2025-01-01 add Bins --due 2025-01-06 --every 2w --tag home", "2025-01-01 add Other"]
    outputs = app.session([*lines, "2025-01-06 done 1", "2025-01-06 list --tag home"])
    shown = "3. Bins (due 2025-01-20, every 2w)\n"
    expect(outputs[2:], [[0, f"Done: Bins\nNext: {shown}"], [0, shown]])


def check_completing_early_moves_one_step():
    expect(series("2025-03-10", "10d", "2025-01-01", "2025-01-01"), ["2025-03-20", "2025-03-30"])


def check_missed_dates_are_skipped():
    expect(series("2025-03-01", "3d", "2025-03-10", "2025-03-17"), ["2025-03-13", "2025-03-19"])


def check_month_ends_do_not_drift():
    expect(series("2025-01-31", "1m", *["2025-01-01"] * 3), ["2025-02-28", "2025-03-31", "2025-04-30"])
    expect(series("2025-02-28", "1m", "2025-01-01"), ["2025-03-28"])


def check_months_cross_years_and_leap_days():
    expect(series("2023-08-30", "2m", "2023-10-30", "2024-01-01"), ["2023-12-30", "2024-02-29"])
    expect(series("2024-02-29", "12m", "2024-03-01", "2027-03-01"), ["2025-02-28", "2028-02-29"])


def check_postponing_keeps_the_series():
    add = "2025-01-01 add Job --due 2025-01-06 --every 1w"
    seen = last_output(add, "2025-01-06 postpone 1 2025-01-15", "2025-01-07 done 1", "2025-01-07 list")
    expect(seen, "2. Job (due 2025-01-20, every 1w)\n")


def check_completing_twice_adds_one():
    add = "2025-01-01 add Job --due 2025-01-06 --every 1d"
    seen = last_output(add, "2025-01-06 done 1", "2025-01-06 done 1", "2025-01-06 list")
    expect(seen, "2. Job (due 2025-01-07, every 1d)\n")


def check_bad_rules_are_refused():
    bad = [f"--due 2025-01-06 --every={rule}" for rule in ("0d", "-1w", "m", "2y", "1dd", "1.5w")]
    outputs = app.session(
        [*(f"2025-01-01 add Job {rest}" for rest in [*bad, "--every 1d"]), "2025-01-01 list"]
    )
    expect(outputs, [[2, ""]] * 7 + [[0, ""]])


def check_old_files_still_work():
    outputs = app.session(
        ["2025-01-01 list", "2025-01-01 done 7", "2025-01-01 list", "2025-01-01 done 8"], OLD_FILE
    )
    expect(outputs, [[0, "7. Old (due 2024-05-01) OVERDUE\n"], [0, "Done: Old\n"], [0, ""], [1, ""]])
