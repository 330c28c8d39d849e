# Builds and tests tilecalc without root:
#   conda env create -f environment.yml && conda activate tilecalc && make test
name: tilecalc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - ccache
  - cmake >=3.22
  - make
  - ninja
  - pkg-config
  - cli11
  - eigen
  - elfutils
  - fmt
  - libboost-devel
  - libedit
  - libutf8proc
  - nlohmann_json
  - pugixml
  # libdw's pkg-config file asks for these.
  - bzip2
  - liblzma-devel
  - zlib
  - zstd
  # For `pip install --no-build-isolation`.
  - pip
  - scikit-build-core
  # For the tests.
  - catch2
  - jq
  - jsonschema
  - libxml2
  - numpy
  - pandas
  - parallel
  - pytest
  - zsh
