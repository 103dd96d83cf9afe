#!/usr/bin/env bash
# Builds Coppice and runs both pipelines at a small size. The streams stay in runs/quickstart.
# With `--tiny FOLDER` it only shows that the commands work, in that folder.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
"$root/pipelines/build.sh"
tools=$(realpath "${COPPICE_BUILD:-$root/build}/bin")
# gnuplot may have come from conda, beside the compiler.
PATH=$tools:$PATH:$(dirname "$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$tools/../CMakeCache.txt")")
report() { if command -v gnuplot >/dev/null; then echo "--report=$1"; else echo --format=table; fi; }
folder=$root/runs/quickstart seconds=40 levels=3000 tests=200
if [[ ${1:-} == --tiny ]]; then folder=$2 seconds=1 levels=30 tests=5; fi
mkdir -p "$folder"
cd "$folder"

echo "Sokoban: training a guide on small levels for $seconds s, then searching larger ones"
gen-instances sokoban --size 8-10 --boxes 2-4 -n $levels --seed 1 | expand-trees --planner astar |
  train-heuristic -q --time-limit $seconds -o guide.pbz
gen-instances sokoban --size 11 --boxes 5 -n $tests --seed 2 -o levels.pbz
{
  solve-awa --first --weight 2 --label "classical, first plan" levels.pbz
  solve-awa --first --model guide.pbz --label "learned, first plan" levels.pbz
  solve-awa --label "classical, to a proof" levels.pbz
  solve-awa --model guide.pbz --label "learned, to a proof" levels.pbz
} >solutions.pbz
evaluate solutions.pbz --horizon 20ms "$(report sokoban.html)"

echo
echo "CartPole with noise 2: training a tree policy for $seconds s"
gen-instances cartpole --noise 2 -n 5000 --seed 1 | train-ppo -q --budget 0-20 --time-limit $seconds -o policy.pbz
gen-instances cartpole --noise 2 -n $tests --seed 2 -o poles.pbz
{
  expand-trees --no-trees --planner mcts --budget 20 --label "MCTS, budget 20" poles.pbz
  for budget in 0 10 20; do
    expand-trees --no-trees --model policy.pbz --budget $budget --label "tree policy, budget $budget" poles.pbz
  done
} >episodes.pbz
evaluate episodes.pbz "$(report cartpole.html)"

echo
if command -v gnuplot >/dev/null; then
  echo "For plots and plans, open sokoban.html and cartpole.html in $PWD."
else
  echo "Missing: gnuplot, which only plots and reports need."
fi
echo "The tools are in $tools; add it to your PATH."
