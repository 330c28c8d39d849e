# A thin layer over the CMake presets. `make test PRESET=sanitize` tests the sanitizer build.
PRESET ?= release
CMAKE_FLAGS ?=
PACKAGES := g++ cmake ninja-build pkg-config libcli11-dev nlohmann-json3-dev libeigen3-dev libfmt-dev libedit-dev \
  libcsv-dev libinih-dev libpugixml-dev catch2

.PHONY: all run test lint setup clean
.NOTPARALLEL:

all:
	@scripts/packages.sh check $(PACKAGES)
	cmake --preset $(PRESET) $(CMAKE_FLAGS)
	cmake --build --preset $(PRESET) --target tilecalc

run: setup all
	$(if $(filter release,$(PRESET)),build,build-$(PRESET))/tilecalc run examples/round.json

test: setup all
	@scripts/packages.sh install parallel jq libxml2-utils zsh
	cmake --build --preset $(PRESET)
	ctest --preset $(PRESET) --parallel $$(nproc)

lint: setup all
	@scripts/packages.sh install git clang-format-19 clang-tidy-19 shellcheck mypy
	scripts/lint.sh $(SINCE)

setup:
	@scripts/packages.sh install $(PACKAGES)

clean:
	rm -rf build build-sanitize
