#!/usr/bin/env bash
# Submits a mapping stage as a job array over --shard, and then the merge. Prints the merge's job number.
#
#   array.sh -o FILE [--shards 4] [--at-once N] [--wait] [SBATCH_OPTION...] -- TOOL ARGUMENT...
#   array.sh -o solved.pbz --shards 32 --time=1:00:00 -c 8 -- solve-awa --instance-time 1m levels.pbz
#
# The shards and their logs stay in FILE.shards. While they do, submitting again does only what is left.
set -euo pipefail
# shellcheck source=pipelines/slurm/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_arguments "$@"
((${#command[@]} > 0)) || fail "give the tool and its arguments after -- (see --help)"
job=$(submit_array "$output" "${command[@]}")
finish "$job" "$output"
