# Every experiment runs on any corpus:  make experiment CORPUS=path/to/papers OUT=results
CORPUS ?= sample_corpus
OUT ?= out
PYTHON ?= python3

BIN := .venv/bin
TEXTFS ?= $(BIN)/textfs
# Nothing is installed if TEXTFS names a textfs of your own.
INSTALLED := $(filter $(BIN)/textfs,$(TEXTFS))
DEV := .venv/dev-tools

.PHONY: demo experiment papers paper1 paper2 paper3 paper4 test lint docs ranker bench
.DELETE_ON_ERROR:
.SECONDARY:

demo: | $(INSTALLED)
	$(TEXTFS) extract "$(CORPUS)" -o $(OUT)/extract
	@echo "Open $(OUT)/extract/report.html"

# One way to script: file targets, which rebuild only what changed.

SELECTORS ?= chi ig
TOP ?= 1000
CLASSIFIER ?= knn

# Named by a checksum of the papers, so that adding, editing, renaming or removing one rebuilds.
PAPERS := $(OUT)/.corpus-$(firstword $(shell find -L "$(CORPUS)" -type f -exec cksum {} + | sort | cksum))
$(PAPERS):
	@mkdir -p $(OUT) && rm -f $(OUT)/.corpus-* && touch $@

$(OUT)/train.parquet: $(PAPERS) | $(INSTALLED)
	$(TEXTFS) split "$(CORPUS)" --train $@ --test $(OUT)/test.parquet

$(OUT)/layers.csv: $(OUT)/train.parquet
	$(TEXTFS) layer-extract $< -o $@

$(OUT)/itemsets.csv: $(OUT)/train.parquet
	$(TEXTFS) apriori $< -o $@

$(OUT)/%-$(TOP).features.csv: $(OUT)/train.parquet
	$(TEXTFS) select $< --method $* --top $(TOP) -o $@

CLASSIFY = $(TEXTFS) classify --train $(OUT)/train.parquet --test $(OUT)/test.parquet \
	--classifier $(CLASSIFIER) $(addprefix --features ,$^) -o $@

$(OUT)/four-layer-$(CLASSIFIER).pred.csv: $(OUT)/layers.csv $(OUT)/itemsets.csv
	$(CLASSIFY)

$(OUT)/%-$(CLASSIFIER).pred.csv: $(OUT)/%.features.csv
	$(CLASSIFY)

PREDICTIONS := $(patsubst %,$(OUT)/%-$(CLASSIFIER).pred.csv,four-layer $(SELECTORS:=-$(TOP)))

experiment: $(PREDICTIONS)
	$(TEXTFS) evaluate $^

# The other way: a config for `textfs compare`, which resumes by itself.

papers: paper1 paper2 paper3 paper4

paper1 paper2 paper3: | $(INSTALLED)
	$(TEXTFS) compare configs/$@.toml --corpus "$(CORPUS)" -o $(OUT)/$@

paper4: | $(INSTALLED)
	$(TEXTFS) cluster "$(CORPUS)" --method max-min --tag-weights configs/tag-weights.toml -o $(OUT)/paper4

# Setting up and developing.

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/textfs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(DEV): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@

test: $(DEV)
	$(BIN)/pytest -q --numprocesses auto

lint: $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(DEV)
	$(BIN)/python tools/command_reference.py > docs/commands.md

ranker: $(DEV)
	$(BIN)/python tools/fit_ranker.py $(or $(DATA),$(error Name the unpacked data folder: make ranker DATA=path/to/data))

# MATERIAL holds data/*.tar.xz and peers/; see docs/figures.md.
MATERIAL ?= ../shared

.venv/peers/ready: $(MATERIAL)/peers/requirements.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/python -m pip install --quiet -r $<
	@touch $@

bench: $(DEV) .venv/peers/ready
	$(BIN)/python benchmarks/run.py --data $(MATERIAL)/data --peers $(MATERIAL)/peers \
		--peer-python .venv/peers/bin/python --only '$(value ONLY)'
