#!/usr/bin/env bash
# Usage: round_trip.sh TILECALC CASES...
# Decodes the bytes of each case that has a plan, and compares the strategy and fields with those that `tile` gave.
set -euo pipefail
tilecalc=$1
shift

plans=$(mktemp)
trap 'rm "$plans"' EXIT
# Exit code 1 stands for the cases that are rejected.
{ "$tilecalc" tile "$@" --get op,strategy,tiling_key,tiling_bytes,tiling_data 2>/dev/null || (($? == 1)); } | grep '}$' >"$plans"

while IFS=$'\t' read -r op strategy key bytes fields; do
  decoded=$("$tilecalc" decode "$op" --key "$key" "$bytes" --json)
  if [[ $decoded != *"\"strategy\":\"$strategy\""*"\"tiling_data\":$fields,\"tiling_bytes\":\"$bytes\"}" ]]; then
    echo "expected $strategy $fields, got $decoded" >&2
    exit 1
  fi
done <"$plans"
echo "$(wc -l <"$plans") structs decoded"
