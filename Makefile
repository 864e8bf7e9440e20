VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
SHARED ?= ../shared
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)
INSTALL := "$(VENV)/bin/uv" pip install --quiet --python .venv/bin/python --compile-bytecode --no-deps
PYTEST := .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: run test targets quick lint bench accuracy rounding choices reference dist pins

run: .venv/installed  ## Reproduce both studies, and train and register the recognisers
	.venv/bin/dvc repro

test: lint  ## The checks; with ../shared, also the pipeline's targets on the real recordings
	$(PYTEST) -m "not long"

targets: .venv/installed  ## The accuracy targets outside the pipeline, too long to follow every change
	$(PYTEST) -m long

quick: lint  ## The checks that start no pipeline and few servers
	$(PYTEST) -m "not slow"

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: run .venv/peers  ## Timings beside peers and plain loops; ONLY=name picks some
	.venv/bin/python -m benchmarks "$(SHARED)" $(ONLY)

accuracy: .venv/peers  ## The accuracy figures that the pipeline does not give
	.venv/bin/python -m benchmarks.accuracy "$(SHARED)" $(ONLY)

rounding: run  ## How far the pipeline's figures move when the samples differ by a rounding error
	.venv/bin/python -m benchmarks.rounding "$(SHARED)" $(ONLY)

choices: .venv/installed  ## Choose the fixed settings, each on material that does not score it
	.venv/bin/python -m benchmarks.choices "$(SHARED)" $(ONLY)

reference: .venv/installed  ## Remake the statistics that the package ships
	.venv/bin/dvc repro audio@digits
	.venv/bin/python src/stage.py reference make "$(SHARED)"

dist: .venv/installed  ## Both wheels, in dist/: wordprint and wordprint-runtime
	.venv/bin/uv build --quiet --wheel --out-dir dist .
	.venv/bin/uv build --quiet --wheel --out-dir dist runtime

pins: .venv/installed  ## Pin what pyproject.toml asks for, keeping the pins that still fit
	.venv/bin/uv pip compile --quiet --universal --python-version $(VERSION) --no-header --no-annotate \
		--all-extras --group test pyproject.toml -o requirements.txt

.venv/installed: requirements.txt pyproject.toml .python-version
	test -x .venv/bin/python$(VERSION) || $(PYTHON) -m venv --clear .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check "$$(grep '^uv==' requirements.txt)"
	$(INSTALL) -r requirements.txt -e .
	@# A bare `mlflow ui` imports no wordprint, so the environment itself turns telemetry off.
	echo 'import wordprint' > "$$(.venv/bin/python -c 'import site; print(site.getsitepackages()[0])')/wordprint_settings.pth"
	touch $@

# Without their dependencies' upper bounds, so that the peers run beside the pinned versions.
.venv/peers: .venv/installed pyproject.toml
	$(INSTALL) --group peers
	touch $@
