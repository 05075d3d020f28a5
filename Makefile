# Every target builds the environment in .conda first, if it is missing or out of date.
ENV := $(CURDIR)/.conda
ENVIRONMENT ?= environment.yml
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
export PATH := $(ENV)/bin:$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1
PYTHON := "$(ENV)/bin/python"

.PHONY: seminar full lab study test check-seminar check-wheel check-encoder bench handouts site classroom

seminar: .conda/.ready
	$(PYTHON) -m morphvec run

full: .conda/.ready
	$(PYTHON) -m morphvec run --profile full
	$(PYTHON) -m morphvec run --profile full-gensim
	$(PYTHON) -m morphvec run

lab: .conda/.ready
	$(PYTHON) -m jupyter lab notebooks/00_start_here.ipynb

test: .conda/.ready
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(PYTHON) -m pytest
	$(PYTHON) -m morphvec run --profile smoke
	$(PYTHON) -m pytest --nbval-lax notebooks/00_*.ipynb notebooks/12_*.ipynb

# Reruns the seminar profile in a scratch folder, and compares it with what is committed.
check-seminar: .conda/.ready
	rm -rf runs/check
	$(PYTHON) -m morphvec run --out runs/check
	$(PYTHON) tests/headlines.py check runs/check
	$(PYTHON) -m pytest --nbval-lax notebooks/0[1-68]_*.ipynb notebooks/1[01789]_*.ipynb

check-wheel: .conda/.ready
	tests/wheel.sh

check-encoder: .conda/.ready
	$(PYTHON) tests/real_encoder.py

study: .conda/.ready
	$(PYTHON) -m morphvec study handouts

handouts site: .conda/.ready
	$(PYTHON) -m morphvec $@ $@

classroom: .conda/.ready
	$(PYTHON) -m morphvec classroom classroom $(ONLY)

bench: .conda/.ready
	$(PYTHON) benchmarks/run.py $(ONLY)

.conda/.ready: .conda/.created pyproject.toml
	$(PYTHON) -m pip install --quiet --no-deps --no-build-isolation --root-user-action ignore --editable .
	touch $@

.conda/.created: $(ENVIRONMENT)
ifeq ($(CONDA),)
	$(error No micromamba, mamba or conda is on the PATH. Install one, for example Miniforge from https://github.com/conda-forge/miniforge, then run make again)
endif
	rm -rf .conda
	"$(CONDA)" env create --yes --quiet --prefix "$(ENV)" --file $(ENVIRONMENT)
	touch $@
