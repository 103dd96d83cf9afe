#!/usr/bin/env bash
# models.sh MODEL...
#
# Trains shipped models again, on one core, and replaces their files in models/. The next build installs them.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
export PATH=$root/build/bin:$PATH
cd "$root/models"

train() {
  case $1 in
    guides/sokoban)
      {
        gen-instances sokoban --size 8-10 --boxes 2-4 -n 8000 --seed 1 | expand-trees --planner astar
        gen-instances sokoban --size 11-14 --boxes 4-6 -n 4000 --seed 2 |
          expand-trees --planner astar --max-expansions 20000 --detours 4
      } | train-heuristic -j 1 --loss auc --max-expansions 200 --time-limit 10m
      ;;
    guides/maze)
      gen-instances maze --size 9-15 -n 4000 --seed 1 | expand-trees --planner astar |
        train-heuristic -j 1 --net recurrent --time-limit 1m
      ;;
    guides/tiles) gen-instances tiles -n 1 | train-heuristic -j 1 --method davi --time-limit 15m ;;
    policies/cartpole)
      for noise in 0 2 10; do gen-instances cartpole --noise $noise -n 2000 --seed 1; done |
        train-ppo -j 1 --budget 0-20 --time-limit 3m --seed 1001
      ;;
    policies/sokoban)
      gen-instances sokoban --size 7 --boxes 2 -n 100000 --seed 1 |
        train-ppo -j 1 --budget 0-20 --time-limit 10m --seed 1001
      ;;
    policies/tsp)
      # Its list of training instances would be larger than the model.
      gen-instances tsp --size 10 -n 500000 --seed 1 | train-ppo -j 1 --budget 0-20 --time-limit 20m --seed 1001 |
        filter-stream --type checkpoint
      ;;
    *) echo "$1 is none of guides/{sokoban,maze,tiles} and policies/{cartpole,sokoban,tsp}" >&2 && exit 2 ;;
  esac
}

for model in "${@:?name a model, such as guides/maze}"; do
  train "$model" | filter-stream --checkpoint best -o "$model.pbz"
done
