#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu, then builds the tools into build/bin.
#
#   pipelines/build.sh [--tests]
#
# COPPICE_TORCH picks LibTorch: cpu (the distribution's, or the wheel where it has none), cuda (the
# wheel), or the path of a folder with include/ and lib/. The default is cuda where nvidia-smi lists a GPU.
set -euo pipefail
cd "$(dirname "$0")/.."
source pipelines/packages.sh

readonly wheel_folder=${XDG_CACHE_HOME:-$HOME/.cache}/coppice/torch-$torch_wheel_version

packages=(g++ cmake make ninja-build pkg-config ccache gnuplot-nox libboost-dev libcli11-dev libexpat1-dev
  libfmt-dev libhwy-dev libprotobuf-dev libtbb-dev libxxhash-dev libzstd-dev nlohmann-json3-dev protobuf-compiler)
configure=()
if [[ ${1:-} == --tests ]]; then
  packages+=(bsdutils graphviz libboost-test-dev python3-protobuf python3-pytest python3-selenium python3-venv
    python3-zstandard zstd)
  if can_install chromium-driver; then packages+=(chromium-driver); fi
  configure+=(-DCOPPICE_TESTS=ON)
fi

torch=${COPPICE_TORCH:-cpu}
if [[ -z ${COPPICE_TORCH:-} ]] && nvidia-smi -L 2>/dev/null | grep -q GPU; then torch=cuda; fi
if [[ $torch == cpu ]] && can_install libtorch-dev; then
  # Without OpenBLAS, the distribution's LibTorch falls back on the far slower reference BLAS.
  install_missing "${packages[@]}" libopenblas0-openmp libtorch-dev
  torch_root=
elif [[ $torch == cpu || $torch == cuda ]]; then
  install_missing "${packages[@]}" python3-venv
  if [[ ! -e $wheel_folder/installed ]]; then
    /usr/bin/python3 -m venv "$wheel_folder"
    "$wheel_folder/bin/pip" install --quiet "torch==$torch_wheel_version" >&2
    touch "$wheel_folder/installed"
  fi
  torch_root=$(echo "$wheel_folder"/lib/python3*/site-packages/torch)
else
  install_missing "${packages[@]}"
  torch_root=$(cd "$OLDPWD" && realpath -e "$torch")
fi

[[ -e build/CMakeCache.txt ]] || configure+=(-G Ninja)
cmake -S . -B build --log-level=WARNING -DCOPPICE_TORCH_ROOT="$torch_root" "${configure[@]}" >&2
# A file that includes LibTorch needs over a gigabyte to compile.
fit_in_memory=$(awk '/MemAvailable/ { print int($2 / 1500000) + 1 }' /proc/meminfo)
cmake --build build --parallel "$((fit_in_memory < $(nproc) ? fit_in_memory : $(nproc)))" >&2
