PYTHON ?= python3
PARAMS ?= params/quick.yaml
BIN := .venv/bin

# With it, each of the many kernels and commands would compile torch again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: study report lab examples test lint

study: .venv/installed
	$(BIN)/lscnb run $(PARAMS)

report: .venv/installed
	$(BIN)/lscnb report figures

lab: .venv/installed
	$(BIN)/jupyter lab notebooks/00-start-here.ipynb --ServerApp.root_dir=.

examples: .venv/installed
	$(BIN)/lscnb run examples $(addprefix --only ,$(wildcard notebooks/*.ipynb))
	$(BIN)/python examples/copy_notebooks.py runs/examples

test: .venv/installed
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "lscnb needs Python 3.11 or newer: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-compile --constraint constraints.txt --editable '.[dev]'
	touch $@
