import json
import stat
import tomllib
from itertools import permutations
from pathlib import Path

import pytest

from threescore.base.errors import ThreescoreError
from threescore.base.folders import data_folder, settings_file
from threescore.improve import applying
from threescore.improve.applied import applied_changes, record_file
from threescore.improve.edits import HooksEdit, LineEdit, SettingEdit
from threescore.improve.finding import ImproveFinding, ProposedChange

COMPACT = "compact-earlier-claude-code"


def apply(edit, id="one"):
    finding = ImproveFinding(id, "compact-earlier", "A title", "", ProposedChange("", [edit]), [], ["codex"])
    applying.apply(finding, applying.plan_apply(finding))


def undo(id="one"):
    change = applying.applied_with_id(id)
    applying.undo(change, applying.plan_undo(change))


def only_id(threescore):
    [finding] = threescore("improve", "--json").json["findings"]
    return finding["id"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.json", None),
        ("s.json", ""),
        ("s.json", '\ufeff{\r\n\t// mine\r\n\t"a": {"b": 9},\r\n\t"permissions": {"allow": ["x"]}\r\n}'),
        ("s.json", '{"permissions":{}}'),
        ("s.toml", None),
        ("s.toml", '# mine\r\nmodel = "x"  # why\r\n\r\n[permissions]\r\nallow = ["x"]'),
        ("s.toml", "\ufeffa.b = 9\n[z]\ny = 1\n"),
        ("s.toml", "a = { c = 1 }\n"),
        ("s.toml", "[a.x]\ny = 1\n[z]\ny = 1\n[a.w]\ny = 2\n"),
    ],
)
@pytest.mark.parametrize("place", [("top",), ("a", "b")])
def test_a_setting_is_written_and_undone_byte_for_byte(tmp_path, name, text, place):
    path = tmp_path / "new" / name
    if text is not None:
        path.parent.mkdir()
        path.write_bytes(text.encode())
    edit = SettingEdit(str(path), place, 5)
    apply(edit)
    written = path.read_bytes().decode()
    assert edit.present_value() == 5
    assert all(line in written for line in (text or "").splitlines() if "mine" in line or "allow" in line)
    assert "\r\n" not in (text or "") or written.count("\n") == written.count("\r\n")
    undo()
    assert not path.parent.exists() if text is None else path.read_bytes() == text.encode()
    assert applied_changes() == []


@pytest.mark.parametrize(
    ("before", "left"), [("{}", {"theme": "dark"}), ('{"a": {"b": 9}}', {"a": {"b": 9}, "theme": "dark"})]
)
def test_undo_takes_only_our_part_from_a_changed_file(tmp_path, before, left):
    path = tmp_path / "s.json"
    path.write_text(before)
    apply(SettingEdit(str(path), ("a", "b"), 5))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"theme": "dark"}))
    undo()
    assert json.loads(path.read_text()) == left


def test_a_value_that_was_changed_by_hand_stays(tmp_path):
    path = tmp_path / "s.toml"
    apply(SettingEdit(str(path), ("limit",), 5))
    path.write_text("limit = 7\n")
    undo()
    assert tomllib.loads(path.read_text()) == {"limit": 7}


@pytest.mark.parametrize("order", list(permutations("abc")))
@pytest.mark.parametrize("text", [None, "# Shop\r\n\r\nNo final newline"])
def test_changes_to_one_file_can_be_undone_in_any_order(tmp_path, order, text):
    path = tmp_path / "AGENTS.md"
    if text:
        path.write_bytes(text.encode())
    for id in "abc":
        apply(LineEdit(str(path), f"Rule {id}.", 0), id)
    for done, id in enumerate(order, 1):
        undo(id)
        left = path.read_text() if path.exists() else ""
        assert [one for one in "abc" if f"- Rule {one}.\n" in left] == sorted(order[done:])
    assert path.read_bytes() == text.encode() if text else not path.exists()


def test_a_link_and_a_mode_survive(tmp_path):
    real, link = tmp_path / "AGENTS.md", tmp_path / "CLAUDE.md"
    real.write_text("- One.\n")
    real.chmod(0o664)
    link.symlink_to(real)
    apply(LineEdit(str(link), "Two.", 0))
    assert link.is_symlink() and real.read_text() == "- One.\n- Two.\n"
    assert stat.S_IMODE(real.stat().st_mode) == 0o664


@pytest.mark.parametrize(
    ("name", "content"), [("s.json", b"{oops"), ("s.toml", b"a = 1"), ("s.toml", b"\xff\xfea\0")]
)
def test_a_file_that_cannot_be_edited_is_left_alone(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ThreescoreError, match="Cannot use"):
        apply(SettingEdit(str(tmp_path / name), ("a", "b"), 5))
    assert (tmp_path / name).read_bytes() == content and applied_changes() == []


def test_the_first_record_format_opens_and_a_newer_one_is_refused(tmp_path):
    path = tmp_path / "s.json"
    path.write_text('{"a": 5, "b": 1}')
    edit = {"type": "setting", "file": str(path), "place": ["a"], "value": 5}
    file = {"edits": [edit], "before": "{}", "after": '{"a": 5}', "madeFolders": 0}
    change = {"id": "one", "kind": "k", "title": "t", "at": 1, "agents": [], "repo": None, "files": [file]}
    record_file().parent.mkdir(parents=True)
    record_file().write_text(json.dumps({"version": 1, "changes": [change]}))
    undo()
    assert json.loads(path.read_text()) == {"b": 1}
    record_file().write_text('{"version": 2}')
    with pytest.raises(ThreescoreError, match="newer"):
        applied_changes()


