"""The bundled suites. Files that every task needs are kept once, in `common/`, and added on the way out."""

import shutil
from pathlib import Path

BUNDLED = ("coding", "safety")

_HERE = Path(__file__).parent
# Installers compile every .py file in a package, and the result must not depend on that.
_JUNK = shutil.ignore_patterns("__pycache__", ".DS_Store")


def write_bundled(name: str, destination: Path) -> Path:
    """Write the bundled suite `name` at `destination`, each task a complete Harbor task."""
    source = _HERE / name
    destination.mkdir(parents=True)
    shutil.copyfile(source / "suite.toml", destination / "suite.toml")
    for settings in source.glob("*/task.toml"):
        write_bundled_task(f"{name}/{settings.parent.name}", destination / settings.parent.name)
    return destination


def write_bundled_task(own_files: str, destination: Path) -> None:
    """Write the common files and then a task's own, which may replace them."""
    for layer in (_HERE / "common", _HERE / own_files):
        shutil.copytree(layer, destination, ignore=_JUNK, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for script in ("tests/test.sh", "solution/solve.sh"):
        (destination / script).chmod(0o755)
