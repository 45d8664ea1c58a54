PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
export PATH := $(CURDIR)/$(BIN):$(PATH)
export TQDM_DISABLE := 1
# SOLUTIONS=0 leaves the solutions out of the HTML, the downloads and the PDF.
export SOLUTIONS

.PHONY: book test lint pdf lab refresh study mutants bench clean

book: $(READY)
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(BIN)/jupyter-book build . --warningiserror --keep-going

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadfile --nbval --nbval-current-env

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pdf: book
	$(BIN)/python -m tools.pdf

lab: $(READY)
	TQDM_DISABLE= $(BIN)/jupyter lab chapters

# Stores any study table whose settings changed; STUDY=1 recomputes them all.
refresh: $(READY)
	$(BIN)/python -m tools.refresh --study $(if $(STUDY),rewrite,fill)
	$(BIN)/python -m tools.refresh

study: $(READY)
	$(BIN)/python -m tools.refresh --study verify

mutants: $(READY)
	$(BIN)/python -m tools.mutants

bench: $(READY)
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks.solvers
	$(BIN)/python -m benchmarks.growth

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	touch $@
