#!/usr/bin/env bash
# Usage: idle_cores.sh [CASES...]
# Lists the vector operators' cases that leave some of the chip's vector cores idle, and exits 1 if any is rejected.
set -euo pipefail
here=$(dirname "$0")
(($# > 0)) || set -- "$here"

cores=$(tilecalc tile Round x=1 -p "$here/chip.jsonc" --get platform_figures.vector_cores)

tilecalc tile "$@" -p "$here/chip.jsonc" --get op,status,block_dim,tiling_key,name |
  while IFS=$'\t' read -r op status block_dim key name; do
    [[ $status == ok && $op =~ ^(Round|Power|BatchNormGrad)$ ]] || continue
    ((block_dim >= cores)) || echo "$name: key $key runs on $block_dim of $cores cores"
  done
