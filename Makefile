PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# The CPU build of this release is what the encoder is tested with.
TORCH = torch==2.13.0

.PHONY: demo test lint

demo: $(VENV)/.has-reqlens
	$(BIN)/reqlens trace --root examples/library

test: $(VENV)/.has-dev
	$(BIN)/pytest $(PYTEST_ARGS)

lint: $(VENV)/.has-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.has-reqlens: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.has-dev: $(VENV)/.has-reqlens
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

$(VENV)/.has-train: $(VENV)/.has-dev
	$(BIN)/pip install --quiet $(TORCH) --editable ".[train]"
	touch $@
