#!/usr/bin/env bash
# Runs `hairline inspect`, `tune` or `compare` as a Slurm job array of shards, and then once more for the results:
#
#     scripts/slurm-array.sh SHARDS [SBATCH OPTION...] -- hairline inspect photos/ --gsd 0.2mm -o survey
#
# Every node must see the inputs and the output folder at the same paths. It prints the ids of the two jobs.
set -euo pipefail

shards=${1:-}
shift || true
options=()
while (($# > 0)) && [[ $1 != -- ]]; do
  options+=("$1")
  shift
done
if [[ ! $shards =~ ^[1-9][0-9]*$ ]] || (($# < 3)); then
  echo "usage: $0 SHARDS [SBATCH OPTION...] -- hairline COMMAND ARGUMENT..." >&2
  exit 2
fi
shift

# The command travels as the job's arguments, so that no shell reads it again.
array=$(sbatch --parsable --requeue --job-name=hairline-shard --array="1-$shards" "${options[@]}" /dev/stdin "$@" <<'JOB'
#!/bin/sh
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
JOB
)
array=${array%%;*}

# After any outcome, since the last job does whatever a failed shard left undone.
last=$(sbatch --parsable --requeue --job-name=hairline --dependency="afterany:$array" "${options[@]}" /dev/stdin "$@" <<'JOB'
#!/bin/sh
exec "$@"
JOB
)
echo "$array ${last%%;*}"
