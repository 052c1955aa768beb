PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run install test test-thunderbird lint notebooks notebook-outputs xpi requirements reference

run: $(INSTALLED)  ## Start the web app
	$(BIN)/compose-tf serve

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

test: $(INSTALLED)
	$(BIN)/python -m pytest

test-thunderbird: $(INSTALLED)  ## Needs Thunderbird and Xvfb
	xvfb-run -a $(BIN)/python -m pytest -m thunderbird tests/addons

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: $(INSTALLED)
	$(BIN)/jupyter lab notebooks

notebook-outputs: $(INSTALLED)  ## Run the notebooks, and store their outputs in them
	$(BIN)/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False \
		notebooks/*.ipynb

xpi: $(INSTALLED)
	$(BIN)/python -m compose_tf.apps.web.addon dist/compose-tf.xpi

requirements: $(INSTALLED)  ## Pin pyproject.toml's dependencies, for every platform
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header \
		--no-annotate pyproject.toml --output-file requirements.txt

reference: $(INSTALLED)  ## Write docs/commands.md from --help
	WRITE_REFERENCE=1 $(BIN)/python -m pytest -q tests/test_docs.py -k reference
