"""Runs every benchmark, or those named: `make bench ARGS="sync startup"`."""

import importlib
import pkgutil
import sys
from pathlib import Path

from benchmarks.support import scratch_home

names = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "support")
]
if __name__ == "__main__":
    for name in sys.argv[1:] or names:
        if name not in names:
            sys.exit(f"Unknown benchmark {name!r}. Choose from: {', '.join(names)}.")
        print(f"\n== {name}", flush=True)
        with scratch_home() as home:
            importlib.import_module(f"benchmarks.{name}").main(home)
