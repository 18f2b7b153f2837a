# Each target sets up its own environment in .venv. Pass options with ARGS, as in: make run ARGS="--port 9000"
PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench

run: .venv/app.installed
	$(BIN)/iouviz $(ARGS)

test: .venv/test.installed
	$(BIN)/pytest $(ARGS)

lint: .venv/test.installed .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/test.installed .venv/bench.installed
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".$(if $(filter app,$*),,[$*])"
	touch $@
