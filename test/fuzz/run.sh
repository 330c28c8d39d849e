#!/usr/bin/env bash
# Usage: run.sh BUILD SECONDS [TARGET...]
# Fuzzes each target for SECONDS. Its corpus, its log and what it finds are kept in BUILD/fuzzing/TARGET.
set -euo pipefail
build=$(realpath "$1")
seconds=$2
shift 2

fuzz() {
  local folder=$build/fuzzing/$1 verdict=clean
  mkdir -p "$folder/corpus" "$folder/empty"
  cd "$folder/empty" # a case may name a file, and finds none here
  FUZZ_TARGET=$1 FUZZ_SEEDS=../corpus "$build/fuzzers" ../corpus -max_total_time="$seconds" -max_len=4096 -timeout=20 \
    -artifact_prefix=../ -print_final_stats=1 2>../log || verdict="FAILED, see $folder/log"
  echo "$1: $(sed -n 's/^stat::number_of_executed_units: //p' ../log) inputs, $verdict"
  [[ $verdict == clean ]]
}

export -f fuzz
export build seconds
# shellcheck disable=SC2016 # $1 is the inner shell's
if (($# > 0)); then printf '%s\n' "$@"; else "$build/fuzzers"; fi | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$1"' bash
