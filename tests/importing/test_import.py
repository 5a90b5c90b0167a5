"""`bench import`, on files that Harbor and Inspect wrote."""

import contextlib
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.bench_suites import everything_stored, plain_suite, stored
from threescore.base.errors import ThreescoreError, UsageError
from threescore.bench.costs import Prices, Pricing
from threescore.bench.importing.sources import read_jobs
from threescore.bench.importing.storing import ImportOptions, store_jobs
from threescore.bench.importing.target_suite import task_checksum
from threescore.bench.trees import scratch_folder
from threescore.catalog.editing import refresh_status
from threescore.catalog.loading import load_catalog

SAMPLES = Path(__file__).with_name("samples")
ROOT = Path("verdicts")
FREE = Pricing(each=0)


def imported(path, root=ROOT, **choices):
    filed = store_jobs(root, read_jobs(Path(path)), ImportOptions(**choices))
    assert [problem for problem in load_catalog(root).problems if problem.severity == "error"] == []
    return filed


def status(agent):
    return refresh_status(ROOT, agent)[0].status


def by_task():
    return {path.parent.name: json.loads(path.read_text()) for path in ROOT.glob("results/*/*/*/001.json")}


def snapshot():
    return {path: path.read_bytes() for path in ROOT.rglob("*") if path.is_file()}


@contextlib.contextmanager
def editing(path):
    document = json.loads(Path(path).read_text())
    yield document
    Path(path).write_text(json.dumps(document))


@pytest.fixture
def trial():
    """The result file of one of two trials in ./job."""
    return shutil.copytree(SAMPLES / "harbor-0.26-tokens", Path("job")) / "passes__vRFfumN" / "result.json"


@pytest.fixture
def log():
    return Path(shutil.copy(SAMPLES / "errored-sample.json", "log.json"))


def test_every_sample_imports_into_one_catalogue_and_again_changes_nothing(threescore):
    paths = sorted(path for path in SAMPLES.iterdir() if path.suffix != ".md")
    first = threescore("bench", "import", *paths, "--json").json
    assert [(each["passed"], each["planned"]) for each in first] == [(1, 3), (2, 2), (2, 4), (0, 2), (2, 4)]
    before = snapshot()
    assert threescore("bench", "import", *reversed(paths)).out.count("Already imported.") == len(paths)
    assert snapshot() == before
    assert "/example" not in everything_stored() and "jobs/oracle-run" not in everything_stored()
    threescore("verdict", "check")


def test_a_timeout_is_graded_and_a_lost_reward_is_kept_apart():
    imported(SAMPLES / "harbor-0.26-outcomes", pricing=FREE)
    outcomes = {task: (result["passed"], result["failureTags"]) for task, result in by_task().items()}
    assert outcomes == {
        "passes": (True, []),
        "times-out": (True, ["timeout"]),
        "two-rewards": (False, ["wrong-result"]),
    }
    assert by_task()["times-out"]["seconds"] == 2.005
    assert {fault["kind"] for fault in stored(kind="faults")} == {"setup", "missing"}
    assert status("oracle") == "provisional"


def test_what_was_not_logged_is_unknown_and_keeps_the_score_provisional(trial):
    imported("job")
    result = stored()[0]
    assert result["tokens"] == {"input": 348, "cacheRead": 0, "cacheWrite": None, "output": 102}
    assert [result[key] for key in ("costUsd", "violations", "interventions", "checks")] == [None] * 4
    assert status("replay") == "provisional"
    assert "write the word ready" in everything_stored()


def test_cached_tokens_are_not_counted_twice(trial):
    with editing(trial) as result:
        result["agent_result"]["n_cache_tokens"] = 300
    imported("job", pricing=Pricing(Prices(1000, 0, 100, 0)))
    assert {(each["tokens"]["input"], each["costUsd"]) for each in stored()} == {(48, 0.078), (348, 0.348)}


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text('{"id": "cut sh')])
def test_a_missing_trial_withholds_verified_until_it_turns_up(trial, damage):
    whole = trial.read_bytes()
    damage(trial)
    assert imported("job", pricing=FREE)[0].missing == 1
    assert status("replay") == "provisional"
    trial.write_bytes(whole)
    imported("job", pricing=FREE)
    assert (status("replay"), stored(kind="faults")) == ("verified", [])


