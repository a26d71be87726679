# Each target sets up what it needs: system packages, the virtual environment and the install.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

WINDOW_PACKAGES := libgl1 libegl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 \
	fonts-dejavu-core libgl1-mesa-dri libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 \
	libxcb-keysyms1 libxcb-shape0
# A virtual screen, and the programs that check exported C, spreadsheet formulas and figures.
TEST_PACKAGES := xvfb xauth gcc libc6-dev gnumeric poppler-utils librsvg2-bin
VENV_PACKAGE = $(shell $(PYTHON) -c "import ensurepip" 2>/dev/null || echo python3-venv)

.PHONY: run test lint bench answers screenshots bundle test-bundle
.PHONY: window-packages test-packages bundle-packages bundle-test-packages

run: $(VENV)/.has-run | window-packages
	$(BIN)/basisgui $(ARGS)

test: $(VENV)/.has-dev | test-packages
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Those two variables pin OpenBLAS to older, slower kernels.
bench: $(VENV)/.has-bench | test-packages
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE xvfb-run -a -s "-screen 0 1920x1080x24" \
		$(BIN)/python -m tests.benchmarks $(ARGS)

answers: $(VENV)/.has-bench
	$(BIN)/python -m tests.benchmarks.answers $(ARGS)

screenshots: $(VENV)/.has-dev | test-packages
	xvfb-run -a -s "-screen 0 1920x1080x24" $(BIN)/python -m tests.screenshots docs/images

bundle: | window-packages bundle-packages
	$(PYTHON) .bundle/build.py

test-bundle: bundle $(VENV)/.has-dev | test-packages bundle-test-packages
	$(BIN)/pytest tests/test_bundle.py --bundle dist/basisgui/basisgui $(ARGS)

EXTRAS_dev := [dev]
EXTRAS_bench := [dev,bench]

$(VENV)/.has-%: pyproject.toml | window-packages
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".$(EXTRAS_$*)"
	$(BIN)/python -m compileall -q basisgui
	touch $@

window-packages: PACKAGES = $(WINDOW_PACKAGES) $(VENV_PACKAGE)
test-packages: PACKAGES = $(TEST_PACKAGES)
bundle-packages: PACKAGES = binutils
bundle-test-packages: PACKAGES = xdotool
window-packages test-packages bundle-packages bundle-test-packages:
	@command -v apt-get >/dev/null || exit 0; \
	present=$$(dpkg-query -W -f='$${db:Status-Abbrev} $${Package} $${Provides}\n' | grep '^ii' | tr ' ,' '\n\n'); \
	missing=$$(for name in $(PACKAGES); do echo "$$present" | grep -qxF $$name || printf ' %s' $$name; done); \
	[ -n "$$missing" ] || exit 0; \
	echo "Installing missing system packages:$$missing"; \
	[ $$(id -u) = 0 ] || as_root=sudo; \
	$$as_root apt-get update -qq && \
	$$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing
