import pytest

from tests.support.project_history import History


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "project")
