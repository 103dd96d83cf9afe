# shellcheck shell=bash
# Getting what the build needs. Root is asked for only when something is missing.

readonly cache_folder=${XDG_CACHE_HOME:-$HOME/.cache}/coppice
readonly wheel_folder=$cache_folder/torch-2.16.0

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Whether apt is there and may be used. COPPICE_INSTALL=none or conda says not to.
can_use_apt() {
  [[ ${COPPICE_INSTALL:-apt} == apt ]] && command -v apt-get >/dev/null || return
  ((EUID == 0)) || sudo -n true 2>/dev/null || { [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] && sudo -v; }
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

refresh_package_lists() {
  [[ -n ${package_lists_are_fresh:-} ]] || as_root apt-get update -qq >&2
  package_lists_are_fresh=1
}

can_install() {
  is_installed "$1" && return
  can_use_apt && refresh_package_lists && [[ -n $(apt-cache madison "$1") ]]
}

# Without apt this does nothing, and what is missing shows when it is needed.
install_missing() {
  local package missing=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  if ((${#missing[@]} == 0)) || ! can_use_apt; then return 0; fi
  echo "Installing ${missing[*]}" >&2
  refresh_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 || exit
}

# Prints the folder of the wheel's LibTorch, which is fetched the first time.
wheel_torch() {
  if [[ ! -e $wheel_folder/installed ]]; then
    local python=python3
    install_missing python3-venv
    if is_installed python3-venv; then python=/usr/bin/python3; fi
    echo "Installing the torch wheel in $wheel_folder (about 5 GB)" >&2
    $python -m venv --clear "$wheel_folder" >&2 &&
      "$wheel_folder/bin/pip" install --quiet "torch==${wheel_folder##*-}" >&2 || return
    touch "$wheel_folder/installed"
  fi
  realpath -es "$wheel_folder"/lib/python3*/site-packages/torch | tail -n 1
}

is_conda_build() {
  grep -qs "^CMAKE_CXX_COMPILER:.*=$cache_folder/conda-" "$1/CMakeCache.txt"
}

# Makes the environment of environment.yml unless it is there, and builds with it from here on.
use_conda() {
  local program folder file
  file=$(dirname "${BASH_SOURCE[0]}")/../environment.yml
  folder=$cache_folder/conda-$(cksum <"$file" | cut -d ' ' -f 1)
  if [[ ! -e $folder/installed ]]; then
    program=$(command -v micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1)
    [[ -n $program ]] || return
    echo "Making a conda-forge environment in $folder" >&2
    rm -rf "$folder"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$program" env create -q -p "$folder" -f "$file" >&2 || exit
    touch "$folder/installed"
  fi
  export PATH=$folder/bin:$PATH CXX=$folder/bin/g++ CMAKE_PREFIX_PATH=$folder
}
