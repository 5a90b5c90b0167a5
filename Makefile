PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test lint e2e bench pin

run: .venv/.runtime
	@$(BIN)/threescore $(ARGS)

test: .venv/.development
	$(BIN)/pytest -q -n auto -m "not e2e" $(ARGS)

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

e2e: .venv/.development
	for script in scripts/install-*.sh; do bash "$$script" || exit; done
	$(BIN)/pytest -q -n 2 -m e2e $(ARGS)

bench: .venv/.development
	$(BIN)/python -m benchmarks $(ARGS)

pin: .venv/.development
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "threescore needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo "Setting up .venv (first run only)..." >&2
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.runtime: pyproject.toml requirements-dev.txt | $(BIN)/python
	@$(PIP) --constraint requirements-dev.txt --editable . >&2
	@touch $@

.venv/.development: .venv/.runtime
	@$(PIP) --requirement requirements-dev.txt >&2
	@touch $@
