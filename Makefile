PYTHON ?= python3
# The tests start the command hundreds of times, and should compile it only once.
unexport PYTHONDONTWRITEBYTECODE
INSTALL = -m pip install --quiet --disable-pip-version-check --editable
IS_NEW_ENOUGH = -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
ENVIRONMENTS = .venv .venv-quick .venv-lowest
# Between them, these use every dependency.
LOWEST_TESTS = tests/rulesrun/test_folders.py \
	tests/rulesrun/cli/test_games_info_new.py \
	tests/rulesrun/saves \
	tests/dsl/test_wording.py \
	tests/rulesrun/lab/test_alphabets.py \
	tests/rulesrun/lab/test_cluster.py::test_the_loss_of_the_last_worker_is_told_and_the_next_goes_on \
	tests/rulesrun/terminal/test_keyboard.py::test_completion_guidance_history_help_and_undo \
	tests/rulesrun/editor/test_lsp.py::test_a_half_written_variant_file \
	tests/rulesrun/web/test_guards.py \
	tests/rulesrun/adapters/test_pettingzoo.py::test_pettingzoos_own_tests \
	tests/rulesrun/adapters/test_openspiel.py::test_cfr_solves_kuhn_poker

.PHONY: play serve test test-all test-lowest lint lint-script always

play: .venv/.can-play
	.venv/bin/rulesrun finca

serve: .venv/.can-serve
	.venv/bin/rulesrun serve finca

# The quick tier has an environment of its own, so that it can never come to lean on an extra.
test: .venv-quick/.can-test
	.venv-quick/bin/pytest -q --quick

test-all: .venv/.can-test
	.venv/bin/pytest -q -n auto --dist worksteal

# With each dependency at the lower bound that pyproject.toml gives it.
test-lowest: .venv-lowest/.can-test
	.venv-lowest/bin/pytest -q $(LOWEST_TESTS)

lint: .venv/.can-test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# The one target that needs Node.js.
lint-script:
	npx --yes @biomejs/biome@2.6.11 lint --error-on-warnings rulesrun/web/static/table.js

# Checked every time. An environment whose Python is too old or gone, or that was left without pip, is made again.
$(ENVIRONMENTS:=/pyvenv.cfg): always
	@if ! { $(@D)/bin/python $(IS_NEW_ENOUGH) && test -e $(@D)/bin/pip; }; then \
		if ! $(PYTHON) $(IS_NEW_ENOUGH); then \
			echo "rulesrun needs Python 3.11 or newer, and $(PYTHON) is: $$($(PYTHON) --version 2>&1)" >&2; \
			echo "Name a newer one, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; \
			exit 1; \
		fi; \
		echo "$(PYTHON) -m venv --clear $(@D)"; \
		$(PYTHON) -m venv --clear $(@D); \
	fi

.venv/.can-play: pyproject.toml .venv/pyvenv.cfg
	.venv/bin/python $(INSTALL) .
	touch $@

.venv/.can-serve: pyproject.toml .venv/pyvenv.cfg
	.venv/bin/python $(INSTALL) ".[web]"
	touch $@ .venv/.can-play

.venv-quick/.can-test: pyproject.toml .venv-quick/pyvenv.cfg
	.venv-quick/bin/python $(INSTALL) ".[test]"
	touch $@

.venv/.can-test: pyproject.toml .venv/pyvenv.cfg
	.venv/bin/python $(INSTALL) ".[dev]" --no-compile
	touch $@ .venv/.can-play .venv/.can-serve

.venv-lowest/.can-test: pyproject.toml .venv-lowest/pyvenv.cfg
	.venv-lowest/bin/python scripts/lowest_versions.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/python $(INSTALL) ".[all,test]" pexpect pyte pytest-lsp \
		--no-compile --constraint .venv-lowest/constraints.txt
	touch $@
