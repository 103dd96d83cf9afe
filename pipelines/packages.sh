# shellcheck shell=bash
# Installing the distribution's packages. Root is asked for only when something is missing.

export torch_wheel_version=2.11.0

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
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
  refresh_package_lists
  [[ -n $(apt-cache madison "$1") ]]
}

install_missing() {
  local package missing=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  refresh_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
