PYTHON ?= python3
# The tests start the command hundreds of times, and should compile it only once.
unexport PYTHONDONTWRITEBYTECODE
INSTALL = -m pip install --quiet --disable-pip-version-check --editable

.PHONY: play test test-all lint

play: .venv/.can-play
	.venv/bin/rulesrun finca

# The quick tier has an environment of its own, so that it can never come to lean on an extra.
test: .venv-quick/.can-test
	.venv-quick/bin/pytest -q --quick

test-all: .venv/.can-test
	.venv/bin/pytest -q -n auto --dist worksteal

lint: .venv/.can-test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

.venv/bin/python .venv-quick/bin/python:
	$(PYTHON) -m venv $(@:/bin/python=)

.venv/.can-play: pyproject.toml | .venv/bin/python
	.venv/bin/python $(INSTALL) .
	touch $@

.venv-quick/.can-test: pyproject.toml | .venv-quick/bin/python
	.venv-quick/bin/python $(INSTALL) ".[test]"
	touch $@

.venv/.can-test: pyproject.toml | .venv/bin/python
	.venv/bin/python $(INSTALL) ".[dev]" --no-compile
	touch $@ .venv/.can-play
