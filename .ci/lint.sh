#!/usr/bin/env bash
# Runs every linter on the whole checkout. tidy.py spares clang-tidy the sources that it has passed before.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

# Debian 12 has no ruff, and conda-forge has.
PATH=$PATH:$PWD/build/ruff/bin
command -v ruff >/dev/null || micromamba create --yes --quiet --prefix "$PWD/build/ruff" --channel conda-forge ruff

files '*.py' | xargs -0 ruff check --quiet
files '*.py' | xargs -0 ruff format --quiet --diff
files '*.py' | xargs -0 mypy --no-error-summary
files '*.sh' '*.bash' .ci/run | xargs -0 shellcheck
files '*.cc' '*.cpp' '*.h' '*.asc' | xargs -0 clang-format-19 --dry-run --Werror
# clang cannot read g++'s precompiled headers. They, and joined sources, would also hide a missing #include.
cmake --preset release -B build/lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DTILECALC_UNITY=OFF >/dev/null
# Version 22 skips system headers, and so takes half the time of earlier ones.
files '*.cc' '*.cpp' | xargs -0 python3 .ci/tidy.py clang-tidy-22 build/lint
