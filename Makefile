# A thin layer over the CMake presets. `make test PRESET=sanitize` tests the sanitizer build.
PRESET ?= release
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
FUZZ_SECONDS ?= 180
TORCH_PYTHON ?= build/torch/bin/python
ARCH ?= $(shell uname -m)
LIBRARIES := libfmt-dev libedit-dev libdw-dev libbz2-dev libpugixml-dev libutf8proc-dev libboost-context-dev
PACKAGES := g++ ccache cmake ninja-build pkg-config libcli11-dev nlohmann-json3-dev libeigen3-dev $(LIBRARIES) catch2

.PHONY: all run test bench lint package test-package fuzz setup clean
.NOTPARALLEL:

all:
	@cmake/packages.sh check $(PACKAGES)
	cmake --preset $(PRESET) $(CMAKE_FLAGS)
	cmake --build --preset $(PRESET) --target tilecalc

run: setup all
	$(if $(filter release,$(PRESET)),build,build-$(PRESET))/tilecalc run examples/round.json

test: setup all
	@cmake/packages.sh install parallel jq libxml2-utils zsh python3-jsonschema python3-numpy python3-pandas python3-pytest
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

# The wheel comes last, because it configures the same folder anew.
package: export TILECALC_ARCH = $(ARCH)
package: setup build/toolchain/bin/$(ARCH)-conda-linux-gnu-g++
	@cmake/packages.sh install $(addsuffix :$(if $(filter aarch64,$(ARCH)),arm64,amd64),$(LIBRARIES))
	cmake --preset package $(CMAKE_FLAGS)
	cmake --build --preset package --target package
	_PYTHON_HOST_PLATFORM=manylinux_2_28_$(ARCH) build/toolchain/bin/pip wheel . --no-build-isolation --no-deps \
	  --config-settings build-dir=build-package/$(ARCH) --wheel-dir build-package/$(ARCH)

build/toolchain/bin/%-conda-linux-gnu-g++: PLATFORM = linux-$(subst x86_64,64,$*)
build/toolchain/bin/%-conda-linux-gnu-g++:
	micromamba $(if $(wildcard build/toolchain),install,create) --yes --quiet --prefix $(CURDIR)/build/toolchain \
	  --channel conda-forge gxx_impl_$(PLATFORM)=15.2 sysroot_$(PLATFORM)=2.28 python=3.12 pip scikit-build-core

test-package: package
	@cmake/packages.sh install patchelf qemu-user python3-numpy python3-pandas python3-pytest
	test/project/package.sh $(ARCH)

fuzz: setup
	@cmake/packages.sh install clang-19 libclang-rt-19-dev
	cmake --preset fuzz $(CMAKE_FLAGS)
	cmake --build --preset fuzz --target fuzzers
	test/fuzz/run.sh build-fuzz $(FUZZ_SECONDS)

setup:
	@cmake/packages.sh install $(PACKAGES)

clean:
	rm -rf build build-*/
