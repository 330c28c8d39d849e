#!/usr/bin/env bash
# Usage: round_plugin.sh TILECALC VECTORS...
# Builds Round from test/plugin/operators, and compares it with the built-in on each big_small_core vector. Prints their count.
set -euo pipefail
tilecalc=$1
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$tilecalc" build "$(dirname "$0")/operators/round.cpp" -o "$folder/round.so" >/dev/null
grep -h '"strategy": *"big_small_core"' "$@" >"$folder/cases.jsonl"
keys=status,tiling_key,block_dim,workspace_size,tiling_bytes,tiling_data,outputs
"$tilecalc" tile "$folder/cases.jsonl" --get $keys >"$folder/built_in.tsv"
"$tilecalc" tile "$folder/cases.jsonl" --get source,$keys --plugin "$folder/round.so" >"$folder/plugin.tsv"
diff <(sed 's/^/plugin\t/' "$folder/built_in.tsv") "$folder/plugin.tsv" >&2
wc -l <"$folder/plugin.tsv"
