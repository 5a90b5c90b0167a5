"""A printed file reaches the agent whole, however the line that prints it is written."""

import json

import pytest

from threescore.summaries import family_of, summarize

# Lines that are folded when a program prints them, so that only the command line can save them.
ROUTINE = "".join(f"Processing item {number} of the batch... done\n" for number in range(300))
READS = [
    *("cat a.conf", "git -c core.pager=cat -C . --no-pager show HEAD:a.conf", "sed -n -e 1,300p a.conf"),
    *("nl -ba a.conf | sed -n 1,300p", "<a.conf tr -d x", "perl -ne print a.conf", "tar -xOf a.tar a.conf"),
]
SETTINGS = [
    *("# Let's check\n{}", "make # it's quick\n{}", "(cd etc && {})", "{{ {}; }} 2>&1", "f() {{ {}; }}; f"),
    *("for n in 1 2; do {}; done", "ls | while read n; do {}; done", "if make; then {}; fi"),
    *("case $x in a) {};; esac", 'echo "$({})"', "echo `{}`", 'x=$({}); printf %s "$x"', "cat <({})"),
    *("bash -euo pipefail -c '{}'", "zsh -l -c 'make && {}'", "eval '{}'", "python <<E\nit's\nE\n{}"),
    *("timeout -s KILL 5 sudo -u bob env A=1 nice -n 3 sh -c '{}'", "bash <<E\n{}\nE", "({}) >b; cat b"),
]


def is_folded(command):
    """After a build, since the output of a line that only handles files is never folded."""
    return summarize(ROUTINE, f"./configure\n{command}", 0, raw_hint="raw").text is not None


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_file_is_not_folded_wherever_it_is_read(setting):
    assert [read for read in READS if is_folded(setting.format(read))] == []


@pytest.mark.parametrize(
    "command",
    [
        *('while read -r l; do echo "$l"; done <a.conf', 'echo "$(<a.conf)"', "ls | xargs -n 1 cat"),
        *("./run | cat - a.conf", "ssh host 'cd etc;cat a.conf'", "docker exec c sh -c 'cat a.conf'"),
    ],
)
def test_nor_however_it_is_read(command):
    assert not is_folded(command)


@pytest.mark.parametrize("command", ["./run 'a", "$RUN", 'eval "$(./setup)"', "./script | sh"])
def test_a_line_that_is_not_understood_gets_no_general_folding(command):
    assert not is_folded(command)


@pytest.mark.parametrize(
    "command",
    [
        *(
            "./run",
            "# cat a.conf\n./run",
            "./run $(cat a.conf); echo $?",
            "./run | tail -n 300",
            "./run <a.conf",
        ),
        *("cat >a.conf <<E\ncat b\nE\n./run", "./run >out.txt; cat out.txt", "(cat a.conf) >b; ./run"),
    ],
)
def test_a_line_that_prints_no_file_is_still_folded(command):
    assert is_folded(command)


def test_a_substitution_gives_its_family_only_if_it_is_shown():
    assert family_of('./run "$(git rev-parse HEAD)"') == "other"
    assert family_of('out=$(pytest); echo "$out"') == "test"


def test_the_reported_faults(shared):
    folders = sorted((shared / "data/faults").glob("read-*"))
    assert folders
    for folder in folders:
        command = json.loads((folder / "case.json").read_text())["command"]
        assert summarize((folder / "output.txt").read_bytes(), command, 0, raw_hint="raw").text is None
