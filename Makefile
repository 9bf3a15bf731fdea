PYTHON ?= python3
BIN := .venv/bin
# uv from the PATH, or else a copy of our own.
UV := $(or $(shell command -v uv),.tools/uv/bin/uv)
SAM := .tools/sam/bin/sam
# The layer's bytecode and native modules are for Lambda's Python. uv fetches one if pyenv has none.
RUNTIME = $(or $(shell pyenv prefix 3.13 2>/dev/null),3.13)
# Suites that need a browser, Node or a built layer, or that take long.
APART := tests/races tests/system tests/bench
# What .ci/run runs, the longest first, and what it installs beforehand.
CHECKS := rehearsal test-browser test-clients test test-systems test-upstreams test-frameworks test-imap lint races lint-browser
DOWNLOADS := install $(SAM) .tools/cloud .tools/frameworks node_modules tests/system/browser/node_modules tests/system/clients/node_modules
UPSTREAMS := tests/system/upstreams/node_modules .tools/servers-new .tools/servers-old .tools/servers-early
SYSTEMS := tests/system/previews/node_modules .tools/gitea/bin/gitea .tools/systems
DOWNLOADS += $(UPSTREAMS) $(SYSTEMS)
# A tool imports few of its files, so compiling them on first use is quicker than compiling all.
LAZY := --no-compile-bytecode

export SAM_CLI_TELEMETRY := 0
# The tests start many processes, each of which would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: eval-model test-frameworks checks downloads console test-clients test-upstreams test-systems test-imap fuzz races properties faults fault-sites planted-bugs test-browser lint-browser bench rehearsal install run test lint build layer libraries

install: $(UV)
	$(UV) sync --frozen --quiet

run: install
	$(BIN)/greenroom dev $(ARGS)

checks: $(CHECKS)

downloads: $(DOWNLOADS)

