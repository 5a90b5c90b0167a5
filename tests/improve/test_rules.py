import pytest

from threescore.improve.rules.recurring import recurring_rules
from threescore.improve.rules.typed import SentPrompt


def rules_in(*texts, sessions=None):
    prompts = [
        SentPrompt(session, 1, 2, at, "refinement", text)
        for at, (session, text) in enumerate(zip(sessions or range(len(texts)), texts, strict=True))
    ]
    return recurring_rules(prompts)


def lines_from(*texts, **options):
    return [rule.line for rule in rules_in(*texts, **options)]


# Each rule's line, and three ways in which it was put.
RECURRING = {
    "Use pnpm, not npm.": [
        "use pnpm, not npm",
        "Add the date picker. We use pnpm here",
        "no, pnpm instead of npm!",
    ],
    "Never use unwrap in library code.": [
        "don't use unwrap() here, return the error",
        "Never use unwrap in library code.",
        "you used unwrap again",
    ],
    "Don't use `any`.": ["don't use `any`", "stop using any, give it a real type", "no any types please"],
    "Don't add code comments.": ["stop adding comments", "please don't add code comments", "no comments"],
    "Never push to main.": [
        "never push to main",
        "don't push directly to master",
        "why did you push to main?",
    ],
    "Always run the tests before you commit.": [
        "always run the tests before you commit",
        "fix the parser and don't commit without running tests",
        "Run the test suite before committing",
    ],
    "We use UK spelling in the docs.": [
        "use British spelling",
        "British English please",
        "we use UK spelling in the docs",
    ],
    "Don't mock the database in tests.": [
        "don't mock the database in tests",
        "write tests for orders, but avoid mocking the db",
        "you shouldn't stub the database",
    ],
    "Don't add new dependencies without asking.": [
        "Don't add new dependencies without asking.",
        "no new deps",
        "parse the header - don't pull in extra libraries",
    ],
    "Remember to regenerate the snapshots.": [
        "you forgot to regenerate the snapshots",
        "regenerate the snapshots too",
        "remember to regenerate the snapshots",
    ],
    "Stop putting emoji in the commit message.": [
        "no emojis in commit messages",
        "stop putting emoji in the commit message",
        "Commit it. And please don't use emojis",
    ],
    "Use the logger instead of console.log.": [
        "use the logger instead of console.log",
        "don't use console.log",
        "again: logger, not console.log",
    ],
    "Never touch generated code by hand.": [
        "don't edit the generated files",
        "Those are generated, never touch generated code by hand. Fix the schema.",
        "you keep editing generated files",
    ],
    "Always add a migration for schema changes.": [
        "when you change the schema, add a migration",
        "always add a migration for schema changes",
        "you didn't add a migration for the schema",
    ],
    "Keep your answers short.": ["keep your answers short", "shorter answers please", "be more concise"],
    "We use uv in this repo.": [
        "use uv instead of pip",
        "we use uv in this repo",
        "don't pip install, use uv",
    ],
    "Use conventional commits.": [
        "use conventional commits",
        "commit this, following conventional commits",
        "the commit message should follow the conventional commits format",
    ],
    "Never add a co-author line to commits.": [
        "never add a co-author line to commits",
        "commit, but without the Co-Authored-By",
        "no co-authored-by in the commit",
    ],
    "Run the formatter and linter before you finish.": [
        "Run the formatter and linter before you finish.",
        "clippy is failing",
        "you forgot to run cargo fmt",
    ],
    "Before you finish, run `npm run lint` and the type checker, and fix what is reported.": [
        "npm run lint fails",
        "there are eslint errors now",
        "typecheck is broken",
    ],
    "When asked for a pull request, open a draft PR.": [
        "push and open it as a draft",
        "open a draft PR please",
        "the pull request should be a draft",
    ],
    "Open pull requests as drafts.": ["open it as a draft", "push, and make it a draft", "draft PR pls"],
    "When you fix a bug or change behaviour, write a failing test first.": [
        "write a failing test first",
        "let's do TDD",
        "fix it, but write the test first",
    ],
    "With each change, update the changelog.": [
        "update the changelog",
        "you forgot the changelog",
        "also add this to the changelog",
    ],
}


