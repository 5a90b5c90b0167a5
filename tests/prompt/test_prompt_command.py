import json
import subprocess

import pytest

from threescore.history.suggestions import RepositoryIndex, Suggestion

ASK = "fix the rate limiter"


@pytest.fixture
def repository(tmp_path):
    files = {
        "src/mw/rate_limit.go": "package mw\n\ntype RateLimiter struct{}\n",
        "src/mw/rate_limit_test.go": "package mw\n",
        "src/billing/exchange_rate_table.go": "package billing\n\nfunc (t *Table) ConvertCurrency() {}\n",
        "vendor/rate/limiter.go": "type RateLimiter struct{}\n",
    }
    for name, text in files.items():
        path = tmp_path / "project" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path / "project", check=True)
    return tmp_path / "project"


def test_the_role_and_its_evidence_are_shown(threescore):
    arguments = ("prompt", "I don't see the limit", "--after", ASK)
    result = threescore(*arguments, "--json").json
    assert (result["role"], result["roleEvidence"][0]["evidence"]) == ("correction", "I don't see")
    assert "Role: correction" in threescore(*arguments).out


def test_json_has_the_published_fields(threescore):
    result = threescore("prompt", "no, the other one", "--after", ASK, "--json").json
    assert (result["kind"], result["score"], result["band"]) == ("ask", 18, "Risk")
    assert result["dimensions"] == {"context": 0, "specific": 0, "scope": 55, "iteration": 30}
    assert {"id": "iteration.blind_retry", "evidence": "no"}.items() <= result["signals"][-1].items()
    assert result["advice"][0]["habit"] == "say_what_happened"


def test_the_report_explains_and_keeps_control_characters_out(threescore):
    shown = threescore("prompt", "fix the \x1b[31m limiter", env={"COLUMNS": 60}).out
    assert "\x1b" not in shown
    assert "+8  asks for an action “fix”" in shown
    assert "Name the file" in shown
    assert max(map(len, shown.splitlines())) <= 60


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_stdin_as_editors_save_it(threescore, encoding):
    assert threescore("prompt", "-", "--json", stdin=f"{ASK}\r\n".encode(encoding)).json["score"] == 22


def test_min_is_a_gate_that_approvals_pass(threescore):
    threescore("prompt", ASK, "--min", 22)
    threescore("prompt", "go ahead", "--min", 80)
    assert "below the minimum of 23" in threescore("prompt", ASK, "--min", 23, expect=1).err


def test_no_prompt_is_wrong_usage(threescore):
    assert "no prompt" in threescore("prompt", expect=2).err


def test_a_bad_line_costs_only_itself(threescore):
    lines = [
        json.dumps({"prompt": ASK}),
        "[" * 100_000,
        '{"prompt": 3}',
        "",
        '{"prompt": "no \\ud800", "history": ["x"]}',
    ]
    finished = threescore("prompt", "--jsonl", stdin="\r\n".join(lines), expect=1)
    assert [line.get("kind") or line["line"] for line in finished.json_lines] == ["ask", 2, 3, "ask"]
    assert "2 lines could not be scored" in finished.err


def test_suggestions_leave_the_score_alone(threescore, repository):
    result = threescore("prompt", ASK, "--json", cwd=repository).json
    assert result["score"] == 22
    assert result["suggestions"] == [
        {"path": "src/mw/rate_limit.go"},
        {"path": "src/mw/rate_limit.go", "symbol": "RateLimiter", "line": 3},
    ]


def test_paths_are_suggested_from_where_the_user_stands(repository):
    found = RepositoryIndex(repository / "src/mw").symbols_for("currency conversion is off")
    assert found == [Suggestion("../billing/exchange_rate_table.go", "ConvertCurrency", 3)]


def test_nothing_is_suggested_without_a_match_or_a_repository(repository, home):
    assert RepositoryIndex(repository).files_for("make the logo bigger") == []
    assert RepositoryIndex(home).files_for(ASK) + RepositoryIndex(home).symbols_for(ASK) == []
