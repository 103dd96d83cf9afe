#!/usr/bin/env bash
# tree_policy.sh sokoban|tsp10|tsp20
#
# Trains the tree policy with default options, and plays unseen instances greedily at budgets 0, 20 and 40.
# TIME, SEED and THREADS change the run. The streams stay in runs/TASK.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
export PATH=$root/build/bin:$PATH

optimal=()
case ${1:-} in
  sokoban) generate=(sokoban --size 7 --boxes 2) count=100000 time=30m ;;
  tsp10 | tsp20) generate=(tsp --size "${1#tsp}") count=500000 time=20m optimal=(--optimal optimal.pbz) ;;
  *) echo "usage: $0 sokoban|tsp10|tsp20" >&2 && exit 2 ;;
esac
mkdir -p "$root/runs/$1"
cd "$root/runs/$1"
jobs=(-j "${THREADS:-$(nproc)}")

gen-instances "${generate[@]}" -n "$count" --seed 1 "${jobs[@]}" -o train.pbz
# Small levels recur, so those in the training set are left out.
gen-instances "${generate[@]}" -n 10000 --seed 2 | filter-stream --exclude train.pbz |
  filter-stream --first 2000 -o test.pbz
solve-awa "${jobs[@]}" test.pbz -o optimal.pbz
train-ppo --budget 0-20 --time-limit "${TIME:-$time}" --seed "${SEED:-1001}" "${jobs[@]}" train.pbz -o model.pbz
for budget in 0 20 40; do
  expand-trees --model model.pbz --budget $budget --no-trees "${jobs[@]}" test.pbz
done >episodes.pbz
evaluate "${optimal[@]}" episodes.pbz
