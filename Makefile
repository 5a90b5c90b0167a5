PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test test-newest lint e2e windows bench pin

run: $(VENV)/.runtime
	@$(BIN)/threescore $(ARGS)

test: $(VENV)/.development
	$(BIN)/pytest -q -n auto -m "not e2e and not windows" $(ARGS)

test-newest:
	bash scripts/install-newest-python.sh
	$(MAKE) test VENV=.tools/newest-python

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

e2e: $(VENV)/.development
	for tool in system agents more-agents harbor; do bash "scripts/install-$$tool.sh" || exit; done
	$(BIN)/pytest -q -n 2 -m e2e $(ARGS)

windows: $(VENV)/.development
	bash scripts/install-windows-python.sh
	$(BIN)/pytest -q -m windows $(ARGS)

bench: $(VENV)/.development
	$(BIN)/python -m benchmarks $(ARGS)

pin: $(VENV)/.development
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "threescore needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo "Setting up $(VENV) (first run only)..." >&2
	@$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.runtime: pyproject.toml requirements-dev.txt | $(BIN)/python
	@$(PIP) --constraint requirements-dev.txt --editable . >&2
	@touch $@

$(VENV)/.development: $(VENV)/.runtime
	@$(PIP) --requirement requirements-dev.txt >&2
	@touch $@
