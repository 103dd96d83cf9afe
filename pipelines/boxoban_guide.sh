#!/usr/bin/env bash
# Trains a guide on Boxoban's unfiltered training levels for four minutes, and compares its first plans
# with classical search on test levels. The streams stay in runs/boxoban. Takes about seven minutes.
set -euo pipefail
data=$(realpath -e "${COPPICE_DATA:?skipped: set it to the folder of public levels}")
root=$(realpath "$(dirname "$0")/..")
export PATH=$root/build/bin:$PATH
mkdir -p "$root/runs/boxoban"
cd "$root/runs/boxoban"

import-instances "$data"/boxoban/unfiltered-train-*.txt | expand-trees --planner astar |
  train-heuristic --time-limit 4m -o guide.pbz

for levels in boxoban/unfiltered-test sokoban/generated-12x12-6boxes; do
  echo "$levels"
  import-instances "$data/$levels.txt" -o test.pbz
  {
    solve-awa -j 1 --model guide.pbz --first test.pbz
    for weight in 1 1.25 1.5 2 3; do solve-awa -j 1 --weight $weight --first test.pbz; done
  } >solutions.pbz
  evaluate --optimal "$data/$levels.optimal.tsv" solutions.pbz
done