def test_steps_are_added_up(trial):
    with editing(trial) as result:
        step = {key: result.pop(key) for key in ("agent_result", "agent_execution")}
        result["step_results"] = [step, step]
    imported("job")
    assert {(each["tokens"]["output"], each["seconds"]) for each in stored()} >= {(204, 0.082)}


def test_a_longer_time_limit_gets_a_score_of_its_own(trial):
    with editing(trial) as result:
        result["config"]["timeout_multiplier"] = 5
    assert sorted(each.agent[:14] for each in imported("job")) == ["replay", "replay-altered"]
    assert "It ran with timeout_multiplier 5." in everything_stored()
    with pytest.raises(UsageError, match="would merge"):
        imported("job", name="both")


def test_secrets_and_local_paths_are_taken_out(trial):
    key, outside = "plain-looking-value-77", Path("outside.json").resolve()
    with editing(trial) as result:
        result["config"]["agent"]["env"] = {"MY_TOKEN": key}
        message = f"{key} sk-{'a1' * 15} in /srv/acme/run.py and C:\\Users\\ann\\x.py, \x1b[2J \ud800"
        result["exception_info"] = {"exception_type": "AgentTimeoutError", "exception_message": message}
    shutil.move(trial.parent / "agent/trajectory.json", outside)
    (trial.parent / "agent/trajectory.json").symlink_to(outside)
    with editing(outside) as trajectory:
        trajectory["steps"][0]["message"] = "beyond the job"
    with editing("job/passes__zdMFpzE/agent/trajectory.json") as trajectory:
        trajectory["steps"][0]["message"] = "cat /Users/ann/notes.txt"
    imported("job")
    kept = everything_stored()
    assert [word for word in (key, "sk-a1", "acme", "ann", "u001b", "beyond the job") if word in kept] == []
    assert "cat ~/notes.txt" in kept and "…/run.py" in kept


def test_atif_2_is_refused_by_name_and_the_result_is_kept(trial):
    (trial.parent / "agent/trajectory.atif.jsonl").write_text("{}")
    (job,) = read_jobs(Path("job"))
    assert "ATIF 2.0" in job.warnings[0] and len(job.trials) == 2


def test_a_real_suite_is_used_only_if_the_job_ran_those_very_files(trial):
    suite = plain_suite("suite", ["passes"], {"task.toml": '[metadata]\nmust_pass = ["a", "b"]\n'})
    with pytest.raises(ThreescoreError, match="another version of passes"):
        imported("job", suite=suite)
    assert not ROOT.exists()
    for path in Path("job").glob("*/result.json"):
        with editing(path) as result:
            result["task_checksum"] = task_checksum(suite / "passes")
        (path.parent / "verifier").mkdir()
        report = {"results": {"tests": [{"name": "a", "status": "passed"}]}}
        (path.parent / "verifier/ctrf.json").write_text(json.dumps(report))
    imported("job", suite=suite)
    assert stored()[0]["checks"] == {"passed": 1, "total": 2, "broken": 0, "failing": ["b"]}


def test_other_tasks_never_revise_a_suite_and_an_older_job_may_come_later(trial):
    imported("job")
    for number, path in enumerate(Path("job").glob("*/result.json")):
        with editing(path) as result:
            result.update(id=f"old-{number}", started_at="2025-01-01T00:00:00Z")
    assert imported("job")[0].suite == "job"
    with editing(trial) as result:
        result["task_checksum"] = "changed"
    assert imported("job")[0].suite.startswith("job-")
    assert not (ROOT / "superseded").exists()


