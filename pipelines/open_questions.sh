#!/usr/bin/env bash
# open_questions.sh clock|mazes|tiles|auc|bounds|policies...
#
# Measures learned search on instances larger than any that it was trained on, on one thread. It needs the public
# files in the folder that COPPICE_DATA names. Trees and models stay in runs/questions, and are not made twice.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
data=$(realpath "${COPPICE_DATA:?set it to the folder of public data}")
export PATH=$root/build/bin:$PATH
mkdir -p "$root/runs/questions"
cd "$root/runs/questions"

# once FILE COMMAND...
once() { [[ -e $1 ]] || "${@:2}" -o "$1"; }

# each FILE OPTIONS...: one run for each quoted list of options.
each() {
  local options words
  for options in "${@:2}"; do
    read -ra words <<<"$options"
    solve-awa -q -j 1 "${words[@]}" "$1"
  done
}

# curves TREES TEST...: the three losses, at three weights.
curves() {
  local loss test runs=()
  for loss in auc l2 lstar; do
    once "$loss-$1" train-heuristic -j 1 --loss $loss --time-limit "${TIME:-3m}" "$1"
    runs+=("--model $loss-$1 --max-expansions 3000 --weight "{1,1.3,2})
  done
  for test in "${@:2}"; do
    once "optimal-$test" solve-awa "$test"
    each "$test" "${runs[@]}" | evaluate --optimal "optimal-$test" --horizon-expansions 3000
  done
}

once small.pbz gen-instances sokoban --size 8-10 --boxes 2-4 -n 8000 --seed 1
once 12x12.pbz import-instances "$data/sokoban/generated-12x12-6boxes.txt"
once 13x13.pbz gen-instances sokoban --size 13 --boxes 6 -n 300 --seed 1013

for part in "${@:?name a part}"; do
  case $part in
    clock)
      rivals=("--model sokoban" "--weight "{3,5} "--algorithm rectangle --aspect 100 --weight "{5,10})
      for name in 15x15-7boxes 20x20-10boxes; do
        once "$name.pbz" import-instances "$data/sokoban/generated-$name.txt"
        each "$name.pbz" "${rivals[@]/%/ --instance-time 1s}" | tee "clock-$name.pbz" | evaluate --horizon 1s
      done
      ;;
    mazes)
      once mazes.pbz gen-instances maze --size 9-15 -n 4000 --seed 1
      once maze-trees.pbz expand-trees --planner astar mazes.pbz
      once incremental.pbz train-heuristic -j 1 --time-limit 1m maze-trees.pbz
      for size in 51 61; do
        once "maze-$size.pbz" import-instances "$data/mazes/chrestien-$size.maze"
        each "maze-$size.pbz" "--algorithm astar" "--first --model maze" "--first --model incremental.pbz --weight "{1,1.3} \
          "--first --weight "{1.3,2} | evaluate --optimal "$data/mazes/chrestien-$size.optimal.tsv"
      done
      ;;
    tiles)
      import-instances --goal blank-last "$data/tiles/deepcubea-24.tiles" | filter-stream --first 50 -o 24.pbz
      each 24.pbz "--first --max-expansions 200000 "{"--model tiles --weight "{1,1.3},"--weight "{1.5,2}} |
        evaluate --optimal "$data/tiles/deepcubea-24.optimal.tsv" --horizon-expansions 200000
      ;;
    auc)
      once trees.pbz expand-trees --planner astar small.pbz
      curves trees.pbz 12x12.pbz 13x13.pbz
      once mazes.pbz gen-instances maze --size 9-15 -n 4000 --seed 1
      once maze-trees.pbz expand-trees --planner astar mazes.pbz
      once maze-61.pbz import-instances "$data/mazes/chrestien-61.maze"
      TIME=1m curves maze-trees.pbz maze-61.pbz
      ;;
    bounds)
      once 5000.pbz filter-stream --first 5000 small.pbz
      once bound.pbz train-heuristic -j 1 --admissible --time-limit 5m 5000.pbz
      once untrained.pbz train-heuristic --admissible --epochs 0 5000.pbz
      for test in 12x12.pbz 13x13.pbz; do
        each $test "--algorithm astar"{," --bound "{untrained,bound}.pbz} | evaluate
      done
      once tiny.pbz gen-instances sokoban --size 7-8 --boxes 2-4 -n 100 --seed 1007
      for model in bound.pbz untrained.pbz sokoban; do audit-heuristic --model $model tiny.pbz; done

      once cities.pbz gen-instances tsp --size 10-15 -n 5000 --seed 1
      once penalties.pbz train-heuristic -j 1 --admissible --time-limit 1m cities.pbz
      once random.pbz train-heuristic --admissible --epochs 0 cities.pbz
      once tsp25.pbz gen-instances tsp --size 25 -n 100 --seed 1025
      each tsp25.pbz "--algorithm astar --bound "{tree,random.pbz,penalties.pbz,held-karp} | evaluate
      once tsp12.pbz gen-instances tsp --size 12 -n 20 --seed 1012
      for model in penalties.pbz random.pbz; do audit-heuristic --model $model tsp12.pbz; done
      ;;
    policies)
      play() { expand-trees -j 1 --no-trees --budget 20 "$@"; }
      for noise in 0 2 10; do
        gen-instances cartpole --noise $noise -n 500 --seed 2 | play --model cartpole --label "noise $noise"
      done | evaluate
      gen-instances sokoban --size 7 --boxes 2 -n 3000 --seed 2 |
        filter-stream --exclude "$root/models/policies/sokoban.pbz" --first 1000 | play --model sokoban | evaluate
      once tsp10.pbz gen-instances tsp -n 1000 --seed 2
      once optimal-tsp10.pbz solve-awa tsp10.pbz
      play --model tsp tsp10.pbz | evaluate --optimal optimal-tsp10.pbz
      ;;
    *) echo "usage: $0 clock|mazes|tiles|auc|bounds|policies..." >&2 && exit 2 ;;
  esac
done