def test_apply_shows_the_diff_asks_and_backs_up(long_session, home, threescore):
    path, text = home / ".claude/settings.json", '{\n  "permissions": {"allow": ["Bash(ls)"]}\n}\n'
    path.write_text(text)
    assert '+  "autoCompactWindow"' in threescore("improve", "apply", COMPACT, "--dry-run").out
    assert "Nothing was changed" in threescore("improve", "apply", COMPACT, stdin="n\n", expect=1).err
    assert path.read_text() == text

    threescore("improve", "apply", COMPACT, stdin="y\n")
    assert json.loads(path.read_text()).keys() == {"permissions", "autoCompactWindow"}
    assert [backup.read_text() for backup in Path(data_folder()).rglob("*.bak")] == [text]
    [applied] = threescore("improve", "--json").json["applied"]
    assert (applied["id"], applied["tooEarly"]) == (COMPACT, True)

    threescore("install", "claude-code", "--yes", "--no-allow-show")
    threescore("improve", "undo", COMPACT, "--yes")
    assert "autoCompactWindow" not in path.read_text() and "PostToolUse" in path.read_text()
    threescore("uninstall", "--yes")
    assert path.read_text() == text


def test_an_unknown_id_names_the_fix(threescore):
    assert "improve --since all" in threescore("improve", "apply", "nothing", expect=1).err
    assert "is applied" in threescore("improve", "undo", "nothing", expect=1).err


def test_a_fresh_start_turns_the_hold_on_and_installs_the_hooks(sit, home, threescore):
    session = sit().ask("add a discount field to the cart", calls=10, tokens=10_000).pause(120)
    session.ask("add a login page with a form", calls=25, files="login").save()
    threescore("improve", "apply", "fresh-start", "--yes")
    assert tomllib.loads(Path(settings_file()).read_text()) == {"advice": {"hold_cold_prompts": True}}
    assert json.loads((home / ".claude/settings.json").read_text()).keys() == {"hooks", "statusLine"}
    assert "applied already" in threescore("improve", "apply", "fresh-start", "--yes").out
    threescore("improve", "undo", "fresh-start", "--yes")
    assert not Path(settings_file()).exists() and not (home / ".claude/settings.json").exists()


def test_before_and_after_once_there_is_enough(planted_rule, sit, repo, threescore):
    for days in range(6, 16):
        sit(days).ask(f"rename field {days}", calls=20).save()
    id = only_id(threescore)
    threescore("improve", "apply", id, "--yes")
    assert (repo / "CLAUDE.md").read_text() == f"- {planted_rule}\n"
    assert "Too early" in threescore("improve").out

    record = json.loads(record_file().read_text())
    record["changes"][0]["at"] -= 2 * 86_400_000
    record_file().write_text(json.dumps(record))
    for number in range(12):
        sit(1 + number / 24).ask("use pnpm" if number == 0 else f"fix bug {number}", calls=0).save()
    report = threescore("improve", "--json").json
    [applied] = report["applied"]
    before, after = applied["before"], applied["after"]
    assert report["findings"] == [] and not applied["tooEarly"]
    assert (before["tasks"], before["repeatRate"]["count"], after["tasks"], after["repeatRate"]["count"]) == (
        13,
        3,
        12,
        1,
    )
    assert after["medianCostUsd"]["high"] < before["medianCostUsd"]["low"]
    text = " ".join(threescore("improve").out.split())
    assert "A task costs less." in text and "repeat the rule in 1 session since" in text


@pytest.mark.parametrize("what", [["--all"], ["--repo", "shop"], ["--older-than", "1d"]])
def test_forgetting_leaves_no_copy_of_a_rule(planted_rule, repo, threescore, what):
    id = only_id(threescore)
    for step in ("apply", "undo", "apply"):
        threescore("improve", step, id, "--yes")
    threescore("improve", "--repo", "shop")
    threescore("forget", *what, "--yes")
    assert not [
        path for path in Path(data_folder()).rglob("*") if path.is_file() and b"pnpm" in path.read_bytes()
    ]
    assert planted_rule in (repo / "CLAUDE.md").read_text()


def test_hooks_that_were_installed_on_purpose_outlive_the_change_that_brought_them(sit, home, threescore):
    session = sit().ask("add a discount field to the cart", calls=10, tokens=10_000).pause(120)
    session.ask("add a login page with a form", calls=25, files="login").save()
    threescore("improve", "apply", "fresh-start", "--yes")
    threescore("install", "claude-code", "--yes")
    threescore("improve", "undo", "fresh-start", "--yes")
    assert not Path(settings_file()).exists() and HooksEdit.if_missing("claude-code") is None


def test_hooks_stay_while_another_change_needs_them(home):
    hooks, hold = (
        HooksEdit.if_missing("codex"),
        SettingEdit(settings_file(), ("advice", "hold_cold_prompts"), True),
    )
    apply(hooks, "summaries")
    change = ProposedChange("", [hold])
    fresh = ImproveFinding("fresh-start", "fresh-start", "", "", change, [], ["codex"], needs_hooks=True)
    applying.apply(fresh, applying.plan_apply(fresh))
    undo("summaries")
    assert HooksEdit.if_missing("codex") is None
    undo("fresh-start")
    assert not (home / ".codex").exists()
