#!/usr/bin/env bash
# Submits a whole experiment: generate, label, train a guide, solve with and without it, and evaluate.
# Prints the last job's number. The table is FOLDER/results.txt, and the plots are in FOLDER/report.html.
#
#   guide_loop.sh -o FOLDER [--shards 4] [--at-once N] [--cpu] [--wait] [OPTION 'WORDS']... [SBATCH_OPTION...]
#
#   --train-set     for gen-instances (sokoban --size 8-10 --boxes 2-4 -n 20000 --seed 1)
#   --test-set      for gen-instances (sokoban --size 12 --boxes 6 -n 200 --seed 2)
#   --labelling     for expand-trees --planner astar
#   --train         for train-heuristic (--time-limit 10m)
#   --solve         for solve-awa (--instance-time 10s)
#   --trainer-job   for the trainer's sbatch alone, such as its partition
set -euo pipefail
# shellcheck source=pipelines/slurm/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

stage_options=(
  [--train-set]="sokoban --size 8-10 --boxes 2-4 -n 20000 --seed 1"
  [--test-set]="sokoban --size 12 --boxes 6 -n 200 --seed 2"
  [--labelling]="" [--train]="--time-limit 10m" [--solve]="--instance-time 10s" [--trainer-job]=""
)
read_arguments "$@"
((${#command[@]} == 0)) || fail "nothing goes after -- (see --help)"
declare -a train_set test_set labelling train solve
words_of --train-set train_set
words_of --test-set test_set
words_of --labelling labelling
words_of --train train
words_of --solve solve
words_of --trainer-job trainer_options

levels=$(submit_array "$output/train.pbz" gen-instances "${train_set[@]}")
tests=$(submit_one "$output/test.pbz" gen-instances "${test_set[@]}")
trees=$(after=$levels submit_array "$output/trees.pbz" expand-trees --planner astar "${labelling[@]}" "$output/train.pbz")
guide=$(after=$trees submit_trainer "$output/guide.pbz" train-heuristic --log-dir "$output/logs" "${train[@]}" "$output/trees.pbz")
classical=$(after=$tests submit_array "$output/classical.pbz" solve-awa --label classical "${solve[@]}" "$output/test.pbz")
learned=$(after=$tests:$guide submit_array "$output/learned.pbz" \
  solve-awa --label learned --model "$output/guide.pbz" "${solve[@]}" "$output/test.pbz")
job=$(after=$classical:$learned submit_one "$output/results.txt" \
  evaluate --report "$output/report.html" "$output/classical.pbz" "$output/learned.pbz")
finish "$job" "$output/results.txt"
