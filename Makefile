# `make run` and `make test` fetch whatever tools are missing, into SAYSO_TOOLS.

export SAYSO_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sayso
export PATH := $(SAYSO_TOOLS)/bin:$(SAYSO_TOOLS)/conda/bin:$(PATH)
# Through a shell of its own, since macOS's make looks commands up in the PATH that it started with.
SHELL := /usr/bin/env bash
export CARGO_TARGET_DIR := $(CURDIR)/target
# Tests run in other folders than this one.
export SAYSO_CORPUS := $(abspath $(SAYSO_CORPUS))

PYTHON_BIN := $(SAYSO_TOOLS)/python/bin
WASM := --target wasm32-unknown-unknown
# The app is wasm32 only, apart from its plain logic; training's binding is tested from Python.
NATIVE := --locked --release --workspace --exclude sayso-kws-wasm --exclude sayso-train
RECOGNIZER_DATA := $(addprefix target/recognizer/,layers_bg.wasm.br tract_bg.wasm.br model.onnx pronunciations.bin)
# With the scripts of the npm package that the page uses too.
RECOGNIZER := $(RECOGNIZER_DATA) $(patsubst %,target/recognizer/%.js,files options recognizer session shipped sizes worker)

.PHONY: run dev build site recognizer binding package npm-package check test loaders lint audit format bench endurance model train tools-build tools-lint tools-python tools-loaders tools-browsers tools-services
.NOTPARALLEL:
.DELETE_ON_ERROR:

run: build
	target/release/sayso serve

# `trunk serve`, with the tools on the PATH. Contribute saves a ZIP unless ARGS adds a proxy.
dev: tools-build
	trunk serve $(ARGS)

build: site
	cargo build $(NATIVE)

site: recognizer
	@$(MAKE) --no-print-directory dist/index.html.br

# One after the other, since Cargo would give both modules the feature.
recognizer: tools-build
	cargo build --locked --profile web $(WASM) -p sayso-kws-wasm --bin layers
	cargo build --locked --profile web $(WASM) -p sayso-kws-wasm --bin tract --features tract
	@$(MAKE) --no-print-directory $(RECOGNIZER)

# Brotli does best with like functions side by side, and worse after the higher levels of wasm-opt.
target/recognizer/%_bg.wasm.br: target/wasm32-unknown-unknown/web/%.wasm
	wasm-bindgen --target web --omit-default-module-path --out-dir $(@D) $<
	wasm-opt -O1 --reorder-functions-by-name --strip-debug $(basename $@) -o $(basename $@)
	node scripts/compress.js $(basename $@)

target/recognizer/sizes.js: $(RECOGNIZER_DATA)
	node scripts/sizes.js $(^:.br=) > $@

target/recognizer/%.js: kws-wasm/js/%.js
	cp $< $@

target/recognizer/%: assets/%
	cp $< $@

dist/index.html.br: index.html Trunk.toml Cargo.toml Cargo.lock $(wildcard target/recognizer/*) \
		$(shell find app assets scripts crates/audio crates/campaign crates/visit kws-wasm/js -type f)
	trunk build --release
	node scripts/service-worker.js dist
	node scripts/compress.js dist

# The release archive, and the npm package's tarball.
package: build npm-package
	scripts/archive.sh $(shell uname -sm | tr 'A-Z ' 'a-z-') tar.gz

npm-package: recognizer node_modules
	rm -rf target/package/*.tgz target/staging/npm
	mkdir -p target/package target/staging/npm
	cp kws-wasm/js/* kws-wasm/{package.json,README.md} LICENSE crates/pronounce/CMUDICT-LICENSE assets/model-card.md \
		$(RECOGNIZER_DATA:.br=) target/recognizer/{layers.js,tract.js,sizes.js} target/staging/npm
	cat <(echo '/// <reference lib="esnext.disposable" />') target/recognizer/layers.d.ts > target/staging/npm/layers.d.ts
	npx tsc --ignoreConfig --allowJs --declaration --emitDeclarationOnly --skipLibCheck --strict --module nodenext target/staging/npm/{index,react}.js
	node scripts/embed.js target/staging/npm
	npm pack --silent --pack-destination target/package ./target/staging/npm

binding: tools-python
	cargo build --locked --release -p sayso-train
	rm -f train/sayso_train/_native.abi3.so
	cp target/release/lib_native.$(if $(filter Darwin,$(shell uname)),dylib,so) train/sayso_train/_native.abi3.so

# The tests that need real speech are marked as ignored.
WITH_SPEECH := $(if $(SAYSO_CORPUS)$(CI),-- --include-ignored)

check: lint binding tools-browsers
	cargo test $(NATIVE) $(WITH_SPEECH)
	$(PYTHON_BIN)/python -m pytest -q -rs train/tests

test: check package tools-services
	$(PYTHON_BIN)/python -m harness.services cargo test $(NATIVE) --test api --test commands
	$(PYTHON_BIN)/python -m pytest -q -rs system_tests
	npx playwright test --config e2e

loaders: build binding tools-loaders
	HF_HUB_OFFLINE=1 $(PYTHON_BIN)/python -m pytest -q system_tests/loaders.py

lint: site tools-lint tools-python node_modules
	cargo fmt --all --check
	leptosfmt --check --quiet app/src
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked $(WASM) -p sayso-app -p sayso-kws-wasm -- -D warnings
	cargo clippy --locked $(WASM) -p sayso-kws-wasm --features tract -- -D warnings
	cargo deny --log-level error check licenses sources
	$(PYTHON_BIN)/ruff format --check
	$(PYTHON_BIN)/ruff check
	$(PYTHON_BIN)/mypy
	npx biome ci
	npx tsc

# Apart from `lint`, since it fetches RustSec's database.
audit: tools-lint
	cargo deny check advisories

format: tools-lint tools-python node_modules
	leptosfmt --quiet app/src
	cargo fmt --all
	$(PYTHON_BIN)/ruff format
	npx biome check --write

bench: package binding tools-browsers tools-services
	PYTHONPATH=train $(PYTHON_BIN)/python -m bench $(ARGS)

endurance: build tools-browsers
	node bench/endurance.js $(ARGS)

# glibc otherwise hands each large tensor back to the system, and has to fault it in again.
TRAIN := MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=4000000000 PYTHONPATH=train $(PYTHON_BIN)/python -m sayso_train

model: binding
	@[ -n "$$DATA" ] && [ -n "$$OUT" ] || { echo "usage: make model DATA=dataset OUT=model.onnx [EXTRAS=folder] [ARGS=--help]" >&2; exit 2; }
	$(TRAIN) fine-tune "$$DATA" "$$OUT" --cache "$(SAYSO_TOOLS)/training" $${EXTRAS:+--extras "$$EXTRAS"} $(ARGS)

train: binding
	$(TRAIN) $(or $(ARGS),--help) --cache "$(SAYSO_TOOLS)/training"

node_modules: package-lock.json
	npm ci --silent
	touch $@

tools-browsers: node_modules

tools-build tools-lint tools-python tools-loaders tools-browsers tools-services:
	@scripts/tools.sh $(@:tools-%=%)
