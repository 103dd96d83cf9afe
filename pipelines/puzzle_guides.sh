#!/usr/bin/env bash
# puzzle_guides.sh 15|24|cube
#
# A learned guide on DeepCubeA's test states, on one core. It needs the public files in the folder that COPPICE_DATA
# names. The streams stay in runs/puzzles.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
data=$(realpath "${COPPICE_DATA:?set it to the folder of public data}")
export PATH=$root/build/bin:$PATH
mkdir -p "$root/runs/puzzles"
cd "$root/runs/puzzles"

first() { solve-awa -q -j 1 --first "$@"; }

case ${1:-} in
  15)
    optimal=$data/tiles/deepcubea-15.optimal.tsv
    import-instances --goal blank-last "$data/tiles/deepcubea-15.tiles" -o test.pbz
    first --model tiles --bound manhattan test.pbz | evaluate --optimal "$optimal"
    filter-stream --first 100 test.pbz -o some.pbz
    { first --model tiles --bound manhattan some.pbz && first --weight 1.2 --bound manhattan some.pbz; } |
      evaluate --optimal "$optimal"
    ;;
  24)
    gen-instances tiles --size 5 -n 1 | train-heuristic -j 1 --model tiles --method davi --time-limit 4m -o 24.pbz
    import-instances --goal blank-last "$data/tiles/deepcubea-24.tiles" | filter-stream --first 50 -o test.pbz
    for weight in 1.15 1.3; do first --model 24.pbz --weight $weight --max-expansions 1000000 test.pbz; done |
      evaluate --optimal "$data/tiles/deepcubea-24.optimal.tsv"
    ;;
  cube)
    gen-instances cube -n 1 | train-heuristic -j 1 --method walk --time-limit 30m -o cube.pbz
    import-instances "$data/cube/deepcubea-3x3.cube" | filter-stream --first 100 |
      first --model cube.pbz --algorithm beam --width 10000 --instance-time 30s |
      evaluate --optimal "$data/cube/deepcubea-3x3.optimal.tsv"
    ;;
  *) echo "usage: $0 15|24|cube" >&2 && exit 2 ;;
esac
