"""Lines that the agent still has give way to a reference, and no others."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.shell.report.repeats import ShownOutput, with_references


def lines(first, last):
    return "".join(f"value_{n} = compute(something, {n})\n" for n in range(first, last + 1))


def shortened(text, *recent, command="cat new"):
    return with_references(text, command, [ShownOutput(*one) for one in recent], "show 1", is_raw=True)


def test_a_reference_says_which_lines_where_they_were_and_how_to_get_them():
    reference = "[28 lines left out, the same as lines 12-39 of the output of `cat old` above; "
    reference += "to see them: show 1 --lines 2:29]\n"
    assert shortened(lines(11, 50), ("cat old", lines(1, 40))) == lines(11, 11) + reference + lines(40, 50)


def test_a_run_that_is_hardly_longer_than_its_reference_comes_again():
    assert shortened(lines(28, 60), ("cat old", lines(1, 40))) is None
    assert "[13 lines left out" in shortened(lines(26, 60), ("cat old", lines(1, 40)))


def test_fewer_than_ten_lines_come_again_however_long():
    prose = "".join(f"{'word ' * 40}{number}\n" for number in range(9))
    assert shortened(prose, ("cat old", prose)) is None


def test_lines_that_a_reference_stood_for_come_whole_when_asked_for_again():
    first = ("cat old", lines(1, 60))
    second = ("cat new", shortened(lines(1, 60), first))
    assert shortened(lines(1, 60), first, second) is None
    assert shortened(lines(10, 50), first, second, command="sed -n 10,50p new") is None
    assert shortened(lines(1, 60), first, second, ("cat new", lines(1, 60)))


def test_a_line_that_is_in_every_file_is_no_sign_of_asking_again():
    one, other = (lines(n, n + 14) + "if err != nil {\n" + lines(n + 15, n + 29) for n in (1, 101))
    recent = [("cat one", one), ("cat other", other)]
    recent.append(("head -40 one", shortened(one, *recent)))
    assert "[29 lines left out" in shortened(other, *recent)
    assert shortened(one, *recent) is None


@given(st.lists(st.tuples(st.integers(1, 60), st.integers(20, 60)), min_size=3, max_size=6))
def test_no_line_is_left_out_twice_running(reads):
    recent, missing = [], set()
    for number, (first, size) in enumerate(reads):
        text = lines(first, first + size)
        answer = shortened(text, *recent, command=f"read {number}") or text
        asked, given_now = set(text.splitlines()), set(answer.splitlines())
        assert asked & missing <= given_now
        missing = (missing | asked) - given_now
        recent.append((f"read {number}", answer))


@pytest.mark.parametrize(
    ("command", "is_receipt"),
    [
        ("gh api repos/a/b/pulls/1/comments/3/replies -f body='Done; thanks'", True),
        (
            'cd b && gh api -X PATCH repos/a/b/pulls/comments/3 -F body="$(cat reply.md)" 2>&1 | head -90',
            True,
        ),
        ("gh api --method=post repos/a/b/pulls/1/comments --input reply.json", True),
        ("gh api repos/a/b/pulls/comments/3", False),
        ("gh api repos/a/b/pulls/1/comments -f per_page=9 -X GET", False),
        ("gh api graphql -f query='{viewer{login}}'", False),
        ("gh api repos/a/b/issues -f title=Slow; cat old", False),
    ],
)
def test_sending_something_is_not_asking_again(command, is_receipt):
    first = ("gh api repos/a/b/pulls/1/comments", lines(1, 60))
    second = ("gh api repos/a/b/pulls/1/comments/2/replies -f body=Done", shortened(lines(1, 60), first))
    assert bool(shortened(lines(1, 60), first, second, command=command)) == is_receipt
    assert shortened(lines(1, 60), first, second, command=second[0]) is None


@given(
    st.lists(st.tuples(st.integers(0, 99), st.sampled_from(["", "}", "a changed line", None])), max_size=5)
)
def test_following_the_references_gives_the_exact_text(edits):
    old = lines(1, 120).split("\n")
    new = old.copy()
    for at, line in edits:
        new[at : at + 1] = [] if line is None else [line]
    text = "\n".join(new)

    def follow(found):
        first, last, start, end = map(int, found.groups())
        assert old[first - 1 : last] == new[start - 1 : end]
        return "\n".join(old[first - 1 : last])

    answer = shortened(text, ("cat old", "\n".join(old))) or text
    assert re.sub(r"\[\d+ lines .* lines (\d+)-(\d+) .* (\d+):(\d+)\]", follow, answer) == text
