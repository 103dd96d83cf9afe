#!/usr/bin/env bash
# Submits rounds of PPO: an array of expand-trees plays the training set with the latest model, and train-ppo
# makes one update of it. Prints the last job's number. The models of all N rounds are joined in FOLDER/policy-N.pbz.
#
#   ppo_loop.sh -o FOLDER [--shards 4] [--at-once N] [--cpu] [--wait] [OPTION 'WORDS']... [SBATCH_OPTION...]
#
#   --rounds        updates; submitting again with more goes on (10)
#   --train-set     for gen-instances (cartpole --noise 2 -n 200 --seed 1)
#   --expand        for expand-trees --act sample (--budget 0-20)
#   --train         for train-ppo, such as --width or --validate FILE
#   --trainer-job   for the trainer's sbatch alone, such as its partition
set -euo pipefail
# shellcheck source=pipelines/slurm/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

stage_options=(
  [--rounds]=10 [--train-set]="cartpole --noise 2 -n 200 --seed 1" [--expand]="--budget 0-20" [--train]="" [--trainer-job]=""
)
read_arguments "$@"
((${#command[@]} == 0)) || fail "nothing goes after -- (see --help)"
rounds=${stage_options[--rounds]}
[[ $rounds =~ ^[1-9][0-9]*$ ]] || fail "--rounds takes a number from 1, not '$rounds'"
declare -a train_set expand train
words_of --train-set train_set
words_of --expand expand
words_of --train train
words_of --trainer-job trainer_options

instances=$output/train.pbz
models=("$output/model-0.pbz")
job=$(submit_one "$instances" gen-instances "${train_set[@]}")
job=$(after=$job submit_one "${models[0]}" train-ppo --epochs 0 --hold-back 0 "${train[@]}" "$instances")
for ((round = 1; round <= rounds; ++round)); do
  model=${models[-1]}
  episodes=$output/episodes-$round.pbz
  models+=("$output/model-$round.pbz")
  job=$(after=$job submit_array "$episodes" expand-trees --model "$model" --act sample "${expand[@]}" "$instances")
  job=$(after=$job submit_trainer "${models[-1]}" train-ppo --model "$model" --log-dir "$output/logs" "${train[@]}" "$episodes")
done
job=$(after=$job submit_one "$output/policy-$rounds.pbz" filter-stream "${models[@]}")
finish "$job" "$output/policy-$rounds.pbz"
