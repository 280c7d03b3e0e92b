PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
READY_FOR_TESTS := .venv/.ready-for-tests
SERVICES := $(CURDIR)/.venv/services
WITH_SERVICES := PATH="$(SERVICES)/bin:$$PATH"
# The tests that run again on PostgreSQL: all but those of parts that have no database. The
# slowest go first, so that neither process is left to end alone.
FEATURES := tests/services/test_jobs.py tests/wiki/ $(wildcard tests/test_*.py) \
	$(filter-out %/evidence/ %/encoders/ %/services/ %/wiki/ %/__pycache__/,$(wildcard tests/*/)) \
	--ignore=tests/sources/formats --no-loadscope-reorder

# The tests start many processes, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-services lint bench generate snapshots stored-vault lock

demo: $(READY)
	$(BIN)/citevault ask "When must the dome stay closed?" --from examples/observatory --vault .venv/demo-vault

test: $(READY_FOR_TESTS)
	$(BIN)/pytest -q -n 2 --dist loadfile

test-services: $(READY_FOR_TESTS) $(SERVICES)/.ready
	$(WITH_SERVICES) $(BIN)/pytest -q -rs -n 2 --dist loadfile tests/services
	$(WITH_SERVICES) $(BIN)/pytest -q -n 2 --dist loadfile --postgres $(FEATURES)

lint: $(READY_FOR_TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY_FOR_TESTS) $(SERVICES)/.ready
	@test -n "$(DATA)" || { echo "Name the data folder: make bench DATA=path"; exit 2; }
	$(BIN)/python benchmarks/retrieval.py "$(DATA)"
	$(BIN)/python benchmarks/transcripts.py "$(DATA)"
	$(BIN)/python benchmarks/answers.py "$(DATA)"
	$(BIN)/python benchmarks/selection.py "$(DATA)"
	$(BIN)/python benchmarks/checker.py "$(DATA)"
	$(BIN)/python benchmarks/inventions.py
	$(BIN)/python benchmarks/model_queue.py
	$(BIN)/python benchmarks/investigations.py
	$(BIN)/python benchmarks/publishing.py
	$(BIN)/python benchmarks/web.py
	$(BIN)/python benchmarks/memory_conflicts.py
	$(BIN)/python benchmarks/memory_scale.py
	$(BIN)/python benchmarks/masking.py "$(DATA)"
	$(BIN)/python benchmarks/speed.py "$(DATA)"
	$(BIN)/python benchmarks/small_models.py "$(DATA)"
	$(BIN)/python benchmarks/tenfold.py "$(DATA)"
	$(BIN)/python benchmarks/million.py "$(DATA)"
	$(BIN)/python benchmarks/server.py "$(DATA)"
	$(BIN)/python benchmarks/faults.py
	$(BIN)/python benchmarks/limits.py
	$(BIN)/python benchmarks/parsers.py
	$(WITH_SERVICES) $(BIN)/python benchmarks/postgres.py "$(DATA)"
	$(WITH_SERVICES) $(BIN)/python benchmarks/workers.py

generate: $(READY)
	$(BIN)/python -m citevault.store.migrate > src/citevault/store/schema.sql
	$(BIN)/python scripts/command_reference.py
	$(BIN)/python scripts/settings_reference.py

snapshots: $(READY_FOR_TESTS)
	PYTHONPATH=tests:scripts $(BIN)/python -m compatibility.snapshot $(if $(BREAKING),--breaking)

stored-vault: $(READY_FOR_TESTS)
	PYTHONPATH=tests $(BIN)/python -m compatibility.make_vault

lock: $(READY)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

$(READY_FOR_TESTS): $(READY)
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev,ocr,audio]'
	touch $@

# Without micromamba, the programs on the PATH are used.
$(SERVICES)/.ready: | $(READY)
	! command -v micromamba > /dev/null || { micromamba create --yes --quiet --prefix $(SERVICES) \
		--channel conda-forge 'ollama=*=cpu*' postgresql pgvector && touch $@; }
