#!/usr/bin/env bash
#SBATCH --array=1-4
#SBATCH --cpus-per-task=8
# One shard of a sweep for each task of a Slurm array: sbatch examples/sweep_array.sh
set -euo pipefail

tilecalc sweep BatchNormGrad x=N,2,1,W:fp32:NCHW --vary N=1..8 --vary W=1..20000 \
  --where warning=ub_overflow --csv --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  >"overflows.$SLURM_ARRAY_TASK_ID.csv"
