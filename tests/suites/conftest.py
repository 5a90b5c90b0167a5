import shutil

import pytest

from tests.support.graded_task import Trial
from threescore.bench.suites import BUNDLED, write_bundled


@pytest.fixture(scope="session")
def laid_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suites")
    for name in BUNDLED:
        write_bundled(name, folder / name)
    return folder


@pytest.fixture
def trial(laid_out, tmp_path):
    """`trial("coding/invoice-rounding")` is that task, ready to be worked on and graded."""
    return lambda task: Trial(shutil.copytree(laid_out / task, tmp_path / "root"))
