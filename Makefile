PYTHON ?= python3
VIDEO ?= samples/line.mp4
OUT ?= out
export VIDEO OUT
BIN := .venv/bin

.PHONY: demo test lint serve

demo: .venv/ink.done  ## draw VIDEO into OUT
	$(BIN)/signsketch setup
	$(BIN)/signsketch illustrate "$$VIDEO" -o "$$OUT"

test: lint  ## everything: ruff, mypy, and the tests, with a real ComfyUI and browser
	$(BIN)/signsketch setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# mypy needs the checkout under the package's name, whatever the folder is called.
lint: .venv/all.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/link && ln -sfn "$(CURDIR)" .venv/link/signsketch
	cd .venv/link && ../bin/mypy --config-file ../../pyproject.toml -p signsketch

serve: .venv/all.done  ## ComfyUI with the pack
	$(BIN)/signsketch setup
	$(BIN)/python tools/host.py serve --auto-launch

.venv/ink.done: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/all.done: .venv/ink.done tools/host.py
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python tools/host.py install
	touch $@
