#!/usr/bin/env bash
# Trains the tree policy for two minutes at each noise level and seed, and plays unseen CartPole
# instances greedily at budget 20. The streams stay in runs/cartpole. Takes about twenty minutes.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
export PATH=$root/build/bin:$PATH
mkdir -p "$root/runs/cartpole"
cd "$root/runs/cartpole"

for noise in 0 2 10; do
  gen-instances cartpole --noise $noise -n 500 --seed 2 -o test.pbz
  for seed in 1001 1002 1003; do
    model=noise$noise-seed$seed.pbz
    gen-instances cartpole --noise $noise -n 5000 --seed $seed |
      train-ppo -q --budget 0-20 --time-limit 2m --seed $seed -o "$model"
    expand-trees --model "$model" --budget 20 --no-trees --label "tree policy, noise $noise" test.pbz
  done
  expand-trees --planner mcts --budget 20 --no-trees --label "MCTS, noise $noise" test.pbz
done >episodes.pbz
evaluate --group-by label,train_seed episodes.pbz
evaluate episodes.pbz
