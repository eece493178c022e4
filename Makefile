PYTHON ?= python3
VENV ?= .venv
SEED ?= 1
BIN := $(VENV)/bin

.PHONY: demo test lint contracts manifests test-images up down clean

demo: $(VENV)/.has-highs
	$(BIN)/python examples/highs/generate.py
	$(BIN)/tunery run examples/highs/scenario.yaml --seed $(SEED)

test: $(VENV)/.has-test
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadgroup $(TESTS)

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

contracts: $(VENV)/.has-test
	$(BIN)/python -m tunery.contracts

manifests: $(VENV)/.has-test
	$(BIN)/python -m deploy

# Needs root, buildah and debootstrap.
test-images: $(VENV)/.has-test
	TUNERY_TEST_ROOTFS=$(CURDIR)/.local/rootfs $(BIN)/python -m pytest tests/deploy/test_images.py

up down: $(VENV)/.has-local-cluster
	$(BIN)/python -m tunery.local_cluster $@

clean:
	rm -rf $(VENV)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra in pyproject.toml.
$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
