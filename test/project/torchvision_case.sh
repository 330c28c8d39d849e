#!/usr/bin/env bash
# Usage: torchvision_case.sh TILECALC PYTHON
# The example script's cases pass against torchvision's output, and another golden output fails.
set -euo pipefail
tilecalc=$1
python=$2
script=$(dirname "$0")/../../examples/torchvision_case.py
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

for dtype in float32 float16 bfloat16; do
  "$tilecalc" run "$("$python" "$script" "$folder/$dtype" --dtype "$dtype")" --get run.passed
done

# Saved arguments, with torchvision's defaults for the mask, the bias and the attributes.
"$python" -c '
import sys, torch
torch.manual_seed(1)
shapes = {"input": (2, 4, 10, 14), "offset": (2, 18, 8, 12), "weight": (8, 4, 3, 3)}
torch.save({name: torch.randn(shape) for name, shape in shapes.items()}, sys.argv[1])' "$folder/layer.pt"
saved=$("$python" "$script" "$folder/saved" --arguments "$folder/layer.pt")
"$tilecalc" run "$saved" --get run.passed
[[ $("$tilecalc" run "$saved" --golden "out=$folder/float32/out.npy" --get run.passed 2>/dev/null) == false ]]
