#!/usr/bin/env bash
# fuzz.sh [TARGET...]
#
# Fuzzes each target, or all of them, for FUZZ_SECONDS of CPU time (default 600) under the address and
# undefined-behaviour sanitizers, FUZZ_JOBS at a time. Corpora, logs and findings stay in build-fuzz/runs.
set -euo pipefail
cd "$(dirname "$0")/.."
source pipelines/packages.sh
readonly runs=build-fuzz/runs seconds=${FUZZ_SECONDS:-600} fuzzer=build-fuzz/tests/fuzzer

if [[ ${1:-} == --one ]]; then
  mkdir -p "$runs/$2"
  status=0
  { COPPICE_FUZZ=$2 prlimit --core=0 --cpu="$seconds:" $fuzzer "$runs/$2" -artifact_prefix="$runs/$2-" -max_len=16384 \
    -close_fd_mask=2 -timeout=30 -rss_limit_mb=3000 -malloc_limit_mb=512; } >"$runs/$2.log" 2>&1 || status=$?
  # Only the signal for its CPU time is a clean end.
  ((status == 128 + $(kill -l XCPU))) || { echo "$2: a finding; see $runs/$2.log" && exit 1; }
  echo "$2: clean after $seconds s; $(grep '^#[0-9]' "$runs/$2.log" | tail -n 1 | awk '{ print substr($1, 2), "inputs or more,", $4, "edges" }')"
  exit
fi

install_missing clang-22 libclang-rt-22-dev
CXX=clang++-22 cmake -S . -B build-fuzz -G Ninja --log-level=WARNING -DCOPPICE_TESTS=ON -DCMAKE_BUILD_TYPE=Check \
  -DCOPPICE_SANITIZE=address,undefined,fuzzer-no-link >&2
cmake --build build-fuzz --target fuzzer --parallel "$(nproc)" >&2
if (($# > 0)); then echo "$@"; else $fuzzer; fi | xargs -n 1 -P "${FUZZ_JOBS:-$(nproc)}" tests/fuzz.sh --one
