"""Go's tools, alone and behind a task runner."""

from tests.support.output_samples import HINT, sample, shown
from threescore.summaries import summarize

CACHED = "".join(f"ok  \texample.com/shop/part{number}\t(cached)\n" for number in range(20))


def test_passing_packages_are_counted_and_those_that_ran_are_named():
    output = f"{CACHED}ok  \texample.com/shop/cart\t0.4s\nFAIL\texample.com/shop/pay [build failed]\n"
    assert shown(output, "mise run test | head -50").splitlines()[:2] == [
        "ok  \t21 packages in example.com/shop/ (20 cached; ran cart)",
        "FAIL\texample.com/shop/pay [build failed]",
    ]


def test_a_filter_that_matched_nothing_does_not_read_as_a_pass():
    output = "".join(
        f"testing: warning: no tests to run\nPASS\nok  \tshop/part{n}\t0.{n}s [no tests to run]\n"
        for n in range(12)
    )
    assert shown(output, "go test -v -run Typo ./...").splitlines()[:-1] == [
        "ok  \t12 packages [no tests to run]"
    ]


def test_coverage_of_each_package_stays():
    output = CACHED.replace("\n", "\tcoverage: 71.0% of statements\n")
    assert shown(output, "go test -cover ./...") == output


def test_tests_that_fail_alike_are_each_named():
    reason = "    setup_test.go:9: cannot reach the database that these tests need\n"
    output = "".join(f"--- FAIL: TestCase{n} (0.00s)\n{reason}" for n in range(9))
    other = "--- FAIL: TestOther (0.00s)\n    other_test.go:3: got 1\n"
    summary = summarize(output + other, "go test", 1, raw_hint=HINT)
    names = ", ".join(f"TestCase{n}" for n in range(1, 9))
    assert f"{reason}The same in 8 more: {names}\n{other}" in summary.text
    assert len(summary.failures) == 10


def test_ticks_that_the_code_under_test_printed_are_no_passes():
    ticks = "".join(f"✓ {step} was set up\n" for step in ("cart", "tax", "mail", "bank", "stock", "log"))
    assert ticks in shown(ticks + CACHED, "go test ./...")


def test_finished_tasks_share_a_line_and_a_failed_one_stays():
    tasks = ("lint:format", "lint:modules", "lint:shell", "lint:docs", "lint:links", "lint:spelling")
    output = "".join(f"[{task}] $ ~/shop/tasks/{task}\n[{task}] Finished in 81.5ms\n" for task in tasks)
    failed = "[lint:go] $ ~/shop/tasks/lint/go\n[lint:go] ERROR task failed\n"
    assert shown(output + failed, "mise run lint", 1).startswith(f"Finished: {', '.join(tasks)}\n{failed}")


def test_a_finding_on_a_whole_block_keeps_its_first_line():
    block = "func Total() int {\n" + "\tsum += next(items)\n" * 30 + "}\n"
    finding = "cart.go:10: 10-41 lines are duplicate of `tax.go:5-36` (dupl)\n"
    summary = summarize(f"{finding}{block}1 issues:\n* dupl: 1\n", "make lint", 1, raw_hint=HINT)
    assert summary.text.startswith(f"{finding}func Total() int {{\n1 issues:\n")
    assert [failure.place for failure in summary.failures] == ["cart.go:10"]


def test_other_tools_keep_their_facts_behind_a_task_runner():
    for case in map(sample, ("go-test-v-fail", "bun-test", "biome")):
        output = "".join(f"[check] {line}" for line in case.output.decode().splitlines(keepends=True))
        text = shown(output, "mise run check 2>&1 | head -2000")
        assert len(text) < len(output)
        assert [fact for fact in case.must_keep if fact not in text] == []


def test_where_most_packages_ran_none_is_named():
    output = "".join(f"ok  \texample.com/shop/part{number}\t0.{number}s\n" for number in range(20))
    assert (
        shown(output, "go test ./...").splitlines()[0] == "ok  \t20 packages in example.com/shop/ (0 cached)"
    )


def test_a_test_whose_result_was_cut_off_is_named_once():
    names = [f"TestCheckout_WithCoupon{number}" for number in range(9)]
    output = "".join(f"=== RUN   {name}\n=== PAUSE {name}\n" for name in names)
    assert shown(output, "go test -v | head -18").splitlines()[:-1] == [f"=== RUN   {name}" for name in names]


def test_a_test_that_was_still_running_at_the_end_is_named():
    passes = "".join(f"--- PASS: TestCheckout_WithCoupon{number} (0.01s)\n" for number in range(19))
    text = shown(f"{passes}=== CONT  TestRefund\n", "timeout 60 go test -v | tail -20")
    assert "more like it" in text
    assert "=== CONT  TestRefund\n" in text
