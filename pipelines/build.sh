#!/usr/bin/env bash
# Gets what is missing, then builds the tools into build/bin, or into $COPPICE_BUILD/bin.
#
#   pipelines/build.sh [--tests]
#
# With root or sudo on Debian or Ubuntu it installs libraries. If those, GCC 16 or CMake 4.4 are then missing, it
# makes the conda-forge environment of environment.yml, or else names them. COPPICE_INSTALL=none leaves out
# both kinds of installing, and COPPICE_INSTALL=conda goes straight to conda.
#
# COPPICE_TORCH picks LibTorch: cpu (the distribution's, or the wheel where it has none), cuda (the
# wheel), or the path of a folder with include/ and lib/. The default is cuda where nvidia-smi lists a GPU.
set -euo pipefail
torch=${COPPICE_TORCH:-cpu}
if [[ -z ${COPPICE_TORCH:-} ]] && nvidia-smi -L 2>/dev/null | grep GPU >/dev/null; then torch=cuda; fi
[[ $torch == cpu || $torch == cuda ]] || torch=$(realpath -e "$torch")
build=$(realpath -m "${COPPICE_BUILD:-$(dirname "$0")/../build}")
cd -P "$(dirname "$0")/.."
source pipelines/packages.sh

packages=(binutils libc6-dev make ninja-build pkg-config ccache gnuplot-nox libboost-dev libcli11-dev libexpat1-dev
  libfmt-dev libhwy-dev libprotobuf-dev libtbb-dev libxxhash-dev libzstd-dev nlohmann-json3-dev protobuf-compiler)
configure=()
if [[ ${1:-} == --tests ]]; then
  packages+=(bsdutils dpkg-dev file git graphviz iproute2 libboost-test-dev libnss-wrapper man-db munge python3-protobuf
    python3-pytest python3-selenium python3-venv python3-zstandard slurm-wlm time zstd)
  if can_install chromium-driver; then packages+=(chromium-driver); fi
  configure+=(-DCOPPICE_TESTS=ON)
fi
# Without OpenBLAS, the distribution's LibTorch falls back on the far slower reference BLAS.
if [[ $torch == cpu ]] && can_install libtorch-dev; then packages+=(libopenblas0-openmp libtorch-dev); fi
install_missing "${packages[@]}"

# Prints what this machine lacks, by the names of Debian's packages.
missing_packages() {
  local programs=() scratch
  command -v "${CXX:-c++}" >/dev/null || programs+=(g++-16)
  command -v ninja make >/dev/null || programs+=(make)
  command -v cmake >/dev/null || programs+=("cmake (4.4 or later)")
  if ((${#programs[@]} > 0)); then
    echo "${programs[*]}"
    return
  fi
  scratch=$(mktemp -d)
  cmake -S . -B "$scratch" "${generator[@]}" -DCOPPICE_LIST_MISSING=ON 2>&1 |
    sed -n -e 's/^-- Missing: *//p' -e 's/.*CMake \([0-9.]*\) or higher is required.*/cmake (\1 or later)/p' || true
  rm -r "$scratch"
}

generator=()
if command -v ninja >/dev/null; then generator=(-G Ninja); fi
with_conda=
if [[ ${COPPICE_INSTALL:-} == conda ]] || is_conda_build "$build"; then
  with_conda=1 lacking="micromamba, mamba or conda"
elif [[ ! -e $build/cmake_install.cmake ]]; then
  lacking=$(missing_packages)
  [[ -z $lacking ]] || with_conda=1
fi
if [[ -n $with_conda ]]; then
  if [[ ${COPPICE_INSTALL:-} == none ]] || ! use_conda; then
    echo "Missing: $lacking. Install that, or with no root put micromamba on the PATH and run this again." >&2
    exit 1
  fi
  generator=(-G Ninja)
fi

if [[ $torch == /* ]]; then
  torch_root=$torch
elif [[ $torch == cpu && -z $with_conda && -e /usr/include/ATen/ATen.h ]]; then
  torch_root=
elif ! torch_root=$(wheel_torch); then
  echo "Missing: LibTorch. Install libtorch-dev or python3-venv, or set COPPICE_TORCH to a folder that holds it." >&2
  exit 1
fi

[[ -e $build/CMakeCache.txt ]] || configure+=("${generator[@]}")
cmake -S . -B "$build" --log-level=WARNING -DCOPPICE_TORCH_ROOT="$torch_root" "${configure[@]}" >&2
# A file that includes LibTorch needs over a gigabyte to compile.
fit_in_memory=$(awk '/MemAvailable/ { print int($2 / 1500000) + 1 }' /proc/meminfo)
cmake --build "$build" --parallel "$((fit_in_memory < $(nproc) ? fit_in_memory : $(nproc)))" >&2
