#!/usr/bin/env bash
# Usage: whole_sets.sh TILECALC FOLDER
# Runs all the reference vectors in FOLDER for each operator that has a subset of them committed.
set -euo pipefail
tilecalc=$1
shared=$2
tests=$(dirname "$0")/..

for subset in "$tests"/vectors/*.jsonl; do
  file=$(basename "$subset")
  [[ $file != matmul_cores.jsonl ]] || continue # these are committed whole
  "$tilecalc" check "$shared/vectors/$file"
  "$tests/formats/round_trip.sh" "$tilecalc" "$shared/vectors/$file"
  # Exit code 1 stands for the cases that are rejected.
  "$tilecalc" explain "$shared/vectors/$file" --html /dev/null >/dev/null || (($? == 1))
  [[ ! -e $shared/vectors/vendor-tests/$file ]] || "$tilecalc" check "$shared/vectors/vendor-tests/$file"
  "$tilecalc" run "$shared/vectors/numeric/$file" --allow ub_overflow --get name,run.passed
done

"$tests/plugin/round_plugin.sh" "$tilecalc" "$shared/vectors/round.jsonl"

for dtype in float32 float16 bfloat16; do
  for extension in npy bin; do
    sample=$shared/samples/golden/round_$dtype
    "$tilecalc" run Round "x=2x4:$dtype" --get run.against,run.passed \
      --input "x=${sample}_input_0.$extension" --golden "y=${sample}_golden_0.$extension"
  done
done

diff <("$tilecalc" platforms --json | tr -d ' ' | sort) <(tr -d ' ' <"$shared/platforms.jsonl" | sort)
