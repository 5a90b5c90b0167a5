import pytest

from tests.support.catalogs import Workshop


@pytest.fixture
def shop(tmp_path):
    """A catalogue in ./verdicts, with the six-task suite `work` and no agents."""
    made = Workshop(tmp_path / "verdicts")
    made.suite()
    return made