@pytest.mark.parametrize("line", RECURRING)
def test_a_rule_is_found_in_any_wording_and_given_in_the_clearest(line):
    assert lines_from(*RECURRING[line]) == [line]


@pytest.mark.parametrize(
    "texts",
    [
        [
            "Please use named exports, no default exports.",
            "you added a default export again, we only do named exports",
            "add the Button component (named export, not default)",
        ],
        [
            "Remember that we indent with tabs in this project",
            "tabs not spaces!!",
            "why is this indented with spaces? use tabs",
        ],
        [
            "don't use `git add -A`, stage files by name",
            "Stop running git add -A",
            "only stage the files you changed, never git add -A",
        ],
        [
            "All user-facing strings need to go through i18n",
            "you hardcoded a string again, use the i18n helper",
            "don't hardcode strings, use i18n",
        ],
        [
            "use thiserror for errors rather than anyhow",
            "no anyhow in the lib crates",
            "Why did you use anyhow? We use thiserror.",
        ],
        [
            "Don't start the dev server, it's already running",
            "the dev server is already running, no need to start it",
            "stop trying to run the dev server",
        ],
        [
            "Write tests with vitest, not jest",
            "we're on vitest, not jest",
            "this should be vitest instead of jest",
        ],
        [
            "don't create markdown summary files",
            "stop writing summary .md files",
            "I don't want summary markdown docs",
        ],
        [
            "No, use snake_case for column names.",
            "Column names must be snake_case.",
            "I told you: snake_case for DB columns",
        ],
        [
            "never swallow exceptions",
            "don't catch and ignore exceptions, let them propagate",
            "do not swallow errors silently",
        ],
        [
            "use tailwind classes instead of inline styles",
            "no inline styles",
            "get rid of the inline styles, we use Tailwind",
        ],
        ["please don't amend commits", "never amend, make a new commit", "you amended again. don't"],
        [
            "Open the PR as a draft.",
            "Make sure the pull request is a draft",
            "PRs should always be opened in draft mode",
        ],
        [
            "Please run the formatter and the linter before finishing.",
            "Before you're done, format and lint the code.",
            "remember to lint and format before you wrap up",
        ],
        [
            "Fix the bug in auth.ts. Always use date-fns for dates, never moment.",
            "Add the report page; dates with date-fns please, not moment",
            "Don't import moment, we moved to date-fns",
        ],
        ["Do not modify files under vendor/", "leave vendor/ alone", "vendor/ is off limits, revert that"],
        [
            "use pathlib, not os.path",
            "os.path again... pathlib please",
            "Switch this to pathlib; I don't want os.path in this repo",
        ],
    ],
)
def test_a_rule_may_be_repeated_in_any_grammar(texts):
    [rule] = rules_in(*texts)
    assert any(rule.line[1:-1] in text for text in texts)


def test_a_word_of_daily_work_marks_no_rule():
    echoes = ["no coupons in totals", "the coupon is wrong again", "coupons should expire"]
    work = [f"show the coupon on page {number}" for number in range(5)]
    assert lines_from(*echoes, *work) == []


def test_rules_do_not_run_together():
    found = lines_from(*(text for texts in RECURRING.values() for text in texts))
    # Two pairs of examples share a practice.
    assert len(found) == len(RECURRING) - 2
    assert len(set(found) & set(RECURRING)) >= len(found) - 2


@pytest.mark.parametrize("line", RECURRING)
def test_two_sessions_are_too_few(line):
    assert lines_from(*RECURRING[line], sessions=[1, 1, 2]) == []


