import re
import shlex
from itertools import takewhile

import click
import pytest

from scripts.write_examples import PAGES, make_sample_home, refreshed
from tests.support.places import ROOT
from threescore.base.settings import Settings
from threescore.cli.root import threescore as root_command

NEED_A_SANDBOX = ("benchmarks.md", "suites.md")


@pytest.fixture(scope="module")
def sample_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("sample")
    make_sample_home(home)
    return home


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_no_link_is_broken():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    assert [name for name in vars(Settings()) if f"`{name.replace('_', '.', 1)}" not in page] == []


def test_the_source_names_no_missing_page():
    sources = [path for path in (ROOT / "src").rglob("*.py") if "suites" not in path.parts]
    named = {name for path in sources for name in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_the_architecture_page_gives_current_versions():
    page, source = (ROOT / "docs/architecture.md").read_text("utf-8"), ROOT / "src/threescore"
    rows = re.findall(r"\| (\d+) \| (?:Raise )?`(\w+)` in `(.+?)`", page)
    stale = [row for row in rows if f"\n{row[1]} = {row[0]}\n" not in (source / row[2]).read_text("utf-8")]
    assert rows and stale == []
    local = max(source.glob("history/store/migrations/*.sql")).name[:3]
    server = max(source.glob("team/store/migrations/versions/0*.py")).name[:4]
    assert f"| Local store | {int(local)} |" in page and f"| Server database | {server} |" in page


def command_lines_in(text):
    """The words after `threescore`, in each line of a shell block and each span of code."""
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    blocks = "".join(re.findall(r"```(?:sh|console)\n(.*?)```", text, re.DOTALL)).replace("\\\n", " ")
    lines = re.findall(r"^(?:\$ )?threescore( .*|)$", blocks, re.MULTILINE)
    for line in lines + re.findall(r"`threescore( [^`]*)`", prose):
        yield list(takewhile(lambda word: word not in ("|", "<", ">"), shlex.split(line, comments=True)))


def parse(words, command=root_command):
    """Raises on an unknown command or option. Values are not checked, since many are placeholders."""
    context = click.Context(command, help_option_names=["--help"])
    if command is root_command and words[:1] != ["--help"] and "".join(words).startswith("-"):
        words = ["pulse", *words]
    _, rest, _ = command.make_parser(context).parse_args(list(words))
    if rest:
        subcommand = isinstance(command, click.Group) and command.get_command(context, rest[0])
        if not subcommand:
            raise click.UsageError(f"{rest[0]!r} is not expected")
        parse(rest[1:], subcommand)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_line_parses(page):
    for words in command_lines_in(page.read_text("utf-8")):
        parse(words)


@pytest.mark.parametrize(
    "line", ["costs", "cost --bye day", "--sinse 7d", "verdict rank extra", "bench walk"]
)
def test_a_wrong_command_line_is_noticed(line):
    (words,) = command_lines_in(f"```sh\nthreescore {line}  # a comment\n```")
    with pytest.raises(click.UsageError):
        parse(words)


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.e2e] if page.name in NEED_A_SANDBOX else []) for page in PAGES],
    ids=lambda page: page.name,
)
def test_every_example_prints_what_is_shown(page, sample_home):
    text = page.read_text("utf-8")
    assert refreshed(text, sample_home) == text, f"Run: python -m scripts.write_examples {page}"


def test_a_stale_excerpt_is_rewritten_but_another_date_is_not_stale(sample_home):
    page = "```console\n$ printf '%s\\n' one 'cost 2' 'on 2026-01-02' four\n…\ncost {}\non {}\n…\n```"
    assert refreshed(page.format(1, "2026-01-02"), sample_home) == page.format(2, "2026-01-02")
    assert refreshed(page.format(2, "2025-11-30"), sample_home) == page.format(2, "2025-11-30")
