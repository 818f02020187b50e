PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-real test-real-maps test-real-speech test-real-model bench bench-when bench-nudges bench-reader train translations docs lint format clean

run: $(VENV)/.installed
	@$(BIN)/betimes

test: lint
	$(BIN)/pytest --numprocesses $(or $(WORKERS),4) --dist worksteal

# Beside real servers. Slow, and so not part of CI.
test-real: test-real-maps test-real-speech test-real-model

test-real-maps: $(VENV)/.installed-dev
	tests/real/with-geo $(BIN)/pytest tests/real/test_maps.py

test-real-speech: $(VENV)/.installed-dev
	@$(INSTALL) --editable '.[voice]'
	tests/real/with-whisper $(BIN)/pytest tests/real/test_speech.py

test-real-model: $(VENV)/.installed-dev
	BETIMES_LLM_TIMEOUT_SECONDS=600 tests/real/with-model $(BIN)/python -m benchmarks.conversation held-out

bench: bench-nudges
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.delays
	$(BIN)/python -m benchmarks.stalls
	$(BIN)/python -m benchmarks.feeds
	$(BIN)/python -m benchmarks.crashes

docs: $(VENV)/.installed
	$(BIN)/python -m tests.reference

translations: $(VENV)/.installed
	$(BIN)/python -m core.extract_messages $(NEW)

train: $(VENV)/.installed
	@$(INSTALL) --editable '.[train]'
	$(BIN)/python -m language.train

bench-reader: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.reader benchmarks/requests/*.jsonl $(FILES)
	$(BIN)/python -m benchmarks.harmless
	$(BIN)/python -m benchmarks.languages benchmarks/other-languages/*.jsonl

bench-when: $(VENV)/.installed
	@$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m benchmarks.when benchmarks/phrases/*.jsonl $(FILES)

bench-nudges: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.lives benchmarks/lives/held-out/*.json $(FILES)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

clean:
	rm -rf $(VENV) dist .mypy_cache .ruff_cache .pytest_cache .import_linter_cache

# pip is the last thing that venv writes, so a half-made environment is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Betimes needs Python 3.11 or later, but '$(PYTHON)' is $$($(PYTHON) -V 2>/dev/null || echo 'missing or older')." >&2; \
		echo "Install a newer one and name it, as in: make $(or $(MAKECMDGOALS),run) PYTHON=python3.12" >&2; \
		exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Betimes into $(VENV) ..."
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Betimes and its development tools into $(VENV) ..."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.installed
