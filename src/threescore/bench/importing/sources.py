"""Finds the Harbor jobs and Inspect logs at a path."""

from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.bench.importing.harbor_jobs import RESULT_FILE, is_job, read_job
from threescore.bench.importing.inspect_logs import read_log
from threescore.bench.importing.jobs import ImportedJob

# Inspect's own indexes of a folder of logs.
_NOT_LOGS = ("logs.json", "listing.json", "eval-set.json")


def read_jobs(path: Path) -> list[ImportedJob]:
    """`path` is a job's folder, a log, or a folder of either."""
    if path.name == RESULT_FILE:
        path = path.parent
    if not path.is_dir():
        return [read_log(path)]
    if is_job(path):
        return read_job(path)
    found = [entry for entry in sorted(path.glob("[!.]*")) if _is_log(entry) or is_job(entry)]
    if not found:
        fix = "Give a Harbor job's folder, an Inspect .eval or .json log, or a folder of them."
        raise ThreescoreError(f"There is nothing to import in {path}.", fix=fix)
    return [job for entry in found for job in read_jobs(entry)]


def _is_log(path: Path) -> bool:
    return path.is_file() and path.suffix in (".eval", ".json") and path.name not in _NOT_LOGS
