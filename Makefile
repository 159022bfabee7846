PYTHON ?= python3
# The tests start the command hundreds of times, and should compile it only once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play test lint

play: .venv/.can-play
	.venv/bin/rulesrun finca

test: .venv/.can-test
	.venv/bin/pytest -q -n auto --dist worksteal

lint: .venv/.can-test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.can-play: pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.can-test: pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --editable ".[dev]"
	touch $@ .venv/.can-play
