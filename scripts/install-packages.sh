#!/usr/bin/env bash
# Installs what one goal (build, demo, test, sanitize, package, bench, survey or lint)
# needs and lacks: Debian packages system-wide, Python packages into .venv.
set -euo pipefail
cd "$(dirname "$0")/.."
goal=$1

install_debian() {
  local missing=() package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here; assuming the equivalents of: ${missing[*]}" >&2
    return 0
  fi
  local root=()
  ((EUID == 0)) || root=(sudo)
  echo "Installing ${missing[*]}"
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_python() {
  local stamp=.venv/installed-$goal wanted
  wanted=$(cat requirements/*.txt)
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return 0
  install_debian python3 python3-venv ca-certificates
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  .venv/bin/pip install -q --disable-pip-version-check -r "requirements/$goal.txt"
  echo "$wanted" >"$stamp"
}

# Installs requirements/NAME.txt into .venv/NAME, where only PYTHONPATH finds it.
install_apart() {
  local folder=.venv/$1 wanted=requirements/$1.txt
  cmp -s "$wanted" "$folder/installed" && return 0
  rm -rf "$folder"
  .venv/bin/pip install -q --disable-pip-version-check --no-deps --target "$folder" -r "$wanted"
  cp "$wanted" "$folder/installed"
}

case $goal in
build)
  install_debian cmake ninja-build clang-22 lld-22 llvm-22-dev llvm-22-tools \
    libmlir-22-dev mlir-22-tools libgtest-dev libspirv-cross-c-shared-dev \
    libvulkan-dev libzstd-dev zlib1g-dev python3-dev
  install_python
  ;;
demo)
  install_debian mesa-vulkan-drivers
  install_python
  ;;
lint)
  install_debian clang-format-22 clang-tidy-22 git
  install_python
  ;;
sanitize) install_debian libclang-rt-22-dev ;;
package) install_debian dpkg-dev file git ;;
test)
  install_debian llvm-14 rocm-device-libs mesa-vulkan-drivers vulkan-validationlayers spirv-tools
  install_python
  install_apart newest-triton
  ;;
survey) install_apart liger-kernel ;;
*) install_python ;;
esac
