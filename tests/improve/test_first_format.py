"""The record of applied changes as format 1 wrote it, with each kind of edit. The sample is never edited."""

import json
from pathlib import Path

from threescore.improve.applied import applied_changes, record_file


def test_each_kind_of_change_can_still_be_undone(home, threescore):
    assert threescore("install", "codex", "--yes").code == 0
    config, instructions = home / ".codex/config.toml", home / "shop/AGENTS.md"
    config.write_text("# mine\nmodel_auto_compact_token_limit = 110000\n")
    instructions.parent.mkdir()
    instructions.write_text("# Shop\n\n- Use pnpm, not npm.\n")
    frozen = Path(__file__).with_name("frozen").joinpath("applied-1.json").read_text()
    record_file().write_text(frozen.replace("/home/dev", json.dumps(str(home))[1:-1]))

    for id in ("compact-earlier-codex", "rule-pnpm", "summaries-codex"):
        assert threescore("improve", "undo", id, "--yes").code == 0
    assert (config.read_text(), instructions.read_text()) == ("# mine\n", "# Shop\n")
    assert not (home / ".codex/hooks.json").exists() and applied_changes() == []