# Three workers even on two cores, because some tests wait for real timers. They take files in the
# order that tests/conftest.py gives.
test: install
	$(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder $(addprefix --ignore=,$(APART))

races: install
	$(BIN)/pytest -q tests/races

# It needs Dovecot 2.3, which it runs on loopback from a temporary folder.
test-imap: install
	$(BIN)/pytest -q tests/system/imap

properties: install
	EPISODES=$(or $(EPISODES),20) $(BIN)/pytest -q -n 2 tests/properties

faults: install
	$(BIN)/python -m tests.faults $(FAULTS:%=--faults %) $(SEED:%=--seed %) \
		$(PROCESSES:%=--processes %) $(REPLAY:%=--replay %)

fault-sites: install
	$(BIN)/pytest -q tests/faults/every_site.py

planted-bugs: install
	$(BIN)/python -m tests.faults.planted

lint: install
	$(UV) lock --check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint template.yaml

# These three need Node, and the tests need Chromium on the PATH or in $CHROMIUM.
console: node_modules
	node shared/greenroom/api/console/build.mjs

lint-browser: node_modules
	$</.bin/biome ci --error-on-warnings
	node shared/greenroom/api/console/build.mjs --check

# After `install`, which would remove Playwright again.
test-browser: install tests/system/browser/node_modules
	$(UV) run --frozen --group browser pytest -q -n 2 --dist loadfile tests/system/browser

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

tests/system/browser/node_modules: tests/system/browser/package-lock.json
	npm ci --prefix tests/system/browser --no-audit --no-fund
	touch $@

test-clients tests/system/clients/node_modules: export PATH := $(CURDIR)/.tools/node/bin:$(PATH)
test-clients: $(UV) tests/system/clients/node_modules
	UV_PROJECT_ENVIRONMENT=.tools/clients $(UV) run --frozen $(LAZY) --group clients \
		pytest -q -n 2 tests/system/clients

# The Inspector and the conformance suite need Node 22.19. With an older one, conda-forge supplies it.
tests/system/clients/node_modules: tests/system/clients/package-lock.json
	printf 'v22.19\n%s\n' "$$(node --version)" | sort -CV \
		|| micromamba create --quiet --yes --prefix $(CURDIR)/.tools/node -c conda-forge nodejs=22
	npm ci --prefix tests/system/clients --no-audit --no-fund
	touch $@

# Real MCP servers, a strict mock and real OpenAPI files. -rP shows the count of callable operations.
test-upstreams: install $(UPSTREAMS)
	$(BIN)/pytest -q -rP --show-capture=stdout tests/system/upstreams

tests/system/upstreams/node_modules tests/system/previews/node_modules tests/bench/descriptions/node_modules: %/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund
	touch $@

# The official SDK and FastMCP in each protocol era, which cannot share an environment.
.tools/servers-new: SERVERS := mcp==2.4.1 fastmcp==4.2.10
.tools/servers-old: SERVERS := mcp==1.30.0 fastmcp==2.14.7 mcp-server-git==2026.10.10
.tools/servers-early: SERVERS := mcp==1.6.0 pydantic==2.10.6
.tools/servers-%: | $(UV)
	$(UV) venv --quiet --clear $@
	$(UV) pip install --quiet $(LAZY) --python $@ $(SERVERS)

# Previews, against Gitea, three MCP servers and a Django app. SEED gives the calls other values.
test-systems: install $(SYSTEMS)
	$(BIN)/pytest -q -n 2 tests/system/previews

.tools/gitea/bin/gitea:
	micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/gitea" -c conda-forge gitea=1.25.5

.tools/systems: tests/system/previews/requirements.txt | $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $@
	$(UV) pip install --quiet $(LAZY) --python $@ --requirements $<

test-frameworks: install .tools/frameworks
	$(BIN)/pytest -q -n 2 tests/system/frameworks

# The frameworks pin an older MCP SDK than ours, so they get an environment of their own.
.tools/frameworks: tests/system/frameworks/requirements.txt | $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $@
	$(UV) pip install --quiet $(LAZY) --python $@ --requirements $<

# Not part of CI: it downloads a model of 0.7 GB. MODEL_URL names a server to use instead.
MODEL ?= HuggingFaceTB/SmolLM2-360M-Instruct
export MODEL_FILE := .tools/$(notdir $(MODEL)).gguf
eval-model: install $(if $(MODEL_URL),,.tools/llama $(MODEL_FILE))
	$(BIN)/python -m tests.evaluation $(ARGS)

.tools/llama:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ -c conda-forge 'llama.cpp=9222=cpu*'

$(MODEL_FILE): | $(UV)
	HF_HUB_DISABLE_TELEMETRY=1 $(UV) run --no-project --isolated \
		--with gguf,huggingface-hub,ml-dtypes,safetensors tests/evaluation/convert.py $(MODEL) $@.part
	mv $@.part $@

# Ten minutes each. An input that fails is saved under .tools/fuzzing/.
fuzz: $(UV)
	for target in $(or $(TARGETS),mcp chat challenge); do \
		UV_PROJECT_ENVIRONMENT=.tools/fuzz $(UV) run --frozen --group fuzz \
			python -m tests.fuzz.run $$target -max_total_time=600 $(ARGS) || exit; \
	done

build: $(SAM)
	$(SAM) validate --lint --region us-east-1
	$(SAM) build

# As a prerequisite, the build would send this longest check to the back of a parallel make.
rehearsal: install .tools/cloud
	$(MAKE) build
	$(BIN)/pytest -q -n 2 --dist loadfile tests/system/rehearsal

bench: install .tools/peers .tools/gitea/bin/gitea tests/bench/descriptions/node_modules tests/system/upstreams/node_modules
	$(MAKE) layer ARTIFACTS_DIR=.tools/bench
	$(MAKE) -C layers/connections ARTIFACTS_DIR=$(CURDIR)/.tools/bench-connections
	$(BIN)/python -m tests.bench $(ARGS)

layer: $(UV)
	$(UV) run --no-project --python "$(RUNTIME)" \
		-m layers.tools.build "$(UV)" "$(or $(ARTIFACTS_DIR),.aws-sam/layer)/python"

# A layer with the dependency group GROUP alone, for the one function that needs it.
libraries: $(UV)
	$(UV) run --no-project --python "$(RUNTIME)" \
		-m layers.libraries "$(UV)" $(GROUP) "$(ARTIFACTS_DIR)/python" $(LIMIT_MB)

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv

# The SAM CLI pins packages that we use too, so it gets an environment of its own.
$(SAM): | $(UV)
	$(UV) venv --quiet --clear .tools/sam
	$(UV) pip install --quiet $(LAZY) --python .tools/sam aws-sam-cli==1.170.0

# The rehearsal's stand-ins for AWS. Lambda's client is apart, so that it brings in nothing else.
.tools/cloud: | $(UV)
	$(UV) venv --quiet --clear --python "$(RUNTIME)" $@
	$(UV) pip install --quiet $(LAZY) --python $@ ministack==1.5.33 aws-sam-translator==1.115.0 uvicorn
	$(UV) pip install --quiet --python $@ --target $@/runtime awslambdaric==4.2.3

# The benchmark's peers and its floor, on the versions of every library that they share with us.
.tools/peers: uv.lock | $(UV)
	$(UV) venv --quiet --clear --python "$(RUNTIME)" $@
	$(UV) export --frozen --no-hashes --only-group layer | $(UV) pip install --quiet --python $@ \
		--compile-bytecode --constraints - boto3 mcp==2.4.1 fastmcp==4.2.10
