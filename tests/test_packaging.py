"""The package as users get it. Its dependencies are borrowed, so that nothing is downloaded."""

import json
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support.places import ROOT

pytestmark = pytest.mark.e2e


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_and_data_file(wheel):
    tracked = run("git", "-C", ROOT / "src", "ls-files", "-z").strip("\0").split("\0")
    with zipfile.ZipFile(wheel) as archive:
        assert set(tracked) - set(archive.namelist()) == set()


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_works_once_installed(wheel, tmp_path, origin):
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    source = wheel if origin == "wheel" else f"git+{ROOT.as_uri()}"
    run(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", source)
    assert str(packages) in run(python, "-c", "import threescore; print(threescore.__file__)")
    assert json.loads(run(python.with_name("threescore"), "demo", "--json"))["firstTryWins"] > 0
