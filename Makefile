PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run install test quick lint lint-web lint-deploy chaos upgrade-test bench constraints

# Flags go in ARGS, as in: make run ARGS="--port 9000"
run: install
	@exec $(BIN)/turnstream up $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null \
		|| command -v chromium-browser >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/pytest --numprocesses 2 --dist loadfile -rfEs $(ARGS)

# The tests that need no server and no browser.
quick: .venv/installed-dev
	TEST_QUICK=1 $(BIN)/pytest --numprocesses 2 --dist worksteal --quiet \
		--ignore tests/browser -p no:faker -p no:schemathesis $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs Node.js, as does the peer in `bench`. Playing and testing do not.
lint-web: .venv/installed
	tests/web/check

lint-deploy: .venv/installed-dev
	deploy/check

chaos: .venv/installed-dev
	$(BIN)/python -m tests.chaos $(ARGS)

upgrade-test: .venv/installed-dev
	$(BIN)/python -m tests.chaos.upgrade

bench: .venv/installed-dev
	$(BIN)/python -m tests.bench $(ARGS)

# Pins what is installed now. An Intel Mac gets an older cryptography, as pyproject.toml says.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable \
		| sed '/^cryptography==/s/$$/; sys_platform != "darwin" or platform_machine != "x86_64"/' \
		> constraints.txt

# A virtual environment gets its pip last, so one that was left half made is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Turnstream needs Python 3.11 or later; name one with: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { echo "This Python cannot make a virtual" \
		"environment. On Debian or Ubuntu, run: sudo apt install python3-venv" >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Turnstream into .venv"
	@$(PIP) --editable .
	@$(BIN)/python -m compileall -q libs services
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the test tools into .venv"
	@$(PIP) --editable '.[dev]'
	@touch $@