@pytest.mark.parametrize(
    "texts",
    [
        ["commit", "commit and push", "please commit this"],
        ["run the tests"] * 3,
        ["open a PR", "create a pull request", "make sure to open a PR"],
        ["don't commit yet", "don't commit", "do not commit"],
        ["don't change anything, just explain"] * 3,
        [
            "skip the flaky test for now",
            "don't run the slow tests for now",
            "don't run the slow tests this time",
        ],
        ["add a discount field to the cart"] * 3,
        ["review the changes in this branch"] * 3,
        ["never mind"] * 3,
        ["I don't see the button", "don't see the button", "don't see a button"],
        ["use tabs, not spaces", "use spaces, not tabs", "use tabs, not spaces"],
        ["should we always use pnpm?", "is it best to never use npm?", "do we always use pnpm?"],
        ["it always crashes on start", "always crashes on start", "the app always crashes on start"],
        ["don't do that", "stop doing that", "never do that again"],
        ["use option B", "use the second option", "use the first option"],
        ["make sure it works", "make sure that it works", "make sure everything works"],
        ["don't worry about lint", "don't run the linter", "no need to run lint"],
        ["add a lint rule for imports", "why do we have this lint config?", "upgrade eslint"],
        ["draft a plan", "draft the release email", "write a first draft of the README"],
    ],
)
def test_what_is_no_rule(texts):
    assert lines_from(*texts) == []


@pytest.mark.parametrize(
    "wrap",
    [
        "fix this\n```\n{}\n```",
        "what do you make of it?\n> {}",
        "The reviewer wrote: {}",
        'the bot keeps printing "{}" at start',
        "Implement this.\n\n## Guidelines\n- {}",
        "<instructions>\n{}\n</instructions>",
        "You are reviewing a change for a team that cares about its customers and their data.\n"
        "Look at every file in the diff, and at the tests that go with each of those files.\n{}",
    ],
)
def test_pasted_text_is_no_rule(wrap):
    rule = "Never use floats for amounts of money."
    assert lines_from(*[rule] * 3) == [rule]
    assert lines_from(*[wrap.format(rule)] * 3) == []


@pytest.mark.parametrize(
    "text",
    [
        "always use the token [redacted] for staging",
        "always use ghp_" + "a1" * 15 + " for the registry",
        "always log in with password hunter",
        "always use the deploy key 9f8e7d for staging",
        "always use 4c1e9a77d0b34f1e8a2b55 for staging",
        "always log in as ada@example.com",
    ],
)
def test_a_secret_is_no_rule(text):
    assert lines_from(*[text] * 3) == []


def test_a_mention_does_not_become_an_import():
    assert lines_from(*["never edit @config/prod.env"] * 3) == ["Never edit `@config/prod.env`."]


def test_a_rule_keeps_its_key_when_it_is_said_again():
    texts = RECURRING["Never push to main."]
    [rule], [later] = rules_in(*texts), rules_in(*texts, "do not ever push to the main branch")
    assert later.key == rule.key and len(later.sayings) == 4


@pytest.mark.parametrize(
    ("line", "instructions", "is_there"),
    [
        ("Use pnpm, not npm.", "# Tools\n- Package manager: pnpm (npm breaks the lockfile)", True),
        ("Use pnpm, not npm.", "- Publish with npm.\n- Tests are in test/", False),
        ("Never push to main.", "Pushing to master is forbidden.", True),
        ("Never push to main.", "The entry point is main.rs.", False),
        ("Open pull requests as drafts.", "* PRs start as drafts", True),
        ("Open pull requests as drafts.", "Drafts of posts are in _drafts.\nOpen a PR.", False),
        ("Run the formatter and linter before you finish.", "Always run `make lint` when done.", True),
        ("Run the formatter and linter before you finish.", "The eslint config is in tools/.", False),
    ],
)
def test_whether_a_rule_is_already_written_down(line, instructions, is_there):
    [rule] = rules_in(*RECURRING[line])
    assert rule.is_stated_in(instructions) is is_there
