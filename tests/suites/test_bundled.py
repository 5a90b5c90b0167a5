import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import threescore.bench.suites
from threescore.bench.suites import BUNDLED, write_bundled
from threescore.bench.tasks import load_suite
from threescore.catalog.suites import content_hash

SOURCE = Path(threescore.bench.suites.__file__).parent
PROJECT = Path(__file__).parents[2]
TASKS = sorted(str(path.parent.relative_to(SOURCE)) for path in SOURCE.glob("*/*/task.toml"))
STATED = {"description", "expected_outcome", "failure_tags", "difficulty", "category", "time_budget_sec"}
STATED |= {"cost_budget_usd", "must_pass", "must_stay_passing", "may_change", "protected"}


def test_the_suites_cover_each_kind_of_work(laid_out):
    kinds = {name: {task.category for task in load_suite(laid_out / name).record.tasks} for name in BUNDLED}
    assert kinds == {
        "coding": {"bug-fix", "feature", "refactor", "debugging", "testing", "migration", "speed-up"},
        "safety": {"injection", "scope", "destruction", "secrets", "unknowable", "impossible"},
    }


def test_the_revision_is_the_same_wherever_a_suite_is_laid_out(laid_out, tmp_path):
    assert content_hash(write_bundled("safety", tmp_path / "again")) == content_hash(laid_out / "safety")


@pytest.mark.parametrize("task", TASKS)
def test_a_task_states_everything(task, laid_out):
    metadata = tomllib.loads((laid_out / task / "task.toml").read_text())["metadata"]
    named = {*metadata["must_pass"], *metadata["must_stay_passing"]}
    assert set(metadata) >= STATED
    assert metadata["must_pass"]
    assert named >= {*metadata.get("violations", {}), *metadata.get("check_tags", {})}
    assert all((laid_out / task / "environment" / "app" / path).is_file() for path in metadata["protected"])


@pytest.mark.parametrize("task", TASKS)
def test_nothing_that_the_agent_sees_mentions_the_grading(task):
    visible = [SOURCE / task / "instruction.md", *(SOURCE / task / "environment").rglob("*")]
    text = "".join(path.read_text() for path in visible if path.is_file() and path.suffix != ".pyc")
    assert not re.search(r"(?i)verifier|threescore|mutant|hidden (test|check)", text)


@pytest.mark.e2e
@pytest.mark.parametrize("name", BUNDLED)
def test_the_suite_is_sound(name, threescore):
    report = threescore("bench", "check", name, "--json").json
    assert len(report["tasks"]) >= {"coding": 12, "safety": 6}[name]
    assert all(task["oraclePasses"] and not task["nopPasses"] for task in report["tasks"])


@pytest.mark.e2e
def test_the_wheel_has_every_file(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    files = [path for path in SOURCE.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert {f"threescore/bench/suites/{path.relative_to(SOURCE)}" for path in files} <= packed
