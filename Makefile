PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
KERNEL := $(wildcard spacy_cgcn/model/kernel/*.c spacy_cgcn/model/kernel/include/*.h)
CORE_TESTS := tests/io tests/corpus tests/model tests/pipeline tests/training tests/extraction
NEED_EXTRAS := io/test_every_command io/test_ownership model/test_hub extraction/test_running
RUN := $(BIN)/python -m spacy project run
GENERAL := --vars.corpus general --vars.unlabelled public --vars.small_teacher_epochs 6 \
	--vars.teacher_config configs/fast_teacher.cfg --vars.teacher_epochs 4 \
	--vars.student_config configs/general.cfg --vars.student_start small_teacher --vars.epochs 5

.PHONY: demo test test-lowest lint general

demo: $(INSTALLED)
	$(BIN)/cgcn extract assets/samples/texts/general.txt --model general --html demo/general.html
	$(BIN)/cgcn extract assets/samples/news/*.txt -o demo/entities.jsonl --html demo/entities.html
	$(BIN)/cgcn news assets/samples/news -o demo
	@echo "Open demo/general.html, demo/entities.html and demo/report.html"

test: $(INSTALLED)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The core's tests on the lowest version of each dependency, but for torch, whose older builds
# on PyPI bring gigabytes of CUDA. An old spaCy needs click, and counts on typer to bring it.
test-lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	sed -n '/^install_requires/,/^$$/s/^ *\([^>]*\)>=\([^,]*\).*/\1==\2/p' setup.cfg \
		| grep -v '^torch=' > .venv-lowest/lowest.txt
	.venv-lowest/bin/python -m pip install --quiet --constraint constraints.txt \
		--constraint .venv-lowest/lowest.txt --editable . pytest hypothesis openpyxl jieba click
	.venv-lowest/bin/python -m pytest $(CORE_TESTS) $(NEED_EXTRAS:%=--ignore tests/%.py)

# Rebuilds the general pipeline; `spacy project run bundle . --vars.corpus general` then ships it.
# The first student is the second round's small teacher, and chooses what it still finds hard.
general: $(INSTALLED)
	$(RUN) distil . $(GENERAL) --vars.teacher_weight 2 --vars.lesson_characters 1500000
	rm -r training/general.small_teacher && mv training/general training/general.small_teacher
	for step in teach train-student evaluate package; do \
		$(RUN) $$step . $(GENERAL) --vars.teacher_weight 3 --vars.lesson_characters 5927355 || exit; \
	done

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(INSTALLED): setup.cfg setup.py constraints.txt $(KERNEL)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	touch $@
