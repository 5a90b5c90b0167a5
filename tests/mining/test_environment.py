import venv

import pytest

from threescore.bench.access import Grants
from threescore.bench.mining.environment import find_environment


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my project"
    venv.create(folder / ".venv", symlinks=True)
    return folder


@pytest.mark.parametrize(
    "start",
    [
        "python",
        ".venv/bin/python",
        "uv run python",
        "source .venv/bin/activate && python",
        "'{}/.venv/bin/python'",
    ],
)
def test_the_projects_virtual_environment_is_found(start, project):
    found = find_environment(f"{start.format(project)} -m unittest", project, ["a.py"], Grants())
    assert found.command == "python -m unittest"
    assert found.folders[0] == str(project / ".venv" / "bin")
    assert project / ".venv" in [mount.source for mount in found.mounts]
    assert project not in [mount.source for mount in found.mounts]


def test_an_editable_install_is_pointed_at_the_tasks_own_copy(project):
    (site,) = project.glob(".venv/lib/python*/site-packages")
    (site / "editable.pth").write_text(f"import os\n{project}/lib\n/somewhere/else\n")
    assert (
        find_environment("python", project, ["lib/a.py"], Grants()).variables["PYTHONPATH"] == "/app/lib:/app"
    )


def test_an_installed_copy_of_the_project_is_pointed_out(project):
    for folder in (project, *project.glob(".venv/lib/python*/site-packages")):
        (folder / "shop").mkdir()
        (folder / "shop" / "__init__.py").touch()
    (warning,) = find_environment("python", project, ["shop/__init__.py"], Grants()).warnings
    assert "site-packages/shop is a copy" in warning


@pytest.mark.parametrize("command", ["jest", "npx jest", "./node_modules/.bin/jest"])
def test_node_packages_are_mounted_above_the_workspace(command, tmp_path):
    (tmp_path / "node_modules" / ".bin").mkdir(parents=True)
    (tmp_path / "node_modules" / ".bin" / "jest").touch()
    found = find_environment(command, tmp_path, [], Grants())
    assert (found.command, found.folders, found.has_node_packages) == ("jest", ["/node_modules/.bin"], True)


def test_a_variable_is_named_and_its_value_never_stored(tmp_path):
    found = find_environment("./check", tmp_path, ["check"], Grants(variables={"TOKEN": "dummy"}))
    assert found.variables == {"TOKEN": "${TOKEN}"}
