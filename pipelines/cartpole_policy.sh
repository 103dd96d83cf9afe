#!/usr/bin/env bash
# Trains each method for the same time at each noise level and seed, and plays unseen CartPole instances
# greedily at budgets 20 and 40, beside MCTS. The streams stay in runs/cartpole.
#
# METHODS, NOISES, SEEDS and TIME choose the runs. All of them take nearly three hours.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
export PATH=$root/build/bin:$PATH
mkdir -p "$root/runs/cartpole"
cd "$root/runs/cartpole"

declare -A trainers=(
  [learned]="train-ppo --budget 0-20"
  [paper]="train-ppo --budget 0-20 --expansion paper"
  [dropout]="train-ppo --budget 20 --expansion paper --message-dropout 0.1"
  [state]="train-ppo --policy state"
  [alphazero]="train-alphazero"
  [gumbel]="train-alphazero --planner gumbel --gamma 0.9"
)

for noise in ${NOISES:-0 2 10}; do
  gen-instances cartpole --noise "$noise" -n 500 --seed 2 -o test.pbz
  for method in ${METHODS:-learned paper dropout state alphazero gumbel}; do
    read -ra train <<<"${trainers[$method]}"
    [[ $method == alphazero && $noise == 2 ]] && train+=(--gamma 0.9) # as tuned
    for seed in ${SEEDS:-1001 1002 1003}; do
      model=$method-noise$noise-seed$seed.pbz
      gen-instances cartpole --noise "$noise" -n 5000 --seed "$seed" |
        "${train[@]}" -q --time-limit "${TIME:-3m}" --seed "$seed" -o "$model"
      for budget in 20 40; do
        expand-trees --model "$model" --budget $budget --no-trees --label "$method noise=$noise budget=$budget" test.pbz
      done
    done
  done
  for budget in 20 40; do
    expand-trees --planner mcts --budget $budget --no-trees --label "mcts noise=$noise budget=$budget" test.pbz
  done
done >episodes.pbz
evaluate episodes.pbz --report report.html
