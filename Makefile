PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
READY_FOR_TESTS := .venv/.ready-for-tests
SERVICES := $(CURDIR)/.venv/services
WITH_SERVICES := PATH="$(SERVICES)/bin:$$PATH"
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

# The slowest tests go first, so that both processes finish at about the same time.
SLOWEST := tests/wiki/ tests/maintenance/ tests/cases/ tests/server/
TESTS := $(SLOWEST) $(wildcard tests/test_*.py) \
	$(filter-out $(SLOWEST) %/services/ %/__pycache__/,$(wildcard tests/*/))

# Every test runs again on PostgreSQL, unless its file is listed here. List a file only if no
# database could change its results. Never list tests of loss, leaks, purges, races, hidden sources
# or state machines.
# These open no vault, or read only SQLite's file:
NOT_ON_POSTGRES := tests/compatibility tests/test_references.py tests/test_settings.py
# These are about parsing files, questions or a model's reply:
NOT_ON_POSTGRES += tests/llm/test_services.py
NOT_ON_POSTGRES += tests/evidence tests/sources/formats tests/ask/test_selection.py \
	tests/ask/test_writing.py tests/wiki/test_written_pages.py tests/cases/test_admission.py \
	tests/prompts/test_templates.py tests/ask/test_filters.py
# These are about what the small models make of a text:
NOT_ON_POSTGRES += tests/encoders tests/checker tests/ask/test_answer.py \
	tests/ask/test_disagreement.py tests/ask/test_meaning.py tests/ask/test_status.py
# These read only the checkout:
NOT_ON_POSTGRES += tests/pins/test_checking.py tests/pins/test_refactoring.py
# These are about the system:
NOT_ON_POSTGRES += tests/test_other_systems.py
# These are about reading something outside the vault:
NOT_ON_POSTGRES += tests/readers/test_git.py tests/readers/test_project.py \
	tests/readers/test_services.py
# These are about how an interface takes requests and shows results:
NOT_ON_POSTGRES += tests/cli tests/mcp tests/server/test_markdown.py tests/server/test_pages.py \
	tests/server/test_crawl.py tests/server/test_forms.py \
	tests/server/test_proxy.py tests/cases/test_doors.py tests/wiki/test_doors.py \
	tests/test_tutorial.py tests/server/test_viewer.py
ON_POSTGRES := $(filter-out $(NOT_ON_POSTGRES) $(NOT_ON_POSTGRES:=/),$(TESTS)) \
	$(addprefix --ignore=,$(NOT_ON_POSTGRES))

# The tests start many processes, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-services test-postgres lint bench generate snapshots stored-vault lock

demo: $(READY)
	$(BIN)/citevault ask "When must the dome stay closed?" --from examples/observatory --vault .venv/demo-vault

test: $(READY_FOR_TESTS)
	$(PYTEST) $(TESTS)

test-services: $(READY_FOR_TESTS) $(SERVICES)/.ready
	$(WITH_SERVICES) $(PYTEST) -rs tests/services

test-postgres: $(READY_FOR_TESTS) $(SERVICES)/.ready
	$(WITH_SERVICES) $(PYTEST) --postgres tests/services/test_jobs.py $(ON_POSTGRES)

lint: $(READY_FOR_TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY_FOR_TESTS) $(SERVICES)/.ready
	@test -n "$(DATA)" || { echo "Name the data folder: make bench DATA=path"; exit 2; }
	$(BIN)/python benchmarks/retrieval.py "$(DATA)"
	$(BIN)/python benchmarks/transcripts.py "$(DATA)"
	$(BIN)/python benchmarks/long_documents.py "$(DATA)"
	$(BIN)/python benchmarks/answers.py "$(DATA)"
	$(BIN)/python benchmarks/answer_weights.py "$(DATA)"
	$(BIN)/python benchmarks/disagreement.py "$(DATA)"
	$(BIN)/python benchmarks/selection.py "$(DATA)"
	$(BIN)/python benchmarks/checker.py "$(DATA)"
	$(BIN)/python benchmarks/inventions.py
	$(BIN)/python benchmarks/code_claims.py
	$(BIN)/python benchmarks/code_questions.py
	$(BIN)/python benchmarks/skipped_sentences.py "$(DATA)"
	$(BIN)/python benchmarks/written_answers.py
	$(BIN)/python benchmarks/model_queue.py
	$(BIN)/python benchmarks/investigations.py
	$(BIN)/python benchmarks/publishing.py
	$(BIN)/python benchmarks/staleness.py "$(DATA)"
	$(BIN)/python benchmarks/pins_replay.py
	$(BIN)/python benchmarks/pins_speed.py
	$(BIN)/python benchmarks/conflicts.py "$(DATA)"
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
	$(BIN)/python scripts/schema_sql.py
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
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev,ocr,audio,tune]'
	touch $@

# Without micromamba, the programs on the PATH are used.
$(SERVICES)/.ready: | $(READY)
	! command -v micromamba > /dev/null || { micromamba create --yes --quiet --prefix $(SERVICES) \
		--channel conda-forge 'ollama=*=cpu*' postgresql pgvector && touch $@; }
