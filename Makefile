PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo -E env "PATH=$$PATH:/usr/sbin")
VARIANT ?= cpu
# The tests start a hundred Pythons, which should not each compile the source.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve test lint image image-build snapshots model test-gpu benchmark

serve: .venv/.files
	$(BIN)/adagm serve

# Three processes keep two cores busy, since many tests wait for a server.
test: lint
	$(BIN)/pytest -q -n 3 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Builds the image with no engine or registry, and tests it. See docs/operations.md.
image: image-build .venv/.dev
	$(AS_ROOT) unshare --net $(BIN)/python -B -m pytest -q -p no:cacheprovider tests/image/$(VARIANT).py

image-build:
	$(AS_ROOT) $(PYTHON) -B -m tests.image.build $(VARIANT)

snapshots: .venv/.dev
	$(BIN)/pytest -q tests/pipeline/test_snapshots.py --renew-snapshots

# Rebuilds the shipped bundle from release 0.1.0's. Run again, it goes on where it stopped.
model: .venv/.dev
	mkdir -p runs/shipped/scholar
	git archive 814b313:adagm/models/default | tar -x -C runs/shipped/scholar
	$(BIN)/python -m model_export.shipped $(DATA) runs/shipped/scholar runs/shipped

# Parity with torch, independence of batch mates and the benchmark, on a machine with a GPU.
test-gpu: .venv/.dev .venv/.cuda .venv/.benchmark
	$(BIN)/pytest -q -m device --device cuda
	$(BIN)/python -m benchmarks.speed $(DOCUMENTS) --device cuda

benchmark: .venv/.benchmark
	$(BIN)/python -m benchmarks.speed $(DOCUMENTS)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) '.[$*]'
	@touch $@
