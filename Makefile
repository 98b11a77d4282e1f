# readme.txt gives each target's `python -m` form, for machines without make.
PYTHON ?= python3
VENV_PYTHON = .venv/bin/python

.PHONY: run test test-windows lint bench data clean

run: .venv/has-base
	$(VENV_PYTHON) -m kmeans data/human_cancer.pcl 5 euclidean human

test: .venv/has-test
	$(VENV_PYTHON) -m pytest -n auto

test-windows: .venv/has-base
	PYTHON=$(VENV_PYTHON) bash tests/windows.sh

lint: .venv/has-test
	$(VENV_PYTHON) -m ruff check .
	$(VENV_PYTHON) -m ruff format --check .
	$(VENV_PYTHON) -m mypy

bench: .venv/has-bench
	$(VENV_PYTHON) -m tests.benchmarks $(ONLY)

data: .venv/has-base
	$(VENV_PYTHON) -m data.derive

clean:
	rm -rf .venv build dist *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(VENV_PYTHON):
	$(PYTHON) -m venv .venv

EXTRAS_test = [analysis,labs,test]
EXTRAS_bench = [analysis,labs,test,bench]
.venv/has-base .venv/has-test .venv/has-bench: .venv/has-%: setup.cfg | $(VENV_PYTHON)
	$(VENV_PYTHON) -m pip install --quiet --editable ".$(EXTRAS_$*)"
	touch $@
