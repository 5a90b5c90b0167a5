"""`threescore bench run --engine harbor`."""

import os
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.bench.costs import Pricing
from threescore.bench.harbor.engine import VERSION, HarborJob, Order, find_harbor
from threescore.bench.importing.harbor_jobs import has_trials, read_job
from threescore.bench.importing.storing import ImportOptions, store_jobs
from threescore.bench.schedule import Tally
from threescore.bench.subjects import REFERENCES
from threescore.bench.subjects.subject import secrets_among
from threescore.bench.tasks import suite_folder
from threescore.catalog.publishing import publish_suite
from threescore.catalog.store import create_catalog
from threescore.catalog.suites import read_suite
from threescore.cli.bench.import_results import print_imported, report_warnings
from threescore.cli.bench.progress import require_complete, warn_of_revision
from threescore.cli.output import warn


def run_with_harbor(
    root: Path, suite_name: str, order: Order, name: str | None, pricing: Pricing, retest: bool
) -> None:
    with suite_folder(suite_name) as folder:
        suite = read_suite(folder)
        job = HarborJob(find_harbor(), suite, order, owner=f"{root.resolve()} {name}")
        create_catalog(root)
        if publish_suite(root, folder).superseded:
            warn_of_revision(suite.name)
        warn(f"Harbor {VERSION} runs {order.agent} on {suite.name}. Its own files go to {job.results}")
        status = job.run(folder, retest=retest)
    if not has_trials(job.results):
        cause = f"Harbor ended with status {status}, before any attempt did."
        raise ThreescoreError(
            cause, fix="Its own words are above. A task that asks for a variable needs --env."
        )
    jobs = read_job(job.results)
    pricing = Pricing(each=0) if order.agent in REFERENCES else pricing
    secrets = secrets_among([*os.environ.items(), *order.variables.items()])
    imported = store_jobs(root, jobs, ImportOptions(name, suite=job.suite, pricing=pricing, secrets=secrets))
    report_warnings(jobs)
    print_imported(root, imported)
    missing = sum(each.planned - each.graded for each in imported)
    require_complete(Tally(missing=missing, stopped="interrupt" if job.was_interrupted else "harbor"))
