#!/usr/bin/env bash
# Usage: emulated.sh COMMAND...
# Runs the vectors through a tilecalc that needs an emulator: the committed ones, and the whole sets if they are at hand.
set -euo pipefail
root=$(dirname "$0")/../..

for folder in "$root/test/vectors" "${TILECALC_SHARED:-$root/../shared}/vectors"; do
  [[ -d $folder ]] || continue
  "$@" check "$folder"/*.jsonl | tail -n 1
  "$@" run "$folder/numeric" --allow ub_overflow --get run.passed | sort | uniq -c
done
