#!/usr/bin/env bash
# Submits a trainer as a job with one GPU, or with none after --cpu. Prints the job's number.
#
#   train.sh -o FILE [--cpu] [--wait] [SBATCH_OPTION...] -- TRAINER ARGUMENT...
#   train.sh -o guide.pbz --time=4:00:00 -c 8 -- train-heuristic --net coat --time-limit 10h trees.pbz
#
# The log is FILE.log. Submitting again does only what is left.
set -euo pipefail
# shellcheck source=pipelines/slurm/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_arguments "$@"
((${#command[@]} > 0)) || fail "give the trainer and its arguments after -- (see --help)"
job=$(submit_trainer "$output" "${command[@]}")
finish "$job" "$output"
