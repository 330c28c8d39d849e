#!/usr/bin/env bash
# Usage: packages.sh check|install PACKAGE...
# `install` adds those of the Debian or Ubuntu packages that are missing. `check` only names them: they may have come
# from elsewhere, and CMake has the last word.
set -euo pipefail

mode=$1
shift

# The environment of environment.yml has them all, and its user may not be root.
[[ ! -e ${CONDA_PREFIX:-/nowhere}/include/CLI/CLI.hpp ]] || exit 0

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the equivalents of: $*" >&2
  exit 0
fi

missing=()
for package in "$@"; do
  # shellcheck disable=SC2016 # the format is dpkg's, not the shell's
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

if [[ $mode == check ]]; then
  echo "These packages are not installed, and 'make setup' adds them: ${missing[*]}" >&2
  exit 0
fi

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")

echo "Installing: ${missing[*]}"
if [[ ${missing[*]} =~ :(amd64|arm64) ]]; then "${as_root[@]}" dpkg --add-architecture "${BASH_REMATCH[1]}"; fi
# One unreachable repository fails the update, and may not be one that these packages come from.
"${as_root[@]}" apt-get update -qq || true
if ! "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; then
  echo "The packages could not be installed. As root, run: apt-get install ${missing[*]}" >&2
  exit 1
fi