def test_an_errored_sample_counts_as_a_failure(log):
    imported(log)
    assert {task: each["passed"] for task, each in by_task().items()} == {
        "right": True,
        "wrong": False,
        "broken": False,
    }
    assert by_task()["broken"]["failureTags"] == ["crashed"]
    assert by_task()["right"]["tokens"] == {"input": 40, "cacheRead": 200, "cacheWrite": None, "output": 10}


def test_a_provider_s_error_or_nan_is_no_failure_and_no_verified_score(log):
    with editing(log) as document:
        document["samples"][0]["error"]["message"] = "RateLimitError('slow down')"
        document["samples"][2]["scores"]["includes"]["value"] = float("nan")
    (filed,) = imported(log, pricing=FREE)
    assert (filed.graded, sorted(fault.kind for fault in filed.faults)) == (1, ["provider", "setup"])
    assert status(filed.agent) == "provisional"


def test_several_scorers_need_a_choice(log):
    with editing(log) as document:
        for sample in document["samples"][1:]:
            sample["scores"]["judge"] = {"value": {"style": "P"}}
    with pytest.raises(UsageError, match=r"includes, judge\.style"):
        imported(log)
    assert imported(log, score="judge.style", pass_at=0.5)[0].passed == 2


def test_sample_ids_cannot_leave_the_catalogue(log):
    with editing(log) as document:
        ids = document["eval"]["dataset"]["sample_ids"] = ["../../up", "a/b", "suite.toml"]
        for sample, sample_id in zip(document["samples"], ids, strict=True):
            sample["id"] = sample_id
    imported(log)
    assert len(by_task()) == 3


def test_an_unfinished_archive_has_missing_samples(log):
    document = json.loads(log.read_text())
    with zipfile.ZipFile("log.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_journal/start.json", json.dumps({"eval": document["eval"]}))
        archive.writestr("samples/right_epoch_1.json", json.dumps(document["samples"][1]))
    (filed,) = imported("log.eval")
    assert (filed.passed, filed.missing) == (1, 2)


def test_older_inspect_logs(shared):
    folder = shared / "data/harness-results/inspect"
    filed = [imported(folder / name)[0] for name in ("gpt-4o-mini-2025.json", "deflate-2024.eval")]
    assert [(each.passed, each.planned) for each in filed] == [(2, 3), (0, 1)]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("deep.json", "[" * 100_000, "nested too deeply"),
        ("other.json", '{"hello": 1}', "not a result"),
        ("empty.json", "", "not valid JSON"),
        ("new.json", '{"version": 3, "eval": {"task": "t"}}', "newer format"),
        ("bare.json", '{"eval": {"task": "t"}}', "no samples"),
        ("text.eval", "hello", "cannot be opened"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_no_log_is_refused(name, content, words):
    Path(name).write_text(content)
    with pytest.raises(ThreescoreError, match=words):
        read_jobs(Path(name))


def test_a_zip_bomb_is_refused_unopened():
    with zipfile.ZipFile("bomb.eval", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("header.json", bytes(21_000_000))
    with pytest.raises(ThreescoreError, match="unpacked, is larger than"):
        read_jobs(Path("bomb.eval"))


def places_in(value):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield value, key
        yield from places_in(child) if key not in ("events", "events_data") else ()


@settings(max_examples=60)
@given(
    st.sampled_from(["errored-sample.json", "harbor-0.26-outcomes/times-out__vXWap8c/result.json"]),
    st.randoms(use_true_random=False),
)
def test_no_odd_value_ends_in_a_traceback(sample, rng):
    odd = [None, -1, 10**400, float("nan"), float("inf"), "", "\ud800/..", "0001-01-01", "x" * 900, [], {}]
    document = json.loads((SAMPLES / sample).read_text())
    for holder, key in rng.sample(list(places_in(document)), 3):
        holder[key] = rng.choice(odd)
    with scratch_folder() as scratch, contextlib.suppress(ThreescoreError):
        (path := scratch / "in" / sample).parent.mkdir(parents=True)
        path.write_text(json.dumps(document))
        assert imported(scratch / "in", scratch / "out")
