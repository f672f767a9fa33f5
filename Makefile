BUILD ?= build
SEED ?= 0
PROGRAMS ?= 10000
SANITIZED_BUILD ?= $(BUILD)-sanitized
FUZZ_SECONDS ?= 60

.PHONY: build build-sanitized test test-packages test-sanitized soak fuzz \
  package demo bench survey lint format clean

build:
	@scripts/install-packages.sh build
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja
	@cmake --build $(BUILD)

test: build
	@scripts/install-packages.sh test
	@"$$(llvm-config-22 --bindir)/lit" -sv --show-unsupported $(BUILD)/test

test-packages: build
	@scripts/install-packages.sh package
	@scripts/install-packages.sh test
	@"$$(llvm-config-22 --bindir)/lit" -sv --show-unsupported -j1 $(BUILD)/test/Packages

soak: build
	@scripts/install-packages.sh test
	@PATH="$(abspath $(BUILD))/bin:$$(echo $(CURDIR)/.venv/lib/*/site-packages/nvidia/*/bin | tr ' ' :):$$PATH" \
	  PYTHONPATH=test/Inputs .venv/bin/python -m tilegen $(SEED) $(PROGRAMS) --failures=$(BUILD)/failures

build-sanitized:
	@scripts/install-packages.sh build
	@scripts/install-packages.sh sanitize
	@test -f $(SANITIZED_BUILD)/build.ninja || \
		cmake -S . -B $(SANITIZED_BUILD) -G Ninja -DTILE_SANITIZE=ON
	@cmake --build $(SANITIZED_BUILD)

test-sanitized: build-sanitized
	@$(MAKE) --no-print-directory test BUILD=$(SANITIZED_BUILD)

fuzz: build-sanitized
	@.venv/bin/python test/Fuzz/readers.py $(SANITIZED_BUILD) \
		--seconds $(FUZZ_SECONDS) --readers $(FUZZ_READERS)

package: build
	@scripts/install-packages.sh package
	@cd $(BUILD) && cpack

demo: build
	@scripts/install-packages.sh demo
	@.venv/bin/python examples/demo.py --tools $(BUILD)/bin

bench: build
	@scripts/install-packages.sh bench
	@$(BUILD)/bin/tile-bench

survey: build
	@scripts/install-packages.sh test
	@scripts/install-packages.sh survey
	@PYTHONPATH=$(BUILD)/python:.venv/liger-kernel .venv/bin/python scripts/liger_survey.py

lint: build
	@scripts/install-packages.sh lint
	@scripts/lint.sh $(BUILD)

format:
	@scripts/install-packages.sh lint
	@scripts/lint.sh --fix-format

clean:
	rm -rf $(BUILD) $(SANITIZED_BUILD)
