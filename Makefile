PYTHON ?= python3
PYTHONS ?= python3.11 python3.13
NOTEBOOKS ?= $(wildcard notebooks/*.ipynb)
PORT ?= 8000
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: install lab test test-slow lint notebooks site serve test-browser test-package

lab: install
	$(BIN)/pacsym lab notebooks $(addprefix --jupyter=,$(JUPYTER))

install: .venv/.lab
	@echo "For the pacsym command in your own shell, run: . $(BIN)/activate"

test: lint
	$(BIN)/pytest -q -n auto --dist worksteal
	$(BIN)/pytest -q -n auto --dist loadscope --nbval --nbval-current-env \
		--nbval-cell-timeout 120 $(NOTEBOOKS)

test-slow: .venv/.dev
	$(BIN)/pytest -q -n auto -m slow

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a slider, nbconvert can miss the kernel's reply until its timeout, and then carries on.
notebooks: .venv/.dev
	$(BIN)/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.timeout=60 --coalesce-streams --ClearMetadataPreprocessor.enabled=True \
		--ClearMetadataPreprocessor.clear_cell_metadata=False \
		--ClearMetadataPreprocessor.preserve_nb_metadata_mask=kernelspec \
		--ClearMetadataPreprocessor.preserve_nb_metadata_mask=language_info $(NOTEBOOKS)

site: .venv/.site
	rm -rf build/site build/doctrees
	$(BIN)/python tools/build_page.py build/site
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs --doctree-dir build/doctrees \
		. build/site

serve: site
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site $(PORT)

test-browser: .venv/.browser site
	$(BIN)/pytest -q tests/browser

test-package: .venv/.dev
	PYTHONS="$(PYTHONS)" $(BIN)/pytest -q tests/package

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or \
		sys.exit("pacsym needs Python 3.11 or later: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv

# One empty file for each extra of pyproject.toml records that it is installed.
.venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	$(BIN)/python -m compileall -q pacsym
	@touch $@
