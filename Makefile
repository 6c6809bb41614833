PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo demo-service test lint bench

demo: .venv/has-base
	$(BIN)/python scripts/demo.py

demo-service: .venv/has-test
	PYTHONPATH=tests $(BIN)/python scripts/demo_service.py

test: .venv/has-test
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# PEER=PATH adds the other gh-address-cr to the comparison. See docs/performance.md.
bench: .venv/has-test
	PYTHONPATH=tests $(BIN)/python benchmarks/run_all.py $(if $(PEER),--peer $(PEER))

.venv/pyvenv.cfg:
	$(if $(shell $(PYTHON) -c 'import sys; sys.version_info >= (3, 15) and print(1)' 2>/dev/null),,\
	  $(error This needs Python 3.15, which $(PYTHON) is not. Install it and run: make $(MAKECMDGOALS) PYTHON=python3.15))
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	touch $@

.venv/has-test: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[test]'
	touch $@

.venv/has-lint: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[test,lint]'
	touch $@
