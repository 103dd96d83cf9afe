#!/usr/bin/env bash
# sanitize.sh address|thread [CTEST_ARGUMENT...]
#
# Builds into build-address or build-thread, and runs the tests that do not measure memory or install anything.
# The first has the undefined-behaviour sanitizer too. The second runs only the tests that use threads.
set -euo pipefail
cd "$(dirname "$0")/.."
source pipelines/packages.sh
readonly kind=${1:-} build=$PWD/build-${1:-}

# The distribution's oneTBB hides its synchronisation from the sanitizer, which would then report every task.
build_tbb() {
  local folder=$build/tbb
  if [[ ! -e $folder/lib/libtbb.so ]]; then
    install_missing dpkg-dev
    mkdir -p "$folder/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
      grep " $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release) " >"$folder/sources.list"
    local apt=(apt-get -qq -o Dir::Etc::sourcelist="$folder/sources.list" -o Dir::Etc::sourceparts=-
      -o Dir::State::lists="$folder/lists" -o Dir::Cache="$folder")
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" source onetbb)
    cmake -S "$folder"/onetbb-*/ -B "$folder/build" -G Ninja --log-level=WARNING -DCMAKE_INSTALL_PREFIX="$folder" \
      -DCMAKE_INSTALL_LIBDIR=lib -DTBB_SANITIZE=thread -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF
    cmake --build "$folder/build" --target install
  fi
}

case $kind in
  address)
    configure=(-DCOPPICE_SANITIZE="address,undefined,float-cast-overflow")
    tests='unit/|training/|test_(dump|evaluate|fixtures|import|learned_bounds|numerics|streams|tsp)$'
    ;;
  thread)
    build_tbb >&2
    configure=(-DCOPPICE_SANITIZE=thread -DTBB_DIR="$build/tbb/lib/cmake/TBB")
    tests='training/heuristic_nets|test_(evaluate|numerics|threads)$'
    ;;
  *) sed -n '2,/^set /s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
esac
cmake -S . -B "$build" -G Ninja --log-level=WARNING -DCOPPICE_TESTS=ON -DCMAKE_BUILD_TYPE=Check "${configure[@]}" >&2
cmake --build "$build" --parallel "$(nproc)" >&2
# A sanitizer stands between a program and dlopen(), which then ignores the program's run path.
export LD_LIBRARY_PATH=$build/lib/coppice:$build/tbb/lib
# Every thread that builds a graph on a weight sets the same flag of LibTorch's to true.
echo race:torch::autograd::Node::topological_nr >"$build/suppressions"
# A report must not pass for the exit code 1 that a test expects.
export ASAN_OPTIONS=exitcode=66 UBSAN_OPTIONS=exitcode=66:print_stacktrace=1
export TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1:suppressions=$build/suppressions
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" -R "$tests" "${@:2}"
