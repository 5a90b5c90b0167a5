from itertools import count

import pytest

from threescore.scoring.waste import Edit, Invocation, Read, find_waste, repeats

_ids = count()


def run(command="pytest", state="w", **fields):
    family = fields.pop("family", "test")
    fields = {"tokens": 300, "seconds": 2.0, "exit_code": 0, "output": "o", **fields}
    source = command.partition(" |")[0]
    return Invocation(
        *(str(next(_ids)), command, source, "/shop", family),
        is_check=family == "test",
        workspace_before=state,
        workspace_after=state,
        **fields,
    )


def failing(state, failure="f"):
    return run(state=state, exit_code=1, failure=failure)


def kinds(*events, **options):
    return [waste.kind for waste in find_waste(events, **options)]


def test_a_needless_run_is_reported_with_its_cost_and_advice():
    first, second = run(), run(tokens=40, seconds=9.0)
    [waste] = find_waste([first, run("git status", family="git"), second])
    assert (waste.kind, waste.ids, waste.tokens, waste.seconds) == ("rerun", (first.id, second.id), 40, 9.0)
    assert waste.commands == ("pytest", "pytest") and waste.scored and "threescore show" in waste.advice


@pytest.mark.parametrize(
    "events",
    [
        [run(), run(state="x")],
        [run(), run(replayed=True)],
        [run(), Edit("a.py"), run()],
        [run(), run("docker compose up -d", family="other"), run()],
        [run(), run("sed -i s/a/b/ x", family="files"), run()],
        [run(exit_code=143), run(exit_code=143)],
        [failing("w"), run()],
        [run(state=""), run(state="")],
        [run("ls", family="files")] * 2,
        [run("gh run watch", family="github", seconds=60.0, exit_code=1, failure="f")] * 3,
        [run("sleep 30; curl localhost", family="other", seconds=30.0)] * 2,
        [run("cat a | grep b", family="files"), run("cat a | grep c", family="files")],
        [run("rg x", family="search", exit_code=1, failure="f")] * 3,
        [failing("a"), failing("b"), failing("c", "g"), failing("d")],
        [failing("a"), failing("b"), run(state="c"), failing("d")],
        [run(tokens=50_000, summarized=True)],
    ],
)
def test_what_is_not_waste(events):
    assert kinds(*events) == []


def test_a_log_shows_that_nothing_changed_by_its_lack_of_edits():
    assert kinds(run(state=""), run(state=""), Edit(), run(state=""), edits_known=True) == ["rerun"]


def test_a_streak_of_one_failure_is_one_pattern():
    assert kinds(*map(failing, "abcde")) == ["same_failure"]


def test_a_command_is_charged_once():
    assert kinds(failing("w"), failing("w"), failing("w")) == ["rerun", "same_failure"]


def test_slicing_again_and_huge_dumps():
    assert kinds(run("pytest | tail"), run("pytest | grep FAIL", output="p")) == ["reslice"]
    assert kinds(run("cat big.json", family="files", tokens=20_000)) == ["dump"]


def test_files_read_again_are_outside_the_score():
    read = Read("1", "a.py", 900)
    events = [
        read,
        read._replace(part="9:20"),
        read._replace(reader="sub"),
        Edit("b.py"),
        read,
        Edit("a.py"),
        read,
    ]
    assert [(waste.kind, waste.tokens, waste.scored) for waste in find_waste(events)] == [
        ("reread", 900, False)
    ]


def test_repeats_are_checks_that_printed_the_same():
    runs = [run(), run(), run(output="p"), *[run("ls", family="files")] * 2]
    assert repeats(runs) == {runs[1].id}
