"""Matches and lists of paths lose only what is repeated."""

import pytest

from tests.support.output_samples import shown

FOLDER = "/home/dev/work/shop/internal/cart/"


def test_a_file_is_named_once_above_its_matches_and_their_context():
    block = [":func Total() int {", "-\tsum := 0", "-", "-\treturn sum", "-}"]
    lines = [f"{FOLDER}total.go{line}" for line in block]
    text = shown("\n".join([*lines, "--", *lines, ""]), "grep -r -A4 'func Total' .")
    source = [line[1:] for line in block]
    assert text.splitlines()[:12] == [f"{FOLDER}total.go:", *source, "--", *source]


def test_a_file_whose_name_begins_like_another_is_no_context():
    output = "".join(f"{FOLDER}{name}:use({n})\n" for name in ("a.go", "a.go-old") for n in range(5))
    assert f"use(4)\n\n{FOLDER}a.go-old:\nuse(0)\n" in shown(output, "grep -r use .")


def test_like_matches_share_a_line_unless_they_are_in_a_stretch_of_source():
    closing, numbers = (3, 11, 20, 30), (3, 10, 11, 20, 30, 40, 50, 60, 70)
    rows = [(number, "close(db)" if number in closing else "open(db)") for number in numbers]
    text = shown("".join(f"{FOLDER}a.go:{number}:{line}\n" for number, line in rows), "rg -n db")
    assert text.splitlines()[1:5] == [
        "3,20,30:close(db)",
        "10:open(db)",
        "11:close(db)",
        "40,50,60,70:open(db)",
    ]


@pytest.mark.parametrize("command", ["find /home/dev/work", "find /home/dev/work | grep part"])
def test_a_few_paths_under_one_long_folder_name_it_once(command):
    names = [f"part{number}.go" for number in range(12)]
    text = shown("".join(f"{FOLDER}{name}\n" for name in names), command)
    assert text.splitlines()[:2] == [f"Under {FOLDER}", f"./: {', '.join(names)}"]


def test_a_short_list_keeps_its_order():
    names = [f"{'ab'[number % 2]}/part{number}.go" for number in range(12)]
    text = shown("".join(f"{FOLDER}{name}\n" for name in names), "ls -t $PWD/*/*.go | head -12")
    assert text.splitlines()[1:-1] == names


def test_a_short_list_of_relative_paths_stays_as_it_is():
    output = "".join(f"src/orders/handler_number_{number}.py\n" for number in range(30))
    assert shown(output, "git ls-files") == output


def test_a_listing_gives_a_date_once_for_the_neighbours_that_share_it():
    rows = [f"-rw-r--r-- 1 dev staff {100 + n} Mar {10 + n // 6} 09:00 file{n}.py\n" for n in range(12)]
    listing = shown("".join(["total 48\n", *rows]), "ls -l").splitlines()[1]
    assert listing.startswith("-rw-r--r-- dev staff Mar 10 09:00: file0.py 100, file1.py 101, ")
    assert ", file5.py 105; Mar 11 09:00: file6.py 106, " in listing


def test_a_small_share_of_a_long_output_is_still_worth_saving():
    failure = "".join(f"    cart_test.go:{n}: the total of basket {n} is {n * 7}\n" for n in range(300))
    cached = "".join(f"ok  \texample.com/shop/part{number}\t(cached)\n" for number in range(20))
    text = shown(f"{cached}--- FAIL: TestTotal (0.01s)\n{failure}", "go test ./...", 1)
    assert text.startswith("ok  \t20 packages")
    assert failure in text
