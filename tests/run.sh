#!/usr/bin/env bash
# Installs what is missing, builds as pipelines/build.sh does, and runs the tests. Arguments go to ctest.
# Tests of public levels run when COPPICE_DATA names their folder, and are skipped otherwise.
set -euo pipefail
root=$(dirname "$0")/..
build=${COPPICE_BUILD:-$root/build}
if [[ -n ${COPPICE_DATA:-} ]]; then COPPICE_DATA=$(realpath -e "$COPPICE_DATA"); fi

"$root/pipelines/build.sh" --tests
# shellcheck source=pipelines/packages.sh
source "$root/pipelines/packages.sh"
if is_conda_build "$build"; then use_conda; fi
# TensorBoard, and with it a newer protobuf than the distribution's.
readonly python=$build/python-tests
if [[ ! -x $python/bin/tensorboard ]]; then
  /usr/bin/python3 -m venv "$python"
  "$python/bin/pip" install --quiet tensorboard==2.22.0 zstandard==0.26.0
fi
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" "$@"
