# A thin layer over the CMake presets. `make test PRESET=sanitize` tests the sanitizer build.
PRESET ?= release
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
FUZZ_SECONDS ?= 180
TORCH_PYTHON ?= build/torch/bin/python
PACKAGES := g++ ccache cmake ninja-build pkg-config libcli11-dev nlohmann-json3-dev libeigen3-dev libfmt-dev libedit-dev \
  libdw-dev libpugixml-dev libutf8proc-dev libboost-context-dev catch2

.PHONY: all run test bench lint package test-package test-aarch64 fuzz setup clean
.NOTPARALLEL:

all:
	@cmake/packages.sh check $(PACKAGES)
	cmake --preset $(PRESET) $(CMAKE_FLAGS)
	cmake --build --preset $(PRESET) --target tilecalc

run: setup all
	$(if $(filter release,$(PRESET)),build,build-$(PRESET))/tilecalc run examples/round.json

test: setup all
	@cmake/packages.sh install parallel jq libxml2-utils zsh python3-jsonschema python3-numpy
	cmake --build --preset $(PRESET)
	ctest --preset $(PRESET) --parallel $$(nproc) $(CTEST_FLAGS)

bench: setup all $(TORCH_PYTHON)
	@cmake/packages.sh install jq time
	cmake --build --preset release --target bench_copy bench_empty
	MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4294967296 $(TORCH_PYTHON) -B test/bench/bench.py build $(BENCH_FLAGS)

build/torch/bin/python:
	micromamba create --yes --quiet --prefix $(CURDIR)/build/torch --channel conda-forge python=3.11 pytorch-cpu torchvision

lint: setup
	@cmake/packages.sh install git clang-format-19 clang-tidy-22 shellcheck mypy
	.ci/lint.sh

package: setup
	cmake --preset package $(CMAKE_FLAGS)
	cmake --build --preset package --target package

test-package: package
	@cmake/packages.sh install qemu-user
	test/project/package.sh build-package

test-aarch64: setup
	@cmake/packages.sh install qemu-user g++-aarch64-linux-gnu \
	  $(addsuffix :arm64,libfmt-dev libedit-dev libdw-dev libpugixml-dev libutf8proc-dev libboost-context-dev)
	cmake --preset aarch64 $(CMAKE_FLAGS)
	cmake --build --preset aarch64 --target package
	test/project/emulated.sh qemu-aarch64 build-aarch64/tilecalc

fuzz: setup
	@cmake/packages.sh install clang-19 libclang-rt-19-dev
	cmake --preset fuzz $(CMAKE_FLAGS)
	cmake --build --preset fuzz --target fuzzers
	test/fuzz/run.sh build-fuzz $(FUZZ_SECONDS)

setup:
	@cmake/packages.sh install $(PACKAGES)

clean:
	rm -rf build build-*/
